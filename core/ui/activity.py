"""A run's events, folded into what the progress view and the trace show. Each event is read once."""

import string
import time
from dataclasses import dataclass, field

import streamlit as st

from core.schemas.events import Event, Usage
from core.schemas.grid import GridCell
from core.schemas.query import Task
from core.schemas.report import Section
from core.service import get_service

PAUSE_SECONDS = 120
"""With no agent at work, a silence this long means that the run had ended and was retried."""


@dataclass
class LogEntry:
    """A line of the trace: an event, and what came to belong to it."""

    event: Event
    text: list[str] = field(default_factory=list)
    """For an agent's run, its streamed output."""
    end: Event | None = None
    """An agent's finish, or a tool's result."""

    @property
    def failed(self) -> bool:
        return self.event.kind == "agent_started" and bool(self.end and self.end.text)


@dataclass
class Activity:
    position: int = 0
    first: float = 0
    last: float = 0
    usage: Usage = field(default_factory=Usage)
    entries: list[LogEntry] = field(default_factory=list)
    lanes: dict[str, list[LogEntry]] = field(default_factory=dict)
    """Each agent's runs and waits."""
    tasks: dict[int, Task] = field(default_factory=dict)
    passages: list[dict[str, object]] = field(default_factory=list)
    findings: list[Event] = field(default_factory=list)
    sections: dict[str, Section] = field(default_factory=dict)
    cells: dict[tuple[str, str], GridCell] = field(default_factory=dict)
    retries: list[float] = field(default_factory=list)
    """When each attempt after the first began."""
    latest: Event | None = None
    _paused: float = 0
    _runs: dict[tuple[str, str], LogEntry] = field(default_factory=dict)
    _calls: dict[tuple[str, str], list[LogEntry]] = field(default_factory=dict)

    @property
    def working(self) -> list[str]:
        return list(dict.fromkeys(agent for (agent, _), entry in self._runs.items() if entry.end is None))

    @property
    def plan(self) -> list[Task]:
        return sorted(self.tasks.values(), key=lambda task: task.id)

    @property
    def agents(self) -> list[str]:
        """Roles in the order they first acted, and within a role by number."""

        def role(agent: str) -> str:
            return agent.rstrip(string.digits)

        roles = list(dict.fromkeys(map(role, self.lanes)))
        return sorted(self.lanes, key=lambda agent: (roles.index(role(agent)), len(agent), agent))

    def now(self) -> float:
        """On the run's own clock, which stands still while it waits for its owner."""
        return max(time.time() - self._paused, self.last) if self.first else 0

    def add(self, event: Event) -> None:
        gap = event.at - self._paused - self.last
        resumed = event.step.startswith("input-") or (gap > PAUSE_SECONDS and not self.working)
        if self.first and resumed:
            self._paused += max(gap, 0)
        if self._paused:
            event = event.model_copy(update={"at": event.at - self._paused})
        if event.kind == "attempt":
            self._begin_again(event)
        self.position, self.latest = event.position, event
        self.first, self.last = min(self.first or event.at, event.at), max(self.last, event.at)
        self._note(event)
        if not self._join(event):
            self._list(event)

    def _begin_again(self, event: Event) -> None:
        """What the last attempt left unfinished ends here, and is told afresh."""
        for entry in self._runs.values():
            entry.end = entry.end or event.model_copy(update={"text": "Cut off.", "data": {}})
        self._runs.clear()
        self._calls.clear()
        for task in self.plan:
            if task.status != "done":
                self.tasks[task.id] = task.model_copy(update={"status": "waiting"})
        self.retries.append(event.at)

    def _note(self, event: Event) -> None:
        match event.kind:
            case "agent_finished":
                self.usage += Usage.model_validate(event.data)
            case "task":
                task = Task.model_validate(event.data)
                self.tasks[task.id] = task
            case "passages":
                self.passages += event.data["passages"]
            case "finding":
                self.findings.append(event)
            case "cells":
                cells = map(GridCell.model_validate, event.data["cells"])
                self.cells |= {(cell.source, cell.question): cell for cell in cells}
            case "section":
                section = Section.model_validate(event.data)
                self.sections[section.heading] = section

    def _join(self, event: Event) -> bool:
        """Add the event to the entry that it continues, if there is one."""
        run = event.agent, event.step
        if event.kind == "agent_text" and run in self._runs:
            self._runs[run].text.append(event.text)
            self._runs[run].end = None  # It writes on under a worker that took the run over.
        elif event.kind == "agent_finished" and run in self._runs:
            self._runs[run].end = event
        elif event.kind == "tool_result" and (calls := self._calls.get((event.step, event.text))):
            calls.pop(0).end = event
        elif event.kind == "progress" and self.entries and self.entries[-1].event.kind == "progress":
            self.entries[-1].event = event
        else:
            return event.kind in ("task", "cells")
        return True

    def _list(self, event: Event) -> None:
        entry = LogEntry(event)
        self.entries.append(entry)
        if event.kind in ("agent_started", "wait"):
            self.lanes.setdefault(event.agent, []).append(entry)
        if event.kind == "agent_started":
            self._runs[event.agent, event.step] = entry
        elif event.kind == "tool_call":
            self._calls.setdefault((event.step, event.text), []).append(entry)


def follow(owner: str, run_id: str) -> Activity:
    """The run's activity so far. A session keeps one, so that a poll reads only what is new."""
    if st.session_state.get("followed") != (owner, run_id):
        st.session_state.update(followed=(owner, run_id), activity=Activity())
    activity: Activity = st.session_state.activity
    for event in get_service().events(owner, run_id, after=activity.position):
        activity.add(event)
    return activity
