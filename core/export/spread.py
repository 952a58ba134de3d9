"""A spread laid out for reading, and as rows for scripts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from math import log10
from typing import Any

from core.analysis.definitions import DEFINITIONS
from core.analysis.spread import TITLES
from core.analysis.working import with_numbers
from core.evidence.units import scale_name
from core.schemas.facts import Fact, Period
from core.schemas.spread import CompanySpread, Spread, SpreadCell, SpreadLine, SpreadTable

MARKS = {"": "", "restated": "r", "does not foot": "?"}
LEGEND = {
    "restated": "r marks a figure that a later filing restated",
    "does not foot": "? marks a total that does not foot",
}
_SUFFIXES = {"%": "%", "x": "x", "days": " days"}
_DECIMALS = {"%": 1, "x": 2, "days": 0}


@dataclass(frozen=True)
class SpreadColumn:
    company: CompanySpread
    period: Period
    scale: float

    @property
    def notation(self) -> str:
        """As in "$ million"."""
        return f"{self.company.currency} {scale_name(self.scale)}".strip()

    def facts(self, places: Sequence[int]) -> tuple[Fact, ...]:
        return tuple(self.company.facts[place] for place in places)

    def formula(self, cell: SpreadCell) -> str:
        """Empty for a number as it is printed."""
        is_worked = cell.fact is None and cell.expression not in ("{}", "-{}")
        return with_numbers(cell.expression, self.facts(cell.inputs)) if is_worked else ""

    def number(self, line: SpreadLine, cell: SpreadCell) -> tuple[float, int]:
        """The value in the scale in which it is shown, and its decimals."""
        if line.unit in _DECIMALS:
            return cell.value, _DECIMALS[line.unit]
        facts = self.facts(cell.evidence)
        scale = self.scale if line.unit == "money" else facts[0].scale or 1
        finest = min(fact.step for fact in facts)
        return cell.value / scale, min(
            max(0, -round(log10(finest / scale))), 1 if line.unit == "money" else 4
        )

    def text(self, line: SpreadLine, cell: SpreadCell) -> str:
        value, decimals = self.number(line, cell)
        digits = f"{abs(value):,.{decimals}f}{_SUFFIXES.get(line.unit, '')}"
        return f"({digits})" if round(value, decimals) < 0 else digits


@dataclass(frozen=True)
class Exhibit:
    """One table as it is shown. Its lines have a cell for each of its columns."""

    title: str
    columns: tuple[SpreadColumn, ...]
    lines: tuple[SpreadLine, ...]
    compares: bool = False

    @property
    def caption(self) -> str:
        notation = "" if self.compares else self.columns[0].notation
        has_others = any(line.unit != "money" for line in self.lines)
        return notation and f"{notation}{', except per share, shares and ratios' * has_others}"

    def heading(self, column: SpreadColumn) -> tuple[str, ...]:
        """Its lines, from the top."""
        when = period_heading(column.period)
        return (column.company.entity, " ".join(when), column.notation) if self.compares else when


def period_heading(period: Period) -> tuple[str, ...]:
    if period.end is None:
        return (str(period),)
    day = f"{period.end.day} {period.end:%b %Y}"
    return (
        (day,)
        if not period.months
        else ("Year to" if period.months == 12 else f"{period.months} months to", day)
    )


def exhibit(company: CompanySpread, table: SpreadTable, places: Sequence[int] | None = None) -> Exhibit:
    """A company's table, or only the columns at these places."""
    places = range(len(table.periods)) if places is None else places
    lines = (
        line.model_copy(update={"cells": tuple(line.cells[n] for n in places if line.cells)})
        for line in table.lines
    )
    columns = tuple(SpreadColumn(company, table.periods[n], company.scale) for n in places)
    filled = [line for line in lines if any(line.cells) or not line.cells]
    return Exhibit(table.title, columns, _grouped(filled) if table is company.standard else tuple(filled))


def _grouped(lines: Sequence[SpreadLine]) -> tuple[SpreadLine, ...]:
    """Standard lines under the name of their statement, and then the measures."""
    groups = groupby(lines, lambda line: DEFINITIONS[line.key or ""].statement)
    return tuple(
        line for kind, own in groups for line in (SpreadLine(name=TITLES[kind] if kind else "Measures"), *own)
    )


def side_by_side(spread: Spread) -> list[Exhibit]:
    """The standard measures of each company's latest period, for each length of period that two share."""
    latest: dict[int, dict[int, int]] = {}
    for number, company in enumerate(spread.companies):
        for place, period in enumerate(company.standard.periods):
            if period.months:
                latest.setdefault(period.months, {})[number] = place
    return [
        _compared(months, [(spread.companies[number], place) for number, place in places.items()])
        for months, places in sorted(latest.items(), key=lambda pair: pair[0] % 12)
        if len(places) > 1
    ]


def _compared(months: int, chosen: Sequence[tuple[CompanySpread, int]]) -> Exhibit:
    scale = max(company.scale for company, _ in chosen)
    held = [{line.key: line for line in company.standard.lines} for company, _ in chosen]
    lines = []
    for key in DEFINITIONS:
        cells = tuple(
            own[key].cells[n] if key in own else None for own, (_, n) in zip(held, chosen, strict=True)
        )
        if any(cells):
            lines.append(next(own[key] for own in held if key in own).model_copy(update={"cells": cells}))
    columns = tuple(SpreadColumn(company, company.standard.periods[n], scale) for company, n in chosen)
    title = "Side by side" if months == 12 else f"Side by side, {months} months"
    return Exhibit(title, columns, _grouped(lines), compares=True)


def spread_text(spread: Spread) -> str:
    """Aligned tables, for a terminal."""
    shown = [
        (f"{company.entity}: {table.title}", exhibit(company, table))
        for company in spread.companies
        for table in company.tables
    ]
    shown += [(compared.title, compared) for compared in side_by_side(spread)]
    return "\n\n".join(_aligned(title, table) for title, table in shown)


def _aligned(title: str, table: Exhibit) -> str:
    headings = [table.heading(column) for column in table.columns]
    depth = max(map(len, headings))
    rows = [
        ["", *(f"{((*[''] * depth, *heading))[n - depth]} " for heading in headings)] for n in range(depth)
    ]
    for line in table.lines:
        cells = zip(table.columns, line.cells, strict=False)
        texts = [
            f"{column.text(line, cell)}{MARKS[cell.mark] or ' '}" if cell else "" for column, cell in cells
        ]
        rows.append([line.name if len(line.name) <= 56 else f"{line.name[:55]}…", *texts])
    first, other = max(len(row[0]) for row in rows), max(len(text) for row in rows for text in row[1:])
    body = (row[0].ljust(first) + "".join(text.rjust(other + 2) for text in row[1:]) for row in rows)
    caption = f" ({table.caption})" if table.caption else ""
    return "\n".join([title + caption, *(text.rstrip() for text in body), *legend(table)])


def legend(table: Exhibit) -> list[str]:
    marks = {cell.mark for line in table.lines for cell in line.cells if cell}
    return [text for mark, text in LEGEND.items() if mark in marks]


def spread_rows(spread: Spread, titles: dict[str, str]) -> list[dict[str, Any]]:
    """A row for each value, as `footnote spread --json` prints them. `titles` names each source by its id."""
    return [row for company in spread.companies for row in _rows(company, titles)]


def _rows(company: CompanySpread, titles: dict[str, str]) -> Iterator[dict[str, Any]]:
    """A row that is a standard line comes once, in its statement, with the standard line's sign."""
    standard = {
        cell.inputs[0]: (line.key, cell)
        for line in company.standard.lines
        for cell in line.cells
        if cell
        and len(cell.inputs) == 1
        and any(line.key == own.key for t in company.statements for own in t.lines)
    }
    told = set()
    for table in company.tables:
        for line in table.lines:
            for period, cell in zip(table.periods, line.cells, strict=False):
                if cell is None:
                    continue
                key, valued = (line.key, cell) if cell.fact is None else standard.get(cell.fact, (None, cell))
                if (key, cell.evidence) not in told:
                    told.add((key, cell.evidence))
                    column = SpreadColumn(company, period, company.scale)
                    yield _row(column, line, valued, titles) | {"key": key, "table": table.title}


def _row(column: SpreadColumn, line: SpreadLine, cell: SpreadCell, titles: dict[str, str]) -> dict[str, Any]:
    period = column.period.model_copy(update={"months": 0}) if line.is_balance else column.period
    fact = max(column.facts(cell.evidence), key=lambda fact: str(fact.period and fact.period.end))
    currency = column.company.currency
    units = {"money": currency, "per share": f"{currency} per share".strip(), "number": "shares"}
    value = round(cell.value, 6)
    return {
        "entity": column.company.entity,
        "key": line.key,
        "name": line.name,
        "period": str(period),
        "period_end": period.end and period.end.isoformat(),
        "months": period.months,
        "value": int(value) if value.is_integer() else value,
        "unit": units.get(line.unit, line.unit),
        "formula": column.formula(cell) or None,
        "source": titles[fact.source_id],
        "page": fact.page,
        "note": cell.note,
    }
