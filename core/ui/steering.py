"""A run that waits for its owner, or that ended short: what happened, and the way on."""

import streamlit as st

from core.schemas.query import Plan
from core.schemas.runs import Run
from core.service import get_service
from core.ui.activity import unfollow
from core.ui.gate import Visitor
from core.ui.markup import plain, plain_lines
from core.ui.navigation import TEAMS, TRACE, explained
from core.ui.own_key import take_key

ENDINGS = {
    "failed": (st.error, "This run failed", ":material/error:"),
    "no_evidence": (st.warning, "Nothing to cite, so there is no report", ":material/search_off:"),
    "stopped": (st.info, "Stopped before anything was found", ":material/stop_circle:"),
}


def show_way_on(visitor: Visitor, run: Run) -> None:
    """For a run that is not at work and has no report."""
    if run.status == "needs_review" and run.plan:
        _review_plan(visitor, run, run.plan)
    elif run.status == "needs_answer":
        _clarify(visitor, run)
    elif run.status == "needs_key":
        _ask_for_key(visitor, run)
    elif run.fault == "team":
        st.error(plain_lines(run.message), icon=":material/error:")
        st.page_link(TEAMS, label="Edit or choose a team", icon=":material/groups:")
    else:
        alert, title, icon = ENDINGS.get(run.status, ENDINGS["failed"])
        alert(plain_lines(run.message), title=title, icon=icon)
        row = st.container(horizontal=True, vertical_alignment="center")
        retried = row.button(
            "Retry", icon=":material/refresh:", help="Goes on from where it stopped.", key=f"{run.id}-retry"
        )
        row.page_link(TRACE, label="Trace", icon=":material/view_timeline:", query_params={"run": run.id})
        if retried:
            retry(visitor, run)


def retry(visitor: Visitor, run: Run) -> None:
    with explained():
        get_service().retry(visitor.owner, run.id, visitor.visit.api_key)
        unfollow()
        st.rerun()


def _review_plan(visitor: Visitor, run: Run, plan: Plan) -> None:
    # Rows keep their number when another is removed, so that each box keeps its text.
    rows: dict[int, str] = st.session_state.setdefault(
        f"{run.id}-plan", dict(enumerate(t.question for t in plan.tasks))
    )
    with st.container(border=True):
        st.subheader("Review the plan", anchor=False)
        st.caption("Edit, add or remove sub-questions. Nothing is researched until you start.")
        questions = []
        for place, (row, question) in enumerate(rows.items(), 1):
            with st.container(horizontal=True, wrap=False, vertical_alignment="center", gap="xsmall"):
                label = f"Sub-question {place}"
                key = f"{run.id}-task-{row}"
                questions.append(
                    st.text_area(label, question, height="content", label_visibility="collapsed", key=key)
                )
                st.button(
                    "Remove",
                    type="tertiary",
                    on_click=_remove,
                    args=(rows, row),
                    key=f"{run.id}-remove-{row}",
                )
        buttons = st.container(horizontal=True)
        started = buttons.button("Start research", type="primary", key=f"{run.id}-start")
        new_row = {max(len(plan.tasks) - 1, *rows, 0) + 1: ""}
        buttons.button(
            "Add a sub-question",
            icon=":material/add:",
            on_click=rows.update,
            args=(new_row,),
            key=f"{run.id}-add",
        )
        buttons.button(
            "Cancel",
            type="tertiary",
            on_click=get_service().stop,
            args=(visitor.owner, run.id),
            key=f"{run.id}-cancel",
        )
        if started:
            with explained():
                kept = [" ".join(question.split()) for question in questions if question.strip()]
                get_service().approve_plan(visitor.owner, run.id, kept, visitor.visit.api_key)
                st.rerun()


def _remove(rows: dict[int, str], row: int) -> None:
    rows.pop(row, None)


def _clarify(visitor: Visitor, run: Run) -> None:
    with st.form(f"{run.id}-clarify"):
        st.subheader("One question first", anchor=False)
        st.markdown(plain(run.message))
        answer = st.text_input(
            "Your answer", placeholder="Answer, or leave empty to go on", label_visibility="collapsed"
        )
        if st.form_submit_button("Continue", type="primary"):
            with explained():
                get_service().clarify(visitor.owner, run.id, answer, visitor.visit.api_key)
                st.rerun()


def _ask_for_key(visitor: Visitor, run: Run) -> None:
    with st.form(f"{run.id}-key"):
        st.subheader("Paste your key again", anchor=False)
        st.write("This run uses your own key, which is never stored. It will go on from where it stopped.")
        key = st.text_input(
            "API key",
            type="password",
            autocomplete="off",
            placeholder="Leave empty to use the key in Settings" if visitor.visit.api_key else None,
        )
        if st.form_submit_button("Resume", type="primary"):
            with explained():
                if key.strip():
                    take_key(visitor.visit, key, run.query.model)
                retry(visitor, run)
