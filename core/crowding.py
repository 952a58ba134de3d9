"""How many runs share this process. The more there are, the larger the batches in which each streams."""

from collections.abc import Iterator
from contextlib import contextmanager

UNCROWDED_RUNS = 4
LONGEST_STRETCH = 4

_runs: set[object] = set()


@contextmanager
def counted() -> Iterator[None]:
    """Around each run."""
    _runs.add(run := object())
    try:
        yield
    finally:
        _runs.remove(run)


def stretched(seconds: float) -> float:
    """How long to gather a batch that a lone run would gather for `seconds`."""
    return seconds * min(max(len(_runs) / UNCROWDED_RUNS, 1), LONGEST_STRETCH)
