"""Joins the lines of a table's body into its rows, where a label wraps."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from core.sources.files.pdf.columns import Columns
from core.sources.files.pdf.rows import PageRow

_UNFINISHED = re.compile(r"(?:[,;&/–—-]|\b(?:and|or|of|to|for|from|in|on|by|the|with|at|per|before|net of))$")


@dataclass(frozen=True)
class BodyRow:
    """One row of the finished table, which may take several lines of the page."""

    cells: tuple[str, ...]
    text: str


def entries_of(rows: Sequence[PageRow], columns: Columns) -> Iterator[BodyRow]:
    edge = max((row.cells[0].right for row in rows if row.has_figures and columns.split(row)[0]), default=0)
    edge = max(edge, columns.start - 2 * rows[0].height)
    cells, text = columns.place(rows[0]), rows[0].text
    for above, row, below in zip(rows, rows[1:], [*rows[2:], None], strict=False):
        placed = columns.place(row)
        filled = any(cells[1:])
        # A column of words may wrap beside the label, with the figures on the last line.
        words_wrap = not re.search(r"\d", "".join(cells[1:])) and not above.has_figures
        has_room = not (filled and any(placed[1:])) or (words_wrap and re.match("[a-z]{2}", placed[0]))
        if row.is_scale_words or (has_room and _wraps(above, row, below, filled, placed[0], edge)):
            cells = [f"{a} {b}".strip() for a, b in zip(cells, placed, strict=True)]
            text = f"{text} {row.text}"
        else:
            yield BodyRow(tuple(cells), text)
            cells, text = placed, row.text
    yield BodyRow(tuple(cells), text)


def _wraps(
    above: PageRow, row: PageRow, below: PageRow | None, filled: bool, label: str, edge: float
) -> bool:
    """Whether a row goes on with the label above it."""
    step = (row.y - above.y) / row.height
    if step < 0.8:
        return True
    end = above.cells[0]
    if step > 2.2 or not label or end.text.endswith(":"):
        return False
    if _UNFINISHED.search(end.text) or end.text.count("(") > end.text.count(")"):
        return True
    if step > 1.6 or label[0].islower():
        return label[0].islower()
    next_word = row.line.words[0]
    was_full = end.right + next_word.right - next_word.left > edge
    # A long heading has several rows indented under it, where a wrapped label has one.
    indent = row.cells[0].left
    opens_list = indent > end.left + 2 and below is not None and abs(below.cells[0].left - indent) < 1
    return not filled and was_full and not opens_list and above.line.style.bold == row.line.style.bold
