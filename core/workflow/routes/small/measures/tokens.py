"""Reads a question's words as names of lines and measures, years, numbers and symbols."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from core.analysis.definitions import DEFINITIONS, Definition
from core.evidence.glossary import Phrases
from core.evidence.terms import terms

# Statements give these after allowances or depreciation, so "net" adds nothing to their names.
_NET = ("receivables", "inventories", "ppe")
# Stop words are not compared, so "revenue and operating margin" would begin with "revenue from operations".
_JOINT, _JOINED = re.compile(r",? (?:and|&) |, ", re.IGNORECASE), "jointword"
# These say what is done to a line, which a question may do over any years.
_OVER_TIME = ("revenue_growth", "eps_growth")


def _names(entry: Definition) -> Iterable[tuple[str, str]]:
    for plain in entry.all_names:
        # Asked for by name, net income is the row of that name, which has any minority's share in it.
        key = "group_net_income" if entry.key == "net_income" and "attributable" not in plain else entry.key
        for name in (plain, f"net {plain}", f"{plain} net") if key in _NET else (plain,):
            yield from ((spelling, key) for spelling in (name, name.replace(",", "")))


NAMES = Phrases(
    (_JOINT.sub(f" {_JOINED} ", name), key)
    for entry in DEFINITIONS.values()
    if entry.key not in _OVER_TIME
    for name, key in _names(entry)
)

_SYMBOL = re.compile(r"([()*/+%]|(?<=\s)-(?=\s))")
_SPELLINGS = {
    r"\b(?:FY|CY) ?['’]?(\d\d)\b": r"20\1",
    r"(?<=\d{4})\s*[-–]\s*(?=(?:FY ?)?\d{4})": " to ",
    r"\b(?:less|minus)\b|−": " - ",
    r"(?<=how much )cash(?= (?:did|does) .*\b(?:have|hold)\b)": "cash balance",
    r"\bplus\b": "+",
    r"\bdivided by\b|÷": "/",
    r"\bmultiplied by\b|×": "*",
    r"\bper ?cent(?:age|s)?\b(?: points\b)?": "%",
    **{rf"\b{word}(?=[- ]year)": str(n) for n, word in enumerate(("two", "three", "four", "five"), 2)},
}
_SILENT = frozenset(terms(f"{_JOINED} fy fiscal total unadjusted reported consolidated between"))
AVERAGE, CHANGE = terms("average change")


class Token(NamedTuple):
    kind: str
    """One of "name", for a line or a measure; "year", "number", "symbol" or "word"."""
    text: str
    """For a name, its key."""


def tokens(text: str) -> list[Token]:
    for spelling, meaning in _SPELLINGS.items():
        text = re.sub(spelling, meaning, text, flags=re.IGNORECASE)
    found: list[Token] = []
    for piece in _SYMBOL.split(text):
        if piece in set("()*/+%-"):
            found.append(Token("symbol", piece))
            continue
        words = terms(_JOINT.sub(f" {_JOINED} ", piece))
        named = [Token(_kind(word), word) for word in words]
        for start, end, name in reversed(list(NAMES.find(words))):
            named[start:end] = [Token("name", name)]
        found += [token for token in named if token.text not in _SILENT]
    return found


def _kind(word: str) -> str:
    return "year" if re.fullmatch(r"(?:19|20)\d\d", word) else "number" if word[0].isdigit() else "word"


def years_in(found: Iterable[Token]) -> list[int]:
    return sorted({int(token.text) for token in found if token.kind == "year"})


class NotUnderstood(Exception):
    """Some word has no place in the formula, so any result might answer another question."""


def name_of(key: str) -> str:
    """What a sentence calls a line or a measure."""
    if key == "group_net_income":
        return "net income"
    return DEFINITIONS[key].name if key in DEFINITIONS else key
