"""The Grid page: files and questions in, with what they will cost."""

import streamlit as st

from core.runs.estimate import grid_estimate
from core.runs.intake import grid_query
from core.schemas.errors import FootnoteError
from core.service import get_service
from core.ui.asking import Request, start
from core.ui.gate import Visitor
from core.ui.kept import kept, kept_switch
from core.ui.markup import plain
from core.ui.navigation import explained
from core.ui.picker import Picked, pick_files


def show_grid_form(visitor: Visitor) -> None:
    st.write(
        "Each file or company is a row, and each question a column. A cell holds a short checked answer "
        "that opens its page, or “not stated”."
    )
    files = pick_files(visitor, "Files", "grid-files")
    typed = st.text_area(
        "Questions, one on each line",
        placeholder="What was revenue in the latest year?\nHow many people does it employ?",
        height=140,
        **kept(visitor.visit, "grid-questions"),
    )
    questions = [line for line in (typed or "").splitlines() if line.strip()]
    by_company = st.toggle(
        "One row for each company, from all its files", **kept_switch(visitor.visit, "grid-by-company")
    )
    # Typed text reaches the page only when its box is left, so the first click may only bring the estimate.
    estimated = st.session_state.get("grid-estimated")
    with explained():
        estimate = _estimate(visitor, files, len(questions), by_company) if files and questions else ""
        st.session_state["grid-estimated"] = estimate
        st.caption(plain(estimate) or "The cost is estimated here before anything is asked.")
    if st.button("Fill the grid", type="primary", key="grid-start"):
        with explained():
            if not files:
                raise FootnoteError("Upload or choose at least one file.")
            query = grid_query(questions, len(files), by_company)
            if estimated != st.session_state.get("grid-estimated"):
                st.info("That is the estimate. Press the button again to start.")
            else:
                start(visitor, Request(query, files.uploads()))


def _estimate(visitor: Visitor, files: Picked, questions: int, by_company: bool) -> str:
    """An upload's company is not known until it has been read, so each counts as a row."""
    rows = len({(by_company and file.company) or file.id for file in files.kept}) + len(files.attached)
    visit = visitor.visit
    return grid_estimate(get_service().settings, rows, questions, visit.api_key, visit.model)
