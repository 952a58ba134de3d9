"""Ties for the figures of shown working, which follow from one another as well as from the sources."""

from collections.abc import Sequence

from core.checking.agreement import written_like
from core.checking.lookup.comparison import digits_of
from core.checking.lookup.outcomes import DOUBT
from core.checking.working import CONSTANTS, Step, steps_in
from core.evidence.quantities import Quantity
from core.schemas.claims import Tie

Known = dict[float, Tie]
"""The figures tied so far, by their numbers as typed."""


def with_working(text: str, figures: Sequence[Quantity], ties: Sequence[Tie], known: Known) -> list[Tie]:
    """The ties, with results settled by arithmetic. Adds those that hold to `known`."""
    found = [
        _restated(figure, tie, known, only_results=True) for figure, tie in zip(figures, ties, strict=True)
    ]
    for step in steps_in(text, figures):
        for n in step.inputs:
            found[n] = _input(figures[n], _restated(figures[n], found[n], known, only_results=False))
        found[step.result] = _result(step, figures[step.result], found)
        known |= _holding(figures, found)
    known |= _holding(figures, found)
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


_WORKING = "the working shown"


def _input(figure: Quantity, tie: Tie) -> Tie:
    """An input has no words of its own, so its digits must serve, and it is never accused."""
    place = {"figure": tie.figure, "start": tie.start, "end": tie.end}
    if figure.number in CONSTANTS and not figure.scale:
        return Tie.model_validate(place | {"outcome": "tied", "reason": "It is a constant of the formula."})
    if tie.outcome == "wrong":
        return tie.model_copy(update={"outcome": "doubtful", "right": ""})
    if (
        tie.outcome == "doubtful"
        and not tie.formula
        and digits_of(figure) >= 2
        and abs(figure.number) in _printed(tie)
    ):
        return tie.model_copy(update={"outcome": "tied", "reason": tie.reason.replace(DOUBT, "")})
    return tie


def _printed(tie: Tie) -> list[float]:
    return [round(abs(fact.value) / (fact.scale or 1), 6) for fact in tie.facts]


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
