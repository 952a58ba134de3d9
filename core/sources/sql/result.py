"""Makes a query's result citable: above the figures stand the sheet, the query and what was left out."""

from collections.abc import Iterator, Sequence

from core.schemas.evidence import Cell, Credibility, Reading, Source, Table
from core.schemas.record import content_id
from core.sources.sheets.blocks import heading, values_block
from core.sources.sheets.header import distinct
from core.sources.sql.engine import MOST_ROWS, QueryResult
from core.sources.sql.query import QueryFailed, Scan, SqlQuery

MOST_NAMED_COLUMNS = 8
MOST_COUNTED_SCANS = 3
COMPUTED = Credibility(score=0.7, reasons=("Computed by a query over a file supplied by you",))


def result_reading(query: SqlQuery, outcome: QueryResult) -> Reading:
    if all(cell is None for row in outcome.rows for cell in row):
        raise QueryFailed("The query found no values. Check its filters against the table's contents.")
    units = query.units if len(query.units) == len(outcome.columns) else ("",) * len(outcome.columns)
    lines: list[str] = []
    scans = list(zip(query.scans, outcome.tallies, strict=True))
    for name in dict.fromkeys(scan.sheet.name for scan in query.scans):
        own = [pair for pair in scans if pair[0].sheet.name == name]
        lines += dict.fromkeys(line for scan, _ in own for line in _account(scan, units))
        # With many passes over one sheet, nobody could tell which count goes with which result.
        lines += [_rows_used(*pair) for pair in own] if len(own) <= MOST_COUNTED_SCANS else []
    lines.append(f"Query: {' '.join(query.sql.split())}")
    few_columns = len(scans) == 1 and len(scans[0][0].columns) <= MOST_NAMED_COLUMNS
    caveats = [_rows_used(*scans[0])] if few_columns and any(scans[0][1][1:]) else []
    if len(outcome.rows) > MOST_ROWS:
        caveats.append(f"The result has more rows. Only the first {MOST_ROWS} are shown.")
        lines += caveats[-1:]
    rows = tuple(tuple(map(_tidy, row)) for row in outcome.rows[:MOST_ROWS])
    table = Table(
        name="Result",
        title="\n".join(lines),
        columns=tuple(distinct(outcome.columns)),
        rows=rows,
        units=units,
    )
    files = {scan.sheet.source.id: scan.sheet.source.title for scan in query.scans}
    source = Source(
        id=content_id(query.sql, *files),
        title=f"Computed from {', '.join(dict.fromkeys(map(_origin, query.scans)))}",
        kind="computed",
        credibility=COMPUTED,
        caveats=tuple(caveats),
    )
    block = values_block(lines, list(map(heading, table.columns, units)), rows)
    return Reading(source=source, blocks=(block,), tables=(table,))


def _tidy(cell: Cell) -> Cell:
    """Without the noise of binary arithmetic: 0.1 + 0.2 is 0.3."""
    return float(f"{cell:.14g}") if isinstance(cell, float) and abs(cell) < 1e12 else cell


def _origin(scan: Scan) -> str:
    file, name = scan.sheet.source.title, scan.sheet.table.name
    return file if file.startswith(f"{name}.") else f"{file}, sheet {name}"


def _account(scan: Scan, shown_units: Sequence[str]) -> Iterator[str]:
    sheet, names = scan.sheet, scan.sheet.columns
    yield f"Computed from {_origin(scan)}"
    yield from sheet.table.title.splitlines()
    few = scan.columns[:MOST_NAMED_COLUMNS]
    units = [(names[i], unit) for i in scan.columns if (unit := sheet.unit(i)) and unit not in shown_units]
    if units:
        yield f"Units: {'; '.join(f'{name} in {unit}' for name, unit in units)}"
    yield from (f"Note on {names[index]}: {sheet.note(index)}" for index in few if sheet.note(index))
    if any(map(sheet.note, scan.columns[len(few) :])):
        yield "Other columns have notes too. Query fewer columns to see them."


def _rows_used(scan: Scan, tally: Sequence[int | None]) -> str:
    sheet, names, (used, *blanks) = scan.sheet, scan.sheet.columns, tally
    skipped = [f"{count:,} in {names[i]}" for i, count in zip(scan.columns, blanks, strict=True) if count]
    if len(skipped) > MOST_NAMED_COLUMNS:
        skipped = [f"{sum(filter(None, blanks)):,} in {len(skipped)} columns"]
    total = f"{len(sheet.table.rows):,}"
    rows = f"all {total}, before the query's filters and joins" if used is None else f"{used:,} of {total}"
    return f"Rows used: {rows}. Blanks skipped: {'; '.join(skipped) or 'none'}."
