"""Finds which rows of a statement each total adds up, and whether it does."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from math import prod

from core.analysis.rows import StatementRow, When

MOST_PARTS = 60
MOST_MIXED_SIGNS = 8
_CALLED_TOTAL = re.compile(r"(?i)total\b|net cash\b.*\b(?:operat|invest|financ)ing activities")
_MAY_BE_TOTAL = re.compile(
    r"(?i)^\W*(?:total|net|gross|operating|income|earnings|loss|profit|consolidated)\b"
    r"|\bnet\W*$|\bbefore\b|\bend of\b|\bcash\b.*\b(?:activities|increase|decrease)"
)

Parts = tuple[tuple[int, int], ...]
"""Each part's sign and row."""


@dataclass(frozen=True)
class Total:
    parts: Parts
    """Empty if no rows above it give it in any period."""
    gaps: dict[When, float]
    """By how much it exceeds its parts, in each period."""
    unfooted: frozenset[When]
    """The periods in which that is more than rounding."""


def totals_in(rows: Sequence[StatementRow]) -> dict[int, Total]:
    """The totals by row. A total takes the place of its parts, so each row is counted once."""
    totals: dict[int, Total] = {}
    loose: list[int] = []
    for n, row in enumerate(rows):
        if not row.cells or row.unit != "money":
            continue
        if total := _total(row, rows, loose[-MOST_PARTS:]):
            totals[n] = total
            del loose[-len(total.parts) :]
        elif _CALLED_TOTAL.match(row.label) and len(loose) > 1 and totals.keys().isdisjoint(loose[-2:]):
            totals[n] = Total((), {}, frozenset(row.cells))
            while loose and loose[-1] not in totals:
                loose.pop()
        loose.append(n)
    return totals


def _total(row: StatementRow, rows: Sequence[StatementRow], above: Sequence[int]) -> Total | None:
    """The fewest rows that give it in every period; failing that, those that give it in some.

    Among so many sums one will come close by chance, so a fit counts only if it is unlikely to be luck.
    """
    is_called_total = bool(_CALLED_TOTAL.match(row.label))
    partly = None
    for tried, parts in enumerate(_ways(above, bool(_MAY_BE_TOTAL.search(row.label)), is_called_total), 1):
        total = _tried(row, rows, parts)
        fitting = [
            (abs(gap), row.cells[when]) for when, gap in total.gaps.items() if when not in total.unfooted
        ]
        luck = tried * prod(min(1, (2 * gap + f.step) / (abs(f.value) or f.step)) for gap, f in fitting)
        if not total.unfooted and luck <= (1 if is_called_total else 0.02):
            return total
        if len(parts) > 1 and luck <= (0.2 if is_called_total else 0.005):
            partly = partly or total
    return partly


def _ways(above: Sequence[int], any_signs: bool, one_will_do: bool) -> Iterator[Parts]:
    """Runs of rows with their signs, the likeliest first: all added, or all taken from the first."""
    runs = [above[-count:] for count in range(2 - one_will_do, len(above) + 1)]
    for run in runs:
        yield tuple((1, n) for n in run)
        if any_signs and len(run) > 1:
            yield ((1, run[0]), *((-1, n) for n in run[1:]))
    for run in runs if any_signs else ():
        for signs in product((1, -1), repeat=len(run)) if len(run) <= MOST_MIXED_SIGNS else ():
            yield tuple(zip(signs, run, strict=True))


def _tried(row: StatementRow, rows: Sequence[StatementRow], parts: Parts) -> Total:
    gaps, unfooted = {}, set()
    for when, fact in row.cells.items():
        added = sum(sign * part.value for sign, n in parts if (part := rows[n].cells.get(when)))
        steps = round((fact.value - added) / fact.step, 3)
        gaps[when] = steps * fact.step
        if abs(steps) > min(len(parts) // 2, 3):
            unfooted.add(when)
    return Total(parts, gaps, frozenset(unfooted))
