"""Cuts a long table by rows, so that each part keeps the caption, the header and its section's label."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from core.evidence.grids import is_heading_row, sections
from core.evidence.quantities import cell_quantity
from core.evidence.units import CURRENCIES
from core.schemas.evidence import Grid

ROWS_SIZE = 1800
"""Characters of rows in one part: about 30 rows of a financial statement."""


class TablePart(NamedTuple):
    start: int
    end: int
    """Offsets in the table's text."""
    grid: Grid


def table_parts(text: str, grid: Grid) -> Iterator[TablePart]:
    """The last lines of `text` are expected to be the rows. Where they are not, the table stays whole."""
    rows, lines = grid.rows, text.split("\n")
    above = len(lines) - len(rows)
    cuts = [n for n in _cuts(rows) if _same_row(rows[n], lines[above + n])] if above >= 0 else []
    if not cuts:
        yield TablePart(0, len(text), grid)
        return
    starts = [0, *accumulate(len(line) + 1 for line in lines)]
    over = sections(grid)
    printed = (number.unit for row in rows[:30] for cell in row[1:] if (number := cell_quantity(cell)))
    currency = next((unit for unit in printed if unit in CURRENCIES), "")
    tags = defaultdict(list)
    for tag in grid.tags:
        tags[tag.at[0]].append(tag)
    for first, last in pairwise([0, *cuts, len(rows)]):
        kept = [*(n for n in over[first] if n < first), *range(first, last)]
        part = {
            "rows": tuple(rows[n] for n in kept),
            "currency": currency,
            "sheet_rows": tuple(grid.sheet_rows[n] for n in kept) if grid.sheet_rows else (),
            "tags": tuple(
                tag.model_copy(update={"at": (row, tag.at[1])})
                for row, n in enumerate(kept)
                for tag in tags[n]
            ),
        }
        start = starts[above + first] if first else 0
        yield TablePart(start, starts[above + last] - 1, grid.model_copy(update=part))


def _cuts(rows: Sequence[Sequence[str]]) -> Iterator[int]:
    """Parts of about equal size, which begin at a section's label where one is near."""
    sizes = [sum(len(cell) + 3 for cell in row) + 1 for row in rows]
    total = sum(sizes)
    if total <= ROWS_SIZE:
        return
    target = total / math.ceil(total / ROWS_SIZE)
    size = 0
    for n, row in enumerate(rows):
        enough = size > (0.7 if is_heading_row(row) else 1.15) * target
        if enough and total > target / 4 and not is_heading_row(rows[n - 1]):
            yield n
            size = 0
        size += sizes[n]
        total -= sizes[n]


def _same_row(row: Sequence[str], line: str) -> bool:
    return set(re.findall(r"\w+", line)) <= set(re.findall(r"\w+", " ".join(row)))
