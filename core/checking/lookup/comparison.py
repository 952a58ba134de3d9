"""Whether a figure agrees with a candidate, and if not, what kind of slip would explain it."""

import math
import re
from dataclasses import replace
from functools import lru_cache
from typing import Literal

from core.checking.agreement import agreement
from core.checking.lookup.candidates import MOVEMENTS, Candidate
from core.checking.lookup.clauses import Clause
from core.checking.lookup.entries import SIGNED
from core.checking.lookup.mentions import Mention
from core.checking.lookup.words import words_of
from core.evidence import units
from core.evidence.quantities import Quantity

Result = Literal["agrees", "unclear", "direction", "sign", "points", "scale", "digits", "unit", "differs"]

_NET_LOSS = re.compile(r"(?i)\b(?:net|operating) loss\b")
_NET_PROFIT = re.compile(r"(?i)\b(?:net|operating) (?:income|profit|earnings)\b")
_ADDS = re.compile(
    r"(?i)\b(?:tailwind|helped|boost(?:ed)?|favou?rabl[ey]|positive(?:ly)?|benefited|a benefit|inflow"
    r"|generated|provided)\b"
)
_TAKES = re.compile(
    r"(?i)\b(?:headwind|hurt|drag|unfavou?rabl[ey]|negative(?:ly)?|adverse(?:ly)?|outflow|burn(?:ed|t)"
    r"|consumed|used (?:in|by|for))\b"
)


def compare(mention: Mention, candidate: Candidate) -> Result:
    figure, given = mention.figure, in_terms_of(mention.figure, candidate)
    if _is_far(figure, given):
        return _slip(figure, given) if candidate.kind == "level" else "differs"
    result = agreement(_by_size(figure), _by_size(given))
    if result == "differs" and agreement(_by_size(figure), replace(_by_size(given), unit="")) == "agrees":
        return "unit"
    if result == "differs":
        return _slip(figure, given) if candidate.kind == "level" else "differs"
    overshoots = figure.hedge == "nearly" and abs(given.value) > 1.02 * abs(figure.value)
    if result == "unclear" or overshoots:
        return "unclear"
    if figure.unit == "%" and candidate.kind != "level" and candidate.quantity.unit == "pp":
        return "points"
    if _goes_the_other_way(mention, candidate):
        return "direction"
    is_opposed = _effect_claimed(mention) * effect_of(candidate) < 0
    return "sign" if is_opposed or _has_the_other_sign(mention, candidate) else "agrees"


def _is_far(figure: Quantity, given: Quantity) -> bool:
    """Most candidates are nowhere near, which is quick to tell."""
    said, size = abs(figure.value), abs(given.value)
    converts = given.unit != figure.unit and units.kind(given.unit) not in ("", "money")
    reach = max((0.6 if figure.hedge else 0.12) * max(said, size), figure.step * (figure.scale or 1))
    return abs(said - size) > reach and given.upper is None and figure.upper is None and not converts


def _by_size(quantity: Quantity) -> Quantity:
    if quantity.number >= 0:
        return quantity
    return replace(quantity, number=-quantity.number, upper=quantity.upper and abs(quantity.upper))


def in_terms_of(figure: Quantity, candidate: Candidate) -> Quantity:
    """The candidate's value as the figure would state it: one end of a range, or without its scale."""
    given = candidate.quantity
    if given.upper is not None and figure.upper is None:
        ends = (replace(given, number=end, upper=None) for end in (given.number, given.upper))
        given = next(
            (end for end in ends if agreement(_by_size(figure), replace(_by_size(end), unit="")) == "agrees"),
            given,
        )
    if figure.unit in ("%", "pp") and given.unit != figure.unit:
        return replace(given, unit=figure.unit)  # Sources write a change of two points as "2%".
    if not (figure.scale or figure.unit) and given.scale and abs(figure.value) < abs(given.value) / 30:
        return replace(given, scale=None)
    return given


def _slip(figure: Quantity, given: Quantity) -> Result:
    said, size = abs(figure.value), abs(given.value)
    step = figure.step * (figure.scale or 1)
    if not (said and size and step) or figure.upper is not None:
        return "differs"
    if thousands := round(math.log10(size / said) / 3):
        return (
            "scale"
            if abs(size / 1000.0**thousands - said) <= step * 0.5001 and figure.unit != "%"
            else "differs"
        )
    digits, right = (f"{value / step:.0f}" for value in (said, size))
    swaps = (digits[:n] + digits[n + 1] + digits[n] + digits[n + 2 :] for n in range(len(digits) - 1))
    return "digits" if len(digits) > 2 and digits != right and right in swaps else "differs"


def is_movement(candidate: Candidate) -> bool:
    return candidate.kind in MOVEMENTS or (not candidate.others and candidate.entry.row.is_change)


def direction_of(candidate: Candidate) -> int:
    """Which way the source has it going: 1 up, -1 down, 0 if it does not say."""
    entry = candidate.entry
    value = candidate.quantity.value - (candidate.kind == "multiple")
    is_a_loss = entry.quantity.value < 0 and entry.row.is_signed
    if candidate.kind in MOVEMENTS:
        # "Losses rose" and "income fell" are the same news.
        return 0 if is_a_loss and candidate.others[0].quantity.value < 0 else _sign(value)
    if candidate.others:
        return 0 if is_a_loss else _sign(candidate.moved)
    if entry.direction or entry.row.is_change or is_a_loss:
        return entry.direction
    moves = {_sign(abs(value) - base.quantity.value * _sign(value)) for base in entry.bases}
    return moves.pop() if len(moves) == 1 else 0


def _goes_the_other_way(mention: Mention, candidate: Candidate) -> bool:
    said, moves = mention.clause.stated.direction, is_movement(candidate)
    if mention.role == "change" and not moves:
        return said > 0 > candidate.quantity.value and candidate.entry.row.kind == "percent"
    if moves and mention.clause.stated.role != "change":
        # "Growth was 3%" and "growth slowed to 3%" say that it went up.
        said = -1 if mention.figure.number < 0 else int("growth" in mention.clause.subject.lower())
    return mention.role != "from" and said * direction_of(candidate) < 0


def effect_of(candidate: Candidate) -> int:
    """1 if the source has it adding to a result or to cash, -1 if taking away, 0 if it does not say."""
    entry = candidate.entry
    if candidate.kind != "level":
        return 0
    said = _effect_in(entry.row.title, entry.clause) if entry.clause else _effect(entry.row.title)
    if entry.quantity.value > 0:
        return said
    # Brackets round a cost, or round a benefit among costs, are presentation.
    is_signed = entry.row.is_signed or entry.row.is_change or (entry.clause and not said)
    return -1 if said < 0 or is_signed else 0


def _effect_claimed(mention: Mention) -> int:
    """Neither "helped by 3% lower costs" nor "generated a loss of $2m" says that the figure is positive."""
    is_signed = mention.clause.stated.direction or mention.figure.number < 0
    said = 0 if is_signed else _effect_in(mention.text, mention.clause)
    return min(said, 0) if mention.says_loss else said


def _effect_in(sentence: str, clause: Clause) -> int:
    return _effect(sentence[max(clause.start, clause.stated.quantity.start - 60) : clause.end])


@lru_cache(maxsize=8192)
def _effect(text: str) -> int:
    return bool(_ADDS.search(text)) - bool(_TAKES.search(text))


def _has_the_other_sign(mention: Mention, candidate: Candidate) -> bool:
    row, value = candidate.entry.row, candidate.quantity.value
    if (
        is_movement(candidate)
        or candidate.kind in ("sum", "difference")
        or mention.clause.stated.role == "change"
    ):
        return False
    if row.form == "prose" and value > 0 and _NET_LOSS.search(row.subject):
        return (
            not mention.says_loss
            and mention.figure.number > 0
            and bool(_NET_PROFIT.search(mention.clause.own))
        )
    if mention.figure.number < 0 or "loss" in mention.clause.own.lower():
        is_a_profit = bool(words_of(row.title.lower().replace("loss", "")) & SIGNED) and row.is_signed
        return (
            value > 0
            and row.form != "prose"
            and (is_a_profit or (row.kind == "percent" and mention.figure.number < 0))
        )
    is_a_rate = row.kind == "percent" and candidate.kind == "level"
    return value < 0 and not mention.says_loss and (row.is_signed or is_a_rate)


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
