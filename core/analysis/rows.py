"""A statement as rows of facts, with one column for each period."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import cached_property
from statistics import mode
from typing import NamedTuple

from core.analysis.definitions import DEFINITIONS, StatementKind
from core.analysis.lines import decimals, is_per_share, lines_of, plain
from core.evidence.facts import facts_of, grid_of
from core.schemas.evidence import Excerpt, Source
from core.schemas.facts import Fact, Period
from core.schemas.spread import LineUnit

_NOT_AMOUNTS = re.compile(r"(?i)\bchange|\bdec\)|increase|decrease|variance|%|percent|growth|\bvs\b|better")
_WHOLE_GROUP = re.compile(r"(?i)\b(?:consolidated|total|group|as restated)\b")
_SHARE_COUNT = re.compile(
    r"\bshares\b.*\b(?:outstanding|used)\b|\b(?:weighted|average|number of)\b.*\bshares\b"
)
_BASIC_OR_DILUTED = re.compile(r"basic|diluted|basic and diluted|assuming dilution")
_CAPITAL = re.compile(r"\b(?:par|treasury|authorized|issued|capital)\b")


class When(NamedTuple):
    """A period in the form in which periods are joined: years of 52 or 53 weeks end in the same month."""

    months: int
    """Its length; 0 for a balance."""
    month: int
    """The month that it ends in, counted from year 0."""

    @classmethod
    def of(cls, period: Period) -> "When | None":
        months = 12 if period.months is None and not period.quarter else period.months
        if period.end:
            day = period.end - timedelta(days=10)
            return cls(3 if months is None else months, day.year * 12 + day.month)
        if period.year:
            return cls(3 if months is None else months, period.year * 12 + 3 * (period.quarter or 4))
        return None

    def back(self, years: int) -> "When":
        return When(self.months, self.month - 12 * years)

    @property
    def close(self) -> "When":
        return When(0, self.month)


def in_order(periods: Iterable[When]) -> list[When]:
    """Years, then quarters, then years to date, then balances; each from the oldest."""
    return sorted(periods, key=lambda when: ({12: -1, 0: 99}.get(when.months, when.months), when.month))


@dataclass(frozen=True, eq=False)
class StatementRow:
    label: str
    cells: Mapping[When, Fact]
    """A heading has none."""
    unit: LineUnit = "money"


def rows_of(parts: Sequence[Excerpt]) -> list[StatementRow]:
    """The rows of one table, from the passages that it was cut into."""
    facts = [fact for part in parts for fact in facts_of(part) if fact.at and fact.unit not in ("%", "pp")]
    cells, columns = {(fact.passage_id, fact.at): fact for fact in facts}, _columns(facts)
    usual = mode(map(decimals, facts)) if facts else 0
    rows = []
    for passage in (part.passage for part in parts):
        grid = grid_of(passage)
        for r, printed in enumerate(grid.rows if grid else ()):
            found = {when: fact for when, c in columns.items() if (fact := cells.get((passage.id, (r, c))))}
            if found:
                rows.append(
                    StatementRow(next(iter(found.values())).label, found, _unit(list(found.values()), usual))
                )
            elif printed[0] and not any(printed[1:]):
                rows.append(StatementRow(printed[0], {}))
    return rows


def _unit(facts: Sequence[Fact], usual_decimals: int) -> LineUnit:
    label, heading = plain(facts[0].label), plain("".join(facts[0].headings[-1:]))
    counted = _SHARE_COUNT.search(f"{heading} {label}" if _BASIC_OR_DILUTED.fullmatch(label) else label)
    if counted and not _CAPITAL.search(label):
        return "number"
    finer = max(map(decimals, facts)) > max(usual_decimals, 1)
    return "per share" if finer or any(map(is_per_share, facts)) else "money"


def _in_scale(fact: Fact, scale: float, unit: LineUnit) -> Fact:
    """A statement has one scale, whatever a label says of shares. An amount for one share has none."""
    wanted = {"per share": 1, "money": scale}.get(unit)
    if wanted is None or wanted == (fact.scale or 1) or (unit == "money" and (fact.scale or 1) > 1):
        return fact
    times = wanted / (fact.scale or 1)
    value = float(f"{fact.value * times:.15g}")
    return fact.model_copy(update={"value": value, "step": fact.step * times, "scale": wanted})


def _columns(facts: Sequence[Fact]) -> dict[When, int]:
    """The column that holds each period. Of several, only one that is plainly the whole group's will do."""
    votes: dict[int, Counter[When | None]] = {}
    headers = {}
    for fact in facts:
        if fact.at and fact.period:
            votes.setdefault(fact.at[1], Counter())[When.of(fact.period)] += 1
            headers[fact.at[1]] = fact.column
    holding: dict[When, list[int]] = {}
    for column, counts in votes.items():
        if when := counts.most_common(1)[0][0]:
            holding.setdefault(when, []).append(column)
    found = {}
    for when, columns in holding.items():
        amounts = [c for c in columns if len(columns) == 1 or not _NOT_AMOUNTS.search(headers[c])]
        whole = [c for c in amounts if len(amounts) == 1 or _WHOLE_GROUP.search(headers[c])]
        if len(whole) == 1:
            found[when] = whole[0]
    return found


@dataclass(frozen=True, eq=False)
class PrintedStatement:
    kind: StatementKind | None
    """None for a summary, which may hold lines of any statement."""
    printed: tuple[StatementRow, ...]
    source: Source
    shift: int = 0
    """For years printed without dates, how many months after December they end."""

    @cached_property
    def rows(self) -> tuple[StatementRow, ...]:
        """As printed, but in one scale, and with each column as long as the statement's kind allows."""
        if self.kind is None:
            return self.printed
        lengths = {when.months for row in self.printed for when in row.cells} - {0}
        # "Year ended" is often printed over one column only.
        usual = lengths.pop() if len(lengths) == 1 else 0

        def cells(row: StatementRow) -> Iterator[tuple[When, Fact]]:
            for when, fact in row.cells.items():
                months = 0 if self.kind == "balance" else when.months or usual
                yield When(months, when.month + self.shift), _in_scale(fact, self.notation[0], row.unit)

        return tuple(replace(row, cells=dict(cells(row))) for row in self.printed)

    @cached_property
    def periods(self) -> dict[When, Period]:
        found: dict[When, Period] = {}
        for when, fact in (cell for row in self.rows for cell in row.cells.items()):
            fits = fact.period and (own := When.of(fact.period)) and own.month + self.shift == when.month
            if fact.period and fits and (when.months or self.kind in ("balance", None)):
                found.setdefault(when, fact.period.model_copy(update={"months": when.months}))
        return found

    @cached_property
    def lines(self) -> list[dict[str, int]]:
        """For each row, the standard lines of this statement that it may be, with their ranks."""
        found = (
            lines_of(next(iter(row.cells.values())), self.kind) if row.cells else {} for row in self.rows
        )
        kinds = (self.kind,) if self.kind else ("income", "balance", "cash flow")
        return [
            {key: n for key, n in lines.items() if DEFINITIONS[key].statement in kinds} for lines in found
        ]

    @cached_property
    def notation(self) -> tuple[float, str]:
        """The scale and the currency of most of its amounts."""
        facts = [fact for row in self.printed if row.unit == "money" for fact in row.cells.values()]
        scales, units = Counter(f.scale or 1 for f in facts), Counter(f.unit for f in facts if f.unit)
        return max(scales, key=scales.__getitem__, default=1), max(units, key=units.__getitem__, default="")
