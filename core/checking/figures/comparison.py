"""Sets one statement against one fact: their kind, period, value and unit."""

import re
from dataclasses import replace

from core.checking.agreement import Agreement, agreement, comparable
from core.checking.figures.captions import currencies_in
from core.checking.figures.events import another_event
from core.checking.figures.facts import Fact, Statement
from core.checking.figures.lookup import in_period, stated
from core.checking.figures.periods import Period, fits
from core.checking.figures.signs import as_claimed
from core.checking.figures.words import keys, words
from core.evidence import units
from core.evidence.quantities import Quantity

_PART_OF_YEAR = re.compile(
    r"(?i)\b(?:quarterly|monthly|weekly|daily|(?:per|a|each) (?:quarter|month|week|day))\b"
)
_INTERVALS = {
    name: re.compile(rf"(?i)(?:\b(?:per|an?|each|every) |/){name}\b|\b(?:{adverb})\b")
    for name, adverb in (
        ("hour", "hourly"),
        ("day", "daily|bpd"),
        ("week", "weekly"),
        ("month", "monthly"),
        ("quarter", "quarterly"),
        ("year", "yearly|annual(?:ly)?(?! report)|per annum"),
    )
}
_ANY_INTERVAL = re.compile(r"(?i)hour|day|daily|bpd|week|month|quarter|year|annu")
_PER_DAY = re.compile(r"\b(?:per|a) (?:day|week|month)\b")
_THINGS = keys(words("units, shares, items, customers, subscribers, users, members, people, employees"))
_MOVES = ("change", "yearly growth", "gap", "flow")


def compare(said: Statement, fact: Fact) -> Agreement:
    claimed = said.quantity
    if said.kind in _MOVES or fact.kind in _MOVES:
        return _compare_moves(said, fact)
    found = as_claimed(claimed, said.wording, fact)
    result = agreement(claimed, found)
    if result == "differs" and scale_unknown(claimed, fact):
        rescaled = (replace(found, scale=scale) for scale in (None, *units.SCALES.values()))
        return "unclear" if any(agreement(claimed, other) == "agrees" for other in rescaled) else result
    return result


def _compare_moves(said: Statement, fact: Fact) -> Agreement:
    claimed, found = said.quantity, fact.quantity
    if claimed.unit == "pp" and found.unit == "%" and fact.line.setting.is_table:
        return "unclear"
    sizes = agreement(replace(claimed, number=abs(claimed.number)), replace(found, number=abs(found.number)))
    wanted = said.direction if claimed.number >= 0 else -1
    signed = fact.line.setting.is_table or fact.kind == "yearly growth"
    actual = fact.direction or (-1 if found.number < 0 else int(signed))
    if fact.kind == "flow":
        return "agrees" if sizes == "agrees" and not said.direction else "unclear"
    if not wanted or wanted == actual:
        return sizes
    return "differs" if actual else "unclear"


def scale_unknown(claimed: Quantity, fact: Fact) -> bool:
    if claimed.unit == "%" or not fact.line.setting.is_table:
        return False
    return fact.quantity.scale is None or not (claimed.scale or claimed.unit)


def same_kind(said: Statement, fact: Fact) -> bool:
    labelled_so = fact.kind == "level" and fact.line.setting.is_table and fact.line.is_change
    if labelled_so and said.kind == "share" and fact.quantity.unit == "%":
        return False
    moves = (said.kind in _MOVES) == (fact.kind in _MOVES) or (labelled_so and said.kind in _MOVES)
    compounds = (said.kind == "yearly growth") == (fact.kind == "yearly growth") or labelled_so
    if (
        _is_a_count(said.quantity)
        and _is_money(fact.quantity)
        and (said.counted or said.quantity.digits.isalpha() or not fact.line.setting.is_table)
    ):
        return False
    counts = said.counted and not said.quantity.unit and said.counted in _THINGS
    if (
        counts
        and _is_money(fact.quantity)
        and said.counted not in keys(*fact.line.labels, fact.line.section, fact.line.column)
    ):
        return False
    if said.quantity.unit and _is_a_count(fact.quantity) and not fact.line.setting.is_table:
        return False
    return moves and compounds and comparable(said.quantity, fact.quantity)


def _is_a_count(quantity: Quantity) -> bool:
    return not (quantity.unit or quantity.scale)


def _is_money(quantity: Quantity) -> bool:
    return quantity.unit in units.CURRENCIES


def is_timely(said: Statement, fact: Fact) -> bool:
    period, since = stated(said.period), stated(said.since)
    spans = {_spans_a_year(said.period, said.since), _spans_a_year(fact.period, fact.since)}
    if said.kind in _MOVES and spans == {True, False}:
        return False
    # Growth since 2010 is not growth in 2020.
    began, ended = (p.year if p else None for p in (fact.since, fact.period))
    if said.kind == "change" and period and not since and began and ended and ended - began > 1:
        return False
    if said.kind in _MOVES and since and since.year and fact.period and fact.period.year:
        start = (
            fact.since
            if fact.since and fact.since.year
            else replace(fact.period, year=fact.period.year - 1, named=None)
        )
        if not fits(since, start, fact.excerpt.source.fiscal_year_end):
            return False
    if period and not fact.line.setting.is_table and (fact.doubtful or not fact.period):
        # A sentence that names no period may be about any that its passage names, if that is the only one.
        return in_period(fact, period) or (fact.line.setting.years == {period.year} and not fact.period)
    # After a quarter, "up from 5" may look back three months or twelve.
    looks_back = (
        said.implied and period and period.length != 12 and fact.period and fact.period.order > period.order
    )
    return in_period(fact, period) or bool(looks_back)


def _spans_a_year(period: Period | None, since: Period | None) -> bool | None:
    """Whether a change is measured over a year or more, and not from the month or quarter before."""
    if since and since.relative:
        return bool(since.years_on)
    if period and since and period.year and since.year and period.length == since.length:
        return (period.year - since.year) * 12 + period.order[1] - since.order[1] > 10
    return None


def _intervals(text: str) -> set[str]:
    if not _ANY_INTERVAL.search(text):
        return set()
    return {name for name, pattern in _INTERVALS.items() if pattern.search(text)}


def doubt(said: Statement, fact: Fact) -> str:
    if (
        fact.period
        and fact.period.length == 12
        and _PART_OF_YEAR.search(said.wording)
        and not _PART_OF_YEAR.search(fact.line.wording + fact.support)
    ):
        return "that is for a whole year"
    one_month = (
        said.period and said.period.length == 1 and re.search(r"\b(?:[Ii]n|[Ff]or|during) ¤", said.wording)
    )
    if one_month and fact.period and fact.period.months:
        return "that is for more than a month"
    claimed, given = _intervals(said.wording), _intervals(fact.line.wording)
    if given and not claimed & given and (claimed or _PER_DAY.search(fact.line.wording)):
        return f"that is for each {min(given)}"
    whole = re.search(r"\(% of ([^()]+)\)", fact.line.wording)
    if (
        whole
        and said.kind == "share"
        and any(w.measure and not w.among(keys(words(whole[1]))) for w in said.other)
    ):
        return f"that is a share of {whole[1]}"
    if another_event(said, fact):
        return "the source says something else of it"
    unit, currencies = said.quantity.unit, fact.line.setting.currencies
    if fact.quantity.unit == "$" and unit not in (
        "",
        "$",
        "USD",
        *currencies_in(fact.excerpt.passage.content),
    ):
        return "the source does not say that its dollars are those"
    if unit in units.CURRENCIES and not fact.quantity.unit:
        if not fact.line.setting.is_table:
            return "the source does not give it as money"
        known = any(units.convert(1, other, unit) for other in currencies)
        if not known and (currencies or unit not in ("$", "USD")):
            return "the source does not say that it is in that currency"
    elif unit and not fact.quantity.unit and not fact.line.setting.is_table:
        return "the source does not give that unit"
    return ""
