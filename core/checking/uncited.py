"""Figures in text that cites nothing: titles, headings, gaps, next questions and a judge's reasons."""

from collections.abc import Sequence

from core.checking.figures.quantities import Quantity, quantities, uses_decimal_comma
from core.checking.figures.values import agreement, comparable

SMALL_COUNT = 20
"""Up to here a bare number counts the report's own parts, as in "five risks" or "3-year growth"."""


def stray_figures(text: str, vouched: Sequence[str]) -> list[str]:
    """The figures of `text` that none of the `vouched` texts gives."""
    figures = [q for q in _quantities(text) if q.unit or q.scale or q.number % 1 or q.number > SMALL_COUNT]
    known = [quantity for other in vouched for quantity in _quantities(other)] if figures else []
    return [
        figure.text
        for figure in figures
        if not any(comparable(figure, other) and agreement(figure, other) == "agrees" for other in known)
    ]


def _quantities(text: str) -> list[Quantity]:
    return quantities(text, uses_decimal_comma(text))
