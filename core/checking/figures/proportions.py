"""Checks shares, ratios, gaps, sums and averages by calculating them."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from core.checking.figures.changes import MOST_COMPARED, judged
from core.checking.figures.facts import Fact
from core.checking.figures.findings import as_input, most_telling
from core.checking.figures.lookup import Bound, Lookup, in_order, in_period, stated
from core.checking.figures.periods import Period
from core.checking.figures.quantities import Quantity
from core.checking.figures.signs import is_outflow
from core.checking.figures.statements import Statement
from core.checking.figures.subjects import Subject
from core.checking.figures.values import comparable, worked_out
from core.checking.figures.words import Words, telling, words
from core.schemas.claims import Figure

# Measures with one accepted definition, as a part and the whole that it is divided by.
DEFINITIONS = {
    r"gross (?:profit )?margin": ("gross profit", "revenue"),
    r"operating (?:profit |income )?margin": ("operating income", "revenue"),
    r"net (?:profit |income )?margin|profit margin": ("net income", "revenue"),
    r"ebitda margin": ("ebitda", "revenue"),
    r"effective (?:income )?tax rate": ("income tax expense", "pretax income"),
    r"current ratio": ("current assets", "current liabilities"),
}


def proportion(said: Statement, lookup: Lookup) -> Figure | None:
    """A share, multiple or gap between two things in one period."""
    found = []
    for part, whole in _pairs(said, lookup):
        first, second = as_input(part.fact), as_input(whole.fact)
        a, b = _size(part.fact), _size(whole.fact)
        unit = said.quantity.unit
        if said.kind == "gap" and unit != "%":
            if not comparable(said.quantity, part.fact.quantity):
                continue
            result = worked_out(
                a - b, "pp" if unit == "pp" else part.fact.quantity.unit, part.fact.quantity.scale
            )
            formula = f"{first} - {second}"
        elif not b:
            continue
        elif said.kind == "gap":
            result, formula = worked_out((a - b) / abs(b) * 100, "%"), f"({first} - {second}) / {second}"
        else:
            result = worked_out(a / b * 100, "%") if unit == "%" else worked_out(a / b, "x")
            formula = f"{first} / {second}"
        found.append(judged(said, result, formula, [part.fact, whole.fact], _sure(said, [part, whole])))
    return most_telling(found)


def defined(said: Statement, lookup: Lookup) -> Figure | None:
    """A margin or ratio that the source does not print."""
    for name, (part, whole) in DEFINITIONS.items():
        if (named := re.search(name, said.wording, re.IGNORECASE)) and said.quantity.unit in ("%", "x", ""):
            own = {word.stem for word in words(named[0])}
            rest = tuple(word for word in said.subject if word.stem not in own)
            shifted = [tuple(replace(word, phrase=-1) for word in words(text)) for text in (part, whole)]
            return proportion(
                replace(said, kind="share", subject=rest + shifted[0], other=rest + shifted[1]), lookup
            )
    return None


def aggregate(said: Statement, lookup: Lookup) -> Figure | None:
    """The sum or average of several things in one period, or of one thing over several."""
    terms = _over_time(said, lookup) or _listed(said, lookup)
    kinds = {(bound.fact.quantity.unit, bound.fact.quantity.scale is None) for bound in terms}
    if len(terms) < 2 or len(kinds) > 1 or not comparable(said.quantity, terms[0].fact.quantity):
        return None
    total = sum(_size(bound.fact) for bound in terms)
    formula = " + ".join(as_input(bound.fact) for bound in terms)
    if said.kind == "average":
        total, formula = total / len(terms), f"({formula}) / {len(terms)}"
    like: Quantity = terms[0].fact.quantity
    result = worked_out(total, like.unit, like.scale)
    return judged(said, result, formula, [bound.fact for bound in terms], _sure(said, terms))


def _size(fact: Fact) -> float:
    return abs(fact.quantity.value) if is_outflow(fact) else fact.quantity.value


def _sure(said: Statement, inputs: list[Bound]) -> bool:
    return bool(stated(said.period)) and all(bound.fit.sure and not bound.fact.doubtful for bound in inputs)


def _amounts(said: Statement, lookup: Lookup, subject: Subject, period: Period | None) -> list[Bound]:
    def wanted(fact: Fact) -> bool:
        rate = fact.quantity.unit == "%" and said.kind in ("share", "multiple")
        return fact.kind == "level" and not (rate or fact.unplaced) and fact.basis <= said.basis

    found = [bound for bound in lookup.meant(subject, wanted, period) if in_period(bound.fact, period)]
    return ([bound for bound in found if bound.fact.basis == said.basis] or found)[:MOST_COMPARED]


def _pairs(said: Statement, lookup: Lookup) -> Iterator[tuple[Bound, Bound]]:
    period = stated(said.period)
    parts = _amounts(said, lookup, Subject(said.subject, said.lead), period)
    wholes = (
        _amounts(said, lookup, Subject(said.other, said.subject + said.lead), period) if said.other else []
    )
    for part, whole in product(parts, wholes):
        a, b = part.fact, whole.fact
        together = a.period == b.period or (period is not None and a.line.setting is not b.line.setting)
        currencies = {a.quantity.unit, b.quantity.unit} - {"", "$"}
        scaled = a.line.setting is b.line.setting or bool(a.quantity.scale) == bool(b.quantity.scale)
        if a.line is not b.line and together and scaled and len(currencies) < 2:
            yield part, whole


def _over_time(said: Statement, lookup: Lookup) -> list[Bound]:
    years = sorted({period.year for period in said.periods if period.year})
    found = {bound.fact: bound for bound in _amounts(said, lookup, Subject(said.subject, said.lead), None)}
    series = [fact for fact in in_order(found) if fact.line is next(iter(found)).line]
    if len(years) == 1:
        return []
    if said.since and years:
        years = list(range(years[0], years[-1] + 1))
    chosen = [fact for fact in series if not years or any(in_period(fact, Period(year)) for year in years)]
    return [found[fact] for fact in chosen] if not years or len(chosen) == len(years) else []


def _listed(said: Statement, lookup: Lookup) -> list[Bound]:
    """Any "and" may belong to a label, so each is tried as the one that joins two of them."""
    pieces = re.split(r",? and |, | plus ", said.wording)
    splits = [[" and ".join(pieces[:at]), " and ".join(pieces[at:])] for at in range(1, len(pieces))]
    for texts in [pieces, *splits][:8]:
        items: list[Words] = [item for item in map(words, texts) if telling(item)]
        found = [_amounts(said, lookup, Subject(item), stated(said.period)) for item in items]
        firsts = [bounds[0] for bounds in found if bounds]
        distinct = len({bound.fact.line for bound in firsts}) == len(items) > 1
        if distinct and len({bound.fact.period for bound in firsts}) == 1:
            return firsts
    return []
