"""What a figure may stand for: a fact, a movement in one row, or a calculation on two."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from heapq import nlargest
from itertools import combinations, permutations

from core.analysis.working import NoAmount, Worked, added, combine, constant, mean
from core.checking.lookup.entries import Entry, Row
from core.checking.lookup.mentions import Mention
from core.evidence import units
from core.evidence.periods import same_period
from core.evidence.quantities import Quantity

MOVEMENTS = frozenset(("change", "growth", "multiple", "margin change"))
_PERIODS_OF_A_ROW = 6
_OVER_TIME = re.compile(r"(?i)(?P<mean>averag|\bmean\b)|total+ed|cumulative|combined|in total")


@dataclass(frozen=True, eq=False)
class Candidate:
    kind: str
    entry: Entry
    quantity: Quantity
    others: tuple[Entry, ...] = ()
    """The calculation's other inputs."""
    name: str = ""
    moved: float = 0
    """How far a share or ratio is from the one that it would be compared with."""

    @cached_property
    def second(self) -> Row | None:
        """The other row of a calculation on two."""
        return next((other.row for other in self.others if other.row is not self.entry.row), None)


def level(entry: Entry) -> Candidate:
    return Candidate("level", entry, entry.quantity)


def fits(figure: Quantity, row: Row) -> bool:
    """Whether the row's unit suits the figure's. A number with no unit may be anything."""
    claimed = units.kind(figure.unit)
    if not row.kind and claimed in ("percent", "x"):
        return row.form == "cell" and not row.fact.scale
    return claimed == row.kind or not row.kind or (not claimed and row.kind != "percent")


def in_one_row(row: Row, mention: Mention) -> Iterator[Candidate]:
    periods = mention.timings[row.fact.source_id].named
    named = [entry for entry in row.entries if any(map(entry.is_in, periods))][:_PERIODS_OF_A_ROW]
    entries = _entries(row, mention)
    if fits(mention.figure, row):
        yield from map(level, entries)
    if row.is_change or (mention.role in ("from", "to") and mention.figure.unit != "%"):
        return
    for entry in entries:
        earlier = [e for e in named if e.months == entry.months and (e.time or 0) < (entry.time or 0)]
        for base in dict.fromkeys([*entry.bases, *earlier]):
            yield from _movements(entry, base, mention.figure)
        if earlier and (entry in named or len(named) == 1):  # "Since 2020" names one end.
            yield from _over_time(entry, min(earlier, key=lambda e: e.time or 0), mention)


def _entries(row: Row, mention: Mention) -> Sequence[Entry]:
    """Of a long series, the latest values and those of the periods named."""
    if len(row.entries) <= _PERIODS_OF_A_ROW:
        return row.entries
    timing = mention.timings[row.fact.source_id]
    named = [entry for entry in row.entries if any(map(entry.is_in, (*timing.named, timing.heading)))]
    newest = nlargest(_PERIODS_OF_A_ROW, row.entries, key=lambda entry: entry.time or 0)
    return list(dict.fromkeys([*named[:_PERIODS_OF_A_ROW], *newest]))


def _movements(entry: Entry, base: Entry, figure: Quantity) -> Iterator[Candidate]:
    now, then, kind = entry.quantity.value, base.quantity.value, units.kind(figure.unit)
    if now < 0 and then < 0:  # A cost in brackets grows as it falls.
        now, then = -now, -then
    if entry.row.kind == "percent":
        if kind == "percent":
            yield Candidate("change", entry, Quantity(now - then, 0, None, "pp"), (base,))
    elif kind in ("", entry.row.kind) or (kind == "money" and not entry.row.kind):
        yield Candidate("change", entry, _like(entry.quantity, now - then), (base,))
    if then and figure.unit == "%":
        yield Candidate("growth", entry, Quantity(100 * (now - then) / abs(then), 0, None, "%"), (base,))
    if then > 0 and figure.unit == "x":
        yield Candidate("multiple", entry, Quantity(now / then, 0, None, "x"), (base,))


def _over_time(last: Entry, first: Entry, mention: Mention) -> Iterator[Candidate]:
    start, end, figure = first.time or 0, last.time or 0, mention.figure
    between = [e for e in last.row.entries if e.months == last.months and start <= (e.time or 0) <= end]
    others, years = tuple(e for e in between if e is not last), round(end - start)
    if fits(figure, last.row) and (asked := _OVER_TIME.search(mention.text)):
        total = sum(entry.quantity.value for entry in between) / (len(between) if asked["mean"] else 1)
        yield Candidate(
            "span", last, _like(last.quantity, total), others, "average" if asked["mean"] else "total"
        )
    if figure.unit == "%" and years > 1 and min(first.quantity.value, last.quantity.value) > 0:
        rate = (last.quantity.value / first.quantity.value) ** (1 / years) - 1
        yield Candidate("span", last, Quantity(100 * rate, 0, None, "%"), (first,), "CAGR")


def on_two_rows(rows: Sequence[Row], bases: Sequence[Row], mention: Mention) -> Iterator[Candidate]:
    """`bases` are rows that a share may be of though the claim does not name them."""
    figure = mention.figure
    kind = units.kind(figure.unit)
    if kind in ("percent", "x") or (not figure.scale and " per " in mention.text):
        unnamed = ((row, base) for row in rows for base in bases if base not in rows and kind == "percent")
        for top, bottom in (*permutations(rows, 2), *unnamed):
            yield from _quotients(_paired(top, bottom, mention), mention)
    if kind in ("percent", "x") or mention.role == "change":
        return
    for first, second in combinations(rows, 2):
        for a, b in (
            _paired(first, second, mention) if first.kind == second.kind and fits(figure, first) else ()
        ):
            x, y = abs(a.quantity.value), abs(b.quantity.value)
            larger, smaller = (a, b) if x >= y else (b, a)
            if 100 * min(x, y) > max(x, y):
                yield Candidate("sum", larger, _like(a.quantity, x + y), (smaller,))
                yield Candidate("difference", larger, _like(a.quantity, abs(x - y)), (smaller,))


def _quotients(pairs: Sequence[tuple[Entry, Entry]], mention: Mention) -> Iterator[Candidate]:
    unit = mention.figure.unit
    quotients = {a: (b, _size(a) / abs(b.quantity.value)) for a, b in pairs}
    for a, (b, quotient) in quotients.items():
        moves = {base: abs(quotient) - abs(quotients[base][1]) for base in a.bases if base in quotients}
        base, moved = next(iter(moves.items()), (None, 0))
        trend = moved if all(move * moved > 0 for move in moves.values()) else 0
        if unit not in ("%", "pp"):
            yield Candidate("ratio", a, Quantity(quotient, 0, None, unit), (b,), moved=trend)
        elif abs(quotient) < 3:
            if unit == "%":
                yield Candidate("share", a, Quantity(100 * quotient, 0, None, "%"), (b,), moved=trend)
            if base and (unit == "pp" or mention.role == "change"):
                points = Quantity(100 * moved, 0, None, "pp")
                yield Candidate("margin change", a, points, (b, base, quotients[base][0]))


def _size(entry: Entry) -> float:
    """A payment is a positive share of something, though it is printed in brackets."""
    return entry.quantity.value if entry.row.is_signed else abs(entry.quantity.value)


def _paired(first: Row, second: Row, mention: Mention) -> list[tuple[Entry, Entry]]:
    """The two rows' values, period by period."""
    if first.fact.entity != second.fact.entity:
        return []
    pairs = ((a, _partner(a, second)) for a in _entries(first, mention))
    return [
        (a, b)
        for a, b in pairs
        if b and a.quantity.value and b.quantity.value and abs(a.quantity.value) != abs(b.quantity.value)
    ]


@lru_cache(maxsize=16_384)
def _partner(entry: Entry, row: Row) -> Entry | None:
    fitting = [other for other in row.entries if same_period(entry.period, other.period)]
    undated = row.entries[0] if entry.period is None or row.entries[0].period is None else None
    return max(fitting, key=lambda other: other.months or 0) if fitting else undated


def _like(model: Quantity, value: float) -> Quantity:
    return Quantity(value / (model.scale or 1), 0, model.scale, model.unit)


def working_of(candidate: Candidate) -> Worked:
    """Its formula and the facts that go into it."""
    a, *rest = (_positive(entry.worked, candidate) for entry in (candidate.entry, *candidate.others))
    with suppress(NoAmount):
        match candidate.kind, candidate.name:
            case (("change" | "difference"), _):
                return combine(a, "-", rest[0])
            case "sum", _:
                return combine(a, "+", rest[0])
            case "growth", _:
                return combine(combine(a, "-", rest[0]), "/", _unsigned(rest[0]))
            case (("share" | "ratio" | "multiple"), _):
                return combine(a if candidate.entry.row.is_signed else _unsigned(a), "/", _unsigned(rest[0]))
            case "margin change", _:
                return combine(combine(a, "/", rest[0]), "-", combine(rest[1], "/", rest[2]))
            case "span", "CAGR":
                years = constant(round((candidate.entry.time or 0) - (candidate.others[0].time or 0)))
                return combine(
                    combine(combine(a, "/", rest[0]), "^", combine(constant(1), "/", years)), "-", constant(1)
                )
            case "span", name:
                return mean([a, *rest]) if name == "average" else added([a, *rest])
    return a


def _positive(worked: Worked, candidate: Candidate) -> Worked:
    entries = (candidate.entry, *candidate.others)
    by_size = candidate.kind in ("sum", "difference", "margin change") or (
        candidate.kind in MOVEMENTS and all(e.quantity.value < 0 for e in entries)
    )
    return _unsigned(worked) if by_size else worked


def _unsigned(worked: Worked) -> Worked:
    if worked.value >= 0:
        return worked
    expression = "-{}" if worked.expression == "{}" else f"-({worked.expression})"
    return replace(worked, value=-worked.value, expression=expression)
