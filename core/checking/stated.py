"""The figures that a claim asserts, each with the words that lead up to it."""

import re
from dataclasses import dataclass, replace
from typing import Literal

from core.evidence.periods import period_spans
from core.evidence.quantities import Quantity, quantities, uses_decimal_comma

Role = Literal["level", "change", "to", "from"]

_UP = (
    r"r[io]sen?|rises|rising|gr[eo]wn?|grows|growth|growing|increas\w+|(?<!ma[kd]e )(?<!gave )(?<!makes )up"
    r"|higher|climb\w*|jump\w*|surg\w+|soar\w*|leapt?|expan(?:d|ded|ding|sion)|raised(?= to)|advanced"
)
_DOWN = (
    r"f[ae]ll(?:en|s|ing)?|decreas\w+|declin\w+|down|lower(?:ed)?|drop\w*|shr[aiu]nk\w*|slipp?\w*|slid"
    r"|dipp?\w*|eased|cut|reduc\w+|contract(?:ed|ion|(?= by))|compress\w+|narrow(?:ed|ing)|plung\w+"
    r"|tumbled|slumped|sank|slowed|gave up"
)
# These say that something moved, but which way depends on what it is.
_EITHER = r"improv(?:e[ds]?|ing|ement(?= of))|widen\w+|worsened|chang(?:ed?|ing)|moved"
MOVEMENT = re.compile(rf"(?i)\b(?:(?P<up>{_UP})|(?P<down>{_DOWN})|{_EITHER})\b")
_MOVE_BEFORE = re.compile(
    rf"{MOVEMENT.pattern}(?:(?: \w+ly| just| only| another| a further| an?)?(?: by| of)?(?: just| only)?"
    r"|(?: [\w&'-]+){1,4} by) $"
)
_MOVE_AFTER = re.compile(
    r"(?i) (?:(?:year[ -]o\w+[ -]year|y/y) )?"
    r"(?:(?P<up>higher|increase|growth|rise|jump|more(?= than|[.,])|larger|above|ahead)"
    r"|(?P<down>lower|decrease|decline|drop|fall|reduction|less(?= than|[.,])|fewer|smaller|below)"
    r"|y/y|yoy|q/q|qoq|year[ -]o\w+[ -]year)\b(?! from| to)"
)
_OPERATOR = re.compile(r"(?:(?<=[\d)%])|(?<=[\d)%] )|(?<=illion ))[-−–/×x*](?= ?[$(\d])")
_ENDPOINT = re.compile(r"(?i)\b(to|from) $")
_RESTATED = re.compile(r"[ ,]*(?:or |\()")
_A_TERM = re.compile(r"-(?:years?|yr|months?|weeks?|wk|days?)\b")
_A_SPAN = re.compile(r"(?i)\b(?:over|within|the|next|past|last) \w+ (?:months|quarters|weeks)$")
_POINTS = re.compile(r" points?(?= (?:higher|lower|more|less|above|below)\b)")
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
    """In order, without dates, terms such as "five-year", and figures that the claim denies."""
    # In a line of working, "5 - 3" is no range and "5/3" is no date.
    masked = _OPERATOR.sub("|", text) if "=" in text or "≈" in text else text
    for start, end in period_spans(masked):
        masked = f"{masked[:start]}{'_' * (end - start)}{masked[end:]}"
    found: list[Stated] = []
    end = 0
    for quantity in quantities(masked, uses_decimal_comma(text)):
        if not quantity.unit and (points := _POINTS.match(text, quantity.end)):
            quantity = replace(quantity, unit="pp", end=points.end(), text=quantity.text + points[0])
        lead, end = text[end : quantity.start], quantity.end
        if not (_DENIED.search(lead) or _is_a_term(text, quantity)):
            found.append(
                Stated(quantity, lead, *_movement(quantity, lead, text[end:], found[-1] if found else None))
            )
    return found


def _is_a_term(text: str, quantity: Quantity) -> bool:
    """A length of time that says when or for how long: "a five-year loan", "over six months"."""
    word = re.match(r" \w+", text[quantity.end : quantity.end + 12])
    phrase = text[max(0, quantity.start - 8) : quantity.end + (word.end() if word else 0)]
    return bool(_A_TERM.match(text, quantity.end) or _A_SPAN.search(phrase))


def _movement(quantity: Quantity, lead: str, after: str, before: Stated | None) -> tuple[Role, int]:
    if endpoint := _ENDPOINT.search(lead):
        moves = list(MOVEMENT.finditer(lead))
        direction = _direction(moves[-1]) if moves else before.direction if before else 0
        return "to" if endpoint[1].lower() == "to" else "from", direction
    if move := _MOVE_BEFORE.search(lead) or _MOVE_AFTER.match(after):
        return "change", _signed(quantity) or _direction(move)
    if quantity.text.startswith("+") and quantity.unit in ("%", "pp"):
        return "change", 1
    if before and before.direction and lead.endswith(" by "):  # "Sales rose 5%, and profit by 9%"
        return "change", before.direction
    if before and before.role == "change" and _RESTATED.fullmatch(lead):
        return "change", before.direction
    return "level", 0


def _direction(move: re.Match[str]) -> int:
    return 1 if move["up"] else -1 if move["down"] else 0


def _signed(quantity: Quantity) -> int:
    return -1 if quantity.number < 0 else int(quantity.text.startswith("+"))
