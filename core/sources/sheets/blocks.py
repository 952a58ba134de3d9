"""Prints tables as blocks, so that their rows can be found, cited and checked."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from itertools import takewhile

from core.schemas.evidence import Block, Cell, Grid, Table, Tag
from core.sources.reading.number_formats import shifted
from core.sources.reading.tables import table_block, table_grid
from core.sources.sheets.grid import column_letters
from core.sources.sheets.numbers import is_year
from core.sources.sheets.tables import FoundTable

_WIDEST = 8
_MOST_KEYS = 4
_NOTES_A_BLOCK = 160
_LONGEST_CELL = 1000


def cell_text(cell: Cell) -> str:
    if isinstance(cell, float):
        return format(Decimal(f"{cell:.15g}"), "f")
    return "" if cell is None else str(cell)[:_LONGEST_CELL]


def heading(name: str, unit: str) -> str:
    return f"{name} ({unit})" if unit and f"{unit})" not in name and f"{unit}]" not in name else name


def values_block(caption: Iterable[str], header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> Block:
    """A table of typed values, such as a query's result or a data service's reply."""
    return table_block(_grid(caption, header, rows))


def _grid(caption: Iterable[str], header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> Grid:
    return table_grid(header, ([cell_text(cell) for cell in row] for row in rows), caption)


def caption(table: Table, columns: Iterable[int]) -> list[str]:
    """The sheet's name and title, then the notes on these columns."""
    notes = [
        f"Note on {table.columns[i]}: {table.notes[i]}" for i in columns if table.notes and table.notes[i]
    ]
    return [table.name, *table.title.splitlines(), *notes]


def row_blocks(found: FoundTable, limit: int) -> Iterator[Block]:
    """A wide table is printed a few columns at a time, each time with the columns that name its rows."""
    table = found.table
    keys = _key_columns(table)
    rows = list(zip(found.sheet_rows, found.printed_rows[:limit], strict=False))
    for group in _column_groups(table, keys):
        shown = [*keys, *group]
        is_whole = len(shown) == len(table.columns)
        wanted = {number: row for number, row in rows if is_whole or any(row[i] is not None for i in group)}
        if wanted:
            header = [heading(table.columns[i], table.units[i]) for i in shown]
            grid = _grid(caption(table, shown), header, ([row[i] for i in shown] for row in wanted.values()))
            letters = tuple(column_letters(found.sheet_columns[i]) for i in shown)
            place = {"sheet_rows": tuple(wanted), "sheet_columns": letters}
            yield table_block(grid.model_copy(update=place | {"tags": tuple(_tags(found, wanted, shown))}))


def _tags(found: FoundTable, rows: Mapping[int, Sequence[Cell]], shown: Sequence[int]) -> Iterator[Tag]:
    """The currency in a cell's format, and its whole value where the format names its scale."""
    for down, (number, row) in enumerate(rows.items() if found.formats else ()):
        formats = found.formats.get(number - 1, {})
        for across, index in enumerate(shown):
            own, cell = formats.get(found.sheet_columns[index] - 1), row[index]
            if own and (own.unit or own.power) and isinstance(cell, int | float):
                value = shifted(cell, own.power) if own.power else None
                yield Tag(at=(down, across), value=value, unit=own.unit or None)


def _key_columns(table: Table) -> list[int]:
    """Those that name the rows: the first few, unless the table opens with amounts."""
    sample = [[cell for cell in column if cell is not None] for column in zip(*table.rows[:50], strict=True)]
    naming = [index for index, cells in enumerate(sample) if all(map(_is_a_name, cells))]
    if sample and _are_amounts(sample[0]) and (elsewhere := [index for index in naming if sample[index]]):
        return elsewhere[:_MOST_KEYS]
    return [0, *takewhile(naming.__contains__, range(1, _MOST_KEYS))]


def _is_a_name(cell: Cell) -> bool:
    return is_year(cell) or (isinstance(cell, str) and len(cell) < 60)


def _are_amounts(cells: Sequence[Cell]) -> bool:
    """Not years, nor ranks or serial numbers, which are whole and rise."""
    numbers = [cell for cell in cells if isinstance(cell, int | float)]
    is_serial = numbers == sorted(numbers) and all(number % 1 == 0 for number in numbers)
    return len(numbers) == len(cells) and not is_serial and not all(map(is_year, cells))


def _column_groups(table: Table, keys: list[int]) -> list[list[int]]:
    groups: list[list[int]] = [[]]
    for index in (index for index in range(len(table.columns)) if index not in keys):
        last = groups[-1]
        notes = sum(len(table.notes[i]) for i in (*last, index))
        if last and (len(last) == _WIDEST or notes > _NOTES_A_BLOCK):
            groups.append([])
        groups[-1].append(index)
    return groups
