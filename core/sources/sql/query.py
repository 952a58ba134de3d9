"""Reads a query with DuckDB's own parser: whether it may run, and which rows and columns it draws on."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

from core.schemas.errors import FootnoteError
from core.sources.sql.catalogue import SqlTable, quoted

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

LONGEST_QUERY = 4000
ONLY_SELECT = "Only one SELECT statement over the uploaded tables can be run."

_GENERATORS = {"range", "generate_series", "unnest"}
_UNNAMED_COLUMNS = ("STAR", "PIVOT", "POSITIONAL_REFERENCE")
_KEEPS_UNIT = {"abs", "avg", "first", "last", "max", "mean", "median", "min", "quantile_cont", "round", "sum"}

Node = dict[str, Any]


class QueryFailed(FootnoteError):
    """A query is wrong, not allowed, or past a limit."""


@dataclass(frozen=True)
class Scan:
    """One reading of a sheet."""

    sheet: SqlTable
    columns: tuple[int, ...]
    """The columns that the query names, or that its result shows through a `*`."""
    tallies: tuple[str, ...]
    """Queries for the rows used, then each column's blanks. The first that can run on its own counts.

    Where rows are dropped by a join or further out in the query, the rows used are NULL.
    """


@dataclass(frozen=True)
class SqlQuery:
    sql: str
    scans: tuple[Scan, ...]
    every_column: bool
    """Whether the query may need columns that it does not name."""
    units: tuple[str, ...]
    """Of the result's columns, where those are certain."""


def understand(sql: str, sheets: Sequence[SqlTable]) -> SqlQuery:
    sql = sql.encode(errors="replace").decode().strip().rstrip("; \n")
    root = _parse(sql)
    nodes = list(_walk(root))
    by_name = {sheet.name.lower(): sheet for sheet in sheets}
    _check_sources(nodes, by_name)
    _check_figures(nodes)
    named = {node["column_names"][-1].lower() for node in nodes if node.get("class") == "COLUMN_REF"}
    named |= {name.lower() for node in nodes for name in node.get("using_columns", ())}
    shows_all = any(item["class"] == "STAR" for item in root.get("select_list", ()))
    owners = {id(node["from_table"]): node for node in nodes if node.get("type") == "SELECT_NODE"}
    scans = []
    for node in nodes:
        if node.get("type") == "BASE_TABLE" and (sheet := by_name.get(node["table_name"].lower())):
            everything = shows_all and (id(node) not in owners or _has_star(owners[id(node)]))
            columns = tuple(i for i, name in enumerate(sheet.columns) if everything or name.lower() in named)
            scans.append(Scan(sheet, columns, _tallies(sheet, columns, node, owners.get(id(node)), root)))
    if not scans:
        raise QueryFailed(f"The query reads no table. {_tables(by_name)}")
    units = () if shows_all else tuple(_unit(item, scans) for item in root.get("select_list", ()))
    # A comment would be cited along with the result, in the model's own words.
    bare = _sql(root) if "--" in sql or "/*" in sql else sql
    return SqlQuery(bare, tuple(scans), _needs_every_column(nodes, named, by_name), units)


def _needs_every_column(nodes: Sequence[Node], named: set[str], by_name: dict[str, SqlTable]) -> bool:
    aliases = {node["alias"].lower() for node in nodes if node.get("type") == "BASE_TABLE"}
    whole_rows = not named.isdisjoint({*aliases, *by_name})
    return whole_rows or any(
        node.get("type") in _UNNAMED_COLUMNS
        or node.get("ref_type") == "NATURAL"
        or node.get("column_name_alias")
        for node in nodes
    )


@cache
def _parser() -> "DuckDBPyConnection":
    import duckdb

    return duckdb.connect(config={"enable_external_access": False, "threads": 1})


def _call(function: str, argument: str) -> str:
    with _parser().cursor() as cursor:
        return str(cursor.execute(f"SELECT {function}(?)", [argument]).fetchall()[0][0])


def _parse(sql: str) -> Node:
    if len(sql) > LONGEST_QUERY:
        raise QueryFailed(f"The query is longer than {LONGEST_QUERY:,} characters.")
    try:
        parsed = json.loads(_call("json_serialize_sql", sql))
    except RecursionError:
        raise QueryFailed("The query is nested too deeply.") from None
    if parsed.get("error_type") == "parser":
        raise QueryFailed(f"The query is not valid SQL: {parsed['error_message'][:300]}.")
    if parsed["error"] or len(parsed["statements"]) != 1:
        raise QueryFailed(ONLY_SELECT)
    return dict(parsed["statements"][0]["node"])


def _walk(tree: object) -> Iterator[Node]:
    waiting = [tree]
    while waiting:
        if isinstance(node := waiting.pop(), dict):
            yield node
            waiting += reversed(node.values())
        elif isinstance(node, list):
            waiting += reversed(node)


def _has_star(select: Node) -> bool:
    return any(item["class"] == "STAR" for item in select["select_list"])


def _tables(by_name: dict[str, SqlTable]) -> str:
    return f"The tables are: {', '.join(quoted(sheet.name) for sheet in by_name.values())[:600] or 'none'}."


def _check_sources(nodes: Sequence[Node], by_name: dict[str, SqlTable]) -> None:
    own = {entry["key"].lower() for node in nodes for entry in node.get("cte_map", {}).get("map", ())}
    if hidden := own.intersection(by_name):
        raise QueryFailed(f"A WITH clause cannot take the name of the table {quoted(min(hidden))}.")
    for node in nodes:
        kind = node.get("type")
        if kind == "TABLE_FUNCTION" and node["function"].get("function_name") not in _GENERATORS:
            raise QueryFailed(ONLY_SELECT)
        if kind == "BASE_TABLE" and node["table_name"].lower() not in {*own, *by_name}:
            raise QueryFailed(f"There is no table {quoted(node['table_name'][:80])}. {_tables(by_name)}")


def _check_figures(nodes: Sequence[Node]) -> None:
    """A result is cited as evidence, so a model must not be able to type a figure into it."""
    for item in (item for node in nodes for item in (*node.get("select_list", ()), *node.get("values", ()))):
        parts = list(_walk(item))
        classes = {part.get("class") for part in parts}
        reads = classes & {"COLUMN_REF", "STAR", "WINDOW", "SUBQUERY", "POSITIONAL_REFERENCE"}
        counts = any(part.get("function_name") in ("count", "count_star") for part in parts)
        numbers = [
            p["literal"]["text"] for p in parts if p.get("literal", {}).get("kind") not in (None, "STRING")
        ]
        if not (reads or counts) and any(any(map(str.isdigit, n)) and n != "1" for n in numbers):
            raise QueryFailed("A result's figures must come from the table. Put a label in single quotes.")


def _tallies(
    sheet: SqlTable, columns: Sequence[int], table: Node, select: Node | None, root: Node
) -> tuple[str, ...]:
    """A blank counts as skipped if the filter keeps its row, or drops it only because of a blank."""
    source = quoted(sheet.name) + (f" AS {quoted(table['alias'])}" if table.get("alias") else "")

    def tally(used: str | None, wanted: str = "true") -> str:
        blanks = (f"count(*) FILTER (({wanted}) AND {quoted(sheet.columns[i])} IS NULL)" for i in columns)
        rows = f"count(*) FILTER ({used})" if used else "NULL"
        return f"SELECT {', '.join([rows, *blanks])} FROM {source}"

    if not (select and select["where_clause"]):
        narrowed = any(node.get("where_clause") or node.get("type") == "JOIN" for node in _walk(root))
        return (tally(None if narrowed else "true"),)
    where = select["where_clause"]
    tests = where["children"] if where["type"] == "CONJUNCTION_AND" else [where]
    wanted = [f"({_text(test)}) IS NOT FALSE" for test in tests if test["type"] != "OPERATOR_IS_NOT_NULL"]
    with_clause = _sql(_parse("SELECT 1") | {"cte_map": root["cte_map"]}).removesuffix("SELECT 1")
    return with_clause + tally(_text(where), " AND ".join(wanted) or "true"), tally(None)


def _sql(node: Node) -> str:
    statement = {"error": False, "statements": [{"node": node}]}
    return _call("json_deserialize_sql", json.dumps(statement))


def _text(expression: Node) -> str:
    return _sql(_parse("SELECT 1") | {"select_list": [expression]}).removeprefix("SELECT ")


def _unit(item: Node, scans: Sequence[Scan]) -> str:
    """The unit of a column, or of its sum, mean or the like."""
    while item.get("function_name") in _KEEPS_UNIT and item.get("arguments"):
        item = item["arguments"][0]["expression"]
    if item["class"] != "COLUMN_REF":
        return ""
    name = item["column_names"][-1].lower()
    units = {s.sheet.unit(i) for s in scans for i in s.columns if s.sheet.columns[i].lower() == name}
    return units.pop() if len(units) == 1 else ""
