"""Runs and conversations, as the service shows them."""

from datetime import datetime
from typing import Literal

from core.schemas.errors import Culprit
from core.schemas.events import Usage
from core.schemas.query import Plan, Query, Work
from core.schemas.record import Record
from core.schemas.report import Report

RunStatus = Literal[
    "queued",
    "running",
    "needs_review",
    "needs_answer",
    "needs_key",
    "completed",
    "partial",
    "stopped",
    "no_evidence",
    "failed",
]


class Upload(Record):
    name: str
    content: bytes


class Run(Record):
    """One turn of a conversation."""

    id: str
    conversation_id: str
    query: Query
    status: RunStatus
    created: datetime
    finished: datetime | None = None
    message: str = ""
    """The error, the clarifying question, or why the run is partial."""
    fault: Culprit | None = None
    own_key: bool = False
    """It runs on the visitor's key."""
    files: tuple[str, ...] = ()
    plan: Plan | None = None
    """While the run needs review, the plan to review; afterwards, the approved one."""
    report: Report | None = None
    usage: Usage = Usage()
    queue_place: int | None = None
    share_token: str | None = None

    @property
    def active(self) -> bool:
        return self.status in ("queued", "running")


class Conversation(Record):
    """A line of History. The status is that of its latest run; the counts are over all of them."""

    id: str
    title: str
    updated: datetime
    status: RunStatus
    turns: int
    verified: int = 0
    claims: int = 0
    work: Work | None = None
    """What it began with, if that was no question."""


class Readiness(Record):
    """Whether a model or source can be used, and if not, what to set."""

    name: str
    ready: bool
    detail: str
