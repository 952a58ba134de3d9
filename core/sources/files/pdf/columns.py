"""Finds a table's columns from its figures."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from core.sources.files.pdf.rows import Cell, PageRow

Span = tuple[float, float]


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

    def split(self, row: PageRow) -> tuple[str, Sequence[Cell]]:
        """A row's label, and its other cells."""
        first = row.cells[0]
        if first.middle < self.start or (first.right < self.spans[0][0] and first.left < self.start):
            return first.text, row.cells[1:]
        return "", row.cells

    def nearest(self, cell: Cell) -> int:
        return max(range(len(self.spans)), key=lambda n: overlap(self.spans[n], cell))

    def place(self, row: PageRow) -> list[str]:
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


def overlap(span: Span, cell: Cell) -> float:
    """Negative where they are apart."""
    return min(span[1], cell.right) - max(span[0], cell.left)


def find_columns(rows: Sequence[PageRow]) -> Columns:
    filled = [row for row in rows if row.has_figures]
    values = [cell for row in filled for cell in _values(row)]
    spans: list[Span] = []
    for cell in sorted(values, key=lambda cell: (not cell.is_figure, cell.right - cell.left)):
        touched = [n for n, span in enumerate(spans) if overlap(span, cell) > 0]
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


def _values(row: PageRow) -> Sequence[Cell]:
    """The cells after the label, which may itself be in two parts, as in "(a)  Sales"."""
    is_marker = len(row.cells[0].text) < 4 and not row.cells[1].is_figure
    return row.cells[2:] if is_marker else row.cells[1:]
