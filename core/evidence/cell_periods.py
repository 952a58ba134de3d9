"""The period of each cell of a table, from its row, its column, the headings inside it and its caption."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Literal

from core.evidence.fiscal_calendar import months_before
from core.evidence.periods import Parts, parts_named, period_from, period_spans, periods_in
from core.schemas.evidence import Grid, Source
from core.schemas.facts import Period
from core.sources.reading.statements import statement_of

_BALANCE = re.compile(r"(?i)\bbalances?\b(?! sheet)|\b(?:as of|as at)\b|\bend of\b|\bending\b(?! \w+ \d)")
_OPENING = re.compile(r"(?i)\b(?:beginning|opening balance|start of)\b")
_CHANGE = re.compile(r"(?i)\b(?:changes?|increase|decrease|variance|growth|inc|dec(?!\.? \d)|chg|yoy)\b|[∆Δ]")
_FALLS_DUE = re.compile(r"(?i)\b(?:due|matur\w+|expir\w+|notes|bonds|plan|act|after|through)\b")
_DATES_THE_TABLE = re.compile(
    r"(?i)\b(?:as of|at|ended|ending|for|during)\b|^\W*(?:\d+ )?\w+\.?(?: \d+)?,?(?: \d+)?(?:$|\W*\(| and)"
)
_SCHEDULE = re.compile(r"(?i)\bthereafter\b|\band beyond\b")


@dataclass(frozen=True)
class TablePeriods:
    source: Source
    titles: tuple[Parts, ...]
    """What the corner and the caption say, nearest first."""
    columns: tuple[Parts, ...]
    balances: dict[int, Period]
    """The rows that give a balance on a date of their own."""
    kind: Literal["balances", "flows", "schedule", ""]
    """A schedule's years say when amounts fall due, while the amounts stand at the report's date."""

    @classmethod
    def of(cls, grid: Grid, headings: Sequence[str], source: Source) -> "TablePeriods":
        titles = [*grid.columns[:1], *reversed(grid.caption), *headings[-1:]]
        rows = {r: _of_label(row[0]) for r, row in enumerate(grid.rows) if any(row[1:])}
        days = {r: period_from([parts, {"months": 0}], source) for r, parts in rows.items() if _is_day(parts)}
        balances = {r: day for r, day in days.items() if day}
        return cls(
            source, tuple(map(_of_title, titles)), _of_columns(grid.columns), balances, _kind(grid, headings)
        )

    def at(self, r: int, c: int, near: Sequence[str]) -> Period | None:
        """`near` is the cell's label, its header, and its sections from the innermost."""
        label, header, *inner = near
        in_row, in_column = _of_label(label), parts_named(header)
        # A header printed again inside the table has replaced the column's own.
        in_column = self.columns[c] | in_column if "year" in in_column else in_column | self.columns[c]
        if self.kind == "schedule" and (day := self._report_date(in_column)):
            return day
        if r in self.balances and ("year" not in in_column or _BALANCE.match(label)):
            return self.balances[r]
        by_row = "year" not in in_column and ("year" in in_row or "day" not in in_row)
        layers = [in_row if by_row or _is_only_a_period(label) else {}, in_column, *map(_of_label, inner)]
        if self.balances and not any("year" in parts for parts in layers):
            return self._between_balances(r)
        instant = {"months": 0} if self.kind == "balances" else {}
        period = period_from([*layers, instant, *self.titles], self.source)
        return period and self._with_length(period, f"{label} | {header}" if not in_column else label, in_row)

    def _with_length(self, period: Period, words: str, in_row: Parts) -> Period | None:
        """A row may be the balance at either end of its column's period."""
        on_a_day = "day" in in_row and "year" not in in_row and "months" not in in_row
        if _OPENING.search(words) or (on_a_day and in_row["day"] == 1):
            return months_before(period, period.months or self._length(period) or 12, self.source)
        if on_a_day or (_BALANCE.search(words) and "months" not in in_row):
            return period.model_copy(update={"months": 0})
        if period.end and period.months is None:
            return period.model_copy(update={"months": self._length(period) if self.kind == "flows" else 0})
        return period

    def _length(self, period: Period) -> int | None:
        return 12 if period.quarter == 4 and self.source.period_end == self.source.fiscal_year_end else None

    def _report_date(self, in_column: Parts) -> Period | None:
        days = [parts for parts in (in_column, *self.titles) if _is_day(parts)]
        if not days and (day := self.source.period_end):
            days = [{"year": day.year, "month": day.month, "day": day.day}]
        return period_from([{"months": 0}, days[0]], self.source) if days else None

    def _between_balances(self, r: int) -> Period | None:
        """A movement belongs to the time between the balance above it and the one below."""
        before = next((period for n, period in reversed(self.balances.items()) if n < r), None)
        after = next((period for n, period in self.balances.items() if n > r), None)
        if before and after and before.end and after.end:
            months = round((after.end - before.end).days / 30.4)
            return after.model_copy(update={"months": months}) if months > 0 else None
        # The other balance is in another part of the table. In an annual report it is a year away.
        closing = after or (before and months_before(before, -12, self.source))
        if (
            closing
            and closing.end
            and self._length(closing)
            and closing.end <= (self.source.period_end or date.min)
        ):
            return closing.model_copy(update={"months": 12})
        return period_from(self.titles, self.source)


def _kind(grid: Grid, headings: Sequence[str]) -> Literal["balances", "flows", "schedule", ""]:
    labels = [row[0] for row in grid.rows if row]
    statements = set(map(statement_of, (*headings[-2:], *grid.caption))) - {None}
    if any(map(_SCHEDULE.search, (*labels, *grid.columns))):
        return "schedule"
    if "balance sheet" in statements:
        return "balances"
    opens = labels and (_OPENING.search(labels[0]) or parts_named(labels[0]).get("day") == 1)
    return "flows" if statements or opens else ""


def _is_day(parts: Parts) -> bool:
    return "year" in parts and "day" in parts and "months" not in parts


def _is_only_a_period(label: str) -> bool:
    """Such as "First quarter", under a column for each year."""
    return period_spans(label) == [(0, len(label))] and "year" not in parts_named(label)


def _of_label(label: str) -> Parts:
    """ "Notes due 2030" names a year that is not the figure's."""
    return {} if len(period_spans(label)) != 1 or _FALLS_DUE.search(label) else parts_named(label)


def _of_title(title: str) -> Parts:
    """A title that lists several years gives its columns their length, and their day if it is always one."""
    parts = parts_named(title)
    if len(parts) == 1 and _FALLS_DUE.search(title):
        return {}
    if "month" in parts and "months" not in parts and not _DATES_THE_TABLE.search(title):
        return {}
    if len({period.year or period.end for _, _, period in periods_in(title)} - {None}) < 2:
        return parts
    kept = ("month", "day", "quarter", "months") if "day" in parts else ("quarter", "months")
    return {key: n for key, n in parts.items() if key in kept}


def _of_columns(columns: Sequence[str]) -> tuple[Parts, ...]:
    """An undated "Change" column belongs to the latest period before it; "%" alone, to the one beside it."""
    found: list[Parts] = []
    since: list[Parts] = []
    for c, header in enumerate(columns):
        parts = parts_named(header)
        if "year" in parts and c:
            follows_change = _CHANGE.search(columns[c - 1])
            since = [*([] if follows_change else since), parts]
        elif since and _CHANGE.search(header):
            # Of two like columns side by side, the second is for another pair of years.
            parts = {} if header == columns[c - 1] else max(since, key=lambda parts: parts["year"])
            if short := re.search(r"\b(\d\d) (?:vs\.?|v\.|over) \d\d\b", header):
                parts = next((one for one in since if one["year"] % 100 == int(short[1])), {})
        elif since and not re.search(r"[^\W\d]{2}", re.sub(r"(?i)% of.*", "", header)):
            parts = found[-1]
        found.append(parts)
    return _with_lengths(found)


def _with_lengths(columns: list[Parts]) -> tuple[Parts, ...]:
    days = {
        c: 12 * parts["year"] + parts["month"]
        for c, parts in enumerate(columns)
        if "year" in parts and "day" in parts
    }
    lengths = {parts["months"] for parts in columns if "months" in parts}
    if len(lengths) == 1 and len({columns[c]["year"] for c in days}) == len(days) > 2:
        # "Year ended" may be printed over only the middle one of three dates.
        return tuple(
            {"months": min(lengths)} | parts if c in days else parts for c, parts in enumerate(columns)
        )
    last = len(columns) - 1
    if not lengths and list(days) == [1, last] and days[last] > days[1]:
        # Movements stand between an opening and a closing balance.
        moved = columns[last] | {"months": 3 * round((days[last] - days[1]) / 3)}
        return tuple(moved if 1 < c < last and not parts else parts for c, parts in enumerate(columns))
    return tuple(columns)
