"""Checks shares, ratios, gaps, sums and averages by calculating them."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import product

from core.checking.agreement import comparable, worked_out
from core.checking.figures.changes import MOST_COMPARED, judged
from core.checking.figures.facts import Fact, Line, Statement
from core.checking.figures.findings import as_input, most_telling
from core.checking.figures.lookup import Bound, Lookup, in_order, in_period, stated
from core.checking.figures.periods import Period
from core.checking.figures.roles import Kind
from core.checking.figures.signs import is_outflow
from core.checking.figures.subjects import Subject, among, families
from core.checking.figures.words import Words, keys, telling, words
from core.evidence.quantities import Quantity, quantities
from core.schemas.claims import Figure

# Measures with one accepted definition, as the share or the gap between two line items.
DEFINITIONS: dict[str, tuple[str, str, Kind]] = {
    r"free cash ?flow(?! margin)|\bfcf\b": ("operating cash flow", "capital expenditures", "gap"),
    r"gross (?:profit )?margin": ("gross profit", "revenue", "share"),
    r"operating (?:profit |income )?margin": ("operating income", "revenue", "share"),
    r"net (?:profit |income )?margin|profit margin": ("net income", "revenue", "share"),
    r"ebitda margin": ("ebitda", "revenue", "share"),
    r"effective (?:income )?tax rate": ("income tax expense", "pretax income", "share"),
    r"(?<!in )working capital(?! ratio)": ("current assets", "current liabilities", "gap"),
    r"current ratio": ("current assets", "current liabilities", "share"),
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
    """A margin, ratio or free cash flow that the source does not print, or a margin's change in points."""
    for name, (first, second, kind) in DEFINITIONS.items():
        named = re.search(name, said.wording, re.IGNORECASE)
        if not named or (kind == "share") != (said.quantity.unit in ("%", "pp", "x", "")):
            continue
        own = {word.stem for word in words(named[0])}
        rest = tuple(word for word in said.subject if word.stem not in own)
        part, whole = (rest + tuple(replace(w, phrase=-1) for w in words(text)) for text in (first, second))
        spelled_out = replace(said, kind=kind, subject=part, other=whole, direction=int(kind == "gap"))
        if said.kind == "change":
            return _points(said, spelled_out, lookup) if said.quantity.unit == "pp" else None
        figure = proportion(spelled_out, lookup)
        # Companies define these differences in their own ways, so another result proves nothing.
        lenient = figure and figure.status == "mismatch" and kind == "gap"
        return figure.model_copy(update={"status": "unconfirmed"}) if figure and lenient else figure
    return None


def _points(said: Statement, share: Statement, lookup: Lookup) -> Figure | None:
    period = stated(said.period)
    if period is None:
        return None
    since = stated(said.since) or period.shifted(Period(years_on=-1))
    pairs = [next(_pairs(replace(share, period=when), lookup), None) for when in (period, since)]
    found = [pair for pair in pairs if pair and pair[1].fact.quantity.value]
    if len(found) < 2:
        return None
    new, old = (_size(part.fact) / _size(whole.fact) * 100 for part, whole in found)
    formula = " - ".join(f"{as_input(part.fact)} / {as_input(whole.fact)}" for part, whole in found)
    inputs = [bound for pair in found for bound in pair]
    return judged(said, worked_out(new - old, "pp"), formula, [b.fact for b in inputs], _sure(said, inputs))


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


def _amounts(
    said: Statement, lookup: Lookup, subject: Subject, period: Period | None, but: Collection[Line] = ()
) -> list[Bound]:
    def wanted(fact: Fact) -> bool:
        if fact.line in but:
            return False
        rate = fact.quantity.unit == "%" and said.kind in ("share", "multiple")
        return fact.kind == "level" and not (rate or fact.unplaced) and fact.basis <= said.basis

    found = [bound for bound in lookup.meant(subject, wanted, period) if in_period(bound.fact, period)]
    return ([bound for bound in found if bound.fact.basis == said.basis] or found)[:MOST_COMPARED]


def _pairs(said: Statement, lookup: Lookup) -> Iterator[tuple[Bound, Bound]]:
    period = stated(said.period)
    parts = _amounts(
        said, lookup, Subject(said.subject, said.lead, of_money=bool(families(said.other))), period
    )
    # A row under the heading "Europe" fits that word as well as "Total Europe" does.
    rows = {part.fact.line for part in parts if among(telling(said.other), keys(part.fact.line.section))}
    of = Subject(said.other, said.subject + said.lead)
    wholes = _amounts(said, lookup, of, period, rows) if said.other else []
    if said.kind == "share" and not telling(said.other) and "total" in keys(said.other):
        wholes = _totals(said, lookup, parts) or wholes
    if said.kind == "share" and not parts:
        parts, wholes = _named_after_the_whole(said, lookup)
    for part, whole in product(parts, wholes):
        a, b = part.fact, whole.fact
        together = a.period == b.period or (period is not None and a.line.setting is not b.line.setting)
        currencies = {a.quantity.unit, b.quantity.unit} - {"", "$"}
        scaled = a.line.setting is b.line.setting or bool(a.quantity.scale) == bool(b.quantity.scale)
        if a.line is not b.line and together and scaled and len(currencies) < 2:
            yield part, whole


def _totals(said: Statement, lookup: Lookup, parts: list[Bound]) -> list[Bound]:
    """In "29% of the total" the whole is the row that is called just that."""
    settings = {part.fact.line.setting for part in parts}
    section = parts[0].fact.line.section if parts else ()
    period, own = stated(said.period), {part.fact.line for part in parts}
    found = _amounts(said, lookup, Subject(words("total")), period)
    if telling(section) and "compani" not in keys(said.other):
        found = _amounts(said, lookup, Subject(words("total") + section), period, own) or found
    return [bound for bound in found if bound.fact.line.setting in settings]


def _named_after_the_whole(said: Statement, lookup: Lookup) -> tuple[list[Bound], list[Bound]]:
    """In "57% of revenue came from Europe" both the whole and the part follow the figure."""
    at = next((at for at, word in enumerate(said.other) if word.joined and not word.concept), 0)
    whole, period = said.other[:at], stated(said.period)
    if not telling(whole):
        return [], []
    owner = tuple(replace(word, phrase=-1) for word in said.subject)
    parts = _amounts(said, lookup, Subject(owner + said.other, said.lead), period)
    return parts, _amounts(said, lookup, Subject(whole, said.lead), period)


def _over_time(said: Statement, lookup: Lookup) -> list[Bound]:
    years = sorted({period.year for period in said.periods if period.year})
    found = {bound.fact: bound for bound in _amounts(said, lookup, Subject(said.subject, said.lead), None)}
    series = [fact for fact in in_order(found) if fact.line is next(iter(found)).line]
    spans = [period.text.removeprefix("the ") for period in said.periods if period == Period()]
    counts = [int(count.number) for span in spans for count in quantities(span)]
    if len(years) == 1 and counts:
        years = list(range(years[0] - counts[0] + 1, years[0] + 1))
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
