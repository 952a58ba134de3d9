"""Facts as the lookup sees them: each with the words that name it, in a row with its other periods."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Literal

from core.analysis.working import Worked, printed
from core.checking.agreement import as_quantity
from core.checking.lookup.clauses import Clause, clauses_of, months_in
from core.checking.lookup.words import Words, items_of, words_of
from core.evidence import units
from core.evidence.facts import facts_of
from core.evidence.periods import same_period
from core.evidence.quantities import Quantity
from core.schemas.evidence import Excerpt, page_name
from core.schemas.facts import Fact, Period
from core.sources.reading.statements import statement_of

SIGNED = words_of("income margin equity ebitda ebit return flow working")
_UNSIGNED = words_of("expense tax paid noncontrolling interest")
_A_CHANGE = re.compile(
    r"(?i)change|growth|\binc(?:rease|/)|decrease|\bvs\b|variance|\by/y|\byoy|better|impact"
)
_REVERSED = re.compile(r"(?i)(?<![(/])\b(?:decrease|decline|better|favou?rable)\b(?!\))")


@dataclass(eq=False)
class Row:
    """One thing that a source measures, over the periods for which it is given."""

    title: str
    name: Words
    beside: Words
    """The words of its column, its scope and the heading just over it."""
    around: Words
    """The words of its other headings, or the rest of its sentence."""
    items: Words
    kind: str
    """Of unit: "money", "percent" and so on."""
    form: Literal["cell", "prose", "measure"]
    fact: Fact
    """Any of its facts, for where it stands, its scope and its basis."""
    subject: str = ""
    """The text that its name is from."""
    column: Words = frozenset()
    """What its column says besides its period, scope and name."""
    place: str = ""
    """Its page or slide, in words."""
    is_change: bool = False
    in_statement: bool = False
    entries: list["Entry"] = field(default_factory=list)

    @property
    def is_signed(self) -> bool:
        """Brackets round a cost or a payment are presentation. Round a profit they make it a loss."""
        return bool(self.name & SIGNED) and not self.name & _UNSIGNED


@dataclass(frozen=True, eq=False)
class Entry:
    """A row's value in one period."""

    row: Row
    worked: Worked
    quantity: Quantity
    period: Period | None
    direction: int = 0
    """1 if the source says that something rose by or to it, -1 if it fell."""
    clause: Clause | None = None
    """For a number in prose."""

    @cached_property
    def time(self) -> float | None:
        return time_of(self.period)

    @property
    def months(self) -> int | None:
        return self.period.months if self.period else None

    @cached_property
    def likely_months(self) -> int | None:
        """An undated number in prose is for the period that its sentence or heading speaks of."""
        if self.months is not None or self.clause is None:
            return self.months
        return months_in([self.row.title, *self.row.fact.headings[:-3:-1]])

    @property
    def is_comparison(self) -> bool:
        return bool(self.clause and self.clause.is_comparison)

    @cached_property
    def bases(self) -> list["Entry"]:
        """The values of its row that it would be compared with: a year before, then the one just before."""
        time = self.time
        if self.row.form == "prose" and not self.is_comparison:
            return [other for other in self.row.entries if other.is_comparison][:1]
        earlier = [
            (time - other.time, other)
            for other in self.row.entries
            if time and other.time and other.time < time - 0.05 and other.months == self.months
        ]
        earlier.sort(key=lambda pair: pair[0])
        a_year = [other for gap, other in earlier if abs(gap - 1) < 0.05]
        return list(dict.fromkeys([*a_year[:1], *(other for _, other in earlier[:1])]))

    def is_in(self, period: Period | None) -> bool | None:
        """None if it cannot be told. A period with only a year is any part of that year."""
        if (
            period
            and self.period
            and self.period.year
            and not (period.months or period.end or period.quarter)
        ):
            return period.year == self.period.year
        return same_period(period, self.period)


def time_of(period: Period | None) -> float | None:
    """When it ends, in years."""
    if period and period.end:
        return period.end.year + period.end.timetuple().tm_yday / 365
    return period.year + (period.quarter or 4) / 4 if period and period.year else None


@lru_cache(maxsize=8192)
def rows_of(excerpt: Excerpt) -> tuple[Row, ...]:
    """Hidden facts are left out, since they confirm nothing."""
    rows: dict[object, Row] = {}
    seen: Counter[object] = Counter()
    for fact, clause in _with_clauses([fact for fact in facts_of(excerpt) if not fact.hidden]):
        row = _prose_row(fact, clause) if fact.span else _cell_row(fact)
        within = fact.label if fact.span else row.beside
        key = (row.name, row.column, fact.scope, row.kind, row.is_change, fact.basis, within)
        # A label that a table prints twice makes two rows.
        seen[key, fact.period] += not fact.span
        row = rows.setdefault((key, seen[key, fact.period]), row)
        row.place = page_name(excerpt.source.title, fact.page)
        direction = clause.stated.direction if clause else _direction(fact) * row.is_change
        row.entries.append(Entry(row, printed(fact), as_quantity(fact), fact.period, direction, clause))
    return tuple(rows.values())


def _with_clauses(facts: Sequence[Fact]) -> Iterator[tuple[Fact, Clause | None]]:
    unused: dict[str, list[Clause]] = {}
    for fact in facts:
        clauses = unused.setdefault(fact.label, list(clauses_of(fact.label))) if fact.span else []
        size = abs(fact.value)
        alike = (n for n, c in enumerate(clauses) if abs(abs(c.stated.quantity.value) - size) <= size * 1e-9)
        place = next(alike, None)
        yield fact, None if place is None else clauses.pop(place)


def _cell_row(fact: Fact) -> Row:
    scope, inner = words_of(fact.scope or ""), fact.headings[-1] if fact.headings else ""
    # A row called "Total", or after a segment or a year, takes its name from its column or heading.
    texts = (fact.label, "" if _A_CHANGE.search(fact.column) else fact.column, inner, fact.column)
    subject = next((text for text in texts if words_of(text) - scope), fact.label)
    column = words_of(fact.column)
    return Row(
        title=fact.label
        if subject in (fact.label, fact.column) or len(subject) > 60
        else f"{subject.rstrip(':')}, {fact.label}",
        subject=subject,
        name=words_of(subject) - scope or scope,
        beside=column | scope | words_of(inner),
        around=_around(fact.headings[-4:]),
        column=column - scope - words_of(subject),
        items=items_of(subject) or items_of(inner),
        kind=units.kind(fact.unit),
        form="cell",
        fact=fact,
        is_change=any(
            map(_A_CHANGE.search, (fact.column, fact.label + inner[-40:] if fact.unit == "%" else ""))
        ),
        in_statement=_in_statement(fact.headings[-4:]),
    )


@lru_cache(maxsize=1024)
def _around(headings: tuple[str, ...]) -> Words:
    return frozenset().union(*map(words_of, headings))


@lru_cache(maxsize=1024)
def _in_statement(headings: tuple[str, ...]) -> bool:
    return any(map(statement_of, headings))


def _prose_row(fact: Fact, clause: Clause | None) -> Row:
    subject, scope = clause.subject if clause else "", words_of(fact.scope or "")
    return Row(
        title=fact.label,
        subject=subject,
        name=words_of(subject) - scope or scope,
        beside=words_of(clause.wider if clause else "") | scope,
        around=words_of(fact.label) | _around(fact.headings[-2:]),
        items=items_of(subject),
        kind=units.kind(fact.unit),
        form="prose",
        fact=fact,
        is_change=bool(clause and clause.stated.role == "change"),
    )


def _direction(fact: Fact) -> int:
    """Under "Decrease" or "Better/(worse)", the sign does not say which way a figure went."""
    return 0 if _REVERSED.search(fact.column) else (fact.value > 0) - (fact.value < 0)
