"""A passage as it was read, with the cells or words that a claim rests on highlighted."""

import re
from collections.abc import Sequence
from itertools import groupby

from markupsafe import Markup

from core.evidence.facts import grid_of
from core.evidence.grids import is_heading_row
from core.export.contents import numeric_columns
from core.schemas.evidence import Excerpt, Grid
from core.schemas.facts import Fact
from core.ui.markup import scrolling, tag

_QUOTED, _FIGURE = 1, 2


def highlighted(excerpt: Excerpt, quotes: Sequence[str], facts: Sequence[Fact]) -> Markup:
    """Facts name their places exactly. A quotation is only the nearest text, so it yields to them."""
    passage = excerpt.passage
    grid = grid_of(passage)
    if grid is None or not (passage.table or passage.grid or any(fact.at for fact in facts)):
        return tag(
            "div.passage", scrolling(tag("p.prose", _text(passage.text, quotes, facts), dir="auto"), "text")
        )
    named = {excerpt.source.title, *passage.headings}
    caption = (tag("p.note", line, dir="auto") for line in grid.caption if line not in named)
    cells = {fact.at for fact in facts if fact.at}
    rows = {row for row, _ in cells} or quoted_rows(grid, quotes)
    return tag("div.passage", *caption, _table(grid, rows, cells))


def quoted_rows(grid: Grid, quotes: Sequence[str]) -> set[int]:
    quoted = " ".join(" ".join(quotes).split())
    return {n for n, row in enumerate(grid.rows) if any(row[1:]) and all(cell in quoted for cell in row)}


def _text(text: str, quotes: Sequence[str], facts: Sequence[Fact]) -> Markup:
    levels = [0] * len(text)
    spans = [fact.span for fact in facts if fact.span]
    for words in [fact.label for fact in facts if fact.span] or quotes:
        for found in re.finditer(r"\s+".join(map(re.escape, words.split())), text):
            levels[found.start() : found.end()] = [_QUOTED] * len(found[0])
    for start, end in spans:
        levels[start:end] = [_FIGURE] * len(text[start:end])
    pieces: list[str] = []
    for level, run in groupby(zip(levels, text, strict=True), lambda pair: pair[0]):
        piece = "".join(character for _, character in run)
        pieces.append(tag("mark.figure" if level == _FIGURE else "mark", piece) if level else piece)
    return Markup().join(pieces)


def _table(grid: Grid, rows: set[int], cells: set[tuple[int, int]]) -> Markup:
    numeric, columns = numeric_columns(grid.rows), {column for _, column in cells}

    def name(column: int, header: str) -> Markup:
        style = ".number" * (column in numeric) + ".supports" * (column in columns)
        return tag(f"th{style}", _address(grid.sheet_columns, column), header, scope="col")

    def cell(row: int, column: int, text: str) -> Markup:
        shown = tag("mark.figure", text) if (row, column) in cells else text
        return tag(
            "td.number" if column in numeric else "td",
            "" if column else _address(grid.sheet_rows, row),
            shown,
        )

    body = (
        tag(
            "tr.supports" if r in rows else "tr.heading" if is_heading_row(row) else "tr",
            *(cell(r, c, text) for c, text in enumerate(row)),
        )
        for r, row in enumerate(grid.rows)
    )
    head = tag("tr", *(name(column, header) for column, header in enumerate(grid.columns)))
    return scrolling(tag("table", tag("thead", head), tag("tbody", *body)))


def _address(names: Sequence[str | int], index: int) -> str:
    """A spreadsheet's own letter or number for a column or row."""
    return tag("span.address", names[index]) if index < len(names) else ""
