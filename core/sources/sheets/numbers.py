"""Numbers as people type them into cells."""

import re
import unicodedata
from typing import NamedTuple

from core.sources.sheets.grid import Raw

_MARKS = (
    "- -- – — − . .. ... … : ? * ** x na n/a n.a. n.a n/m nm n.m. n.d. nd k.a. nan null none nil tbd tba "
    "missing \\n inf -inf infinity -infinity #n/a #div/0! #value! #ref! #num! #name? #null! #nv $- €- £- "
    "tbc pending unknown"
)
_MISSING = {*_MARKS.split(), "", "$ -", "€ -", "£ -", "not available", "no data"}

CURRENCY = (
    r"(?:US|[ACRS]|HK|NZ)?\$|[€£¥₹₩₽₺¢]|kr\.?|zł|Kč|"
    r"USD|EUR|GBP|JPY|CNY|RMB|CHF|CAD|AUD|NZD|HKD|SGD|INR|KRW|SEK|NOK|DKK|PLN|CZK|BRL|MXN|ZAR"
)
MEASURE = r"%|‰|pp|bps?|x|°[CF]|[kKMGT]Wh?|[km]?g|t|lbs?|oz|[kcm]m|ha|m[23]|bbl|ml|hrs?|hours|days|units|pcs"
_SCALE_WORDS = {3: "k thousand", 6: "m mm mn mio million", 9: "b bn billion", 12: "t tn trn trillion"}
SCALES = {word: power for power, words in _SCALE_WORDS.items() for word in words.split()}

# In small letters, t is a tonne and mm a millimetre.
_SPELLING = re.compile(
    rf"(?P<lead>[-+(]?) ?(?P<before>{CURRENCY})? ?(?P<inner>[-(]?) ?"
    r"(?P<digits>[0-9](?:[0-9.,' ]*[0-9])?|[.,][0-9]+)(?:[eE](?P<power>[-+]?[0-9]{1,2}))?"
    rf"(?P<close>[)-]?) ?(?P<scale>(?!(?:t|mm)\b)(?i:{'|'.join(SCALES)}))?"
    rf" ?(?P<after>{CURRENCY}|{MEASURE})?(?P<end>[)-]?)"
)
_WITH = {
    ".": re.compile(r"(?:\d*|[1-9]\d{0,2}(?:[,' ]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d+)?"),
    ",": re.compile(r"(?:\d*|[1-9]\d{0,2}(?:[.' ]\d{3})+)(?:,\d+)?"),
}
_PLAIN_DIGITS = {".": str.maketrans("", "", ",' "), ",": str.maketrans(",", ".", ".' ")}
_NOTE_MARK = re.compile(r"(?<=[\d%)])(?: ?[(\[]\d[)\]]| \([a-z]\)| ?[*†]){1,3}$")
_LOOKALIKES = str.maketrans("−–‐‑‒’", "-----'")


class Spelled(NamedTuple):
    """A number taken apart. Its value can still depend on which sign is the decimal mark."""

    digits: str
    marks: str
    """The decimal marks under which the digits make sense."""
    negative: bool
    power: int
    unit: str
    scale: str

    @property
    def ambiguous(self) -> bool:
        return len(self.marks) == 2 and ("." in self.digits or "," in self.digits)

    def value(self, mark: str, scaled: bool = False) -> float:
        digits = self.digits.translate(_PLAIN_DIGITS[mark if mark in self.marks else self.marks])
        power = self.power + (SCALES[self.scale.lower()] if scaled and self.scale else 0)
        return float(f"{'-' * self.negative}{digits}e{power}")


def is_missing(cell: Raw) -> bool:
    return isinstance(cell, str) and cell.lower() in _MISSING


def spelled(text: str) -> Spelled | None:
    if len(text) > 40:
        return None
    text = _NOTE_MARK.sub("", text) if text.endswith(("*", ")", "]", "†")) else text
    if not text.isascii():
        # A raised footnote mark would become a digit.
        text = unicodedata.normalize("NFKC", text.rstrip("¹²³⁴⁵⁶⁷⁸⁹")).translate(_LOOKALIKES)
    if not (match := _SPELLING.fullmatch(text)):
        return None
    lead, before, inner, digits, power, close, scale, after, end = match.groups("")
    signs = lead + inner + close + end
    marks = "".join(mark for mark, pattern in _WITH.items() if pattern.fullmatch(digits))
    if not marks or signs not in ("", "+", "-", "()"):
        return None
    return Spelled(digits, marks, signs in ("-", "()"), int(power or 0), f"{before} {after}".strip(), scale)


def is_number(cell: Raw) -> bool:
    return not isinstance(cell, str) or spelled(cell) is not None


def is_year(cell: Raw | None) -> bool:
    return re.fullmatch(r"(1[89]|2[01])\d\d(\.0)?", _NOTE_MARK.sub("", str(cell))) is not None
