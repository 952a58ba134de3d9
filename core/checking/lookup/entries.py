"""Facts as the lookup sees them: each with the words that name it, in a row with its other periods."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from core.analysis.working import Worked, printed
from core.checking.agreement import as_quantity
from core.checking.lookup.clauses import Clause, clauses_of
from core.checking.lookup.words import Words, items_of, words_of
from core.evidence import units
from core.evidence.facts import facts_of
from core.evidence.quantities import Quantity
from core.schemas.evidence import Excerpt
from core.schemas.facts import Fact, Period
from core.sources.files.statements import statement_of

_A_CHANGE = re.compile(
    r"(?i)change|growth|increase|decrease|\bvs\b|variance|\by/y|\byoy|better|impact|\bb/\(?w"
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
    column: Words
    items: Words
    kind: str
    """Of unit: "money", "percent" and so on."""
    form: str
    """One of "cell", "prose" and "measure"."""
    fact: Fact
    """Any of its facts, for where it stands, its scope and its basis."""
    is_change: bool = False
    in_statement: bool = False
    entries: list["Entry"] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class Entry:
    """A row's value in one period."""

    row: Row
    worked: Worked
    quantity: Quantity
    period: Period | None
    direction: int = 0
    """1 if the source says that something rose by or to it, -1 if it fell."""
    is_comparison: bool = False

    @property
    def time(self) -> float | None:
        return time_of(self.period)

    @property
    def months(self) -> int | None:
        return self.period.months if self.period else None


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
        key = (row.name, row.beside, row.kind, row.is_change, fact.basis, fact.span and fact.label)
        # A label that a table prints twice makes two rows.
        seen[key, fact.period] += not fact.span
        row = rows.setdefault((key, seen[key, fact.period]), row)
        direction = clause.stated.direction if clause else _direction(fact) * row.is_change
        is_comparison = bool(clause and clause.is_comparison)
        row.entries.append(
            Entry(row, printed(fact), as_quantity(fact), fact.period, direction, is_comparison)
        )
    return tuple(rows.values())


def _with_clauses(facts: Sequence[Fact]) -> Iterator[tuple[Fact, Clause | None]]:
    used: set[tuple[str, int]] = set()
    for fact in facts:
        size = abs(fact.value)
        alike = (
            clause
            for clause in (clauses_of(fact.label) if fact.span else ())
            if abs(abs(clause.stated.quantity.value) - size) <= size * 1e-9
            and (fact.label, clause.start) not in used
        )
        if clause := next(alike, None):
            used.add((fact.label, clause.start))
        yield fact, clause


def _cell_row(fact: Fact) -> Row:
    scope, inner = words_of(fact.scope or ""), fact.headings[-1] if fact.headings else ""
    # A row called "Total", or after a segment or a year, takes its name from its column or heading.
    title = next((text for text in (fact.label, fact.column, inner) if words_of(text) - scope), fact.label)
    column = words_of(fact.column)
    return Row(
        title=fact.label if title == fact.label else f"{title.rstrip(':')}, {fact.label}",
        name=words_of(title) - scope or scope,
        beside=column | scope | words_of(inner),
        around=frozenset().union(*map(words_of, fact.headings[-4:])),
        column=column - scope - words_of(title),
        items=items_of(title) or items_of(inner),
        kind=units.kind(fact.unit),
        form="cell",
        fact=fact,
        is_change=bool(
            _A_CHANGE.search(fact.column) or (fact.unit == "%" and _A_CHANGE.search(fact.label + inner))
        ),
        in_statement=_in_statement(fact.headings[-4:]),
    )


@lru_cache(maxsize=1024)
def _in_statement(headings: tuple[str, ...]) -> bool:
    return any(map(statement_of, headings))


def _prose_row(fact: Fact, clause: Clause | None) -> Row:
    subject = clause.subject if clause else ""
    return Row(
        title=fact.label,
        name=words_of(subject),
        beside=words_of(clause.wider if clause else "") | words_of(fact.scope or ""),
        around=words_of(fact.label).union(*map(words_of, fact.headings[-2:])),
        column=frozenset(),
        items=items_of(subject),
        kind=units.kind(fact.unit),
        form="prose",
        fact=fact,
        is_change=bool(clause and clause.stated.role == "change"),
    )


def _direction(fact: Fact) -> int:
    """Under "Decrease" or "Better/(worse)", the sign does not say which way a figure went."""
    return 0 if _REVERSED.search(fact.column) else (fact.value > 0) - (fact.value < 0)


def bases_of(entry: Entry) -> list[Entry]:
    """The earlier values of its row that it would be compared with: a year before, then the one just before."""
    time = entry.time
    if entry.row.form == "prose" and not entry.is_comparison:
        return [other for other in entry.row.entries if other.is_comparison][:1]
    if time is None:
        return []
    earlier = [
        (time - then, n, other)
        for n, other in enumerate(entry.row.entries)
        if (then := other.time) is not None and then < time - 0.05 and other.months == entry.months
    ]
    a_year = [other for gap, _, other in earlier if abs(gap - 1) < 0.05]
    return list(dict.fromkeys([*a_year[:1], *([min(earlier)[2]] if earlier else [])]))
