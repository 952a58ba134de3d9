"""Supplies what a table leaves for its reader to see: the names of subtotals, and repeated percent signs."""

import re
from dataclasses import replace
from itertools import groupby

from core.checking.figures.entries import Entry
from core.checking.figures.totals import DEDUCTION

_TAX_PART = re.compile(r"(?i)^(current|deferred)\W*$")
_SHARE = re.compile(r"(?i)\(?(?:as )?(?:an? )?(?:%|percent(?:age)?) of ([^()]+)\)?")
_REVENUE = re.compile(r"(?i)(?:total |net )*(?:revenues?|sales)$")
_PROFIT = re.compile(r"(?i)\b(?:profit|income|earnings|loss)\W*$")


def with_what_is_implied(entries: list[Entry]) -> list[Entry]:
    sections = [list(rows) for _, rows in groupby(_with_labels(entries), key=lambda entry: entry.section)]
    return [entry for rows in sections for entry in _without_false_section(_with_percent_signs(rows))]


def _with_labels(entries: list[Entry]) -> list[Entry]:
    """Unlabelled rows around a deduction are gross and net. A last "Total" is of what all sections name.

    A row called "% of sales" is about the row above it.
    """
    named = list(entries)
    for index, entry in enumerate(entries):
        above = entries[index - 1].labels if index else ()
        if (
            above
            and entry.labels
            and (share := _SHARE.fullmatch(entry.labels[0]))
            and not _SHARE.fullmatch(above[0])
        ):
            named[index] = replace(
                entry, labels=(f"{above[0]} (% of {share[1]})",), section=entries[index - 1].section
            )
        if entry.labels and DEDUCTION.match(entry.labels[0]):
            for at, name in ((index - 1, "gross"), (index + 1, "net")):
                if 0 <= at < len(entries) and not entries[at].labels:
                    named[at] = replace(entries[at], labels=(f"Total, {name}",))
    if any(re.search(r"(?i)\btax", " ".join((*entry.labels, entry.section))) for entry in entries):
        named = [
            replace(entry, section=_TAX_PART.sub(r"\1 income tax expense (benefit)", entry.section))
            for entry in named
        ]
    sections = {entry.section.lower() for entry in entries if entry.section.strip()}
    openers = {section.split()[0] for section in sections}
    if len(sections) > 1 and len(openers) == 1 and entries[-1].labels == ("Total",):
        named[-1] = replace(entries[-1], labels=(f"Total {openers.pop()}",), section="")
    return named


def _with_percent_signs(rows: list[Entry]) -> list[Entry]:
    """A list of percentages prints the sign in its first row only."""
    if not rows[0].cells or any(cell.unit != "%" for _, cell in rows[0].cells):
        return rows
    cells = [cell for row in rows for _, cell in row.cells]
    if any(cell.unit not in ("", "%") or abs(cell.number) > 100 for cell in cells):
        return rows
    # Without a heading over them or a last row that has the sign too, the rows may be unrelated.
    if not (
        re.search(r"(?i)percent|%|mix\b|growth|rate", rows[0].section)
        or (len(rows) > 2 and cells[-1].unit and re.search(r"(?i)total|effective", " ".join(rows[-1].labels)))
    ):
        return rows
    return [
        replace(row, cells=tuple((column, replace(cell, unit="%")) for column, cell in row.cells))
        for row in rows
    ]


def _without_false_section(rows: list[Entry]) -> list[Entry]:
    """Rows that work out a profit from revenue are not kinds of that profit."""
    if _PROFIT.search(rows[0].section) and rows[0].labels and _REVENUE.match(rows[0].labels[0]):
        return [replace(row, section="") for row in rows]
    return rows
