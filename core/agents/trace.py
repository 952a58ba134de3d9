"""Turns what happens in a run into events."""

import time
from collections import Counter
from typing import Any

from core.schemas.events import Event, EventKind
from core.schemas.journal import Journal


class Lane:
    """The events of one step. They are numbered by kind, so a resumed step writes the same keys."""

    def __init__(self, journal: Journal, agent: str, step: str) -> None:
        self._journal = journal
        self._counts: Counter[str] = Counter()
        self.agent = agent
        self.step = step

    def emit(self, kind: EventKind, text: str = "", /, *, key: str | None = None, **data: Any) -> None:
        self._counts[kind] += 1
        self._journal.emit(
            Event(
                key=f"{self.step}/{kind}/{key or self._counts[kind]}",
                kind=kind,
                agent=self.agent,
                step=self.step,
                at=time.time(),
                text=text,
                data=data,
            )
        )
