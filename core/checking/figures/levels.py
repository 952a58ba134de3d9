"""Checks a figure that the source should print itself."""

from collections.abc import Sequence
from dataclasses import replace

from core.checking.figures import units
from core.checking.figures.basis import describe
from core.checking.figures.facts import Fact
from core.checking.figures.findings import finding, given, how_read
from core.checking.figures.lookup import Bound, Lookup, in_period, stated
from core.checking.figures.periods import fits, fits_by_another_name
from core.checking.figures.quantities import Quantity
from core.checking.figures.signs import as_claimed
from core.checking.figures.statements import Statement
from core.checking.figures.subjects import Subject
from core.checking.figures.values import Agreement, agreement, comparable, shown
from core.schemas.claims import Figure

_MOVES = ("change", "yearly growth", "gap")


def subject_of(said: Statement) -> Subject:
    return Subject(said.subject, said.lead, said.counted)


def printed(
    said: Statement, lookup: Lookup, subject: Subject | None = None
) -> tuple[Figure, Fact | None] | None:
    """What the sources print for the statement, with the fact that confirms it. None if they do not speak of it."""
    subject = subject or subject_of(said)
    period = stated(said.period)
    meant = lookup.meant(subject, lambda fact: _same_kind(said, fact), period)
    if not meant:
        return None
    timely = [bound for bound in meant if _is_timely(said, bound.fact)]
    proper = [bound for bound in timely if bound.fact.basis == said.basis]
    agreeing = [bound for bound in proper if compare(said, bound.fact) == "agrees"]
    against = [b for b in proper if b.fit.sure and not b.fact.doubtful and compare(said, b.fact) == "differs"]
    for bound in agreeing:
        outranked = any(other.fact.line.setting.is_table and other.fit >= bound.fit for other in against)
        if (bound.fit.sure or not outranked) and not _doubt(said, bound.fact):
            reason = f"the source gives {given(bound.fact)}{how_read(period, bound.fact)}"
            return finding(said.quantity.text, "match", reason, bound.fact), bound.fact
    return _objection(said, subject, lookup, meant, against), None


def compare(said: Statement, fact: Fact) -> Agreement:
    claimed = said.quantity
    if said.kind in _MOVES or fact.kind in _MOVES:
        return _compare_moves(said, fact)
    found = as_claimed(claimed, said.wording, fact)
    result = agreement(claimed, found)
    if result == "differs" and _scale_unknown(claimed, fact):
        rescaled = (replace(found, scale=scale) for scale in (None, *units.SCALES.values()))
        return "unclear" if any(agreement(claimed, other) == "agrees" for other in rescaled) else result
    return result


def _compare_moves(said: Statement, fact: Fact) -> Agreement:
    claimed, found = said.quantity, fact.quantity
    if claimed.unit == "pp" and found.unit == "%" and fact.line.setting.is_table:
        return "unclear"
    sizes = agreement(replace(claimed, number=abs(claimed.number)), replace(found, number=abs(found.number)))
    wanted = said.direction if claimed.number >= 0 else -1
    actual = fact.direction or (-1 if found.number < 0 else 1 if fact.line.setting.is_table else 0)
    if not wanted or wanted == actual:
        return sizes
    return "differs" if actual else "unclear"


def _scale_unknown(claimed: Quantity, fact: Fact) -> bool:
    if claimed.unit == "%" or not fact.line.setting.is_table:
        return False
    return fact.quantity.scale is None or not (claimed.scale or claimed.unit)


def _same_kind(said: Statement, fact: Fact) -> bool:
    labelled_so = fact.kind == "level" and fact.line.setting.is_table and fact.line.is_change
    moves = (said.kind in _MOVES) == (fact.kind in _MOVES) or (labelled_so and said.kind in _MOVES)
    compounds = (said.kind == "yearly growth") == (fact.kind == "yearly growth") or labelled_so
    return moves and compounds and comparable(said.quantity, fact.quantity)


def _is_timely(said: Statement, fact: Fact) -> bool:
    period, since = stated(said.period), stated(said.since)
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
    return in_period(fact, period) or (
        said.implied and fact.period is not None and period is not None and fact.period.order < period.order
    )


def _doubt(said: Statement, fact: Fact) -> str:
    unit, currencies = said.quantity.unit, fact.line.setting.currencies
    if unit in units.CURRENCIES and not fact.quantity.unit:
        if not fact.line.setting.is_table:
            return "the source does not give it as money"
        known = any(units.convert(1, other, unit) for other in currencies)
        if not known and (currencies or unit not in ("$", "USD")):
            return "the source does not say that it is in that currency"
    elif unit and not fact.quantity.unit and not fact.line.setting.is_table:
        return "the source does not give that unit"
    return ""


def _objection(
    said: Statement, subject: Subject, lookup: Lookup, meant: Sequence[Bound], against: Sequence[Bound]
) -> Figure:
    text, period = said.quantity.text, stated(said.period)
    right = against[0].fact if against else None
    instead = f"; {right.period or 'otherwise it'} is {shown(right.quantity)}" if right else ""
    for bound in meant:
        fact = bound.fact
        if compare(said, fact) != "agrees":
            continue
        reason = f"the source gives {given(fact)}"
        if fact.unplaced:
            return finding(text, "unconfirmed", f"{reason}, but its column cannot be told", fact)
        if not _is_timely(said, fact):
            if period and fact.period and not fact.period.named and fits_by_another_name(period, fact.period):
                return finding(
                    text, "unconfirmed", f"{reason}, and does not say whether that is {period}", fact
                )
            dated = (
                fact.period
                and fact.period.year
                and period
                and period.year
                and not (fact.doubtful or said.implied)
            )
            assert fact.period or not dated
            other_year = (
                dated
                and fact.period
                and period
                and fact.period.year != period.year
                and not (fact.period.quarter or period.quarter)
            )
            if dated and bound.fit.sure and (right or other_year):
                return finding(text, "mismatch", reason + (instead or f", not for {period}"), fact)
            return finding(
                text, "unconfirmed", f"{reason}, but does not tie it to {period or 'that period'}", fact
            )
        if fact.basis != said.basis:
            dropped = fact.basis - said.basis
            reason += (
                f", and the claim does not say {describe(dropped)}"
                if dropped
                else f", but not as {describe(said.basis)}"
            )
            sure = bound.fit.sure and (dropped or right)
            return finding(
                text,
                "mismatch" if sure else "unconfirmed",
                reason + (f"; {describe(said.basis)} it is {shown(right.quantity)}" if right else ""),
                fact,
            )
        return finding(
            text,
            "unconfirmed",
            f"{reason}, but {_doubt(said, fact) or 'it may measure something else'}",
            fact,
        )
    unclear = [b.fact for b in meant if _is_timely(said, b.fact) and compare(said, b.fact) == "unclear"]
    if unclear:
        unscaled = said.quantity.scale and _scale_unknown(said.quantity, unclear[0])
        why = "states no scale for it" if unscaled else "that neither confirms nor rules it out"
        return finding(text, "unconfirmed", f"the source gives {given(unclear[0])}, and {why}", unclear[0])
    if right and not _could_mean_another(said, subject, lookup, against[0]):
        return finding(
            text,
            "mismatch",
            f"the source gives {given(right)}, not {text}{_whose(said, right, lookup)}",
            right,
        )
    nearest = next((b.fact for b in meant if _is_timely(said, b.fact)), meant[0].fact)
    return finding(
        text, "unconfirmed", f"{text} was not found; the nearest figure is {given(nearest)}", nearest
    )


def _could_mean_another(said: Statement, subject: Subject, lookup: Lookup, right: Bound) -> bool:
    """A right figure under a loose name is left unconfirmed rather than called wrong."""
    if right.fact.line.setting.is_table:
        others = [
            b.fact for b in lookup.named(subject) if b.fit.covered >= right.fit.covered and not b.fit.sure
        ]
    else:
        others = [
            fact
            for passage in lookup.evidence
            for fact in passage.facts
            if fact.support != right.fact.support
        ]
    return any(_same_kind(said, f) and _is_timely(said, f) and compare(said, f) == "agrees" for f in others)


def _whose(said: Statement, right: Fact, lookup: Lookup) -> str:
    for passage in lookup.evidence:
        for fact in passage.facts:
            beside = (
                fact.line.setting is right.line.setting
                and fact.line.setting.is_table
                and fact.period == right.period
            )
            if beside and _same_kind(said, fact) and compare(said, fact) == "agrees":
                return f", which is {fact.line.name}"
    return ""
