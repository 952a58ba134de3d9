"""A plan that waits for its owner, who may edit it before anything is researched."""

from contextlib import suppress

import streamlit as st

from core.schemas.errors import FootnoteError
from core.schemas.query import Plan
from core.schemas.runs import Run
from core.service import get_service
from core.ui.gate import Visitor
from core.ui.navigation import explained

Rows = dict[int, str]
"""A row keeps its number when another is removed, so that each box keeps its text."""


def review_plan(visitor: Visitor, run: Run, plan: Plan) -> None:
    rows: Rows = st.session_state.setdefault(
        f"{run.id}-plan", {task.id: task.question for task in plan.tasks}
    )
    with st.container(border=True):
        st.subheader("Review the plan", anchor=False)
        st.caption("Edit, add or remove sub-questions. Nothing is researched until you start.")
        for place, row in enumerate(rows, 1):
            _show_row(visitor, run, rows, row, place)
        buttons = st.container(horizontal=True)
        started = buttons.button("Start research", type="primary", key=f"{run.id}-start")
        buttons.button(
            "Add a sub-question",
            icon=":material/add:",
            on_click=rows.update,
            args=({max(rows, default=0) + 1: ""},),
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
                get_service().approve_plan(visitor.owner, run.id, _questions(rows), visitor.visit.api_key)
                visitor.visit.note_started(run.id)
                st.rerun()


def _show_row(visitor: Visitor, run: Run, rows: Rows, row: int, place: int) -> None:
    key = f"typed-{run.id}-task-{row}"

    def edit() -> None:
        if row in rows:
            rows[row] = st.session_state[key]
        _save(visitor, run, rows)

    def remove() -> None:
        rows.pop(row, None)
        _save(visitor, run, rows)

    with st.container(horizontal=True, wrap=False, vertical_alignment="center", gap="xsmall"):
        label = f"Sub-question {place}"
        st.text_area(label, rows[row], "content", key=key, on_change=edit, label_visibility="collapsed")
        st.button("Remove", type="tertiary", on_click=remove, key=f"{run.id}-remove-{row}")


def _save(visitor: Visitor, run: Run, rows: Rows) -> None:
    # A plan may be empty or too long in the middle of an edit. Starting it says so.
    with suppress(FootnoteError):
        get_service().save_plan(visitor.owner, run.id, _questions(rows))


def _questions(rows: Rows) -> list[str]:
    return [" ".join(question.split()) for question in rows.values() if question.strip()]
