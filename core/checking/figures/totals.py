"""Finds the total that each row of a table is part of, by adding the rows up."""

import re
from collections.abc import Sequence

from core.checking.figures.entries import Entry

MOST_PARTS = 20

DEDUCTION = re.compile(
    r"(?i)(?:less\W+)?(?:accumulated (?:depreciation|amorti)|(?:valuation )?allowance)|less\b.*reserve"
)


def totals(entries: Sequence[Entry]) -> list[Entry | None]:
    """For each row, the nearest row below that is the sum of it and its neighbours."""
    found: list[Entry | None] = [None] * len(entries)
    for index, total in enumerate(entries):
        if not (total.cells and total.labels):
            continue
        column, wanted = total.cells[0]
        called_so = total.labels[0].lower().startswith("total")
        reached = 0.0
        for first in reversed(range(max(0, index - MOST_PARTS), index)):
            value = next((cell.number for its, cell in entries[first].cells if its is column), 0)
            deducted = bool(entries[first].labels and DEDUCTION.match(entries[first].labels[0]))
            # Revenue and a bracketed cost add up to a profit, but are not kinds of it.
            if found[first] or (value < 0 and not (called_so or deducted)):
                break
            reached += -abs(value) if deducted else value
            if index - first > 1 and abs(reached - wanted.number) <= min(wanted.step, abs(reached) / 100):
                found[first:index] = [total] * (index - first)
                break
    return found
