"""A run at work: its tasks, and passages, findings and checked sections as they arrive."""

from typing import Any

import streamlit as st
from markupsafe import Markup

from core.schemas.evidence import page_name
from core.schemas.grid import QuestionGrid
from core.schemas.runs import Run
from core.service import get_service
from core.ui import markup
from core.ui.activity import Activity, follow
from core.ui.appendix import task_list
from core.ui.gate import Visitor
from core.ui.grid import grid_table
from core.ui.markup import plain, tag
from core.ui.navigation import TRACE
from core.ui.prose import headed, paragraphs
from core.ui.wording import dotted, duration, shorten

POLL_SECONDS = 0.5
FIRST_PASSAGES = 3
LATEST_FINDINGS = 6


@st.fragment(run_every=POLL_SECONDS)
def show_progress(visitor: Visitor, run_id: str) -> None:
    run = get_service().run(visitor.owner, run_id)
    if not run.active:
        st.rerun()
    activity = follow(visitor.owner, run_id)
    with st.container(border=True):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f":shimmer[{plain(status_line(run, activity))}]", width="stretch")
            with st.container(horizontal=True, wrap=False, vertical_alignment="center", width="content"):
                st.page_link(
                    TRACE,
                    label="Watch the trace",
                    icon=":material/view_timeline:",
                    query_params={"run": run.id},
                )
                stop_button(visitor, run)
        _show_delay(activity)
        markup.show(task_list(activity.plan), key=f"{run.id}-tasks")
        if visitor.runs_locally:
            st.caption("The local model is slow and basic: allow a few minutes. You can leave and come back.")
    markup.show(_found(activity), key=f"{run.id}-found")


def status_line(run: Run, activity: Activity) -> str:
    if run.status == "queued":
        return f"Number {run.queue_place} in the queue" if run.queue_place else "Starting"
    working = activity.working
    who = (
        f"{len(working)} agents are"
        if len(working) > 2
        else " and ".join(working) + (" is", " are")[len(working) > 1]
    )
    return dotted(
        f"{who} working" if working else "Working",
        activity.first and duration(activity.now() - activity.first, 0),
    )


def stop_button(visitor: Visitor, run: Run) -> None:
    # A callback, because a poll that starts just after the click would drop a button's return value.
    st.button(
        "Stop",
        icon=":material/stop_circle:",
        help="Stop now, and keep what was found.",
        on_click=get_service().stop,
        args=(visitor.owner, run.id),
    )


def _show_delay(activity: Activity) -> None:
    """A download or a wait, for as long as it is the last thing that happened."""
    event = activity.latest
    if event is None or event.kind not in ("progress", "wait"):
        return
    if (fraction := event.data.get("fraction")) is not None:
        st.progress(min(max(float(fraction), 0), 1.0), plain(event.text))
    else:
        st.caption(f":material/hourglass_top: {plain(event.text)}")


def _found(activity: Activity) -> list[Markup]:
    """The most finished form of the work so far."""
    if activity.cells:
        return [grid_table(QuestionGrid(cells=tuple(activity.cells.values())))]
    sections = [
        block for s in activity.sections.values() for block in headed(s.heading, paragraphs(s.claims))
    ]
    findings = [
        tag("div.ruled", event.text, tag("p.note", _place(event.data)))
        for event in activity.findings[-LATEST_FINDINGS:]
    ]
    passages = [
        tag("div.ruled", _preview(str(passage["text"])), tag("p.note", _place(passage)))
        for passage in activity.passages[:FIRST_PASSAGES]
    ]
    return [*sections, *headed("Findings, not yet checked", findings), *headed("First passages", passages)]


def _preview(text: str) -> str:
    """The start of a passage. A table's rows cannot be read on one line, so its caption stands for it."""
    prose = [line for line in text.splitlines() if not line.startswith("|")]
    has_table = len(prose) < len(text.splitlines())
    return shorten(dotted("Table", *prose) if has_table else text, 240)


def _place(found: dict[str, Any]) -> str:
    return dotted(found.get("source"), page_name(found.get("source") or "", found.get("page")))
