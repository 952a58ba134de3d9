"""Decides what became of a figure, from its candidates' probabilities, and says why."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from core.checking.agreement import shown, worked_out, written_like
from core.checking.lookup.candidates import Candidate, working_of
from core.checking.lookup.comparison import Result, direction_of, is_movement
from core.checking.lookup.mentions import Mention
from core.schemas.claims import Outcome, Tie

# How sure the scorer must be. Calling a right figure wrong costs more than leaving a wrong one in doubt.
SURE_OF_A_TIE = 0.7
SURE_OF_A_FAULT = 0.7
WORTH_SHOWING = 0.02

_KINDS = {
    "change": "change in {}",
    "growth": "change in {}",
    "multiple": "multiple of {}",
    "span": "{name} of {}",
}
_KINDS |= {
    "share": "{} as a share of {}",
    "ratio": "{} over {}",
    "sum": "{} plus {}",
    "difference": "{} less {}",
}
_KINDS |= {"margin change": "change in {} as a share of {}"}
_SLIPS = {
    "points": "that is a change in points, not in per cent",
    "scale": "the scale differs",
    "digits": "two digits may be swapped",
    "sign": "the sign differs",
    "unit": "the unit differs",
}


class Option(NamedTuple):
    candidate: Candidate
    result: Result
    probability: float


def decide(mention: Mention, options: Sequence[Option]) -> tuple[Outcome, Option | None]:
    """The outcome, and the option that it rests on. `options` are in falling order of probability."""
    agreeing = [option for option in options if option.result == "agrees"]
    if sum(option.probability for option in agreeing) >= SURE_OF_A_TIE:
        return "tied", agreeing[0]
    rivals: dict[str, list[Option]] = defaultdict(list)
    for option in options:
        if option.result not in ("agrees", "unclear") and option.probability > 1e-4:
            rivals[f"{abs(option.candidate.quantity.value):.2g}"].append(option)
    rival = max(rivals.values(), key=lambda alike: sum(o.probability for o in alike), default=[])
    if sum(option.probability for option in rival) >= SURE_OF_A_FAULT:
        return "wrong", rival[0]
    near = (
        o
        for o in options
        if o.result in ("agrees", "unclear") and (o.probability >= WORTH_SHOWING or _is_printed(o))
    )
    best = next(near, None)
    return ("doubtful", best) if best else ("not_found", None)


def _is_printed(option: Option) -> bool:
    return (
        option.result == "agrees"
        and option.candidate.kind == "level"
        and option.candidate.entry.row.form != "measure"
    )


def tie_for(mention: Mention, options: Sequence[Option]) -> Tie:
    outcome, option = decide(mention, options)
    figure = mention.figure
    tie = Tie(figure=figure.text, start=figure.start, end=figure.end, outcome=outcome)
    if option is None:
        return tie.model_copy(
            update={"reason": f"No fact or simple calculation was found for {figure.text}."}
        )
    candidate, worked = option.candidate, working_of(option.candidate)
    if outcome == "tied" and worked.facts[0].caveat:
        tie = tie.model_copy(update={"reason": worked.facts[0].caveat})
    return tie.model_copy(
        update={
            "reason": f"{_reason(mention, outcome, option, options)} {tie.reason}".strip(),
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


def label_of(candidate: Candidate) -> str:
    rows = [candidate.entry.row, *filter(None, [candidate.second])]
    titles = [_title(row.title, row.fact.scope or "", row.fact.column if row.column else "") for row in rows]
    return _KINDS.get(candidate.kind, "{}").format(*titles, name=candidate.name)


def _title(title: str, scope: str, column: str) -> str:
    title = title if len(title) <= 120 else f"{title[:117].rpartition(' ')[0]}…"
    more = [text for text in (scope, column[-60:]) if text.lower() not in title.lower()]
    return f"{title} ({', '.join(more)})" if more else title


def described(candidate: Candidate) -> str:
    """What it is, for when, and its value: "Net sales for 2022 as $14,189 million"."""
    row, worked, period = candidate.entry.row, working_of(candidate), candidate.entry.period
    quantity = candidate.quantity
    value = shown(quantity if quantity.text else worked_out(quantity.value, quantity.unit, quantity.scale))
    if row.form == "prose" and candidate.kind == "level":
        return f'{value} in "{label_of(candidate)}"'
    formula = f" ({worked.formula})" if len(worked.facts) > 1 else ""
    return f"{label_of(candidate)}{f' for {period}' if period and str(period) else ''} as {value}{formula}"


def _reason(mention: Mention, outcome: Outcome, option: Option, options: Sequence[Option]) -> str:
    figure, page = mention.figure.text, option.candidate.entry.row.fact.page
    gives = f"{f'Page {page}' if page else 'The source'} gives {described(option.candidate)}"
    if outcome == "tied":
        return f"{gives}."
    if outcome == "doubtful":
        doubt = f"only roughly {figure}" if option.result == "unclear" else "not clearly what the claim means"
        return f"{gives}, which is {doubt}."
    if option.result == "direction":
        return f"{gives}: it went {'up' if direction_of(option.candidate) > 0 else 'down'}, and the claim has it the other way."
    if slip := _SLIPS.get(option.result):
        return f"{gives}, not {figure}: {slip}."
    return f"{gives}, not {figure}{_taken_from(option.candidate, options)}."


def _taken_from(meant: Candidate, options: Sequence[Option]) -> str:
    """Where the wrong figure stands, if that is in the same row or table, or under a like name."""
    row = meant.entry.row
    others = [o.candidate for o in options if o.result == "agrees" and o.candidate.kind == meant.kind]
    for other in others:
        if other.entry.row is row and other.entry.period and other.entry.period != meant.entry.period:
            return f", which is the figure for {other.entry.period}"
    for other in others:
        its = other.entry.row
        if its.form == "cell" and (its.fact.passage_id == row.fact.passage_id or its.name >= row.name):
            return f", which matches {label_of(other)}{f' for {other.entry.period}' if other.entry.period else ''}"
    return ""


def _right(mention: Mention, option: Option) -> str:
    """The candidate's value, written as the claim writes its figure."""
    figure, given = mention.figure, option.candidate.quantity
    if option.result in ("points", "unit") or given.upper is not None:
        return shown(given if given.text else worked_out(given.value, given.unit, given.scale))
    by_size = mention.role == "change" or (option.result != "sign" and figure.number > 0)
    value = abs(given.value) if by_size and figure.number >= 0 else given.value
    if option.result == "scale":
        figure = replace(figure, digits="", scale=given.scale)
    right = written_like(
        figure, value / 1 if figure.scale or figure.unit or not given.scale else value / given.scale
    )
    if option.result == "direction":
        way = "up" if direction_of(option.candidate) > 0 else "down"
        return f"{way} {'' if is_movement(option.candidate) else 'to '}{right.lstrip('-')}"
    return right
