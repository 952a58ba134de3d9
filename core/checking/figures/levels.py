"""Checks a figure against those that the source prints, and says why when none will do."""

import re
from collections.abc import Sequence

from core.checking.agreement import shown
from core.checking.figures.basis import describe
from core.checking.figures.comparison import compare, doubt, is_timely, same_kind, scale_unknown
from core.checking.figures.events import another_event
from core.checking.figures.facts import Fact, Statement
from core.checking.figures.findings import finding, given, how_read
from core.checking.figures.lookup import Bound, Lookup, in_order, stated
from core.checking.figures.periods import fits_by_another_name
from core.checking.figures.subjects import Subject
from core.checking.figures.words import keys, telling
from core.evidence.units import CURRENCIES
from core.schemas.claims import Figure, FigureStatus


def subject_of(said: Statement) -> Subject:
    return Subject(said.subject, said.lead + said.other, said.counted, said.quantity.unit in CURRENCIES)


def printed(said: Statement, lookup: Lookup) -> tuple[Figure | None, Fact | None]:
    """The finding, if the sources speak of the subject at all, and the fact that confirms it, if one does."""
    text, period = said.quantity.text, stated(said.period)
    meant = lookup.meant(subject_of(said), lambda fact: same_kind(said, fact), period)
    if not meant:
        return None, None
    agreeing = [bound for bound in meant if compare(said, bound.fact) == "agrees"]
    against = [bound for bound in meant if _contradicts(said, bound)]
    rival = max((bound.fit for bound in against), default=None)
    outdated = _outdated(said, meant)
    for bound in agreeing:
        fact = bound.fact
        outranked = (rival and rival > bound.fit and not bound.fit.sure) or fact in outdated
        if is_timely(said, fact) and fact.basis == said.basis and not (outranked or doubt(said, fact)):
            return finding(
                text, "match", f"the source gives {given(fact)}{how_read(period, fact)}", fact
            ), fact
    right = against[0] if against else None
    if agreeing:
        status, reason = _misplaced(said, agreeing[0], right.fact if right else None)
        return finding(
            text, status, f"the source gives {given(agreeing[0].fact)}{reason}", agreeing[0].fact
        ), None
    return _not_found(said, lookup, meant, right), None


def _outdated(said: Statement, meant: Sequence[Bound]) -> set[Fact]:
    """A claim about "now" is not confirmed by an earlier year."""
    if (
        stated(said.period)
        or said.earlier
        or not re.search(r"(?i)\b(?:now|currently|today|latest|recent)\b", said.wording)
    ):
        return set()
    series = in_order(bound.fact for bound in meant)
    return {fact for fact in series if fact.period != series[-1].period}


def _contradicts(said: Statement, bound: Bound) -> bool:
    fact = bound.fact
    # A sentence's period may be only inferred, which does not matter to a claim that names none.
    certain = not fact.doubtful or not (fact.line.setting.is_table or stated(said.period))
    proper = bound.fit.sure and certain and is_timely(said, fact) and fact.basis == said.basis
    return proper and compare(said, fact) == "differs" and not another_event(said, fact)


def _misplaced(said: Statement, bound: Bound, right: Fact | None) -> tuple[FigureStatus, str]:
    """Why a figure with the claimed value does not confirm the claim."""
    fact = bound.fact
    if fact.unplaced:
        return "unconfirmed", ", but its column cannot be told"
    if not is_timely(said, fact):
        return _mistimed(said, bound, right)
    if fact.basis != said.basis:
        dropped = fact.basis - said.basis
        why = (
            f", and the claim does not say {describe(dropped)}"
            if dropped
            else f", not {describe(said.basis)}"
        )
        instead = f"; {describe(said.basis)} it is {shown(right.quantity)}" if right else ""
        return "mismatch" if bound.fit.sure and (dropped or right) else "unconfirmed", why + instead
    return "unconfirmed", f", but {doubt(said, fact) or 'another figure suits the claim better'}"


def _mistimed(said: Statement, bound: Bound, right: Fact | None) -> tuple[FigureStatus, str]:
    claimed, actual = stated(said.period), bound.fact.period
    if claimed and actual and not actual.named and fits_by_another_name(claimed, actual):
        return "unconfirmed", f", and does not say whether that is {claimed}"
    if claimed and actual and bound.fit.sure and not (bound.fact.doubtful or said.implied):
        if right:
            return "mismatch", f"; {right.period} is {shown(right.quantity)}"
        whole_years = claimed.length in (None, 12) and actual.length in (None, 12)
        if whole_years and claimed.year and actual.year and claimed.year != actual.year:
            return "mismatch", f", not for {claimed}"
    return "unconfirmed", f", but does not tie it to {claimed or 'that period'}"


def _not_found(said: Statement, lookup: Lookup, meant: Sequence[Bound], right: Bound | None) -> Figure:
    text = said.quantity.text
    timely = [bound.fact for bound in meant if is_timely(said, bound.fact)]
    for fact in timely:
        if compare(said, fact) == "unclear":
            unscaled = said.quantity.scale and scale_unknown(said.quantity, fact)
            why = "states no scale for it" if unscaled else f"that neither confirms nor rules out {text}"
            return finding(text, "unconfirmed", f"the source gives {given(fact)}, and {why}", fact)
    owner = _owner(said, right.fact, lookup) if right else None
    if right and not (
        _could_mean_another(said, lookup, right) or (owner and _in_aside(said, owner, right.fact))
    ):
        whose = f", which is {owner.line.name}" if owner else ""
        reason = f"the source gives {given(right.fact)}, not {text}{whose}"
        return finding(text, "mismatch", reason, right.fact)
    nearest = timely[0] if timely else meant[0].fact
    return finding(
        text, "unconfirmed", f"{text} was not found; the nearest figure is {given(nearest)}", nearest
    )


def _has_value(said: Statement, fact: Fact) -> bool:
    return same_kind(said, fact) and is_timely(said, fact) and compare(said, fact) == "agrees"


def _could_mean_another(said: Statement, lookup: Lookup, right: Bound) -> bool:
    """A right figure under a loose name is left unconfirmed rather than called wrong."""
    named = lookup.named(subject_of(said))
    if right.fact.line.setting.is_table:
        return any(
            b.fit.covered >= right.fit.covered and not b.fit.sure and _has_value(said, b.fact) for b in named
        )
    elsewhere = [
        b for b in named if b.fact.support != right.fact.support or b.fit.closeness > right.fit.closeness
    ]
    return any(_has_value(said, bound.fact) for bound in elsewhere)


def _in_aside(said: Statement, fact: Fact, other: Fact) -> bool:
    """ "Allowance" is a row of its own, and an aside in "Receivables, net of allowance"."""
    label = keys(telling(fact.line.labels[0]))
    named = label <= keys(said.subject) & other.line.around
    return named and not label <= keys(*other.line.labels, other.line.section)


def _owner(said: Statement, right: Fact, lookup: Lookup) -> Fact | None:
    """The cell of the same table that does have the claimed value."""
    setting = right.line.setting
    facts = (fact for passage in lookup.evidence for fact in passage.facts if fact.line.setting is setting)
    return next((fact for fact in facts if setting.is_table and _has_value(said, fact)), None)
