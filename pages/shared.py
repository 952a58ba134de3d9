"""A report that someone shared: read-only, with its cited passages and nothing else of theirs."""

from functools import partial

import streamlit as st

from core.export.wording import for_others
from core.schemas.errors import NotFound
from core.service import get_service
from core.ui.downloads import close_once_gone, only_while
from core.ui.navigation import open_page
from core.ui.original import Originals
from core.ui.report import evidence_of, show_answer, show_body, show_downloads

open_page("Shared report")
token = st.query_params.get("token", "")
read_report = partial(get_service().shared, token)
try:
    report = for_others(read_report())
except NotFound:
    st.title("This link does not work", anchor=False)
    st.write("It was revoked, or not all of it was copied. Ask the sender for a new one.")
    st.stop()

only_while(read_report)
close_once_gone(read_report)
evidence = evidence_of(report, "shared", originals=Originals.shared(token))
st.caption(":material/link: Shared with you, read-only")
show_answer(report, evidence)
show_downloads(report, evidence)
show_body(report, evidence)
