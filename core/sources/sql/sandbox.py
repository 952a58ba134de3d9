"""The process that runs one query: a job comes in as JSON, and its outcome goes out as JSON.

It is started by its path and imports nothing of Footnote, so that it starts quickly.
"""

import json
import math
import sys
from contextlib import suppress
from decimal import Decimal
from typing import Any

import duckdb

LONGEST_CELL = 1000


def _cap(megabytes: int, seconds: float) -> None:
    """The limit on processor time ends a query whose parent was killed."""
    if sys.platform == "linux":
        import resource

        # Twice DuckDB's own limit, which therefore reports first wherever it applies.
        resource.setrlimit(resource.RLIMIT_DATA, (megabytes << 21,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (math.ceil(seconds) + 5,) * 2)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _database(job: dict[str, Any]) -> duckdb.DuckDBPyConnection:
    # One thread adds floating-point numbers in one order, so a query always gives the same figures.
    database = duckdb.connect(
        config={
            "threads": 1,
            "memory_limit": f"{job['megabytes']}MiB",
            "temp_directory": "",
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
            "python_enable_replacements": False,
        }
    )
    for table in job["tables"]:
        columns = ", ".join(f"{stored} AS {_quoted(name)}" for name, stored in table["columns"])
        path = table["path"].replace("'", "''")
        database.execute(
            f"CREATE TABLE {_quoted(table['name'])} AS SELECT {columns} FROM read_parquet('{path}')"
        )
    database.execute("SET enable_external_access = false; SET lock_configuration = true")
    database.execute("BEGIN TRANSACTION READ ONLY")
    return database


def _cell(value: object) -> object:
    if isinstance(value, float | Decimal):
        return float(value) if math.isfinite(value) else None
    if value is None or type(value) is int:
        return value
    return str(value).removesuffix(" 00:00:00")[:LONGEST_CELL]


def _tally(database: duckdb.DuckDBPyConnection, options: list[str]) -> Any:
    for sql in options[:-1]:
        with suppress(duckdb.Error), database.cursor() as cursor:
            return cursor.execute(sql).fetchone()
    return database.execute(options[-1]).fetchone()


def _outcome(job: dict[str, Any]) -> dict[str, Any]:
    try:
        database = _database(job)
        result = database.execute(job["sql"])
        columns = [column[0] for column in result.description]
        rows = [list(map(_cell, row)) for row in result.fetchmany(job["rows"])]
        return {"columns": columns, "rows": rows, "tallies": [_tally(database, t) for t in job["tallies"]]}
    except (duckdb.OutOfMemoryException, MemoryError):
        return {"error": f"The query needs more than {job['megabytes']:,} MB of memory. Make it simpler."}
    except duckdb.Error as error:
        return {"error": " ".join(str(error).split("\n\nLINE ")[0].split())[:500]}


if __name__ == "__main__":
    received = json.load(sys.stdin)
    _cap(received["megabytes"], received["seconds"])
    json.dump(_outcome(received), sys.stdout)
