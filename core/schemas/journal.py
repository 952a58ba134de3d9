"""Where a run writes what must outlast it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Protocol

from core.schemas.events import Event
from core.schemas.evidence import Excerpt


class Journal(Protocol):
    def emit(self, event: Event) -> None:
        """Queue an event. Never blocks, and may be called from any thread."""

    def keep(self, excerpts: Iterable[Excerpt]) -> None:
        """Queue evidence for the run's stored ledger."""

    def recall(self, step: str) -> str | None:
        """The JSON result of a step that an earlier attempt at this run finished."""

    async def remember(self, step: str, result: str) -> None:
        """Store a step's result, together with the events and evidence queued so far."""


class Cache(Protocol):
    """Searches and pages. Both calls may block, so async code makes them in a thread."""

    @property
    def remote(self) -> bool:
        """Whether the calls wait for another machine."""

    def get(self, key: str) -> str | None: ...

    def put(self, key: str, value: str, seconds: float) -> None: ...


@dataclass
class MemoryJournal:
    """For work that is not a stored run: a draft check, or a team run from Python."""

    events: list[Event] = field(default_factory=list)
    results: dict[str, str] = field(default_factory=dict)
    excerpts: list[Excerpt] = field(default_factory=list)

    def emit(self, event: Event) -> None:
        self.events.append(event)

    def keep(self, excerpts: Iterable[Excerpt]) -> None:
        self.excerpts.extend(excerpts)

    def recall(self, step: str) -> str | None:
        return self.results.get(step)

    async def remember(self, step: str, result: str) -> None:
        self.results[step] = result
