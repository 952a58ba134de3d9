"""Spreadsheets as people save them: typed tables for queries, and blocks for search and citation."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from core.schemas.errors import UnreadableFile
from core.schemas.evidence import Block, Credibility, Reading, Source
from core.schemas.record import content_id
from core.sources.sheets.blocks import row_blocks
from core.sources.sheets.delimited import delimited_grid
from core.sources.sheets.grid import Row, SavedSheet, as_line, filled
from core.sources.sheets.header import distinct
from core.sources.sheets.notes import with_notes
from core.sources.sheets.tables import FoundTable, sheet_tables
from core.sources.sheets.workbook import OLE, ZIP, workbook_grids

SEARCHABLE_CELLS = 200_000
"""Past this many cells in a file, rows are left to queries, which always see them all."""

_LONGEST_NOTES_SHEET = 1000
_LONGEST_NAME = 120


def read_sheets(name: str, content: bytes, text: str) -> Reading:
    """A workbook, or the `text` of a CSV or TSV file. Raises UnreadableFile, also for an ambiguous value."""
    is_workbook = content.startswith((ZIP, OLE))
    grids, caveats = workbook_grids(name, content) if is_workbook else ([delimited_grid(name, text)], [])
    found, prose, notes = _sort_sheets(name, grids)
    if not found and not (is_workbook and prose):
        raise UnreadableFile(" ".join([f"{name} has no rows of data.", *caveats]))
    found = [
        replace(one, table=with_notes(one.table, one.footers, notes).model_copy(update={"name": unique}))
        for one, unique in zip(found, distinct(one.table.name for one in found), strict=True)
    ]
    blocks = [*_table_blocks(found), *prose]
    source = Source(
        id=content_id(name, content),
        title=name,
        kind="file",
        credibility=Credibility(score=0.7, reasons=("supplied by you",)),
        caveats=tuple(caveats),
    )
    return Reading(source=source, blocks=tuple(blocks), tables=tuple(one.table for one in found))


def _sort_sheets(name: str, grids: Sequence[SavedSheet]) -> tuple[list[FoundTable], list[Block], list[str]]:
    """The tables; the blocks of the sheets that are prose; and the lines that may be notes on a column."""
    found: list[FoundTable] = []
    prose: list[Block] = []
    notes: list[str] = []
    for grid in grids:
        if grid.text_boxes:
            prose += [Block(kind="heading", text=grid.name, level=1)]
            prose += [Block(text=text) for text in grid.text_boxes]
        short = len(grids) > 1 and len(grid.rows) <= _LONGEST_NOTES_SHEET
        written = list(filter(None, grid.rows)) if short else []
        tables = sheet_tables(name, grid)
        if short and not any(map(_has_figures, tables)):
            names = (one.table.columns for one in tables)
            headers = {columns for columns in names if all(len(name.split()) < 3 for name in columns)}
            notes += (_note(row) for row in written if tuple(str(row[i]) for i in filled(row)) not in headers)
            if not tables or not all(map(_has_header, tables)):
                prose += [Block(kind="heading", text=grid.name, level=1)]
                prose += [Block(text=as_line(row)) for row in written]
                continue
        found += tables
    return found, prose, notes


def _has_header(found: FoundTable) -> bool:
    names = found.table.columns
    worded = all(len(name) <= _LONGEST_NAME and any(map(str.isalnum, name)) for name in names)
    return found.headed and len(names) > 1 and worded


def _has_figures(found: FoundTable) -> bool:
    rows = found.table.rows[:100]
    return sum(any(isinstance(cell, int | float) for cell in row) for row in rows) * 4 > len(rows)


def _note(row: Row) -> str:
    """A row of a sheet of notes, without what stands apart to its right, such as a list of sources."""
    places = filled(row)
    end = next((place for n, place in enumerate(places[1:]) if place - places[n] > 3), len(row))
    cells = [as_line((cell,)) for cell in row[:end] if any(map(str.isalnum, str(cell)))]
    return ": ".join(cells[:1] + (["; ".join(cells[1:])] if cells[1:] else []))


def _table_blocks(found: Sequence[FoundTable]) -> Iterator[Block]:
    # Small tables are printed whole, and the large ones share what is left.
    budget, limits = SEARCHABLE_CELLS, {}
    by_size = sorted(found, key=lambda one: len(one.printed_rows) * len(one.table.columns))
    for done, one in enumerate(by_size):
        width = len(one.table.columns)
        limits[one.table.name] = min(len(one.printed_rows), max(1, budget // (len(found) - done) // width))
        budget -= limits[one.table.name] * width
    for one in found:
        limit, count = limits[one.table.name], len(one.printed_rows)
        yield Block(kind="heading", text=one.table.name, level=1)
        if limit < count:
            yield Block(
                text=f"{one.table.name} has {count:,} rows. Search covers the first {limit:,}; "
                "a query covers them all."
            )
        yield from row_blocks(one, limit)
        yield from (Block(text=footer) for footer in one.footers if footer)
