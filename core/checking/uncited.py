"""Figures in text that cites nothing: titles, headings, gaps, next questions and a judge's reasons."""

import re
from collections.abc import Sequence

from core.checking.agreement import agreement, comparable
from core.evidence.quantities import Quantity, quantities, uses_decimal_comma

SMALL_COUNT = 100
"""Up to here a bare number is a day or part of a name, as in "five risks" or "52-week range"."""
_YEAR = re.compile(r"(?:1[5-9]|20)\d\d\b")


def stray_figures(text: str, vouched: Sequence[str]) -> list[str]:
    """The figures of `text` that none of the `vouched` texts gives."""
    figures = _quantities(text)
    known = [quantity for other in vouched for quantity in _quantities(other)] if figures else []
    return [
        figure.text
        for figure in figures
        if not any(comparable(figure, other) and agreement(figure, other) == "agrees" for other in known)
    ]


def _quantities(text: str) -> list[Quantity]:
    return [
        q
        for q in quantities(text, uses_decimal_comma(text))
        if q.unit or q.scale or q.number % 1 or (q.number > SMALL_COUNT and not _YEAR.search(q.text))
    ]
