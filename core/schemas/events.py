"""What a run says about itself while it works."""

from typing import Any, Literal

from core.schemas.record import Record

EventKind = Literal[
    "agent_started",  # text: what it was asked to do; data: model
    "agent_text",  # text: the next piece of its streamed output
    "agent_finished",  # data: a Usage; text: the error, if it failed
    "tool_call",  # text: the tool; data: arguments
    "tool_result",  # text: the tool; data: result
    "handover",  # text: why; data: to
    "guardrail",  # text: the decision; data: passed
    "task",  # data: a Task; the latest event for an id gives its status
    "passages",  # data: passages, a list of {source, page, text}
    "finding",  # text: a researcher's finding, not yet checked; data: source, page
    "section",  # data: a checked Section
    "cells",  # data: cells, the GridCells that have just changed
    "correction",  # text: a claim as first written; data: reason, and now (its new text; empty if removed)
    "round",  # text: why a revision starts
    "wait",  # text: for what; data: seconds
    "failure",  # text: which service, page or request failed, and why
    "progress",  # text: a download or other slow step; data: fraction, when known
    "attempt",  # the run begins again; agents and tasks that had not finished are told afresh
]


class Usage(Record):
    requests: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = None
    """In US dollars; None when no model used has a known price."""

    def __add__(self, other: "Usage") -> "Usage":
        costs = [cost for cost in (self.cost, other.cost) if cost is not None]
        return Usage(
            requests=self.requests + other.requests,
            input_tokens=self.input_tokens + other.input_tokens,
            output_tokens=self.output_tokens + other.output_tokens,
            cost=sum(costs) if costs else None,
        )


class Event(Record):
    key: str
    """The same whenever the same thing happens again in a resumed run, so it is stored once."""
    kind: EventKind
    agent: str
    """The lane of the trace: "Orchestrator", "Researcher 2"."""
    step: str
    """Groups the events of one agent run."""
    at: float
    """Seconds since the epoch."""
    text: str = ""
    data: dict[str, Any] = {}  # noqa: RUF012 - Pydantic copies defaults
    attempt: int = 1
    """Given by the store. It rises with each retry, but not when one worker takes over from another."""
    position: int = 0
    """Its place in the run, given by the store. Readers ask for what follows a position."""
