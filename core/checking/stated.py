"""The figures that a claim asserts, each with the words that lead up to it."""

import re
from dataclasses import dataclass
from typing import Literal

from core.checking.figures.periods import periods
from core.evidence.quantities import Quantity, quantities, uses_decimal_comma

Role = Literal["level", "change", "to", "from"]

_UP = r"r[io]sen?|rises|rising|gr[eo]wn?|grows|growth|growing|increas\w+|up|higher|climb\w*|jump\w*"
_DOWN = r"f[ae]ll(?:en|s|ing)?|decreas\w+|declin\w+|down|lower|drop\w*|shr[aiu]nk\w*|slipp?\w*"
_MOVE = rf"(?i)\b(?:(?P<up>{_UP})|{_DOWN})\b"
_MOVE_BEFORE = re.compile(rf"{_MOVE}(?: \w+ly| just| only| another)?(?: by| of)?(?: just| only)? $")
_MOVE_AFTER = re.compile(_MOVE.replace(r"\b", r" ", 1) + r"(?! from| to)")
_ENDPOINT = re.compile(r"(?i)\b(to|from) $")
_RESTATED = re.compile(r"[ ,]*(?:or |\()")
_DENIED = re.compile(r"(?i)(?:, not|\b(?:and|but) not|\brather than|\binstead of)(?: the)? $")


@dataclass(frozen=True)
class Stated:
    quantity: Quantity
    """Its offsets count in the claim."""
    lead: str
    """The claim's text between the figure before and this one."""
    role: Role = "level"
    """How it stands to a movement: "rose 5%" is a change, and "rose to 7 from 5" has a to and a from."""
    direction: int = 0
    """1 if the claim says that something rose by, to or from it, -1 if it fell, else 0."""


def figures_in(text: str) -> list[Stated]:
    """In order, without dates and without figures that the claim denies."""
    masked = text
    for period in periods(text):
        masked = f"{masked[: period.start]}{'_' * (period.end - period.start)}{masked[period.end :]}"
    found: list[Stated] = []
    end = 0
    for quantity in quantities(masked, uses_decimal_comma(text)):
        lead, end = text[end : quantity.start], quantity.end
        if not _DENIED.search(lead):
            found.append(Stated(quantity, lead, *_movement(lead, text[end:], found[-1] if found else None)))
    return found


def _movement(lead: str, after: str, before: Stated | None) -> tuple[Role, int]:
    if endpoint := _ENDPOINT.search(lead):
        moves = list(re.finditer(_MOVE, lead))
        direction = _direction(moves[-1]) if moves else before.direction if before else 0
        return "to" if endpoint[1].lower() == "to" else "from", direction
    if move := _MOVE_BEFORE.search(lead) or _MOVE_AFTER.match(after):
        return "change", _direction(move)
    if before and before.role == "change" and _RESTATED.fullmatch(lead):
        return "change", before.direction
    return "level", 0


def _direction(move: re.Match[str]) -> int:
    return 1 if move["up"] else -1
