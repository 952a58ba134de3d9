"""The Trace page. One view follows a run live and replays a finished one."""

from itertools import groupby

import streamlit as st

from core.schemas.runs import Run
from core.service import get_service
from core.teams import DEBATE, Team, parse_team
from core.ui import markup
from core.ui.activity import Activity, LogEntry, follow
from core.ui.appendix import task_list
from core.ui.gate import Visitor
from core.ui.log import line
from core.ui.markup import plain, tag
from core.ui.navigation import RESEARCH
from core.ui.progress import stop_button
from core.ui.report import path_line
from core.ui.teams import show_graph
from core.ui.timeline import timeline
from core.ui.wording import RUNS, cost, count, dotted, duration, moment, shorten

POLL_SECONDS = 0.4
PAGE_SIZE = 50
KINDS = {
    "Agent runs": ("agent_started",),
    "Tool calls": ("tool_call",),
    "Hand-overs": ("handover", "round"),
    "Guardrails": ("guardrail",),
    "Evidence": ("passages", "finding", "section"),
    "Corrections": ("correction",),
    "Waits and failures": ("wait", "failure", "progress", "attempt"),
}


def latest_run(visitor: Visitor) -> str | None:
    conversations, _ = get_service().history(visitor.owner, page_size=1)
    return get_service().turns(visitor.owner, conversations[0].id)[-1].id if conversations else None


def show_trace(visitor: Visitor, run: Run) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title("Trace", anchor=False)
        with st.container(horizontal=True, wrap=False, vertical_alignment="center", width="content"):
            st.page_link(
                RESEARCH,
                label="Back to the conversation",
                icon=":material/arrow_back:",
                query_params={"conversation": run.conversation_id},
            )
            if run.active:
                stop_button(visitor, run)
    st.fragment(_show_activity, run_every=POLL_SECONDS if run.active else None)(visitor, run.id, run.active)


def _show_activity(visitor: Visitor, run_id: str, was_active: bool) -> None:
    run = get_service().run(visitor.owner, run_id)
    if run.active != was_active:
        st.rerun()
    activity = follow(visitor.owner, run_id)
    now = activity.now() if run.active else activity.last
    _show_totals(run, activity, now)
    if activity.lanes or activity.tasks or not run.query.work:
        _show_agents(run, activity, now)
    _show_log(run, activity)


def _show_agents(run: Run, activity: Activity, now: float) -> None:
    lanes, tasks = st.columns([5, 3])
    with lanes, st.card("Timeline", height="content"):
        markup.show(timeline(activity, now) or [tag("p.note", "No agent has started.")], key="timeline")
    with tasks:
        if definition := DEBATE if run.query.challenge else run.query.team:
            _show_path(parse_team(definition), run, activity)
        else:
            with st.card("Tasks", height="content"):
                planned = task_list(activity.plan)
                markup.show(planned or [tag("p.note", "No sub-questions were planned.")], key="tasks")


def _show_path(team: Team, run: Run, activity: Activity) -> None:
    """The team's graph, with the way that this run took through it."""
    started = (entry.event.agent for entry in activity.entries if entry.event.kind == "agent_started")
    so_far = [agent for agent, _ in groupby(agent for agent in started if agent in team.names)]
    path = run.report.path if run.report and run.report.path else so_far
    with st.card(plain(team.name)):
        markup.show([path_line(path)] if path else [], key="path")
        show_graph(team, path)


def _show_totals(run: Run, activity: Activity, now: float) -> None:
    about = dotted(
        moment(run.created),
        activity.retries and count(len(activity.retries) + 1, "attempt"),
        run.queue_place and f"number {run.queue_place} in the queue",
        run.message,
    )
    question = tag("p.prose", shorten(run.query.text, 300), dir="auto")
    markup.show([question, tag("p.byline", RUNS[run.status].chip, tag("span.note", about))], key="about")
    usage = activity.usage
    with st.grid(5, min_column_width=100):
        st.metric("Time", duration(now - activity.first))
        st.metric("Requests", f"{usage.requests:,}")
        st.metric("Tokens in", f"{usage.input_tokens:,}")
        st.metric("Tokens out", f"{usage.output_tokens:,}")
        st.metric("Cost", plain(cost(usage)) if usage.requests else "None")


def _is_of(kind: str, entry: LogEntry) -> bool:
    return entry.event.kind in KINDS[kind] or (entry.failed and "failure" in KINDS[kind])


def _show_log(run: Run, activity: Activity) -> None:
    st.subheader("Activity", anchor=False)
    with st.container(horizontal=True, vertical_alignment="center"):
        agent = st.selectbox(
            "Agent",
            activity.agents,
            index=None,
            placeholder="Every agent",
            label_visibility="collapsed",
            width=170,
            key="agent",
        )
        kind = st.selectbox(
            "Kind",
            KINDS,
            index=None,
            placeholder="Every kind",
            label_visibility="collapsed",
            width=210,
            key="kind",
        )
        newest_first = st.toggle("Newest first", run.active, key=f"order-{run.id}")
    entries = [
        entry
        for entry in (reversed(activity.entries) if newest_first else activity.entries)
        if agent in (None, entry.event.agent) and (kind is None or _is_of(kind, entry))
    ]
    lines = st.container()
    pages = -(-len(entries) // PAGE_SIZE)
    page = st.pagination(pages, key=f"page-{agent}-{kind}-{newest_first}") if pages > 1 else 1
    shown = [line(entry, activity.first) for entry in entries[(page - 1) * PAGE_SIZE : page * PAGE_SIZE]]
    with lines:
        markup.show([*shown, tag("p.note", count(len(entries), "line"))], key="log")
