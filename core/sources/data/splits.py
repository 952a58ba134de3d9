"""Puts per-share figures on today's shares.

A filing restates only the years that it prints, so older years stay as they were before a split. Few
companies tag a split's ratio and date reliably. It shows where a filing restates earnings per share
and leaves the earnings alone.
"""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import pairwise

from core.sources.data import names
from core.sources.data.xbrl import Concept, Filed, in_statements

ROUNDING = 0.005
# A smaller change is a new way of counting shares.
LEAST_CHANGE = 1.04
_FORWARD = (1.05, 1.1, 5 / 4, 4 / 3, 3 / 2, 5 / 2, *range(2, 101))
_RATIOS = (*_FORWARD, *(1 / ratio for ratio in _FORWARD))


@dataclass(frozen=True)
class Split:
    filed: date
    """The day of the first filing on the new shares."""
    ratio: float | None
    """New shares for each old one. None if the restated figures do not settle it."""

    def __str__(self) -> str:
        if self.ratio is None:
            return f"a change in the shares first reported on {self.filed}"
        terms = f"{self.ratio:.3g}-for-1" if self.ratio > 1 else f"1-for-{1 / self.ratio:.3g}"
        return f"the {terms} split first reported on {self.filed}"


def splits_of(concepts: Mapping[str, Concept]) -> list[Split]:
    """Oldest first."""
    splits: list[Split] = []
    for filed, pairs in sorted(_printed_again(concepts).items()):
        ranges = [
            _ratio_range(abs(old.val), abs(new.val), since)
            for old, new in pairs
            if (since := _ratio_since(old.filed, splits))
        ]
        if ranges and all(low > LEAST_CHANGE or high < 1 / LEAST_CHANGE for low, high in ranges):
            fitting = [ratio for ratio in _RATIOS if all(low <= ratio <= high for low, high in ranges)]
            splits.append(Split(filed, fitting[0] if len(fitting) == 1 else None))
    return splits


def on_todays_shares(figure: Filed, unit: str, splits: Sequence[Split]) -> Filed | None:
    """A count of shares or an amount per share, adjusted for later splits. None if that is unsure."""
    ratio = _ratio_since(figure.filed, splits)
    if ratio == 1:
        return figure
    # Of the figures at a date, some do not move with a split: par value, authorised shares.
    if ratio is None or figure.start is None:
        return None
    value = figure.val * ratio if unit == "shares" else figure.val / ratio
    return figure.model_copy(update={"val": round(value, 4)})


def _ratio_since(filed: date, splits: Sequence[Split]) -> float | None:
    ratios = [split.ratio for split in splits if split.filed > filed]
    return None if None in ratios else math.prod(filter(None, ratios))


def _ratio_range(old: float, new: float, known: float) -> tuple[float, float]:
    """The least and the most that two figures rounded to cents allow, beyond the `known` ratio."""
    return (old - ROUNDING) / (new + ROUNDING) / known, (old + ROUNDING) / (new - ROUNDING) / known


def _printed_again(concepts: Mapping[str, Concept]) -> dict[date, list[tuple[Filed, Filed]]]:
    """For each filing, earnings per share as last printed and as it prints them, for the same earnings."""
    earnings = {
        (f.start, f.end, f.filed): f.val for _, f in in_statements(concepts, *names.tags("Net income"))
    }
    printings = defaultdict(list)
    for tag in (*names.tags("Diluted earnings per share"), "EarningsPerShareBasic"):
        for unit, figure in in_statements(concepts, tag):
            if abs(figure.val) > ROUNDING:
                printings[tag, unit, figure.start, figure.end].append(figure)
    pairs = defaultdict(list)
    for figures in printings.values():
        for old, new in pairwise(sorted(figures, key=lambda figure: figure.filed)):
            was, now = (earnings.get((f.start, f.end, f.filed)) for f in (old, new))
            if old.filed < new.filed and (was is None or now is None or math.isclose(was, now, rel_tol=0.01)):
                pairs[new.filed].append((old, new))
    return pairs
