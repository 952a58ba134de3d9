"""Whether a figure agrees with a candidate, and if not, what kind of slip would explain it."""

import math
from dataclasses import replace
from typing import Literal

from core.checking.agreement import agreement, unsigned
from core.checking.lookup.candidates import MOVEMENTS, Candidate
from core.checking.lookup.entries import Row, bases_of
from core.checking.lookup.mentions import Mention
from core.checking.lookup.words import words_of
from core.evidence import units
from core.evidence.quantities import Quantity

Result = Literal["agrees", "unclear", "direction", "sign", "points", "scale", "digits", "currency", "differs"]
RESULTS: tuple[Result, ...] = (
    "agrees",
    "unclear",
    "direction",
    "sign",
    "points",
    "scale",
    "digits",
    "currency",
)

# Brackets round a cost or a payment are presentation. Round these lines they change the meaning.
_SIGNED = words_of("income margin equity ebitda ebit return flow working")
_UNSIGNED = words_of("expense tax paid noncontrolling interest")


def compare(mention: Mention, candidate: Candidate) -> Result:
    figure, given = mention.figure, _in_the_figures_terms(mention.figure, candidate)
    said, size = abs(figure.value), abs(given.value)
    # Most candidates are nowhere near, and are told so cheaply.
    far = abs(said - size) > max(0.6 * max(said, size), figure.step * (figure.scale or 1))
    if (
        far
        and given.upper is None
        and figure.upper is None
        and units.kind(given.unit) in ("", "money", "percent", "x")
    ):
        return _slip(figure, given)
    result = agreement(_unsigned(figure), _unsigned(given))
    if result == "differs":
        same_number = agreement(unsigned(figure), replace(unsigned(given), unit="")) == "agrees"
        return "currency" if same_number else _slip(figure, given)
    if result == "unclear":
        return "unclear"
    if figure.unit == "%" and candidate.quantity.unit == "pp" and mention.clause.stated.role == "change":
        return "points"
    if _goes_the_other_way(mention, candidate):
        return "direction"
    return "sign" if _has_the_other_sign(mention, candidate) else "agrees"


def _unsigned(quantity: Quantity) -> Quantity:
    return (
        unsigned(quantity)
        if quantity.upper is None or quantity.upper > 0 > quantity.number
        else replace(unsigned(quantity), upper=abs(quantity.upper))
    )


def _in_the_figures_terms(figure: Quantity, candidate: Candidate) -> Quantity:
    given = candidate.quantity
    if units.kind(figure.unit) == "percent":
        return given if given.unit == figure.unit else replace(given, unit=figure.unit)
    if given.upper is not None and figure.upper is None:
        ends = (given.number, given.upper, (given.number + given.upper) / 2)
        nearest = min(ends, key=lambda end: abs(end * (given.scale or 1) - figure.value))
        return replace(given, number=nearest, upper=None)
    # Working and tables often give a number bare, as the source prints it.
    if not (figure.scale or figure.unit) and given.scale and abs(figure.value) < abs(given.value) / 30:
        return replace(given, scale=None)
    return given


def _slip(figure: Quantity, given: Quantity) -> Result:
    said, size = abs(figure.value), abs(given.value)
    if not (said and size) or figure.upper is not None:
        return "differs"
    half_step = figure.step * (figure.scale or 1) / 2
    thousands = round(math.log10(size / said) / 3)
    if thousands and abs(size / 1000.0**thousands - said) <= half_step * 1.001:
        return "scale"
    if thousands or not figure.step:
        return "differs"
    digits, right = (f"{value / half_step / 2:.0f}" for value in (said, size))
    swapped = len(digits) > 2 and sorted(digits) == sorted(right) and sum(map(str.__ne__, digits, right)) == 2
    return "digits" if swapped else "differs"


def is_movement(candidate: Candidate) -> bool:
    return candidate.kind in MOVEMENTS or (candidate.kind == "level" and candidate.entry.row.is_change)


def direction_of(candidate: Candidate) -> int:
    """Which way the source has it going: 1 up, -1 down, 0 if it does not say."""
    entry = candidate.entry
    value = candidate.quantity.value - (candidate.kind == "multiple")
    is_a_loss = entry.quantity.value < 0 and _is_signed(entry.row)
    if candidate.kind in MOVEMENTS:
        # "Losses rose" and "income fell" are the same news.
        return 0 if is_a_loss and candidate.others[0].quantity.value < 0 else _sign(value)
    if candidate.kind != "level" or entry.direction or entry.row.is_change or is_a_loss:
        return entry.direction * (candidate.kind == "level")
    moves = {
        _sign(abs(value) - abs(base.quantity.value)) if value < 0 else _sign(value - base.quantity.value)
        for base in bases_of(entry)
    }
    return moves.pop() if len(moves) == 1 else 0


def _goes_the_other_way(mention: Mention, candidate: Candidate) -> bool:
    stated = mention.clause.stated
    said = stated.direction or (-1 if stated.quantity.number < 0 and is_movement(candidate) else 0)
    if stated.role == "level" and is_movement(candidate) and not said:
        said = int(
            bool(words_of(mention.clause.own) <= mention.own and "growth" in mention.clause.own.lower())
        )
    if stated.role == "from" or not said:
        return False
    if stated.role == "change" and not is_movement(candidate):
        return said * candidate.quantity.value < 0 and candidate.quantity.unit in ("%", "pp") and said > 0
    return said * direction_of(candidate) < 0


def _has_the_other_sign(mention: Mention, candidate: Candidate) -> bool:
    row, value = candidate.entry.row, candidate.quantity.value
    if (
        is_movement(candidate)
        or mention.clause.stated.role == "change"
        or candidate.kind in ("sum", "difference")
    ):
        return False
    if mention.figure.number < 0 or mention.says_loss:
        printed_as_loss = (
            "loss" in row.title.lower() and not words_of(row.title.lower().replace("loss", "")) & _SIGNED
        )
        return (
            value > 0
            and row.form != "prose"
            and _is_signed(row)
            and not printed_as_loss
            and (mention.figure.number < 0 or "loss" in mention.clause.own)
        )
    return value < 0 and (_is_signed(row) or (row.kind == "percent" and candidate.kind == "level"))


def _is_signed(row: Row) -> bool:
    return bool(row.name & _SIGNED) and not row.name & _UNSIGNED


def _sign(value: float) -> int:
    return (value > 0) - (value < 0)


def digits_of(figure: Quantity) -> float:
    """How unlikely it is to match by chance, in decimal digits. Closing zeros and hedges count against it."""
    if figure.hedge in ("over", "under"):
        return 0.5
    whole = f"{abs(figure.number):.0f}"
    zeros = len(whole) - len(whole.rstrip("0")) if figure.step == 1 else 0
    digits = math.log10(max(abs(figure.number) / (figure.step or 1), 1)) - 0.7 * zeros
    return max(0, min(digits + (figure.upper is not None) - 0.4 * bool(figure.hedge), 4))
