"""What the pipeline is given, and the ways it can end."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from core.schemas.errors import FootnoteError
from core.schemas.evidence import Document, Excerpt
from core.schemas.journal import Cache, Journal
from core.schemas.query import Plan, Query
from core.schemas.report import Report
from core.schemas.runs import Upload
from core.settings import Settings


@dataclass(frozen=True)
class Job:
    query: Query
    settings: Settings
    journal: Journal
    documents: Sequence[Document] = ()
    """The conversation's uploads."""
    earlier: Sequence[Report] = ()
    """The reports of earlier turns, oldest first."""
    unanswered: Sequence[str] = ()
    """Questions asked since the last of those, which got no report. A follow-up may build on them."""
    first_upload: Upload | None = None
    """For a check, the draft as it was uploaded."""
    evidence: Sequence[Excerpt] = ()
    """What the conversation's runs have read so far, earlier attempts at this one included."""
    plan: Plan | None = None
    """The plan that the analyst approved."""
    api_key: str | None = field(default=None, repr=False)
    cache: Cache | None = None
    stop: asyncio.Event = field(default_factory=asyncio.Event)


@dataclass(frozen=True)
class Outcome:
    report: Report
    status: Literal["completed", "partial", "stopped"]
    message: str = ""


class NeedsReview(Exception):
    """The analyst asked to see the plan first."""

    def __init__(self, plan: Plan) -> None:
        super().__init__("The plan is ready for review.")
        self.plan = plan


class NeedsAnswer(Exception):
    """The request is too vague to plan."""

    def __init__(self, question: str) -> None:
        super().__init__(question)
        self.question = question


class Stopped(FootnoteError):
    """The analyst stopped the run before it had found anything."""
