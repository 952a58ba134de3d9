"""Puts a page in reading order: top to bottom, and one column after another where it is set in columns."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from core.sources.files.pdf.lines import Line
from core.sources.files.pdf.rows import Cell, PageRow, rows_of

_MOST_CUTS = 12
_LETTERS = re.compile(r"[^\W\d]{3}")


def flows(rows: Sequence[PageRow], cuts: int = _MOST_CUTS) -> Iterator[Sequence[PageRow]]:
    """Runs of rows that are each read from top to bottom."""
    for gutter in _gutters(rows) if cuts else ():
        for start, end in _bands(rows, gutter):
            if not all(_is_labelled(rows[start:end], gutter, side) for side in (True, False)):
                continue
            left, right = (rows_of(list(_side(rows[start:end], gutter, side))) for side in (False, True))
            if _stand_apart(left, right):
                for part in rows[:start], left, right, rows[end:]:
                    yield from flows(part, cuts - 1)
                return
    if rows:
        yield rows


def _gutters(rows: Sequence[PageRow]) -> list[int]:
    """Just left of each place where several lines of words begin, away from the margin."""
    margin = min((row.cells[0].left for row in rows), default=0)
    starts = Counter(
        round(cell.left / 3) * 3
        for row in rows
        for cell in row.cells
        if cell.left > margin + 7 * row.height and _has_words(cell)
    )
    return [left - 4 for left in sorted(starts) if starts[left] + starts[left + 3] > 2 or starts[left] > 1][
        :12
    ]


def _has_words(cell: Cell) -> bool:
    return not cell.is_figure and _LETTERS.search(cell.text) is not None


def _bands(rows: Sequence[PageRow], gutter: float) -> Iterator[tuple[int, int]]:
    """Runs of rows that leave the gutter clear. A wide space across the page begins another layout."""
    start = 0
    for n, row in enumerate([*rows, None]):
        is_clear = row is not None and not _crosses(row, gutter)
        if not (
            row
            and is_clear
            and (n == start or row.y - rows[n - 1].y < 3 * min(row.height, rows[n - 1].height))
        ):
            if n - start > 1:
                yield start, n
            start = n if is_clear else n + 1


def _crosses(row: PageRow, gutter: float) -> bool:
    """Words lie across the gutter, or a label on its left has its figures on its right."""
    before = [cell for cell in row.cells if cell.left < gutter]
    if not before:
        return False
    if before[-1].right > gutter:
        # The lines of two justified columns may have been taken for one.
        gaps = pairwise(row.line.words)
        return not any(
            a.right < gutter < b.left < gutter + 6 and b.left - a.right > 0.6 * row.height for a, b in gaps
        )
    after = row.cells[len(before) :]
    is_short = before[-1].right < gutter - 6 * row.height or before[-1].is_figure
    return bool(after) and is_short and not any(map(_has_words, after))


def _side(rows: Sequence[PageRow], gutter: float, right: bool) -> Iterator[Line]:
    for line in (line for row in rows for line in row.lines):
        if words := tuple(word for word in line.words if (word.left > gutter) == right):
            yield line if len(words) == len(line.words) else replace(line, words=words)


def _stand_apart(left: Sequence[PageRow], right: Sequence[PageRow]) -> bool:
    """Whether two sides are texts of their own, and not the columns of one table."""
    if not (left and right):
        return False
    if _is_prose(left) or _is_prose(right):
        return True
    first, second = ([line.drawn for row in side for line in row.lines] for side in (left, right))
    in_turn = max(first) < min(second) or max(second) < min(first)
    tabular = [sum(row.has_figures for row in side) > 1 for side in (left, right)]
    if all(tabular):
        return in_turn or _are_twins(left, right)
    # Figures on the right alone may belong to the labels on the left, and short lines to a table's header.
    sentences = sum(row.cells[-1].text.count(" ") > 3 and len(row.cells) < 3 for row in right)
    return in_turn and not tabular[1] and sentences > 2


def _are_twins(left: Sequence[PageRow], right: Sequence[PageRow]) -> bool:
    """Two tables side by side have as many figures in a row as each other."""
    widths = [
        Counter(len(row.cells) for row in side if row.has_figures).most_common(1)[0][0]
        for side in (left, right)
    ]
    return widths[0] == widths[1] > 2


def _is_labelled(rows: Sequence[PageRow], gutter: float, right: bool) -> bool:
    """Whether most rows on one side of a gutter open with words."""
    sides = [
        cells for row in rows if (cells := [cell for cell in row.cells if (cell.left > gutter) == right])
    ]
    worded = sum(
        any(map(_has_words, cells[:2])) and sum(len(cell.text) for cell in cells) > 7 for cells in sides
    )
    return worded > max(1, len(sides) / 2)


def _is_prose(rows: Sequence[PageRow]) -> bool:
    """Most lines run to the margin, and go on with a sentence from the line above."""
    left, right = min(row.cells[0].left for row in rows), max(row.cells[-1].right for row in rows)
    full = [
        n
        for n, row in enumerate(rows[:-1])
        if row.cells[-1].right > right - (right - left) / 5
        and row.text.count(" ") > 2
        and all(b.left - a.right < 1.5 * row.height for a, b in zip(row.cells, row.cells[1:], strict=False))
    ]
    openings = [rows[n + 1].text[0] for n in full]
    goes_on = sum(not first.isupper() for first in openings) >= max(2, len(full) / 2)
    return len(full) >= len(rows) / 2 and goes_on and sum(map(str.islower, openings)) >= len(full) / 4
