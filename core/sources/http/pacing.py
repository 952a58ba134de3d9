"""Rate limits that hold across all the runs, threads and event loops of the process."""

import asyncio
import math
import threading
import time
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from core.schemas.errors import SourceFailed

POLL_SECONDS = 0.02
# Requests reach a server less evenly than they leave, so each window is held a little longer than asked.
MARGIN = 1.05


class Throttled(SourceFailed):
    """A request was not sent, because its turn would have come too late."""


@dataclass(frozen=True)
class Rate:
    """At most `calls` start in any `seconds`, and at most `at_once` are under way."""

    calls: int = 1
    seconds: float = 0
    at_once: float = math.inf


class Pace:
    """Waiters sleep and look again, because asyncio's own locks belong to one event loop."""

    def __init__(self, name: str, rate: Rate) -> None:
        self._name = name
        self._rate = rate
        self._lock = threading.Lock()
        self._starts: deque[float] = deque(maxlen=rate.calls)
        self._running = 0
        self._held_until = 0.0

    def hold(self, seconds: float) -> None:
        """The server asked for a pause, which goes for every run."""
        with self._lock:
            self._held_until = max(self._held_until, time.monotonic() + seconds)

    @asynccontextmanager
    async def turn(self, patience: float) -> AsyncIterator[None]:
        deadline = time.monotonic() + patience
        while wait := self._take():
            if time.monotonic() + wait > deadline:
                raise Throttled(f"{self._name} is at its rate limit. Try again in {math.ceil(wait)} s.")
            await asyncio.sleep(wait)
        try:
            yield
        finally:
            with self._lock:
                self._running -= 1

    def _take(self) -> float:
        """Take a turn and return 0, or return how long to wait before asking again."""
        with self._lock:
            now = time.monotonic()
            free_at = self._held_until
            if len(self._starts) == self._rate.calls:
                free_at = max(free_at, self._starts[0] + self._rate.seconds * MARGIN)
            if free_at > now:
                return free_at - now
            if self._running >= self._rate.at_once:
                return POLL_SECONDS
            self._starts.append(now)
            self._running += 1
            return 0


_paces: dict[tuple[str, Rate], Pace] = {}


def shared_pace(name: str, rate: Rate, address: str = "") -> Pace:
    """The process's one pace for a service at an address."""
    return _paces.setdefault((f"{name} {address}", rate), Pace(name, rate))
