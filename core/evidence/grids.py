"""The shape of a table: its header, the headings inside it, and its Markdown form."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby

from core.evidence.periods import parts_named
from core.evidence.quantities import cell_quantity
from core.evidence.sentences import sentences
from core.schemas.evidence import Grid, Passage
from core.sources.files.markdown import markdown_blocks, table_cells
from core.sources.reading.statements import SCALE

Row = Sequence[str]

_TABLE = re.compile(
    r"^(?:[ \t]*\|.*(?:\n|\Z)){2,}|<table\b(?s:.*?)(?:</table>|\Z)", re.MULTILINE | re.IGNORECASE
)
_RULE = re.compile(r":?-+:?")
_YEAR = re.compile(r"(?:19|20)\d\d(?: ?\(\w\)|\W{0,2})")
_NIL = re.compile(r"\W*|n/?[am]|n\.[am]\.", re.IGNORECASE)
_TOTAL = re.compile(r"(?:sub)?total\b|net cash\b", re.IGNORECASE)


def grid_of(passage: Passage) -> Grid | None:
    """The passage's table. For one that has only text, the first Markdown or HTML table in it."""
    if passage.grid:
        return passage.grid
    if passage.table:
        return markdown_grid(passage.table)
    return next((grid for _, _, grid in tables_in(passage.text)), None)


@lru_cache(maxsize=1024)
def markdown_grid(markdown: str) -> Grid | None:
    """The grid of a Markdown table, whose caption is the lines above it."""
    lines = [line.strip() for line in markdown.split("\n") if line.strip()]
    rows = [table_cells(line) for line in lines if line.startswith("|")]
    rows = [row for n, row in enumerate(rows) if n != 1 or not all(map(_RULE.fullmatch, row))]
    return _grid(rows, [line for line in lines if not line.startswith("|")]) if rows else None


def tables_in(text: str) -> Iterator[tuple[int, int, Grid]]:
    """Each table in an uncut text, with its start and end. The words before it give its caption."""
    after = 0
    for found in _TABLE.finditer(text):
        if found[0].startswith("<"):
            blocks = markdown_blocks(" ".join(found[0].split()))
            grid = next((block.grid or markdown_grid(block.table) for block in blocks if block.table), None)
        else:
            grid = markdown_grid(found[0])
        if grid:
            before = sentences(text[after : found.start()])
            scales = [line for line in before[:-1] if SCALE.search(line)]
            caption = (*scales[-1:], *before[-1:], *grid.caption)
            yield found.start(), found.end(), grid.model_copy(update={"caption": caption})
        after = found.end()


def is_heading_row(row: Row) -> bool:
    """A row that holds no figure and speaks for those below it: a section's label, or a new header."""
    if len(row) < 2 or not any(row):
        return False
    cells = [cell for cell in row[1:] if cell]
    return all(
        _heads_a_column(cell) and (not row[0] or parts_named(cell) or SCALE.search(cell)) for cell in cells
    )


def sections(grid: Grid) -> list[tuple[int, ...]]:
    """For each row, the heading rows that it stands under, outermost first."""
    found: list[tuple[int, ...]] = []
    dated: list[int] = []
    named: list[int] = []
    depth = 0
    for is_heading, group in groupby(range(len(grid.rows)), key=lambda n: is_heading_row(grid.rows[n])):
        run = list(group)
        if is_heading:
            # A period, or a new header, holds until the next one, whatever totals come between.
            new = [n for n in run if any(grid.rows[n][1:]) or "year" in parts_named(grid.rows[n][0])]
            inner = [n for n in run if n not in new][-3:]
            dated, depth = new[-3:] or dated, max(depth, len(inner))
            named = [*([] if new else named[: depth - len(inner)]), *inner]
        for n in run:
            found.append((*dated, *named))
            if named and not is_heading and _closes("".join(grid.rows[n][:1]), grid.rows[named[-1]][0]):
                named = named[:-1]
    return found


def _closes(label: str, heading: str) -> bool:
    words = set(re.findall(r"\w{4,}", label.lower())) - {"total", "subtotal"}
    is_total = not label or _TOTAL.match(label)
    return bool(is_total) and (not words or any(word[:5] in heading.lower() for word in words))


def _heads_a_column(cell: str) -> bool:
    return bool(_YEAR.fullmatch(cell)) or not (_NIL.fullmatch(cell) or cell_quantity(cell))


def _grid(rows: Sequence[Row], caption: Sequence[str]) -> Grid:
    """Markdown has one header row, so a longer header spills into the body."""
    width = max(map(len, rows))
    padded = [(*row, *[""] * (width - len(row))) for row in rows]
    depth = 1
    while depth < min(len(padded) - 1, 6) and _continues_header(padded[depth], padded[:depth]):
        depth += 1
    header = [_spread(row, padded[n + 1 : depth]) for n, row in enumerate(padded[:depth])]
    columns = tuple(" ".join(dict.fromkeys(filter(None, cells))) for cells in zip(*header, strict=True))
    return Grid(caption=tuple(caption), columns=columns, rows=tuple(padded[depth:]))


def _continues_header(row: Row, above: Sequence[Row]) -> bool:
    cells = [cell for cell in row[1:] if cell]
    if not cells or not all(_heads_a_column(cell) or cell in ("%", "$") for cell in cells):
        return False
    has_gaps = not all(above[-1][1:]) or len(set(above[-1][1:])) < len(row) - 1
    return not row[0] or bool(SCALE.search(" ".join(row))) or (has_gaps and any(map(parts_named, cells)))


def _spread(row: Row, below: Sequence[Row]) -> Row:
    """A heading over several columns is printed in only one of them, and not always the first."""
    filled = [n for n in range(1, len(row)) if row[n]]
    under = next((lower for lower in below if sum(map(bool, lower[1:])) > len(filled)), None)
    if not filled or (
        under is None and not below and not (len(filled) == 1 and SCALE.search(row[filled[0]]))
    ):
        return row
    groups = _repeats(under or row)
    if groups[-1] + 1 == len(filled) > 1:
        return [row[0], *(row[filled[group]] for group in groups)]
    if under and len(filled) == 1 and not parts_named(under[filled[0]]) and any(map(parts_named, under)):
        # "Percent" over "change" ends that column's name, and spans nothing.
        return row
    return [
        row[0],
        *(row[max((n for n in filled if n <= at), default=filled[0])] for at in range(1, len(row))),
    ]


def _repeats(row: Row) -> list[int]:
    """For each column but the first, the number of its group: 2019, 2018, 2019, 2018 is 0, 0, 1, 1."""
    groups, group = [], 0
    seen: set[str] = set()
    for cell in row[1:]:
        if cell and cell in seen:
            seen, group = set(), group + 1
        seen.add(cell)
        groups.append(group)
    return groups
