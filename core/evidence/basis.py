"""Whether a figure is as reported, or adjusted, pro forma, guidance or in real terms."""

import re
from collections.abc import Iterable
from functools import lru_cache

_WORDS = {
    "guidance": r"guid(?:ance|ed|es|ing)\b|outlook\b(?!\.com)|forecasts?\b|projections?\b"
    r"|(?-i:(?:19|20)\d\d[EF])\b",
    "pro forma": r"pro[\s-]?forma",
    "real terms": r"real[\s-]terms|inflation[\s-]adjusted|adjusted for inflation"
    r"|real(?:\)|$| \d{4}| gdp| prices?\b)"
    r"|(?:constant|real) (?:\d{4} )?(?:us\b|dollars|prices|lcu)",
    "adjusted": r"(?<!seasonally )(?<!as )adjusted\b|adj\.|non[\s-](?:gaap|ifrs)|organic\b"
    r"|like[\s-]for[\s-]like"
    r"|(?:core|underlying) (?:eps|earn|operating|net|gross|effective|results|constant|profit|ebit)"
    r"|constant[\s-]currency|(?:currency|fx)[\s-]neutral|(?:excluding|before) (?:special|exceptional) items",
}
_BASIS = re.compile(rf"(?<![a-z])(?:{'|'.join(f'({words})' for words in _WORDS.values())})", re.IGNORECASE)
_REPORTED = re.compile(r"(?<!non-)(?<!non )\b(?:gaap|ifrs|reported|actuals?|nominal)\b", re.IGNORECASE)
_EXPECTED = re.compile(r"\b(?:expects?|expected to|anticipates?|(?:plans?|aims?|intends?) to|will)\b")
_COMPARES = re.compile(r"reconcil|\bmeasures?\b|\band\b", re.IGNORECASE)


@lru_cache(maxsize=8192)
def basis_named(text: str) -> str | None:
    """Empty if the text says "as reported"; None if it says nothing."""
    if found := _BASIS.search(text):
        return list(_WORDS)[(found.lastindex or 1) - 1]
    return "" if _REPORTED.search(text) else None


def basis_of(own: Iterable[str], titles: Iterable[str]) -> str:
    """From a figure's own words, nearest first, or else from the titles over it, nearest first.

    A reconciliation's title names the adjusted measure, yet it starts from the reported one.
    """
    named = [basis for text in own if (basis := basis_named(text)) is not None]
    over = [basis for title in titles if (basis := _basis_of_title(title)) is not None]
    return "guidance" if "guidance" in (*named, *over[:1]) else next(iter([*named, *over]), "")


def basis_of_sentence(words: str, titles: Iterable[str]) -> str:
    return "guidance" if _EXPECTED.search(words) else basis_of([words], titles)


@lru_cache(maxsize=4096)
def _basis_of_title(title: str) -> str | None:
    basis = basis_named(title)
    if basis == "guidance" and re.search(r"(?i)\b(?:results|reports|accounting)\b", title):
        return None
    return None if basis == "adjusted" and (_COMPARES.search(title) or len(title) > 80) else basis
