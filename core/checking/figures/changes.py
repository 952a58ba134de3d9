"""Checks what a claim says of movement over time, by calculating it from two figures."""

import re
from collections.abc import Iterator
from dataclasses import replace

from core.checking.agreement import agreement, comparable, worked_out
from core.checking.figures.facts import Fact, Statement
from core.checking.figures.findings import as_input, finding, given, most_telling
from core.checking.figures.levels import subject_of
from core.checking.figures.lookup import Bound, Lookup, in_order, in_period, same_series, stated
from core.checking.figures.periods import Period
from core.checking.figures.signs import is_loss, is_outflow, speaks_of_size
from core.evidence import units
from core.evidence.quantities import Quantity
from core.schemas.claims import Figure

MOST_COMPARED = 40

# Said of a cost or a loss, these do not tell which way its size went.
_BETTER_OR_WORSE = re.compile(r"\b(?:improv|worsen|deteriorat)")


def change(said: Statement, lookup: Lookup) -> Figure | None:
    return most_telling(_change(said, old, new, sure) for old, new, sure in _spans(said, lookup))


def growth_rate(said: Statement, lookup: Lookup) -> Figure | None:
    """ "Growth slowed to 5%" gives one change, and sets it against the change before."""
    if said.quantity.unit != "%" or all(word.stem != "growth" for word in said.subject):
        return None
    subject = tuple(word for word in said.subject if word.stem not in ("growth", "rate", "pace"))
    grew = replace(said, kind="change", subject=subject, direction=0, since=None)
    for old, new, sure in _spans(grew, lookup):
        figure = _change(grew, old, new, sure)
        if not figure or figure.status != "match" or not said.direction or said.earlier:
            return figure
        text, before = said.quantity.text, replace(grew, period=stated(said.since) or old.period)
        for first, last, _ in _spans(before, lookup):
            if min(first.quantity.value, old.quantity.value) > 0:
                rate, was = (b.quantity.value / a.quantity.value - 1 for a, b in ((old, new), (first, last)))
                if (rate - was) * said.direction > 0:
                    return figure
                reason = f"growth went from {was:.1%} in {last.period} to {rate:.1%} in {new.period}"
                return finding(text, "mismatch" if sure else "unconfirmed", reason, new)
        return finding(text, "unconfirmed", f"growth was {text}, but the rate before cannot be told", new)
    return None


def direction(said: Statement, lookup: Lookup, of: Fact | None = None) -> Figure | None:
    """Whether the figure went the way that the claim says. `of` is the later figure, where that is known."""
    found = []
    for old, new, sure in _spans(said, lookup):
        if of is None or new is of:
            ways = {(end > start) - (end < start) for start, end in _readings(said, old, new)}
            went = "went from" if len(ways) > 1 else ("fell from", "stayed at", "rose from")[min(ways) + 1]
            reason = f"it {went} {given(old)} to {given(new)}"
            holds = said.direction in ways and (len(ways) == 1 or of is not None)
            wrong = sure and said.direction not in ways
            found.append(
                finding(
                    said.quantity.text,
                    "match" if holds else "mismatch" if wrong else "unconfirmed",
                    reason,
                    new,
                )
            )
    return most_telling(found)


def _spans(said: Statement, lookup: Lookup) -> Iterator[tuple[Fact, Fact, bool]]:
    """The pairs of figures, earlier and later, that the statement may compare."""
    period, since = stated(said.period), stated(said.since)
    levels = _levels(said, lookup, period)
    fit_of = {bound.fact: bound.fit for bound in [*_levels(said, lookup, since), *levels]}
    series = in_order(fit_of)
    ends = [fact for fact in in_order(bound.fact for bound in levels) if in_period(fact, period)]
    if period is None:
        ends = [
            fact for fact in ends if fact.period and fact.period.order == (ends[-1].period or Period()).order
        ]
    for new in ends[-MOST_COMPARED:]:
        assert new.period
        others = [old for old in series if same_series(old, new)]
        before = [old for old in others if _months(old, new) >= 0]
        starts = (
            [old for old in others if in_period(old, since)] if since else _usual_starts(said, new, before)
        )
        for old in starts[-MOST_COMPARED:]:
            sure = all(fit_of[fact].sure and not fact.doubtful for fact in (old, new))
            yield old, new, sure and (bool(period or since) or len(before) == 1)


def _levels(said: Statement, lookup: Lookup, period: Period | None) -> list[Bound]:
    def wanted(fact: Fact) -> bool:
        if fact.kind not in ("level", "share") or fact.basis != said.basis or fact.quantity.upper is not None:
            return False
        return (
            said.quantity.unit in ("%", "x")
            or not said.quantity.digits
            or comparable(said.quantity, fact.quantity)
        )

    found = lookup.meant(subject_of(said), wanted, period)
    # A row may give an amount and its share of a total side by side.
    amounts = [bound for bound in found if bound.fact.quantity.unit != "%"]
    return amounts or found


def _usual_starts(said: Statement, new: Fact, before: list[Fact]) -> list[Fact]:
    """With no starting point named: a year earlier, or the whole span for a compound rate."""
    assert new.period
    if said.kind == "yearly growth":
        return before[:1]
    year_before = [old for old in before if 11 <= _months(old, new) <= 13]
    if said.since and said.since.relative:
        return year_before if said.since.years_on else [old for old in before if _months(old, new) <= 4][-1:]
    return year_before or (before[-1:] if new.period.length != 12 or not stated(said.period) else [])


def _months(old: Fact, new: Fact) -> int:
    assert old.period and new.period
    (first_year, first_month, _), (last_year, last_month, _) = old.period.order, new.period.order
    # In "the year to March 2024 (2023: 5)" both years end in March.
    if old.period.length == new.period.length == 12 and not (old.period.month and new.period.month):
        first_month = last_month
    return (last_year - first_year) * 12 + last_month - first_month


def _readings(said: Statement, old: Fact, new: Fact) -> list[tuple[float, float]]:
    """The two values as the claim may mean them: a cost in brackets that grows in size has risen."""
    start, end = old.quantity.value, new.quantity.value
    sizes = (abs(start), abs(end))
    if _BETTER_OR_WORSE.search(said.wording) and (is_outflow(new) or is_loss(new)):
        return [(-sizes[0], -sizes[1]), sizes]
    if start <= 0 and end <= 0:
        by_size = speaks_of_size(said.wording) or is_outflow(new) or is_loss(new)
        return (
            [sizes, (start, end)]
            if by_size and said.quantity.number < 0
            else [sizes]
            if by_size
            else [(start, end)]
        )
    return [(start, end)]


def _change(said: Statement, old: Fact, new: Fact, sure: bool) -> Figure | None:
    unit = said.quantity.unit
    found = []
    for start, end in _readings(said, old, new):
        first, last = as_input(old), as_input(new)
        if said.kind == "yearly growth":
            years = round(_months(old, new) / 12)
            if start <= 0 or end <= 0 or not years:
                continue
            result, formula = (
                worked_out(((end / start) ** (1 / years) - 1) * 100, "%"),
                f"({last} / {first}) ^ (1 / {years}) - 1",
            )
        elif unit in ("%", "x") and not start:
            continue
        elif unit == "x":
            result, formula = worked_out(end / start, "x"), f"{last} / {first}"
        elif unit == "%":
            result, formula = (
                worked_out((end - start) / abs(start) * 100, "%"),
                f"({last} - {first}) / {first}",
            )
        elif unit == "pp":
            result, formula = worked_out(end - start, "pp"), f"{last} - {first}"
        else:
            result, formula = (
                worked_out(end - start, new.quantity.unit, new.quantity.scale),
                f"{last} - {first}",
            )
        found.append(judged(said, result, formula, [new, old], sure and start * end > 0))
    return most_telling(found)


def judged(said: Statement, result: Quantity, formula: str, inputs: list[Fact], sure: bool) -> Figure:
    """Sets a calculated result against the claim."""
    claimed, calculation = said.quantity, f"{formula} = {result.text}"
    moves = said.kind in ("change", "yearly growth", "gap") and claimed.unit != "x"
    if moves and claimed.number >= 0:
        # "A difference of 5" may go either way.
        unsigned = said.kind == "gap" or not (claimed.unit == "%" or claimed.text.startswith("+"))
        way = said.direction or (-1 if unsigned and result.number < 0 else 1)
        result = replace(result, number=result.number * way)
    verdict = agreement(claimed, result)
    if verdict == "agrees":
        return finding(claimed.text, "match", f"calculated: {calculation}", inputs[0], calculation)
    unscaled = claimed.scale and units.kind(claimed.unit) != "percent" and not inputs[0].quantity.scale
    wrong = sure and verdict == "differs" and not unscaled and not _within_rounding(claimed, result, inputs)
    return finding(
        claimed.text,
        "mismatch" if wrong else "unconfirmed",
        f"the source's figures give {calculation}",
        inputs[0],
        calculation,
    )


def _within_rounding(claimed: Quantity, result: Quantity, inputs: list[Fact]) -> bool:
    """The claim may come from the figures before they were rounded."""
    steps = [
        (fact.quantity.step * (fact.quantity.scale or 1) / 2, abs(fact.quantity.value)) for fact in inputs
    ]
    if result.unit in ("%", "x"):
        base = max(abs(result.value), 100 if result.unit == "%" else 0)
        error = base * sum(step / size for step, size in steps if size)
    else:
        error = sum(step for step, _ in steps)
    return abs(claimed.value - result.value) <= error + claimed.step * (claimed.scale or 1) / 2
