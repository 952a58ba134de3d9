"""Runs a query in a process of its own.

DuckDB's memory limit does not cover every function, and a long function call cannot be interrupted. A process
can be capped and ended without harm to the other runs.
"""

import json
import os
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from core.schemas.evidence import Cell
from core.schemas.record import Record
from core.sources.sheets.blocks import cell_text
from core.sources.sql.catalogue import SqlTable
from core.sources.sql.query import QueryFailed, SqlQuery

SECONDS = 20.0
MEMORY_MB = 1024
MOST_ROWS = 200
MOST_COLUMNS = 100

_SANDBOX = Path(__file__).with_name("sandbox.py")
# What Python needs to start. No keys or passwords go along.
_PASSED_ON = ("HOME", "LD_LIBRARY_PATH", "PYTHONHOME", "PYTHONPATH", "SYSTEMROOT")
_AT_ONCE = threading.Semaphore(4)


class QueryResult(Record):
    columns: tuple[str, ...]
    rows: tuple[tuple[Cell, ...], ...]
    """One more than MOST_ROWS if there were more."""
    tallies: tuple[tuple[int | None, ...], ...]
    """For each scan, the rows used and then the blanks in each of its columns."""


def run(query: SqlQuery) -> QueryResult:
    with _AT_ONCE, TemporaryDirectory(prefix="footnote-query-") as folder:
        job = {
            "tables": _save_tables(query, Path(folder)),
            "sql": query.sql,
            "tallies": [scan.tallies for scan in query.scans],
            "seconds": SECONDS,
            "megabytes": MEMORY_MB,
            "rows": MOST_ROWS + 1,
        }
        reply = _in_sandbox(job)
    if "error" in reply:
        raise QueryFailed(reply["error"])
    if len(reply["columns"]) > MOST_COLUMNS:
        raise QueryFailed(f"The result has more than {MOST_COLUMNS} columns. Name the ones you need.")
    return QueryResult.model_validate(reply)


def _in_sandbox(job: dict[str, Any]) -> dict[str, Any]:
    kept = {name: value for name, value in os.environ.items() if name in _PASSED_ON}
    try:
        done = subprocess.run(
            [sys.executable, "-P", _SANDBOX],
            input=json.dumps(job).encode(),
            capture_output=True,
            timeout=SECONDS,
            env=kept | {"OPENBLAS_NUM_THREADS": "1"},
        )
    except subprocess.TimeoutExpired:
        raise QueryFailed(f"The query took longer than {SECONDS:g} seconds. Make it simpler.") from None
    if done.returncode:
        raise QueryFailed(f"The query was ended, probably for needing more than {MEMORY_MB:,} MB of memory.")
    return dict(json.loads(done.stdout))


def _save_tables(query: SqlQuery, folder: Path) -> list[dict[str, Any]]:
    """Only the columns that the query needs are copied."""
    import pyarrow as pa  # type: ignore[import-untyped]
    from pyarrow import parquet

    saved: list[dict[str, Any]] = []
    for name, sheet in {scan.sheet.name: scan.sheet for scan in query.scans}.items():
        named = {index for scan in query.scans if scan.sheet is sheet for index in scan.columns}
        needed = range(len(sheet.columns)) if query.every_column else named or {0}
        path = folder / f"{len(saved)}.parquet"
        arrays = {f"c{index}": _array(sheet, index) for index in needed}
        parquet.write_table(pa.table(arrays), path, compression="none")
        # The others are there as blanks, so that a misspelt name gets DuckDB's suggestions.
        columns = [(column, f"c{i}" if i in needed else "NULL") for i, column in enumerate(sheet.columns)]
        saved.append({"name": name, "path": str(path), "columns": columns})
    return saved


def _array(sheet: SqlTable, index: int) -> Any:
    import pyarrow as pa

    cells: Sequence[Cell] = [row[index] if index < len(row) else None for row in sheet.table.rows]
    try:
        array = pa.array(cells)
    except (pa.ArrowException, OverflowError):
        array = pa.array([None if cell is None else cell_text(cell) for cell in cells])
    if sheet.kind(index) == "date":
        for kind in (pa.date32(), pa.timestamp("s")):
            with suppress(pa.ArrowInvalid):
                return array.cast(kind)
    return array.cast(pa.float64()) if array.null_count == len(array) else array
