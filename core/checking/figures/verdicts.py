"""Checks each figure of one sentence, as printed or by calculation."""

import re
from collections.abc import Sequence
from dataclasses import replace

from core.checking.agreement import comparable
from core.checking.figures.changes import change, direction, growth_rate
from core.checking.figures.dates import check_dates, doubtful_dates
from core.checking.figures.events import arrivals
from core.checking.figures.facts import Fact, Statement
from core.checking.figures.findings import finding, given, most_telling
from core.checking.figures.levels import printed, subject_of
from core.checking.figures.lookup import Lookup, in_order, same_series, stated
from core.checking.figures.proportions import aggregate, defined, proportion
from core.checking.figures.statements import movement
from core.checking.figures.subjects import outside
from core.checking.figures.words import keys, telling, words
from core.schemas.claims import Figure, FigureStatus

_EACH_YEAR = re.compile(r"\bin (?:each of|both)\b|\b(?:each|every) (?:year|quarter)\b")
_EXTREME = re.compile(
    r"\b(?:(?P<top>peak(?:ed|ing)|an? (?:new )?record(?! low)|(?:all-time|new) high)"
    r"|bottom(?:ed|ing)|(?:record|all-time|new) low)\b"
)
_ADDED = re.compile(r"\badded +(?:of|in) (?:net )?(?:sales|revenue)")
_FLAT = re.compile(r"\b(?:flat|unchanged|stable|steady|(?:little|barely|hardly) (?:changed|moved|budged))\b")
_MOVES_TO = re.compile(r"\b([a-z]+ed)(?: [a-z]+ly)?(?: in ¤+,?)? to (?:  ?¤| )")

FLAT = 0.05
"""The largest change that may be called flat."""


def check_sentence(sentence: str, said: Sequence[Statement], lookup: Lookup) -> list[Figure]:
    if said:
        found = [_quoted(one, sentence, lookup) or _check(one, said, lookup) for one in said]
        found = [_unless_stray(one, figure, found) for one, figure in zip(said, found, strict=True)]
        used = [
            period for one in said for period in (one.period, one.since if one.direction else None) if period
        ]
        return found + doubtful_dates(sentence, lookup.evidence, used)
    moved = movement(sentence, lookup.labels)
    went = direction(moved, lookup) if moved else None
    if went and not any(went.support in passage.sentences for passage in lookup.evidence):
        return [went]
    return [went] if went and went.status != "unconfirmed" else check_dates(sentence, lookup.evidence)


def _unless_stray(said: Statement, figure: Figure, found: Sequence[Figure]) -> Figure:
    """A bare number is not contradicted by a figure that the sentence already gives rightly."""
    taken = {(other.support, other.printed) for other in found if other.status == "match"}
    bare = not (said.quantity.unit or said.quantity.scale)
    if figure.status == "mismatch" and bare and (figure.support, figure.printed) in taken:
        return _unbound(figure.text)
    return figure


def _unbound(text: str) -> Figure:
    return finding(text, "unconfirmed", f"the source gives no figure that {text} could be tied to")


def _quoted(said: Statement, sentence: str, lookup: Lookup) -> Figure | None:
    """A sentence copied whole binds figure by figure, however tangled its clauses."""
    for passage in lookup.evidence:
        for fact in passage.facts if sentence in passage.sentences else ():
            if fact.support == sentence and fact.quantity == said.quantity and fact.basis == said.basis:
                return finding(said.quantity.text, "match", f"the source gives {given(fact)}", fact)
    return None


def _check(said: Statement, all_said: Sequence[Statement], lookup: Lookup) -> Figure:
    text = said.quantity.text
    if said.denied:
        return finding(text, "unconfirmed", f"the claim denies {text}, which the figure check cannot judge")
    names_another = any(word.capitalised for word in outside(telling(said.subject), keys(said.lead)))
    continues = said.lead and said.continues and not names_another
    readings = [said, *([replace(said, subject=said.lead, lead=())] if continues else [])]
    for reading in readings:
        figure = _level(reading, all_said, lookup) if reading.kind == "level" else _derived(reading, lookup)
        if (
            figure
            and figure.status == "match"
            and figure.calculation
            and said.kind == "change"
            and _EACH_YEAR.search(said.wording)
        ):
            return finding(text, "unconfirmed", f"{text} holds for one period, but is claimed for several")
        if figure:
            return figure
    return _unbound(text)


def _level(said: Statement, all_said: Sequence[Statement], lookup: Lookup) -> Figure | None:
    figure, fact = printed(said, lookup)
    if fact:
        # In "having been 5 in 2018, it rose 9% in 2019" the rise is not that of 2018.
        if any(other.kind == "change" and _follows(other, said) for other in all_said):
            return figure
        alike = [
            o
            for o in all_said
            if o is not said and o.kind == "level" and comparable(said.quantity, o.quantity)
        ]
        own_words = next(other for other in (*all_said, said) if other.wording == said.wording) is said
        outdone = (
            (_outdone(said, fact, lookup) or _unproven_course(said, fact, lookup)) if own_words else None
        )
        return _wrong_way(said, alike, fact, lookup) or outdone or figure
    if moved := arrivals(said) or bool(_ADDED.search(said.wording)):
        return most_telling([change(replace(said, kind="change", direction=moved), lookup), figure])
    if figure and figure.status == "mismatch":
        return figure
    return most_telling([figure, defined(said, lookup), growth_rate(said, lookup)])


def _wrong_way(said: Statement, alike: Sequence[Statement], fact: Fact, lookup: Lookup) -> Figure | None:
    """A right figure can come with a wrong "fell to" or "higher than"."""
    text, value = said.quantity.text, said.quantity.value
    if said.versus and len(alike) == 1 and (alike[0].quantity.value - value) * said.versus < 0 < value:
        return finding(text, "mismatch", f"{alike[0].quantity.text} and {text} compare the other way", fact)
    series = [
        other
        for other in alike
        if other.subject == said.subject and other.quantity.unit == said.quantity.unit
    ]
    if backwards := _backwards(said, series, fact, lookup):
        return backwards
    compared = said.earlier and not any(_follows(said, other) for other in series)
    if not said.direction or compared or any(_follows(other, said) for other in series):
        return None
    start = next((other for other in series if other.earlier or _follows(said, other)), None)
    since = start.period if start and not start.implied else said.since
    went = direction(replace(said, period=fact.period, since=stated(said.since) or since), lookup, fact)
    if went and (went.status == "mismatch" or fact.line.setting.is_table):
        return None if went.status == "match" else went
    if start and (value - start.quantity.value) * said.direction < 0 < start.quantity.value:
        return finding(
            text, "mismatch", f"from {start.quantity.text} to {text} is a move the other way", fact
        )
    return None


def _outdone(said: Statement, fact: Fact, lookup: Lookup) -> Figure | None:
    """A figure did not peak if the source gives a higher one."""
    if extreme := _EXTREME.search(said.wording):
        way = 1 if extreme["top"] else -1
        for other in (bound.fact for bound in lookup.named(subject_of(said))):
            beyond = (other.quantity.value - fact.quantity.value) * fact.quantity.value * way
            if other.line is fact.line and same_series(other, fact) and beyond > 0:
                return finding(
                    said.quantity.text, "unconfirmed", f"the source also gives {given(other)}", other
                )
    return None


def _unproven_course(said: Statement, fact: Fact, lookup: Lookup) -> Figure | None:
    """A right figure that is said to be flat, or to have moved by a verb that gives no known direction."""
    text = said.quantity.text
    verb = _MOVES_TO.search(said.wording)
    if verb and not said.direction and telling(words(verb[1])) and verb[1] not in fact.support:
        return finding(text, "unconfirmed", f'the figure check cannot tell which way "{verb[1]}" goes', fact)
    if (
        _FLAT.search(said.wording)
        and not _FLAT.search(fact.support)
        and not said.earlier
        and len(said.periods) < 2
    ):
        series = (bound.fact for bound in lookup.named(subject_of(said)))
        facts = in_order(
            [fact, *(other for other in series if other.line is fact.line and same_series(other, fact))]
        )
        before = facts[: facts.index(fact)] if fact in facts else []
        if before and abs(fact.quantity.value - before[-1].quantity.value) > FLAT * abs(
            before[-1].quantity.value
        ):
            return finding(text, "unconfirmed", f"it went from {given(before[-1])} to {given(fact)}", fact)
    return None


def _backwards(said: Statement, series: Sequence[Statement], fact: Fact, lookup: Lookup) -> Figure | None:
    """With no year named, "rose to 9 from 7" is still wrong if 9 came first."""
    if said.earlier or stated(said.period) or len(series) != 1:
        return None
    start = series[0]
    ordered = said.direction or not start.implied or re.search(r"\bfrom\s+¤", start.wording)
    if not (start.earlier and ordered) or stated(start.period):
        return None
    old = printed(start, lookup)[1]
    if not old or old.quantity.value == fact.quantity.value or not same_series(old, fact):
        return None
    if in_order([old, fact]) != [fact, old]:
        return None
    status: FigureStatus = "unconfirmed" if old.doubtful or fact.doubtful else "mismatch"
    return finding(said.quantity.text, status, f"it went from {given(fact)} to {given(old)}", fact)


def _follows(later: Statement, earlier: Statement) -> bool:
    a, b = later.period, earlier.period
    return bool(a and b and a.year and b.year and a.order > b.order)


def _derived(said: Statement, lookup: Lookup) -> Figure | None:
    """The source may print the result itself, and it may give the figures to calculate it from."""
    if said.kind in ("change", "yearly growth"):
        calculated = change(said, lookup) or defined(said, lookup)
        # Beside costs in brackets, a printed change may be positive for a fall.
        if calculated and calculated.status == "mismatch" and said.direction:
            went = direction(said, lookup)
            if went and went.status == "mismatch":
                return calculated
    elif said.kind in ("sum", "average"):
        calculated = aggregate(said, lookup)
        fact = printed(said, lookup)[1]
        # One year's figure is not the sum or average of several.
        if fact and fact.kind != said.kind and len({p.year for p in said.periods if p.year}) > 1:
            return calculated
    else:
        over_time = said.kind == "multiple" and not outside(telling(said.other), keys(said.lead))
        calculated = proportion(said, lookup) or (change(said, lookup) if over_time else None)
    return most_telling([calculated, printed(said, lookup)[0]])
