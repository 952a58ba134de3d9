"""Finds the tables among a page's rows, and rebuilds each from the positions of its cells."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from core.schemas.evidence import Grid
from core.sources.files.pdf.columns import Columns, find_columns
from core.sources.files.pdf.header import Level, column_names, header_levels
from core.sources.files.pdf.lines import Rule
from core.sources.files.pdf.rows import Row
from core.sources.files.statements import SCALE, statement_of
from core.sources.files.tables import table_grid

MAX_COLUMNS = 40
_UNFINISHED = re.compile(r"(?:[,&/–—-]|\b(?:and|or|of|to|for|from|in|on|by|the|with|at|per|before|net of))$")


@dataclass(frozen=True)
class Entry:
    """One row of the finished table, which may take several lines of the page."""

    cells: tuple[str, ...]
    text: str


@dataclass(frozen=True)
class PageTable:
    columns: Columns
    header: tuple[Row, ...]
    levels: tuple[Level, ...]
    scale: tuple[str, ...]
    entries: tuple[Entry, ...]
    rows: tuple[Row, ...]

    @property
    def text(self) -> str:
        return "\n".join([*(row.text for row in self.header), *(entry.text for entry in self.entries)])

    @property
    def grid(self) -> Grid:
        return table_grid(column_names(self.levels), (entry.cells for entry in self.entries), self.scale)

    def continuing(self, earlier: "PageTable") -> "PageTable":
        """With the header of the table that it continues, if its columns are the same and unnamed."""
        ours, theirs = self.columns.spans, earlier.columns.spans
        if len(ours) != len(theirs) or any(_names_columns(level) for level in self.levels):
            return self
        if any(abs(a[1] - b[1]) > self.columns.pitch / 2 for a, b in zip(ours, theirs, strict=True)):
            return self
        # A heading of its own, such as another year, takes the place of the one over the earlier part.
        kept = [level for level in earlier.levels if not self.levels or _names_columns(level)]
        return replace(self, levels=(*self.levels, *kept), scale=self.scale or earlier.scale)


def _names_columns(level: Level) -> bool:
    return len(level) == 2 or len(set(level[1:]) - {""}) > 1


def find_tables(rows: Sequence[Row], rules: Sequence[Rule]) -> list[PageTable]:
    tables: list[PageTable] = []
    free = 0
    for first, last in _bodies(rows):
        columns = find_columns(rows[first:last])
        if len(columns.spans) > MAX_COLUMNS:
            continue
        top, body = _extend_up(rows, first, free, columns)
        if top == body and sum(row.has_figures for row in rows[first:last]) < 2:
            continue
        last = _extend_down(rows, last, columns)
        scale = [row for row in rows[top:body] if len(row.cells) == 1 and _is_scale(row.text)]
        table = PageTable(
            columns=columns,
            header=tuple(rows[top:body]),
            levels=tuple(header_levels([row for row in rows[top:body] if row not in scale], columns, rules)),
            scale=tuple(row.text for row in scale),
            entries=tuple(_entries(rows[body:last], columns)),
            rows=tuple(rows[top:last]),
        )
        tables.append(table.continuing(tables[-1]) if tables and top == free else table)
        free = last
    return tables


def _is_scale(text: str) -> bool:
    return text.startswith("(") and bool(SCALE.search(text))


def _bodies(rows: Sequence[Row]) -> Iterator[tuple[int, int]]:
    """Runs of rows with figures, and the labels between them."""
    first = last = -1
    for n, row in enumerate(rows):
        if not row.has_figures:
            continue
        if first >= 0 and _interrupted(rows[last - 1 : n + 1]):
            yield first, last
            first = -1
        first, last = n if first < 0 else first, n + 1
    if first >= 0:
        yield first, last


def _interrupted(rows: Sequence[Row]) -> bool:
    """Whether prose, a new header or a wide space stands between two rows of figures."""
    above, *between, below = rows
    if len(between) > 6 or any(b.y - a.y > 4.5 * a.height for a, b in pairwise(rows)):
        return True
    values = min(next(cell.left for cell in row.cells[1:] if cell.is_figure) for row in (above, below))
    for row in between:
        last = row.cells[-1]
        if (
            last.right > values
            and not last.is_figure
            and not (len(row.cells) == 1 and _is_label(row, values))
        ):
            return True
        if len(row.cells) == 1 and row.text.endswith((".", ":")) and re.search("follow|below", row.text):
            return True
    return False


def _is_label(row: Row, values: float) -> bool:
    """A section's label may run on over the empty columns beside it."""
    cell = row.cells[0]
    is_prose = len(cell.text.split()) > 16 or cell.text.endswith(".")
    return cell.left < values / 2 and not is_prose


def _extend_up(rows: Sequence[Row], first: int, free: int, columns: Columns) -> tuple[int, int]:
    """Where the header starts, and where the body does: section labels may come before the first figures."""
    body = first
    while body > max(free, first - 5) and _is_stub(rows[body - 1], columns) and _is_close(rows, body, 3.2):
        body -= 1
    top = body
    while top > max(free, body - 9) and _is_close(rows, top, 3.2 if top == body else 2.2):
        above = rows[top - 1]
        # The heading of the labels may wrap, out of step with the lines of the other headings.
        interleaved = top < body and _is_stub(above, columns) and _is_close(rows, top, 0.8)
        between = top - 2 >= free and _is_stub(above, columns) and _is_close(rows, top - 1, 0.8)
        if not (_is_header(above, columns) or interleaved or between):
            break
        top -= 1
    if top == body:
        # With no header, the lines above may be anything; only a label that leads into the figures is taken.
        leads_in = (
            body < first and len(rows[first - 1].text.split()) < 7 and rows[first - 1].text.endswith(":")
        )
        return first - leads_in, first - leads_in
    while body < first and (_is_scale(rows[body].text) or _is_close(rows, body, 0.8)):
        body += 1
    return top, body


def _extend_down(rows: Sequence[Row], last: int, columns: Columns) -> int:
    """Takes in the end of a wrapped label, and a total that stands alone in its column."""
    while last < len(rows) and len(rows[last].cells) == 1 and _is_close(rows, last, 1.7):
        row = rows[last]
        wraps = _is_stub(row, columns) and (_is_close(rows, last, 0.8) or row.text[0].islower())
        if not wraps and not (row.cells[0].is_figure and row.cells[0].left > columns.start):
            break
        last += 1
    return last


def _is_close(rows: Sequence[Row], n: int, heights: float) -> bool:
    return rows[n].y - rows[n - 1].y < heights * max(rows[n].height, rows[n - 1].height)


def _is_stub(row: Row, columns: Columns) -> bool:
    label, cells = columns.split(row)
    return not cells and len(label.split()) <= 16 and not label.endswith(".")


def _is_header(row: Row, columns: Columns) -> bool:
    label, cells = columns.split(row)
    if not cells or len(label.split()) > 16 or any(len(cell.text.split()) > 14 for cell in cells):
        return False
    if len(row.cells) > 1:
        return cells[-1].right > columns.start and label not in ("•", "●")
    return cells[0].left > columns.start - columns.pitch / 2 and not statement_of(row.text)


def _entries(rows: Sequence[Row], columns: Columns) -> Iterator[Entry]:
    edge = max((row.cells[0].right for row in rows if row.has_figures and columns.split(row)[0]), default=0)
    edge = max(edge, columns.start - 2 * rows[0].height)
    cells, text = columns.place(rows[0]), rows[0].text
    for above, row in pairwise(rows):
        placed = columns.place(row)
        if not (any(cells[1:]) and any(placed[1:])) and _wraps(above, row, any(cells[1:]), placed[0], edge):
            cells = [f"{a} {b}".strip() for a, b in zip(cells, placed, strict=True)]
            text = f"{text} {row.text}"
        else:
            yield Entry(tuple(cells), text)
            cells, text = placed, row.text
    yield Entry(tuple(cells), text)


def _wraps(above: Row, row: Row, filled: bool, label: str, edge: float) -> bool:
    """Whether a row goes on with the label above it."""
    step = (row.y - above.y) / row.height
    if step < 0.8:
        return True
    end = above.cells[0]
    if step > 1.6 or not label or end.text.endswith(":"):
        return False
    if label[0].islower() or _UNFINISHED.search(end.text) or end.text.count("(") > end.text.count(")"):
        return True
    next_word = row.line.words[0]
    was_full = end.right + next_word.right - next_word.left > edge
    return not filled and was_full and above.line.style.bold == row.line.style.bold
