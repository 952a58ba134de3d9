"""Words of a question that do not say which figure is meant, and the name of a row without them."""

from collections.abc import Collection

from core.evidence.glossary import canonical
from core.evidence.terms import terms

PAYING = frozenset(terms("pay paid"))
FLOWING = PAYING | frozenset(terms("spend spent generate earn make made"))
"""These ask for what came in or went out, which a balance is not."""
FILLER = FLOWING | frozenset(
    terms("""
        amount answer billion calculate company compute decimal end figure give level million one place
        please profile ratio round tell thousand two unit usd value year show high large big during period
        data based compare versus vs approximately roughly exactly hold held carry record post close
        balance need want know find out quickly
    """)
)
NARROWING = frozenset(terms("base data unit"))
"""Idle, except just before a line: "unit sales" are not sales."""
GROWTH = frozenset(terms("growth grow grew grown"))
TREND = frozenset(
    terms("change improve decline increase decrease rise fall develop trend yoy over previous prior")
)
ROW = "the row "

_NO_PART_OF_A_ROW = (
    FILLER
    | GROWTH
    | frozenset(terms("fy fiscal total net reported consolidated between percent percentage cagr"))
)


def row_name(text: str, without: Collection[str] = ()) -> str:
    """The same for a row's label and for a question that names this row and nothing else."""
    words = {word for word in canonical(text) if not word[0].isdigit()}
    return ROW + " ".join(sorted(words - _NO_PART_OF_A_ROW - set(without)))
