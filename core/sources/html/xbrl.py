"""Inline XBRL: what a filing says each of its numbers is."""

import re
from collections.abc import Iterator
from datetime import date

from lxml.html import HtmlElement

from core.schemas.evidence import Tag
from core.schemas.facts import Period

NUMBER = "ix:nonfraction"
_PART_AXIS = re.compile(r"Segments?Axis|ProductOrService|ProductsAndServices|Geographic|Subsegments")
_OUTSIDE_SEGMENTS = re.compile(r"Corporate|Elimination|ReconcilingItems")
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")


def tagged_numbers(tree: HtmlElement) -> dict[HtmlElement, Tag]:
    """A tag for each number's element, not yet placed in a grid. Read them before the tree is pruned.

    A value has no sign. XBRL's own is the concept's, by which a payment printed as (500) is positive.
    """
    numbers = list(tree.iter(NUMBER))
    if not numbers:
        return {}
    contexts = {one.get("id"): (_period(one), _scope(one)) for one in _named(tree, "context")}
    units = {one.get("id"): _currency(one) for one in _named(tree, "unit")}
    tags = {}
    for number in numbers:
        period, scope = contexts.get(number.get("contextref"), (None, None))
        unit = units.get(number.get("unitref"))
        percent = unit == "" and number.get("scale") == "-2"
        tags[number] = Tag(
            at=(0, 0),
            value=_size(number, "0" if percent else number.get("scale", "0")),
            unit="%" if percent else unit or None,
            period=period,
            scope=scope,
            concept=number.get("name", ""),
        )
    return tags


def _named(parent: HtmlElement, name: str) -> Iterator[HtmlElement]:
    yield from parent.iter(f"xbrli:{name}", f"xbrldi:{name}", name)


def _size(number: HtmlElement, scale: str) -> float | None:
    form, text = number.get("format", "").replace("-", ""), number.text_content()
    if "zero" in form:
        return 0
    digits = (
        re.sub(r"[^\d,]", "", text).replace(",", ".")
        if "commadecimal" in form
        else re.sub(r"[^\d.]", "", text)
    )
    return (
        float(f"{digits}e{scale}")
        if re.fullmatch(r"\d{0,20}\.?\d{1,20}e-?\d\d?", f"{digits}e{scale}")
        else None
    )


def _period(context: HtmlElement) -> Period | None:
    names = ("startdate", "enddate", "instant")
    try:
        days = [
            date.fromisoformat(one.text_content().strip()[:10])
            for name in names
            for one in _named(context, name)
        ]
    except ValueError:
        return None
    if len(days) < 2:
        return Period(end=days[0], months=0) if days else None
    length = (days[1] - days[0]).days
    # Quarters of 12 and of 16 weeks are quarters all the same.
    months = 3 * round(length / 91.3) if length >= 80 and (length + 1) % 7 == 0 else round(length / 30.4)
    return Period(end=days[1], months=months or None)


def _scope(context: HtmlElement) -> str | None:
    """None where the number is qualified in some other way, such as by a class of shares."""
    members = [(one.get("dimension", ""), one.text_content()) for one in _named(context, "explicitmember")]
    parts = [
        " ".join(_WORD.findall(re.sub(r"^.*:|(?:Segments?)?Member\s*$", "", member)))
        for axis, member in members
        if _PART_AXIS.search(axis) or ("ConsolidationItems" in axis and _OUTSIDE_SEGMENTS.search(member))
    ]
    return ", ".join(parts) or (None if members else "")


def _currency(unit: HtmlElement) -> str:
    measure = next((one.text_content().strip() for one in _named(unit, "measure")), "")
    return measure.partition(":")[2].upper() if measure.lower().startswith("iso4217:") else ""
