"""The journal of a stored run: it gathers what the run says and writes it in batches."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from typing import NamedTuple, TypeVar

from core.schemas.events import Event
from core.schemas.evidence import Excerpt

Item = TypeVar("Item")

BATCH_SECONDS = 0.4
"""How long an event may wait for others. A finished step, and the first results of each kind, do not wait."""


class Batch(NamedTuple):
    events: list[Event]
    excerpts: list[Excerpt]
    results: list[tuple[str, str]]


class StoredJournal:
    """Only `write_until_closed` touches the database, so the pipeline never has to handle its errors."""

    def __init__(self, finished: dict[str, str], write: Callable[[Batch], Awaitable[None]]) -> None:
        self._finished = finished
        self._write = write
        self._events: deque[Event] = deque()
        self._excerpts: deque[Excerpt] = deque()
        self._results: deque[tuple[str, str]] = deque()
        self._due = asyncio.Event()
        self._written = asyncio.Event()
        self._closing = False
        self._unshown = {"passages", "finding", "section"}

    def emit(self, event: Event) -> None:
        self._events.append(event)
        if event.kind in self._unshown:
            self._unshown.remove(event.kind)
            self._due.set()

    def keep(self, excerpts: Iterable[Excerpt]) -> None:
        self._excerpts.extend(excerpts)

    def recall(self, step: str) -> str | None:
        return self._finished.get(step)

    async def remember(self, step: str, result: str) -> None:
        # Nothing is awaited before this, so a step and the event that announces its end share a commit.
        self._finished[step] = result
        self._results.append((step, result))
        self._due.set()
        await self._written.wait()

    def close(self) -> None:
        """Makes `write_until_closed` return once everything is stored."""
        self._closing = True
        self._due.set()

    async def write_until_closed(self) -> None:
        last = False
        while not last:
            with suppress(TimeoutError):
                async with asyncio.timeout(BATCH_SECONDS):
                    await self._due.wait()
            self._due.clear()
            last = self._closing
            written, self._written = self._written, asyncio.Event()
            batch = Batch(_drain(self._events), _drain(self._excerpts), _drain(self._results))
            if any(batch):
                await self._write(batch)
            written.set()


def _drain(queue: deque[Item]) -> list[Item]:
    """Safe while another thread appends."""
    return [queue.popleft() for _ in range(len(queue))]
