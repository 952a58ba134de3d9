"""Ties for the figures of shown working, which follow from one another as well as from the sources."""

from collections.abc import Sequence

from core.checking.agreement import written_like
from core.checking.lookup.comparison import digits_of
from core.checking.lookup.outcomes import Asked, settled_tie
from core.checking.working import CONSTANTS, Step, steps_in
from core.evidence.quantities import Quantity
from core.schemas.claims import Outcome, Tie

Known = dict[float, Tie]
"""The figures tied so far, by their numbers as typed."""
_WORKING = "the working shown"


def with_working(text: str, figures: Sequence[Asked], ties: Sequence[Tie], known: Known) -> list[Tie]:
    """The ties, with results settled by arithmetic. Adds those that hold to `known`."""
    quantities = [asked.mention.figure for asked in figures]
    found = [_restated(*pair, known, only_results=True) for pair in zip(quantities, ties, strict=True)]
    for step in steps_in(text, quantities):
        for n in step.inputs:
            found[n] = _input(figures[n], _restated(quantities[n], found[n], known, only_results=False))
        found[step.result] = _result(step, quantities[step.result], found)
        known |= _holding(quantities, found)
    known |= _holding(quantities, found)
    return found


def _holding(figures: Sequence[Quantity], ties: Sequence[Tie]) -> Known:
    return {
        abs(f.number): tie
        for f, tie in zip(figures, ties, strict=True)
        if tie.outcome == "tied" and tie.facts
    }


def _restated(figure: Quantity, tie: Tie, known: Known, *, only_results: bool) -> Tie:
    """A result is often given again, as a percentage or to fewer digits."""
    if tie.outcome == "tied" or (only_results and tie.outcome == "wrong"):
        return tie
    for number, earlier in reversed(known.items()):
        is_result = earlier.label == _WORKING
        sizes = (number, number * 100) if is_result and figure.unit == "%" else (number,)
        if (is_result or not only_results) and any(
            abs(size - abs(figure.number)) <= figure.step / 2 for size in sizes
        ):
            return earlier.model_copy(update={"figure": tie.figure, "start": tie.start, "end": tie.end})
    return tie


def _input(asked: Asked, tie: Tie) -> Tie:
    """An input has no words of its own, so its digits must serve, and it is never accused."""
    figure = asked.mention.figure
    if figure.number in CONSTANTS and not figure.scale:
        place = {"figure": tie.figure, "start": tie.start, "end": tie.end}
        return Tie.model_validate(place | {"outcome": "tied", "reason": "It is a constant of the formula."})
    if tie.outcome == "tied":
        return tie
    equal = next((o for o in asked.options if o.result == "agrees" and o.candidate.second is None), None)
    outcome: Outcome = "not_found" if equal is None else "tied" if digits_of(figure) >= 2 else "doubtful"
    return settled_tie(asked.mention, outcome, equal, asked.options)


def _result(step: Step, figure: Quantity, ties: Sequence[Tie]) -> Tie:
    tie, inputs = ties[step.result], [ties[n] for n in step.inputs]
    right = written_like(figure, step.value)
    if step.is_right and tie.outcome == "tied":
        return tie.model_copy(update={"label": _WORKING})
    facts = tuple(fact for one in inputs for fact in one.facts)
    fields = {
        "value": step.value,
        "label": _WORKING,
        "formula": step.formula,
        "facts": facts,
        "right": "",
        "period": "",
    }
    fields |= {"source_id": facts[0].source_id, "page": facts[0].page} if facts else {}
    if not step.is_right:
        fields |= {
            "outcome": "wrong",
            "right": right,
            "reason": f"{step.formula} comes to {right}, not {figure.text}.",
        }
    elif facts and all(one.outcome == "tied" for one in inputs):
        fields |= {"outcome": "tied", "reason": f"{step.formula} comes to {right}."}
    else:
        fields |= {
            "outcome": "doubtful",
            "reason": f"{step.formula} comes to {right}, but an input was not confirmed.",
        }
    return tie.model_copy(update=fields)
