"""The scale and unit that a caption, header or label states for the numbers under it."""

import re
from functools import lru_cache
from typing import NamedTuple

from core.evidence import units

_SIGN = rf"(?<![A-Za-z])(?:{units.one_of(units.CURRENCY_SIGNS)})"
_CURRENCY = re.compile(rf"{_SIGN}(?![A-Za-z]{{3}})|\b(?i:{units.one_of(units.CURRENCY_WORDS)})\b")
_SCALE = re.compile(
    rf"""(?<![\d.,]\s)(?<![\d.,])(?<!of\s)(?<!per\s)\b(?P<word>(?i:{units.one_of(units.SCALE_WORDS)}))\b
      | {_SIGN}\s?['’]?(?P<letter>(?i:mm|mn|bn|[kmb]))\b
      | \((?P<alone>[KM])\)
      | (?<![\d,.])(?P<zeros>000(?:[,'’]000)?)(?!\d)""",
    re.VERBOSE,
)
_AMOUNT = re.compile(rf"{_SIGN}\s?\(?(?!000)\.?\d[\d,.]*|\d[\d,.]*\s?(?:%|percent\b)")
_EXCEPT = re.compile(r"\b(?:except|other than|excluding (?=share|per))[^)\n|]*", re.IGNORECASE)
_SHARES = re.compile(r"(?<!per )(?<!and )\bshares?\b[a-z ,]{0,40}?\bin (thousand|million)s", re.IGNORECASE)
_PER_SHARE = re.compile(r"per[\s-]+(?:\w+\s+)?share|par value", re.IGNORECASE)
_PERCENT = re.compile(r"%|\bper\s?cent(?:age)?s?\b|\bpct\b", re.IGNORECASE)
_HUNDREDTHS = re.compile(rf"(?<!per )(?<!\d[ -])\b(?:{units.one_of(units.HUNDREDTHS)})\b", re.IGNORECASE)
_MEASURES = units.UNIT_WORDS | {"m": "m", "mm": "mm"}
_MEASURED = re.compile(rf"(?:^(?=..)|(?<!\d)\(|\bin\s|,\s)({units.one_of(_MEASURES)})(?=\)|$)", re.IGNORECASE)


class Notation(NamedTuple):
    scale: float | None = None
    unit: str = ""
    share_scale: float | None = None
    """Where counts of shares are printed in another scale than money."""


@lru_cache(maxsize=8192)
def notation(text: str) -> Notation:
    """Reads "(in thousands, except per share data)", "€m", "$'000", "Rainfall (mm)" and the like."""
    text = _AMOUNT.sub("0", text.replace("_", " "))
    rule = _EXCEPT.sub("", text)
    if hundredths := _HUNDREDTHS.search(rule):
        return Notation(0.01, units.HUNDREDTHS[_spelling(hundredths[0]).lower()])
    if shares := _SHARES.search(text):
        scale = _scale(_SHARES.sub("", rule)) or _scale(rule)
        return Notation(scale, _unit(rule), units.SCALES[shares[1].lower()])
    exception = _EXCEPT.search(text)
    whole_shares = exception and "share" in _PER_SHARE.sub("", exception[0]).lower()
    return Notation(_scale(rule), _unit(rule), 1 if whole_shares else None)


def without_exceptions(text: str) -> str:
    """The text without "except per share amounts", which says what a figure is not."""
    return _EXCEPT.sub("", text)


def _scale(text: str) -> float | None:
    found = _SCALE.search(text)
    if not found:
        return None
    if found["zeros"]:
        return 1e3 if len(found["zeros"]) == 3 else 1e6
    return units.SCALES[(units.SCALE_WORDS | units.SCALE_LETTERS)[found[found.lastgroup or 0].lower()]]


def _unit(text: str) -> str:
    if currency := _CURRENCY.search(text):
        spelling = _spelling(currency[0])
        return units.CURRENCY_SIGNS.get(spelling) or units.CURRENCY_WORDS.get(spelling.lower(), "")
    if measured := _MEASURED.search(text):
        return _MEASURES.get(_spelling(measured[1]).lower(), "")
    return "%" if _PERCENT.search(text) else ""


def _spelling(words: str) -> str:
    return re.sub(r"[\s-]+", " ", words)
