"""Decides what became of a figure, from its candidates' probabilities, and says why."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from core.checking.agreement import shown, worked_out, written_like
from core.checking.lookup.candidates import Candidate, working_of
from core.checking.lookup.clauses import LONGEST_SENTENCE
from core.checking.lookup.comparison import Result, direction_of, effect_of, in_terms_of, is_movement
from core.checking.lookup.entries import Row
from core.checking.lookup.mentions import Mention
from core.checking.stated import figures_in
from core.evidence.periods import period_spans
from core.evidence.quantities import Quantity
from core.schemas.claims import Outcome, Tie

# How sure the scorer must be. Calling a right figure wrong costs more than leaving a wrong one in doubt.
SURE_OF_A_TIE = 0.72
SURE_OF_A_FAULT = 0.5
ODDS_AGAINST = 8
"""A figure is wrong only if one other value is this many times as likely as its being right."""
WORTH_SHOWING = 0.02
RIVALS = 40

_LABELS = {
    "change": "the change in {}",
    "growth": "the change in {}",
    "multiple": "the growth multiple of {}",
    "span": "the {name} of {}",
    "share": "{} as a share of {}",
    "ratio": "{} over {}",
    "sum": "{} plus {}",
    "difference": "{} less {}",
    "margin change": "the change in {} as a share of {}",
    "formula": "a calculation on {}",
}
_SLIPS = {
    "points": "that is a change in points, not in per cent",
    "scale": "the scale differs",
    "digits": "two digits may be swapped",
    "sign": "the sign differs",
    "unit": "the unit differs",
}
_WAYS = {1: "up", -1: "down", 0: "the other way"}
_WAYS_TO = {1: "a rise to", -1: "a fall to", 0: "a move the other way, to"}


class Option(NamedTuple):
    candidate: Candidate
    result: Result
    probability: float
    is_at_odds: bool = False
    """Its period, segment or basis is not the one that the claim gives, so it can confirm nothing."""


class Asked(NamedTuple):
    """A figure, with what it may stand for, the likeliest first."""

    mention: Mention
    options: Sequence[Option]


def decide(options: Sequence[Option]) -> tuple[Outcome, Option | None]:
    """The outcome, and the option that it rests on. `options` are in falling order of probability."""
    agreeing = [option for option in options if option.result == "agrees"]
    fitting = [option for option in agreeing if not option.is_at_odds]
    if _chance(fitting) >= SURE_OF_A_TIE:
        return "tied", fitting[0]
    differing = [option for option in options[:RIVALS] if option.result not in ("agrees", "unclear")]
    rival = max((_alike(option, differing) for option in differing[:3]), key=_chance, default=[])
    # Another period of the rival's own row explains the slip. It is no reason to doubt it.
    rows = {option.candidate.entry.row for option in rival}
    open_ = (o for o in options if not (o.is_at_odds and o.candidate.entry.row in rows))
    near = [option for option in open_ if option.result in ("agrees", "unclear")]
    if _chance(rival) >= max(SURE_OF_A_FAULT, ODDS_AGAINST * _chance(near)):
        return "wrong", rival[0]
    best = next(filter(_is_worth_showing, options), None)
    return ("doubtful", best) if best else ("not_found", None)


def _alike(first: Option, options: Sequence[Option]) -> list[Option]:
    """The options that give its value, to the precision that either is printed to."""

    def is_alike(other: Quantity) -> bool:
        mine = first.candidate.quantity
        step = max(one.step * (one.scale or 1) for one in (mine, other))
        return abs(abs(mine.value) - abs(other.value)) <= max(step / 2, abs(mine.value) / 100)

    return [option for option in options if is_alike(option.candidate.quantity)]


def _chance(options: Sequence[Option]) -> float:
    return sum(option.probability for option in options)


def _is_worth_showing(option: Option) -> bool:
    is_printed = option.candidate.kind == "level" and option.candidate.entry.row.form != "measure"
    is_likely = option.probability >= WORTH_SHOWING
    return (option.result == "agrees" and is_printed) or (
        option.result in ("agrees", "unclear") and is_likely
    )


def unread(text: str) -> list[Tie]:
    """Ties for the figures of a claim that is too long to look up."""
    reason = f"The claim is longer than {LONGEST_SENTENCE:,} characters. Split it."
    figures = (stated.quantity for stated in figures_in(text))
    return [Tie(figure=q.text, start=q.start, end=q.end, outcome="not_found", reason=reason) for q in figures]


def tie_for(mention: Mention, options: Sequence[Option]) -> Tie:
    return settled_tie(mention, *decide(options), options)


def settled_tie(mention: Mention, outcome: Outcome, option: Option | None, options: Sequence[Option]) -> Tie:
    """The tie to `option`. The other options may explain a slip."""
    figure = mention.figure
    tie = Tie(figure=figure.text, start=figure.start, end=figure.end, outcome=outcome)
    if option is None:
        return tie.model_copy(
            update={"reason": f"No fact or simple calculation could be tied to {figure.text}."}
        )
    candidate, worked = option.candidate, working_of(option.candidate)
    caveats = dict.fromkeys(fact.caveat for fact in worked.facts if fact.caveat)
    gives = f"{candidate.entry.row.place.capitalize() or 'The source'} gives {described(candidate)}"
    return tie.model_copy(
        update={
            "reason": " ".join([f"{gives}{_remark(mention, outcome, option, options)}.", *caveats]),
            "value": candidate.quantity.value,
            "right": _right(mention, option) if outcome == "wrong" else "",
            "label": label_of(candidate),
            "period": str(candidate.entry.period or ""),
            "formula": worked.formula if len(worked.facts) > 1 else "",
            "source_id": worked.facts[0].source_id,
            "page": worked.facts[0].page,
            "facts": worked.facts,
        }
    )


def label_of(candidate: Candidate, room: int = 140) -> str:
    rows = filter(None, (candidate.entry.row, candidate.second))
    return _LABELS.get(candidate.kind, "{}").format(*(_title(row, room) for row in rows), name=candidate.name)


def _title(row: Row, room: int) -> str:
    title, column = row.title, row.fact.column if row.column or row.is_change else ""
    if row.form == "prose":
        start = max(0, title.find(row.fact.printed) - room // 2) if len(title) > room else 0
        part = title[start : start + room].split(" ")
        words = part[bool(start) : -1 if start + room < len(title) else None]
        title = f"“{'…' * bool(start)}{' '.join(words).strip('•. ')}{'…' * (start + room < len(title))}”"
    for first, last in reversed(period_spans(column)):
        column = column[:first] + column[last:]
    more = [
        text for text in (row.fact.scope or "", column.strip(" ,")[-60:]) if text.lower() not in title.lower()
    ]
    return f"{title} ({', '.join(more)})" if more else title


def described(candidate: Candidate, room: int = 140) -> str:
    """What it is, for when, and its value: "Net sales for 2022 as $14,189 million"."""
    worked, value, label = working_of(candidate), _shown(candidate.quantity), label_of(candidate, room)
    period = str(candidate.entry.period or "")
    if candidate.entry.row.form == "prose" and candidate.kind == "level":
        return f"{value} in {label}"
    formula = f" ({worked.formula})" if len(worked.facts) > 1 else ""
    return f"{label}{period and f' for {period}'} as {value}{formula}"


def _shown(quantity: Quantity) -> str:
    return shown(quantity if quantity.text else worked_out(quantity.value, quantity.unit, quantity.scale))


def _remark(mention: Mention, outcome: Outcome, option: Option, options: Sequence[Option]) -> str:
    figure = mention.figure.text
    if outcome == "tied":
        return ""
    if outcome == "doubtful":
        return (
            f", which is only roughly {figure}"
            if option.result == "unclear"
            else ", but that may not be what is meant"
        )
    if option.result == "direction":
        return f", so it went {_WAYS[direction_of(option.candidate)]}, contrary to the claim"
    if slip := _SLIPS.get(option.result):
        return f", not {figure}: {slip}"
    return f", not {figure}{_taken_from(option.candidate, options)}"


def _taken_from(meant: Candidate, options: Sequence[Option]) -> str:
    """Where the wrong figure stands, if that is in the same row or table, or under a like name."""
    row = meant.entry.row
    others = [o.candidate for o in options if o.result == "agrees" and o.candidate.kind == meant.kind]
    for other in others:
        if other.entry.row is row and str(other.entry.period or "") not in ("", str(meant.entry.period)):
            return f", which is the figure for {other.entry.period}"
    for other in others:
        its, period = other.entry.row, str(other.entry.period or "")
        if its.form == "cell" and (its.fact.passage_id == row.fact.passage_id or its.name >= row.name):
            return f", which matches {label_of(other)}{period and f' for {period}'}"
    return ""


def _right(mention: Mention, option: Option) -> str:
    """The candidate's value, written as the claim writes its figure."""
    figure, candidate = mention.figure, option.candidate
    if option.result in ("points", "unit", "scale") or candidate.quantity.upper is not None:
        return (
            _shown(replace(candidate.quantity, number=abs(candidate.quantity.number)))
            .replace("(", "")
            .replace(")", "")
        )
    value = in_terms_of(figure, candidate).value
    if option.result == "direction":
        way = (_WAYS if is_movement(candidate) else _WAYS_TO)[direction_of(candidate)]
        return f"{way} {written_like(figure, abs(value))}"
    if option.result == "sign" and (effect := effect_of(candidate)):
        return "+" * (effect > 0) + written_like(figure, abs(value) * effect)
    if figure.number < 0 and is_movement(candidate):
        return written_like(figure, abs(value) * (direction_of(candidate) or -1))
    by_size = figure.number >= 0 and option.result != "sign"
    return written_like(figure, abs(value) if by_size else value)
