"""Parts tables that stand side by side, so that one's total does not take the other's row with it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from core.sources.sheets.grid import Row, SavedSheet, filled
from core.sources.sheets.numbers import is_missing, is_number

_MOST_CELLS = 100_000
"""Sheets larger than this are exports of one table."""


def side_by_side(grid: SavedSheet) -> Iterator[SavedSheet]:
    """An empty column parts two tables if each has labels and figures, and they end on different rows."""
    rows, start = grid.rows, 0
    if len(rows) * max(map(len, rows), default=0) <= _MOST_CELLS:
        used = {index for row in rows for index in filled(row)}
        for gap in sorted(index + 1 for index in used if index + 1 not in used)[:-1]:
            left, right = _columns(rows, start, gap), _columns(rows, gap, None)
            ends = _last_labelled(left), _last_labelled(right)
            # One table's own total may well be blank beyond a spacer column.
            if all(ends) and ends[0] - ends[1] not in (0, 1):
                yield replace(grid, rows=left, left=grid.left + start)
                start = gap
    yield replace(grid, rows=_columns(rows, start, None), left=grid.left + start) if start else grid


def _columns(rows: Sequence[Row], start: int, end: int | None) -> list[Row]:
    return [part if filled(part := row[start:end]) else () for row in rows]


def _last_labelled(rows: Sequence[Row]) -> int:
    """The last row with a figure, if most such rows open with a label, and otherwise 0."""
    figured = [place for place, row in enumerate(rows) if any(map(is_number, row))]
    openings = (rows[place][filled(rows[place])[0]] for place in figured)
    labelled = sum(not (is_number(cell) or is_missing(cell)) for cell in openings)
    return figured[-1] if labelled > max(1, len(figured) / 2) else 0
