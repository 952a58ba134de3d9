"""Finds a table's columns from its figures, and names them from the rows above."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from core.sources.files.pdf.rows import Cell, Row

_PERIOD = re.compile(
    r"\b(?:(?:19|20)\d\d|end(?:ed|ing)|years?|quarters?|months|weeks|fiscal|as (?:of|at)|[QH][1-4]|FY ?\d+"
    r"|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.? \d+)\b",
    re.IGNORECASE,
)

Span = tuple[float, float]
Level = tuple[str, ...]
"""One line of a header: the text over the labels, then the text over each column."""


@dataclass(frozen=True)
class Columns:
    """Where the values stand. The labels are to the left of them all."""

    spans: tuple[Span, ...]

    @property
    def pitch(self) -> float:
        steps = [right[1] - left[1] for left, right in pairwise(self.spans)]
        return median(steps) if steps else max(60.0, self.spans[0][1] - self.spans[0][0])

    @property
    def start(self) -> float:
        left, right = self.spans[0]
        return min(left, right - min(self.pitch, 90))

    def split(self, row: Row) -> tuple[str, Sequence[Cell]]:
        """A row's label, and its other cells."""
        first = row.cells[0]
        if first.middle < self.start or (first.right < self.spans[0][0] and first.left < self.start):
            return first.text, row.cells[1:]
        return "", row.cells

    def nearest(self, cell: Cell) -> int:
        return max(range(len(self.spans)), key=lambda n: _overlap(self.spans[n], cell))

    def place(self, row: Row) -> list[str]:
        label, cells = self.split(row)
        placed = [label] + [""] * len(self.spans)
        for cell in cells:
            column = 0 if cell.right < self.start else self.nearest(cell) + 1
            placed[column] = f"{placed[column]} {cell.text}".strip()
        return placed

    def middle(self, first: int, last: int) -> float:
        """Figures are set flush right, so a column begins where the one before it ends."""
        left = max(self.spans[first - 1][1], self.spans[first][1] - 1.3 * self.pitch) if first else self.start
        return (min(left, self.spans[first][0]) + self.spans[last][1]) / 2


def _overlap(span: Span, cell: Cell) -> float:
    """Negative where they are apart."""
    return min(span[1], cell.right) - max(span[0], cell.left)


def find_columns(rows: Sequence[Row]) -> Columns:
    filled = [row for row in rows if row.has_figures]
    values = [cell for row in filled for cell in _values(row)]
    spans: list[Span] = []
    for cell in sorted(values, key=lambda cell: (not cell.is_figure, cell.right - cell.left)):
        touched = [n for n, span in enumerate(spans) if _overlap(span, cell) > 0]
        if not touched:
            spans.append((cell.left, cell.right))
        elif len(touched) == 1:
            left, right = spans[touched[0]]
            spans[touched[0]] = (min(left, cell.left), max(right, cell.right))
    apart = Columns(tuple(sorted(spans)))
    used = [{apart.nearest(cell) for cell in _values(row)} for row in filled]
    # A centred dash misses its column's flush-right figures, so close neighbours that share no row are one.
    joined = [apart.spans[0]]
    for n, (left, right) in enumerate(apart.spans[1:], 1):
        if left - joined[-1][1] < 1.5 * rows[0].height and not any({n - 1, n} <= row for row in used):
            joined[-1] = (joined[-1][0], right)
        else:
            joined.append((left, right))
    return Columns(tuple(joined))


def _values(row: Row) -> Sequence[Cell]:
    """The cells after the label, which may itself be in two parts, as in "(a)  Sales"."""
    is_marker = len(row.cells[0].text) < 4 and not row.cells[1].is_figure
    return row.cells[2:] if is_marker else row.cells[1:]


def header_levels(rows: Sequence[Row], columns: Columns) -> list[Level]:
    """A heading that spans several columns is repeated over each."""
    # "Europe" over the middle of three columns may head all three, or be half of that column's own name.
    readings = [_levels(rows, columns, widen) for widen in (False, True)]
    return max(readings, key=lambda levels: len(set(column_names(levels))))


def column_names(levels: Sequence[Level]) -> list[str]:
    return [" ".join(filter(None, parts)) for parts in zip(*levels, strict=True)]


def _levels(rows: Sequence[Row], columns: Columns, widen: bool) -> list[Level]:
    levels: list[Level] = []
    for row in reversed(rows):
        label, cells = columns.split(row)
        below = column_names(levels)[1:]
        names = [""] * len(columns.spans)
        for cell, covered in zip(cells, _coverage(cells, columns, below, widen), strict=True):
            for n in covered:
                names[n] = f"{names[n]} {cell.text}".strip()
        levels.insert(0, (label, *names))
    return levels


def _coverage(cells: Sequence[Cell], columns: Columns, below: Sequence[str], widen: bool) -> list[range]:
    count = len(columns.spans)
    if len(cells) == count:
        return [range(n, n + 1) for n in range(count)]
    if groups := _repeating_groups(cells, columns, below):
        return groups
    homes = [min(range(count), key=lambda n: _distance(cell, columns, n)) for cell in cells]
    covered: list[range] = []
    for position, (cell, home) in enumerate(zip(cells, homes, strict=True)):
        touched = [n for n, span in enumerate(columns.spans) if _overlap(span, cell) > 2]
        is_period = bool(_PERIOD.search(cell.text))
        over_periods = bool(below) and bool(_PERIOD.search(below[home]))
        between = len(touched) > 1 or _distance(cell, columns, home) > 0.3 * columns.pitch
        if len(cells) > count or not (between or is_period or over_periods or (widen and below)):
            covered.append(range(home, home + 1))
            continue
        low = min(home, covered[-1].stop if covered else 0)
        high = max(home + 1, homes[position + 1] if position + 1 < len(cells) else count)
        covered.append(_centred_under(cell, columns, range(low, home + 1), range(home, high)))
    return covered


def _distance(cell: Cell, columns: Columns, n: int) -> float:
    """Headings are either centred or flush right."""
    return min(abs(cell.middle - columns.middle(n, n)), abs(cell.right - columns.spans[n][1]))


def _repeating_groups(cells: Sequence[Cell], columns: Columns, below: Sequence[str]) -> list[range]:
    """Two headings over "2024 2023 2024 2023" take half each, however they are aligned."""
    if len(cells) < 2 or not below or len(below) % len(cells):
        return []
    size = len(below) // len(cells)
    groups = [range(start, start + size) for start in range(0, len(below), size)]
    repeats = all(below) and list(below) == list(below[:size]) * len(cells)
    inside = all(columns.nearest(cell) in group for cell, group in zip(cells, groups, strict=True))
    return groups if repeats and inside else []


def _centred_under(cell: Cell, columns: Columns, firsts: range, lasts: range) -> range:
    """The widest run of columns that the cell is centred over, or else the run that comes closest."""

    def fit(run: range) -> tuple[float, int]:
        off_centre = abs(columns.middle(run[0], run[-1]) - cell.middle) / columns.pitch
        return max(off_centre, 0.25), -len(run)

    return min((range(first, last + 1) for first in firsts for last in lasts), key=fit)
