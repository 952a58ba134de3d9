"""Finds the tables among a page's rows, and rebuilds each from the positions of its cells."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from core.schemas.evidence import Grid
from core.sources.files.pdf.columns import Columns, find_columns
from core.sources.files.pdf.entries import BodyRow, entries_of
from core.sources.files.pdf.header import Level, column_names, header_levels
from core.sources.files.pdf.lines import Rule
from core.sources.files.pdf.rows import PageRow
from core.sources.reading.statements import SCALE, statement_of
from core.sources.reading.tables import table_grid

MAX_COLUMNS = 40
_NUMBERED = re.compile(r"(?:item|note) \d{1,2}[a-c]?[.:] ", re.IGNORECASE)
_ODD_VALUE = re.compile(r"(?!.*(?:19|20)\d\d)[^a-z]*\d[^a-z]*|flat|none|nil|yes|no", re.IGNORECASE)
"""What stands in a row of figures without being a figure, a year or a column's name: "25-30"."""
_AMOUNT = re.compile(r"[$€£][1-9]|\d%")
_SPANS_YEARS = re.compile(r"(?:ended|ending|\b\d\d?),?$|^\S*(?: \S+){0,2} ?\d{4}$", re.IGNORECASE)


@dataclass(frozen=True)
class PageTable:
    columns: Columns
    header: tuple[PageRow, ...]
    levels: tuple[Level, ...]
    scale: tuple[str, ...]
    entries: tuple[BodyRow, ...]
    rows: tuple[PageRow, ...]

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


def find_tables(rows: Sequence[PageRow], rules: Sequence[Rule]) -> list[PageTable]:
    tables: list[PageTable] = []
    free = 0
    for first, last in _bodies(rows):
        columns = find_columns(rows[first:last])
        if len(columns.spans) > MAX_COLUMNS:
            continue
        top, body = _extend_up(rows, first, free, columns, rules)
        if top == body and sum(row.has_figures for row in rows[first:last]) < 2:
            continue
        last = _extend_down(rows, last, columns)
        scale = [row for row in rows[top:body] if len(row.cells) == 1 and _is_scale(row.text)]
        table = PageTable(
            columns=columns,
            header=tuple(rows[top:body]),
            levels=tuple(header_levels([row for row in rows[top:body] if row not in scale], columns, rules)),
            scale=tuple(row.text for row in scale),
            entries=tuple(entries_of(rows[body:last], columns)),
            rows=tuple(rows[top:last]),
        )
        tables.append(table.continuing(tables[-1]) if tables and top == free else table)
        free = last
    return tables


def _is_scale(text: str) -> bool:
    return text.startswith("(") and bool(SCALE.search(text))


def _bodies(rows: Sequence[PageRow]) -> Iterator[tuple[int, int]]:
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


def _interrupted(rows: Sequence[PageRow]) -> bool:
    """Whether prose, a new header or a wide space stands between two rows of figures."""
    above, *between, below = rows
    if len(between) > 6 or any(b.y - a.y > 4.5 * a.height for a, b in pairwise(rows)):
        return True
    values = min(next(cell.left for cell in row.cells[1:] if cell.is_figure) for row in (above, below))
    # The first line of a row whose label wraps may hold the first lines of other cells too.
    for row in between[:-1] if re.match("[a-z]{2}", below.text) else between:
        last = row.cells[-1]
        if last.right > values and not last.is_figure and not _is_entry(row, values):
            return True
        if len(row.cells) == 1 and row.text.endswith((".", ":")) and re.search("follow|below", row.text):
            return True
    return False


def _is_entry(row: PageRow, values: float) -> bool:
    """Whether a row with no plain figure still belongs to the body, and heads no new table."""
    others = [cell.text for cell in row.cells[1:]]
    has_values = all(map(_ODD_VALUE.fullmatch, others)) or any(map(_AMOUNT.search, others))
    return row.is_scale_words or (_is_label(row, values) and has_values)


def _is_label(row: PageRow, values: float) -> bool:
    """A section's label may run on over the empty columns beside it."""
    cell = row.cells[0]
    is_prose = len(cell.text.split()) > 16 or cell.text.endswith(".")
    return cell.left < values / 2 and not is_prose


def _extend_up(
    rows: Sequence[PageRow], first: int, free: int, columns: Columns, rules: Sequence[Rule]
) -> tuple[int, int]:
    """Where the header starts, and where the body does: section labels may come before the first figures."""
    body = first
    while body > max(free, first - 5) and _is_stub(rows[body - 1], columns) and _is_close(rows, body, 3.2):
        body -= 1
    top = body
    while top > max(free, body - 12) and _is_close(rows, top, 3.2 if top == body else 2.6):
        above = rows[top - 1]
        if _is_about_table(above) or (top < body and _is_title(above, rows[first], columns, rules)):
            break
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


def _is_about_table(row: PageRow) -> bool:
    return bool(_NUMBERED.match(row.text)) or (len(row.cells) == 1 and row.text.endswith("follows:"))


def _is_title(row: PageRow, figures: PageRow, columns: Columns, rules: Sequence[Rule]) -> bool:
    """Whether a row above a header speaks of the whole table, and names none of its columns."""
    first = row.cells[0]
    if statement_of(first.text) and len(row.cells) < 3:
        return True
    if len(row.cells) > 1 or _is_scale(row.text) or _SPANS_YEARS.search(row.text):
        return False
    if first.left < figures.line.left + 3 * row.height:
        return row.text.endswith(".")
    is_centred = abs(first.middle - (figures.line.left + figures.line.right) / 2) < 1.5 * row.height
    is_ruled = any(
        0 < rule.y - row.y < row.height and rule.left < first.middle < rule.right for rule in rules
    )
    return is_centred and not is_ruled and (first.right - first.left > columns.pitch or first.text[0] == "(")


def _extend_down(rows: Sequence[PageRow], last: int, columns: Columns) -> int:
    """Takes in the end of a wrapped label, and a total that stands alone in its column."""
    while last < len(rows) and len(rows[last].cells) == 1 and _is_close(rows, last, 1.7):
        row = rows[last]
        wraps = _is_stub(row, columns) and (_is_close(rows, last, 0.8) or re.match(r"[a-z]{2}", row.text))
        if not wraps and not (row.cells[0].is_figure and row.cells[0].left > columns.start):
            break
        last += 1
    return last


def _is_close(rows: Sequence[PageRow], n: int, heights: float) -> bool:
    return rows[n].y - rows[n - 1].y < heights * max(rows[n].height, rows[n - 1].height)


def _is_stub(row: PageRow, columns: Columns) -> bool:
    label, cells = columns.split(row)
    return not cells and len(label.split()) <= 16 and not label.endswith(".")


def _is_header(row: PageRow, columns: Columns) -> bool:
    label, cells = columns.split(row)
    if not cells or len(label.split()) > 16 or any(len(cell.text.split()) > 14 for cell in cells):
        return False
    if len(row.cells) > 1:
        return cells[-1].right > columns.start and label not in ("•", "●")
    return cells[0].left > columns.start - columns.pitch / 2 and not statement_of(row.text)
