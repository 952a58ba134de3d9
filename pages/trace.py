"""What the agents did in one run; the latest, unless the address names another."""

import streamlit as st

from core.schemas.errors import NotFound
from core.service import get_service
from core.ui.navigation import not_found, open_page, show_nothing_yet
from core.ui.trace import latest_run, show_trace

visitor = open_page("Trace", wide=True)
if run_id := st.query_params.get("run") or latest_run(visitor):
    try:
        run = get_service().run(visitor.owner, run_id)
    except NotFound:
        not_found("run")
    show_trace(visitor, run)
else:
    st.title("Trace", anchor=False)
    show_nothing_yet("No runs yet", "Once you ask a question, this page shows what each agent does, live.")
