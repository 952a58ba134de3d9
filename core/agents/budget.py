"""What a run may spend, and how fast a model may be asked."""

import threading
from collections import defaultdict, deque
from dataclasses import dataclass, field

from core.schemas.errors import LimitReached
from core.schemas.events import Usage
from core.settings import Settings

CHARACTERS_PER_TOKEN = 3  # Cautious: tables of figures take more tokens than prose.
SHARES = 8
"""One request may take this part of the tokens that are left, since others run beside and after it."""


@dataclass
class Budget:
    settings: Settings
    spent: Usage = field(default_factory=Usage)
    """By this attempt. Steps recalled from an earlier one are free, so a retry can get further."""
    tool_rounds: int = 1000
    """Requests left over for tool calls once each planned agent has had its own."""

    @property
    def room(self) -> int:
        """The characters of material that one request can afford."""
        left = self.settings.run_tokens - self.spent.input_tokens - self.spent.output_tokens
        return max(left // SHARES, 2000) * CHARACTERS_PER_TOKEN

    def begin_request(self) -> None:
        limits, spent = self.settings, self.spent
        if spent.requests >= limits.run_requests:
            raise limit_reached(f"{limits.run_requests} model requests", "RUN_REQUESTS")
        if spent.input_tokens + spent.output_tokens >= limits.run_tokens:
            raise limit_reached(f"{limits.run_tokens:,} tokens", "RUN_TOKENS")
        if (spent.cost or 0) >= limits.run_cost:
            raise limit_reached(f"${limits.run_cost:g}", "RUN_COST")
        self.spent += Usage(requests=1)


def limit_reached(limit: str, setting: str) -> LimitReached:
    return LimitReached(f"The run reached its limit of {limit} (FOOTNOTE_{setting}).")


_slots: defaultdict[str, deque[float]] = defaultdict(deque)
_slots_lock = threading.Lock()


def seconds_until_slot(quota: str, per_minute: float, now: float) -> float:
    """Book a request against a quota that all runs of this process share, and say how long to wait.

    Providers count requests in a sliding minute, so a burst up to the quota goes out at once.
    """
    burst = max(1, int(per_minute))
    window = 60 * burst / per_minute
    with _slots_lock:
        booked = _slots[quota]
        slot = max(now, booked.popleft() + window) if len(booked) >= burst else now
        booked.append(slot)
    return slot - now
