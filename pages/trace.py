"""What the agents did in one run; the latest, unless the address names another."""

import streamlit as st

from core.schemas.errors import NotFound
from core.service import get_service
from core.ui.navigation import RESEARCH, not_found, open_page
from core.ui.trace import latest_run, show_trace

visitor = open_page("Trace", wide=True)
if run_id := st.query_params.get("run") or latest_run(visitor):
    try:
        run = get_service().run(visitor.owner, run_id)
    except NotFound:
        not_found("run")
    st.query_params.run = run.id
    show_trace(visitor, run)
else:
    st.title("Trace", anchor=False)
    st.info(
        "Once you ask a question, this page shows what each agent does, live.",
        icon=":material/view_timeline:",
    )
    st.page_link(RESEARCH, label="Ask your first question", icon=":material/add_circle:")
