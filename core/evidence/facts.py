"""The facts of a passage: each number in it, with what the source says about that number."""

import re
from collections.abc import Iterator
from functools import lru_cache

from core.evidence.cell_facts import Fields, cell_facts
from core.evidence.grids import grid_of, tables_in
from core.evidence.prose_facts import prose_facts
from core.evidence.quantities import cell_quantity
from core.schemas.evidence import Excerpt, Grid
from core.schemas.facts import Fact

__all__ = ["facts_of", "grid_of"]

HIDDEN = "It is hidden or struck out in the source."
FROM_OCR = "It was read from a picture by OCR."
_WORDY = re.compile(r"[$€£¥] ?\.?\d|\d ?(?:%|percent|[mb]illion)|\d,\d{3}")


@lru_cache(maxsize=8192)
def facts_of(excerpt: Excerpt) -> tuple[Fact, ...]:
    """In reading order. A cell's fact has `at`, its place in `grid_of(passage)`; one in prose has `span`."""
    passage, source = excerpt.passage, excerpt.source
    shared = {
        "entity": source.entity,
        "source_id": source.id,
        "passage_id": passage.id,
        "page": passage.page,
        "hidden": passage.hidden,
        "caveat": HIDDEN if passage.hidden else FROM_OCR if passage.ocr else "",
    }
    return tuple(Fact(**shared, **fields) for fields in _fields(excerpt))


def _fields(excerpt: Excerpt) -> Iterator[Fields]:
    passage = excerpt.passage
    if (passage.grid or passage.table) and (grid := grid_of(passage)):
        # The blocks that introduce a table share its passage.
        yield from prose_facts(excerpt, 0, max(0, passage.text.rfind("\n\n")))
        yield from cell_facts(grid, excerpt)
        yield from _in_wordy_cells(grid, excerpt)
        return
    read = 0
    for n, (start, end, grid) in enumerate(tables_in(passage.text)):
        yield from prose_facts(excerpt, read, start)
        # Only the first table is the passage's grid.
        yield from (fields | {"at": None} if n else fields for fields in cell_facts(grid, excerpt))
        read = end
    yield from prose_facts(excerpt, read, len(passage.text))


def _in_wordy_cells(grid: Grid, excerpt: Excerpt) -> Iterator[Fields]:
    """A cell such as "Receivables, less allowance of $40" is read as prose."""
    read = 0
    for cell in (cell for row in grid.rows for cell in row if " " in cell and _WORDY.search(cell)):
        if not cell_quantity(cell) and (start := excerpt.passage.text.find(cell, read)) >= 0:
            read = start + len(cell)
            yield from prose_facts(excerpt, start, read)
