"""Makes a typed table of each region of a sheet."""

from array import array
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

from core.schemas.errors import UnreadableFile
from core.schemas.evidence import Cell, Table
from core.sources.reading.number_formats import NumberFormat
from core.sources.sheets.columns import Ambiguous, Column, habits, typed
from core.sources.sheets.dates import dated
from core.sources.sheets.grid import Raw, Row, SavedSheet, filled
from core.sources.sheets.header import distinct, names_and_units
from core.sources.sheets.layout import Region, regions
from core.sources.sheets.neighbours import side_by_side
from core.sources.sheets.numbers import is_number, is_year
from core.sources.sheets.totals import total_rows


@dataclass(frozen=True)
class FoundTable:
    """A table, with what its sheet prints around and between its rows."""

    table: Table
    footers: tuple[str, ...]
    printed_rows: Sequence[tuple[Cell, ...]]
    """The table's rows, with the totals and the stray text that queries must not count."""
    headed: bool
    """Whether the sheet names every column that has text."""
    sheet_rows: Sequence[int]
    """The sheet's own number for each printed row, from 1."""
    sheet_columns: Sequence[int]
    """The same for each column."""
    formats: Mapping[int, Mapping[int, NumberFormat]]
    """As in `SavedSheet`."""


def sheet_tables(file: str, grid: SavedSheet) -> list[FoundTable]:
    """Empties the grid's rows as it goes, so that a large file is not held twice."""
    parts = list(side_by_side(grid))
    return [
        _table(file, part, region) for part in parts for region in list(regions(part.rows)) if region.body
    ]


def _table(file: str, grid: SavedSheet, region: Region) -> FoundTable:
    if grid.separator and region.header:
        _check_widths(file, grid, region)
    totals = total_rows([grid.rows[position] for position in region.body])
    cells = _take_columns(grid.rows, region, totals)
    heads = names_and_units(region.header, len(cells))
    used = [index for index, column in enumerate(cells) if heads[index][0] or column.count("") < len(column)]
    used = _join_indented(cells, heads, used)
    sheet = habits(cells, grid.separator)

    columns: list[Column] = []
    for index in used:
        try:
            columns.append(typed(heads[index][0], cells[index], sheet, labels=index == used[0]))
        except Ambiguous as doubt:
            row = region.body[cells[index].index(doubt.cell)] + 1
            where = file if grid.separator else f'{file}, sheet "{grid.name}"'
            raise UnreadableFile(
                f'{where}, row {row}, column "{heads[index][0] or index + 1}": {doubt}'
            ) from None
        cells[index] = []
    for place, (index, label) in totals.items():
        columns[used.index(index) if index in used else 0].strays[place] = label
    if totals:
        note = f"{columns[0].note} Rows that total others are left out of queries."
        columns[0] = replace(columns[0], note=note.strip())

    rows = tuple(zip(*(column.values for column in columns), strict=True))
    names = [heads[index][0] or _default_name(columns[n], n) for n, index in enumerate(used)]
    # The cells were typed above, and validating millions of them again would double time and memory.
    table = Table.model_construct(
        name=grid.name,
        columns=tuple(distinct(names)),
        rows=tuple(row for place, row in enumerate(rows) if place not in totals) if totals else rows,
        title="\n".join(region.titles),
        units=tuple(heads[index][1] or column.unit for index, column in zip(used, columns, strict=True)),
        notes=tuple(column.note for column in columns),
    )
    return FoundTable(
        table,
        region.footers,
        _printed(rows, columns),
        headed=all(heads[index][0] for index in used),
        sheet_rows=array("L", (position + 1 for position in region.body)),
        sheet_columns=[grid.left + index + 1 for index in used],
        formats=grid.formats,
    )


def _check_widths(file: str, grid: SavedSheet, region: Region) -> None:
    """A separator inside an unquoted cell shifts the cells after it into the wrong columns."""
    width = max(map(len, region.header))
    for position in region.body:
        row = grid.rows[position]
        if len(row) > width and any(row[width:]):
            raise UnreadableFile(
                f"{file}, row {position + 1} has {filled(row)[-1] + 1} cells, but the header has {width}. "
                f"Put quotation marks around cells that contain {grid.separator!r}, or name every column."
            )


def _take_columns(rows: list[Row], region: Region, totals: dict[int, tuple[int, str]]) -> list[list[Raw]]:
    width = max(len(rows[position]) for position in region.body)
    columns: list[list[Raw]] = [[] for _ in range(max([width, *map(len, region.header)]))]
    for start in range(0, len(region.body), 10_000):
        batch = region.body[start : start + 10_000]
        parts = zip_longest(*(rows[position] for position in batch), fillvalue="")
        for column in columns:
            column.extend(next(parts, [""] * len(batch)))
        for position in batch:
            rows[position] = ()
    for place, (index, _) in totals.items():
        columns[index][place] = ""  # The label would turn a column of years into text.
    return columns


def _join_indented(cells: list[list[Raw]], heads: list[tuple[str, str]], used: list[int]) -> list[int]:
    """Labels indented by moving them a column to the right are one column."""
    first, *others = used
    while others and not (heads[first][0] and heads[others[0]][0]):
        left, right = cells[first], cells[others[0]]
        if any(b != "" and (a != "" or is_number(b)) for a, b in zip(left, right, strict=True)):
            break
        cells[first] = [b if a == "" else a for a, b in zip(left, right, strict=True)]
        heads[first] = max(heads[first], heads[others.pop(0)])
    return [first, *others]


def _default_name(column: Column, position: int) -> str:
    sample = [value for value in column.values[:100] if value is not None]
    if sample and all(map(is_year, sample)):
        return "Year"
    if sample and all(dated(str(value)) for value in sample):
        return "Date"
    return f"Column {position + 1}"


def _printed(rows: tuple[tuple[Cell, ...], ...], columns: Sequence[Column]) -> Sequence[tuple[Cell, ...]]:
    places = {place for column in columns for place in column.strays}
    printed = list(rows)
    for place in places:
        printed[place] = tuple(
            c.strays.get(place, cell) for c, cell in zip(columns, rows[place], strict=True)
        )
    return printed
