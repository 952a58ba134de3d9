"""Compares a claim's quantity with a value, to the precision that the claim itself uses."""

import math
import re
from dataclasses import replace
from typing import Literal

from core.evidence import units
from core.evidence.quantities import Quantity
from core.schemas.facts import Fact

Agreement = Literal["agrees", "differs", "unclear"]

ABOUT = 0.03
NEARLY = 0.1
_SLACK = 1 + 1e-9


def comparable(claimed: Quantity, given: Quantity) -> bool:
    kinds = {units.kind(claimed.unit), units.kind(given.unit)}
    return len(kinds) == 1 or ("" in kinds and "percent" not in kinds)


def agreement(claimed: Quantity, given: Quantity) -> Agreement:
    value, upper = given.value, None if given.upper is None else given.upper * (given.scale or 1)
    step = given.step * (given.scale or 1)
    if claimed.unit and given.unit and claimed.unit != given.unit:
        converted = [
            units.convert(end, given.unit, claimed.unit) for end in (value, upper or 0, value + step)
        ]
        if converted[0] is None or converted[1] is None or converted[2] is None:
            same = agreement(claimed, replace(given, unit="")) == "agrees"
            # In another currency it may be a right conversion, unless the number is the same.
            return "differs" if same or units.kind(claimed.unit) != "money" else "unclear"
        value, upper, step = converted[0], upper and converted[1], converted[2] - converted[0]
    if claimed.upper is not None or upper is not None:
        return _ranges(claimed, value, upper)
    bounds = {claimed.hedge, given.hedge} & {"over", "under"}
    if given.hedge in bounds and claimed.hedge != given.hedge:
        return "differs" if len(bounds) == 2 and _rounds_to(claimed, value) else "unclear"
    if _holds(claimed, value) or (claimed.hedge == given.hedge and _rounds_to(claimed, value)):
        return "agrees"
    beyond = (claimed.hedge == "over" and value > claimed.value) or (
        claimed.hedge == "under" and value < claimed.value
    )
    coarser = abs(claimed.value - value) <= max(step / 2, abs(value) * NEARLY * bool(given.hedge)) * _SLACK
    rounded = not bounds and abs(claimed.value - value) <= min(_roundness(claimed) / 2, abs(value) * 0.05)
    near = bool(claimed.hedge in ("about", "nearly") and abs(claimed.value - value) <= abs(value) * NEARLY)
    borderline = bool(bounds) and abs(claimed.value - value) < abs(value) / 1000
    return "unclear" if beyond or borderline or coarser or rounded or near else "differs"


def _ranges(claimed: Quantity, value: float, upper: float | None) -> Agreement:
    top = replace(claimed, number=claimed.upper if claimed.upper is not None else claimed.number)
    if upper is None:
        return "agrees" if claimed.value <= value <= top.value else "differs"
    if claimed.upper is None:
        if (claimed.hedge == "under" and _rounds_to(claimed, upper)) or (
            claimed.hedge == "over" and _rounds_to(claimed, value)
        ):
            return "agrees"
        return "unclear" if value <= claimed.value <= upper else "differs"
    return "agrees" if _rounds_to(claimed, value) and _rounds_to(top, upper) else "differs"


def _roundness(claimed: Quantity) -> float:
    """The step of its last digit that is not a closing zero: 100 for 4,600."""
    digits = f"{abs(claimed.number):.0f}"
    zeros = len(digits) - len(digits.rstrip("0")) if claimed.step == 1 and claimed.number else 0
    return claimed.step * 10.0**zeros * (claimed.scale or 1)


def _rounds_to(claimed: Quantity, value: float) -> bool:
    step = claimed.step * (claimed.scale or 1)
    allowed = max(step / 2, min(_roundness(claimed) / 2, abs(value) * 0.01))
    return abs(claimed.value - value) <= allowed * _SLACK


def _holds(claimed: Quantity, value: float) -> bool:
    said, actual = claimed.value, value
    if said < 0 and actual < 0:
        said, actual = -said, -actual
    if claimed.hedge == "over":
        return said <= actual <= 2 * said
    if claimed.hedge == "under":
        return said / 2 <= actual <= said or (0 <= actual <= said == claimed.step)
    if claimed.hedge == "nearly" and said * (1 - NEARLY) <= actual <= said:
        return True
    if claimed.hedge == "about":
        loose = min(_roundness(claimed) / 2, abs(said) * NEARLY)
        if abs(said - actual) <= max(loose, abs(said) * ABOUT * (_significant_digits(claimed) < 3)):
            return True
    return _rounds_to(claimed, value)


def _significant_digits(claimed: Quantity) -> int:
    return 1 + int(math.log10(max(abs(claimed.value) / _roundness(claimed), 1)))


def shown(quantity: Quantity) -> str:
    """As the source prints it, with the scale and unit that stand elsewhere."""
    text = " ".join(quantity.text.split()).replace("$ ", "$")
    if any(map(str.isalpha, text)):
        return text
    percent = "%" if quantity.unit == "%" and "%" not in text else ""
    bare = text.strip("(-−")[:1].isdigit()
    if bare and quantity.unit in ("$", "USD"):
        text = f"{'-' * (quantity.number < 0)}${text.strip('(-−)')}"
    unit = quantity.unit if bare and quantity.unit not in ("$", "USD", "%") else ""
    return " ".join(filter(None, (text + percent, units.scale_name(quantity.scale), unit)))


def worked_out(value: float, unit: str = "", scale: float | None = None) -> Quantity:
    """A calculated result, which is exact."""
    number = value / (scale or 1)
    digits = f"{number:,.2f}".rstrip("0").rstrip(".") if abs(number) >= 0.1 else f"{number:.2g}"
    suffix = {"%": "%", "pp": " percentage points", "x": " times"}.get(unit, "")
    return Quantity(number, 0, scale, unit, text=f"{digits}{suffix} {units.scale_name(scale)}".strip())


def as_quantity(fact: Fact) -> Quantity:
    scale = fact.scale or 1
    upper = None if fact.upper is None else fact.upper / scale
    return Quantity(
        fact.value / scale, fact.step / scale, fact.scale, fact.unit, upper=upper, text=fact.printed
    )


def unsigned(quantity: Quantity) -> Quantity:
    return replace(quantity, number=abs(quantity.number))


def written_like(claimed: Quantity, value: float) -> str:
    """A value in whole units, with the currency, scale and decimals of the claimed figure."""
    number = value / (claimed.scale or 1)
    places = max(0, -round(math.log10(claimed.step))) if claimed.step else 2
    # A slip of scale leaves too few digits at the claim's own.
    while number and abs(number) < 10.0 ** (1 - places) and round(number, places) != round(number, 9):
        places += 1
    bare = claimed.text[re.search(r"\S*\d|$", claimed.text).start() :]  # type: ignore[union-attr]
    before, digits, after = bare.partition(claimed.digits or "\0")
    if not (digits and digits[-1].isdigit()) or claimed.upper is not None:
        return shown(worked_out(value, claimed.unit, claimed.scale))
    sign = "-" if number < 0 else ""
    return f"{sign}{re.sub('[-−–+(]', '', before)}{abs(number):,.{places}f}{after.replace(')', '')}"
