"""The scale and unit that a caption, header or label states for the numbers under it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from core.evidence import units

_SIGN = rf"(?<![A-Za-z])(?:{units.one_of(units.CURRENCY_SIGNS)})"
_CURRENCY = re.compile(rf"{_SIGN}(?![A-Za-z]{{3}})|\b(?i:{units.one_of(units.CURRENCY_WORDS)})\b")
EXCHANGE_RATE = re.compile(rf"(?P<quoted>{_CURRENCY.pattern}) per (?:{_CURRENCY.pattern})")
_SCALE = re.compile(
    rf"""(?<![\d.,]\s)(?<![\d.,])(?<!of\s)\b(?P<word>(?i:{units.one_of(units.SCALE_WORDS)}))\b
      | {_SIGN}\s?['’]?(?P<letter>(?i:mm|mn|bn|[kmb]))\b
      | \((?P<alone>[KM])\)
      | (?<![\d,.])(?P<zeros>000(?:[,'’]000)?)(?!\d)""",
    re.VERBOSE,
)
_AMOUNT = re.compile(rf"{_SIGN}\s?\(?(?!000)\d[\d,.]*|\d[\d,.]*\s?(?:%|percent\b)")
_EXCEPT = re.compile(r"\b(?:except|other than|excluding (?=share|per))[^)\n|]*", re.IGNORECASE)
_SHARES = re.compile(r"\bshares?\b[a-z ,]{0,40}?\bin (thousand|million)s", re.IGNORECASE)
_PER_SHARE = re.compile(r"per[\s-]+(?:\w+\s+)?share|par value", re.IGNORECASE)
_PERCENT = re.compile(r"%|\bper\s?cent(?:age)?s?\b|\bpct\b|_pct\b", re.IGNORECASE)
_HUNDREDTHS = re.compile(rf"(?<!per )\b(?:{units.one_of(units.HUNDREDTHS)})\b", re.IGNORECASE)
_SHORT = {"m": "m", "mm": "mm"}
_MEASURED = re.compile(
    rf"(?:^|\(|\bin\s|,\s)(?P<unit>{units.one_of([*units.UNIT_WORDS, *_SHORT])})(?=\)|$)", re.IGNORECASE
)


@dataclass(frozen=True)
class Notation:
    scale: float | None = None
    unit: str = ""
    share_scale: float | None = None
    """Where counts of shares are printed in another scale than money."""
    has_exceptions: bool = False

    def over(self, wider: "Notation") -> "Notation":
        """This notation, completed by that of the column or table around it."""
        measured = self.unit and self.unit not in units.CURRENCIES
        return Notation(
            self.scale or (None if measured else wider.scale),
            self.unit if self.unit not in ("", "$") else wider.unit if self._yields_to(wider) else self.unit,
            self.share_scale or self.scale or wider.share_scale,
            self.has_exceptions or (wider.has_exceptions and not self.scale),
        )

    def _yields_to(self, wider: "Notation") -> bool:
        return not self.unit or units.convert(1, "$", wider.unit) is not None


@lru_cache(maxsize=8192)
def notation(text: str) -> Notation:
    """Reads "(in thousands, except per share data)", "€m", "$'000", "Rainfall (mm)" and the like."""
    text = _AMOUNT.sub("0", text.replace("_", " "))
    exception = _EXCEPT.search(text)
    rule = _EXCEPT.sub("", text)
    scale, unit = _scale(rule), _unit(rule)
    if hundredths := _HUNDREDTHS.search(rule):
        scale, unit = 0.01, units.HUNDREDTHS[re.sub(r"[\s-]+", " ", hundredths[0].lower())]
    share_scale = None
    if shares := _SHARES.search(text):
        share_scale = units.SCALES[shares[1].lower()]
        scale = _scale(_SHARES.sub("", rule)) or scale
    elif exception and "share" in _PER_SHARE.sub("", exception[0]).lower():
        share_scale = 1
    return Notation(scale, unit, share_scale, bool(exception))


@lru_cache(maxsize=64)
def currencies_in(text: str) -> frozenset[str]:
    return frozenset(_unit(found[0]) for found in _CURRENCY.finditer(text)) - {""}


def segment_named(headings: Sequence[str]) -> str:
    """The one segment that a passage is about: "Retail Segment", or "Retail" under "Segments"."""
    if not headings:
        return ""
    if named := re.fullmatch(r"(?i)((?:[\w&-]+ ){1,4})segment", headings[-1]):
        return "" if re.search(r"(?i)\b(?:by|reportable|business|operating)\b", named[1]) else named[1]
    return headings[-1] if len(headings) > 1 and re.search(r"(?i)\bsegments\W*$", headings[-2]) else ""


def without_notation(label: str) -> str:
    """A label's own words."""
    if notation(label) == Notation():
        return label
    if rate := EXCHANGE_RATE.match(label):
        return label[rate.end("quoted") :]
    plain = _CURRENCY.sub(" ", _SCALE.sub(" ", _EXCEPT.sub("", label)))
    return re.sub(r"(?i)\((?:\W|\b(?:in|of)\b)*?\)", " ", plain)


def _scale(text: str) -> float | None:
    found = _SCALE.search(text)
    if not found:
        return None
    if found["zeros"]:
        return 1e3 if len(found["zeros"]) == 3 else 1e6
    return units.SCALES[(units.SCALE_WORDS | units.SCALE_LETTERS)[found[found.lastgroup or 0].lower()]]


def _unit(text: str) -> str:
    if currency := _CURRENCY.search(text):
        spelling = re.sub(r"[\s-]+", " ", currency[0])
        return units.CURRENCY_SIGNS.get(spelling) or units.CURRENCY_WORDS[spelling.lower()]
    if measured := _MEASURED.search(text):
        return (units.UNIT_WORDS | _SHORT).get(re.sub(r"[\s-]+", " ", measured["unit"].lower()), "")
    return "%" if _PERCENT.search(text) else ""
