"""Queries for models that cannot write SQL: they choose among real columns, and code writes the query."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from core.schemas.evidence import Document
from core.sources.sheets.numbers import is_year
from core.sources.sql.catalogue import SqlTable, by_relevance, fit, literal, named_in, quoted, sheets, words
from core.sources.sql.query import QueryFailed

AGGREGATES = ("list", "count", "sum", "average", "median", "minimum", "maximum")

_FUNCTIONS = {"sum": "sum", "average": "avg", "median": "median", "minimum": "min", "maximum": "max"}
_YEAR = r"\b((?:1[89]|2[01])\d\d)\b"
_YEAR_SPANS = (
    rf"{_YEAR} ?(?:to|through|until|[-–]) ?{_YEAR}",
    rf"between {_YEAR} and {_YEAR}",
    rf"since {_YEAR}()",
)


@dataclass(frozen=True)
class Filter:
    column: str
    values: tuple[str | int, ...]
    span: bool = False
    """Whether the values are the two ends of a range."""


@dataclass(frozen=True)
class Form:
    table: str
    aggregate: str
    value: str = ""
    group_by: str = ""
    filters: tuple[Filter, ...] = ()


@dataclass(frozen=True)
class Choices:
    table: str
    values: tuple[str, ...]
    """Columns to calculate with, the likeliest first."""
    labels: tuple[str, ...]
    """Columns to group by."""
    filters: tuple[Filter, ...] = ()
    """The years and names that the question spells out."""


def choices(documents: Sequence[Document], question: str, most: int = 12) -> list[Choices]:
    """For each table, the likeliest first."""
    return [_choices(sheet, question, most) for sheet in by_relevance(sheets(documents), question)]


def _choices(sheet: SqlTable, question: str, most: int) -> Choices:
    columns, asked = sheet.columns, words(question)
    order = sorted(range(len(columns)), key=lambda index: -fit(columns[index], asked))
    years = [index for index in order if _holds_years(sheet, index)]
    values = [index for index in order if sheet.kind(index) == "number" and index not in years]
    labels = [index for index in order if index not in values][:most]
    filters = [*_names_asked(sheet, [i for i in labels if sheet.kind(i) == "text"], question)]
    if years and (period := _years_asked(sheet, years[0], question)):
        filters.append(period)
    return Choices(
        sheet.name,
        tuple(columns[index] for index in values[:most]),
        tuple(columns[index] for index in labels),
        tuple(filters),
    )


def _holds_years(sheet: SqlTable, index: int) -> bool:
    named = index == 0 or bool(words(sheet.columns[index]) & {"year", "yr", "fy", "period", "date", "jahr"})
    return named and sheet.kind(index) == "number" and all(map(is_year, islice(sheet.cells(index), 200)))


def _names_asked(sheet: SqlTable, labels: Sequence[int], question: str) -> Iterator[Filter]:
    taken = {name.lower() for name in sheet.columns}
    for index in labels:
        if named := [
            value for value in named_in(question, sheet.categories(index)) if value.lower() not in taken
        ]:
            taken.update(map(str.lower, named))
            yield Filter(sheet.columns[index], tuple(named))


def _years_asked(sheet: SqlTable, index: int, question: str) -> Filter | None:
    column = sheet.columns[index]
    for pattern in _YEAR_SPANS:
        if span := re.search(pattern, question, re.IGNORECASE):
            last = int(span[2] or max(map(str, sheet.cells(index)))[:4])
            return Filter(column, tuple(sorted((int(span[1]), last))), span=True)
    years = tuple(map(int, dict.fromkeys(re.findall(_YEAR, question))))
    return Filter(column, years) if years else None


def form_query(form: Form) -> str:
    if form.aggregate not in AGGREGATES:
        raise QueryFailed(f"Choose one of {', '.join(AGGREGATES)}.")
    if not form.value and form.aggregate != "count":
        raise QueryFailed(f"Name the column to {'list' if form.aggregate == 'list' else 'calculate with'}.")
    where = " WHERE " + " AND ".join(map(_condition, form.filters)) if form.filters else ""
    rows = f"FROM {quoted(form.table)}{where}"
    # A filter's column is shown, so that each figure stands beside the name and the year that it is for.
    keys = [form.group_by, *(f.column for f in form.filters if form.aggregate == "list" or not f.span)]
    labels = [quoted(key) for key in dict.fromkeys(keys) if key and key != form.value]
    if form.aggregate == "list":
        return f"SELECT {', '.join([*labels, quoted(form.value)])} {rows}"
    if form.aggregate == "count":
        figure = 'count(*) AS "Number of rows"'
    else:
        name = quoted(f"{form.aggregate.capitalize()} {form.value}")
        figure = f"{_FUNCTIONS[form.aggregate]}({quoted(form.value)}) AS {name}"
    spans = [quoted(f.column) for f in form.filters if f.span and f.column != form.group_by]
    shown = [*labels, *(f"min({span}) || ' to ' || max({span}) AS Period" for span in spans[:1]), figure]
    order = f"{len(shown)}{'' if form.aggregate == 'minimum' else ' DESC'}, 1"
    grouping = f" GROUP BY {', '.join(labels)} ORDER BY {order}" if labels else ""
    return f"SELECT {', '.join(shown)} {rows}{grouping}"


def _condition(chosen: Filter) -> str:
    values = list(map(literal, chosen.values))
    test = f"BETWEEN {values[0]} AND {values[-1]}" if chosen.span else f"IN ({', '.join(values)})"
    return f"{quoted(chosen.column)} {test}"
