"""Cuts a long table by rows, so that each part keeps the caption, the header and its section's label."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from core.sources.files.markdown import table_cells

ROWS_SIZE = 1800
"""Characters of rows in one part: about 30 rows of a financial statement."""

_RULE = re.compile(r"^\|? ?:?-{3,}:? ?(?:\|[ :-]*)+$", re.MULTILINE)


class TablePart(NamedTuple):
    start: int
    end: int
    """Offsets in the table's text."""
    markdown: str


def split_caption(markdown: str) -> tuple[list[str], str]:
    """The caption's lines, and the table under them."""
    lines = markdown.split("\n")
    first = next((n for n, line in enumerate(lines) if line.startswith("|")), 0)
    return [line for line in lines[:first] if line], "\n".join(lines[first:])


def table_parts(text: str, markdown: str) -> Iterator[TablePart]:
    """The last lines of `text` are expected to be the rows. Where they are not, the table stays whole."""
    rule = _RULE.search(markdown)
    rows = markdown[rule.end() :].strip().split("\n") if rule else []
    lines = text.split("\n")
    above = len(lines) - len(rows)
    if not rule or above < 0 or sum(map(len, rows)) <= ROWS_SIZE:
        yield TablePart(0, len(text), markdown)
        return
    starts = [0, *accumulate(len(line) + 1 for line in lines)]
    cuts = [n for n in _cuts(rows) if _same_row(rows[n], lines[above + n])]
    section: list[str] = []
    for first, last in pairwise([0, *cuts, len(rows)]):
        carried = [] if _is_section(rows[first]) else section
        part = "\n".join([markdown[: rule.end()], *carried, *rows[first:last]])
        yield TablePart(starts[above + first] if first else 0, starts[above + last] - 1, part)
        for row in rows[first:last]:
            section = [row] if _is_section(row) else [] if row.lower().startswith("| total") else section


def _cuts(rows: Sequence[str]) -> Iterator[int]:
    """Parts of about equal size, which begin at a section's label where one is near."""
    total = sum(map(len, rows))
    target = total / math.ceil(total / ROWS_SIZE)
    size = 0
    for n, row in enumerate(rows):
        enough = size > (0.7 if _is_section(row) else 1.15) * target
        if enough and total > target / 4 and not _is_section(rows[n - 1]):
            yield n
            size = 0
        size += len(row)
        total -= len(row)


def _is_section(row: str) -> bool:
    label, *values = table_cells(row)
    return bool(label and values) and not any(values)


def _same_row(row: str, line: str) -> bool:
    return set(re.findall(r"\w+", line)) <= set(re.findall(r"\w+", row))
