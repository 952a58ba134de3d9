"""Pairs each figure of a statement with the reference that its writer put after it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from core.checking.references import Cited, Reference, passages_of
from core.checking.stated import Stated, figures_in
from core.evidence.quantities import Quantity, cell_quantity
from core.evidence.units import SCALE_LETTERS, SCALE_WORDS, SCALES, one_of

FARTHEST = 40
"""Characters between a figure and its reference, as in "$0.28 a share{P1}"."""

_LAST_WORD = re.compile(r"\S*\d\S*$")
_UPPER_END = re.compile(r"[^\s\d–—-]*\d[\d.,]*\D*$")
_IMPLIED = re.compile(
    rf"(?i)\b(?P<word>{one_of(SCALE_WORDS)})\b|(?:[$€£¥]|\b[A-Z]{{3}}(?-i:(?<=[A-Z]{{3}})))\s?"
    rf"(?P<letter>{one_of(SCALE_LETTERS)})\b|(?P<percent>%)"
)


def pointed_figures(cited: Cited) -> list[tuple[Stated, str]]:
    """Each figure with its reference, which is empty if it has none."""
    figures = [end for stated in _figures(cited) for end in _ends(stated, cited)]
    formulas = dict.fromkeys(figures, "")
    for reference in cited.references:
        before = [stated for stated in figures if stated.quantity.start < reference.at]
        own = _number_before(cited.text, reference)
        if own and not (before and before[-1].quantity.end > own.quantity.start):
            formulas[own] = reference.formula
        elif before and reference.at - before[-1].quantity.end <= FARTHEST:
            formulas[before[-1]] = formulas[before[-1]] or reference.formula
    return sorted(formulas.items(), key=lambda pair: pair[0].quantity.start)


def readings(stated: Stated, cited: Cited) -> list[Quantity]:
    """What a figure may mean. A table gives its cells' scale once, in a row, a column or the title."""
    plain = stated.quantity
    implied = cited.cell_at and (
        _IMPLIED.search(cited.text[: cited.cell_at]) or _IMPLIED.search(cited.context)
    )
    if not implied or plain.scale or plain.unit in ("%", "pp", "x"):
        return [plain]
    if implied["percent"]:
        return [replace(plain, unit=plain.unit or "%"), plain]
    name = SCALE_WORDS.get((implied["word"] or "").lower()) or SCALE_LETTERS[implied["letter"].lower()]
    return [replace(plain, scale=SCALES[name]), plain]


def _figures(cited: Cited) -> Sequence[Stated]:
    at, cell = cited.cell_at, cited.text[cited.cell_at :]
    number = cell_quantity(cell) if at else None
    # In prose "(3)" numbers a list. A bare cell with no reference may be a year.
    if number and number.upper is None and (cited.references or number.number < 0):
        return [Stated(replace(number, start=at, end=len(cited.text)), cited.text[:at])]
    return [stated for stated in figures_in(cited.text) if stated.quantity.start >= at]


def _number_before(text: str, reference: Reference) -> Stated | None:
    """A number that reads as a name or a year is a figure after all if its writer points at a cell for it."""
    word = _LAST_WORD.search(text[: reference.at])
    number = word and ".r" in reference.formula and cell_quantity(word[0])
    if not (word and number and passages_of(reference.formula)):
        return None
    return Stated(replace(number, start=word.start(), end=word.end()), text[: word.start()])


def _ends(stated: Stated, cited: Cited) -> Iterator[Stated]:
    """A range with a reference inside it is two figures."""
    whole = stated.quantity
    inside = [reference.at for reference in cited.references if whole.start < reference.at < whole.end]
    upper = _UPPER_END.search(whole.text)
    if whole.upper is None or not inside or not upper:
        yield stated
        return
    text, start = cited.text, whole.start + upper.start()
    low = replace(whole, upper=None, end=inside[0], text=text[whole.start : inside[0]])
    digits = re.findall(r"\d[\d.,]*\d|\d", upper[0])[0]
    high = replace(whole, number=whole.upper, upper=None, start=start, text=upper[0], digits=digits, hedge="")
    yield replace(stated, quantity=low)
    yield replace(stated, quantity=high, lead=text[inside[0] : start])
