"""Finds the total that each row of a table is part of, by adding the rows up."""

import re
from collections.abc import Sequence
from dataclasses import replace

from core.checking.figures.entries import Entry

MOST_PARTS = 20

_DEDUCTION = re.compile(r"(?i)(?:less\W+)?(?:accumulated (?:depreciation|amorti)|(?:valuation )?allowance)")


def with_implied_labels(entries: list[Entry]) -> list[Entry]:
    """Unlabelled rows around a deduction are gross and net. A last "Total" is of what all sections name."""
    named = list(entries)
    for index, entry in enumerate(entries):
        if entry.labels and _DEDUCTION.match(entry.labels[0]):
            for at, name in ((index - 1, "gross"), (index + 1, "net")):
                if 0 <= at < len(entries) and not entries[at].labels:
                    named[at] = replace(entries[at], labels=(f"Total, {name}",))
    sections = {entry.section.lower() for entry in entries if entry.section.strip()}
    openers = {section.split()[0] for section in sections}
    if len(sections) > 1 and len(openers) == 1 and entries[-1].labels == ("Total",):
        named[-1] = replace(entries[-1], labels=(f"Total {openers.pop()}",), section="")
    return named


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
            # Revenue and a bracketed cost add up to a profit, but are not kinds of it.
            if found[first] or (value < 0 and not called_so):
                break
            reached += value
            if index - first > 1 and abs(reached - wanted.number) <= min(wanted.step, abs(reached) / 100):
                found[first:index] = [total] * (index - first)
                break
    return found
