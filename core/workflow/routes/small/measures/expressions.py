"""Reads words such as "revenue / average total assets" as a formula over statement lines."""

import re
import tomllib
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib.resources import files
from typing import NamedTuple

from core.evidence.glossary import SYNONYMS, Phrases
from core.evidence.terms import terms

_DATA = tomllib.loads(files(__package__).joinpath("measures.toml").read_text(encoding="utf-8"))


def _first(names: str) -> str:
    return names.split(";")[0]


STATEMENT_OF: dict[str, str] = {
    _first(line): kind for kind, lines in _DATA["lines"].items() for line in lines
}
OUTFLOWS: frozenset[str] = frozenset(_DATA["signs"]["outflows"])
LABELS = {line: re.compile(pattern, re.IGNORECASE) for line, pattern in _DATA["labels"].items()}
STANDARD: dict[str, str] = {_first(names): words for names, words in _DATA["measures"].items()}

_ENTRIES = [*(line for lines in _DATA["lines"].values() for line in lines), *_DATA["measures"]]
_OTHER_NAMES = {group[0]: group for group in SYNONYMS}
# Stop words are not compared, so "revenue and operating margin" would begin with "revenue from operations".
_JOINT, _JOINED = re.compile(r",? (?:and|&) |, ", re.IGNORECASE), "jointword"
NAMES = Phrases(
    (_JOINT.sub(f" {_JOINED} ", spelling), _first(entry))
    for entry in _ENTRIES
    for plain in (*entry.split(";"), *_OTHER_NAMES.get(_first(entry).lower(), ()))
    for name in ((plain, f"net {plain}", f"{plain} net") if entry in _DATA["net"]["lines"] else (plain,))
    for spelling in (name, name.replace(",", ""))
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


@dataclass
class Expander:
    """Writes formulas over m1, m2..., and keeps the list of what those stand for."""

    definitions: Mapping[str, Sequence[Token]]
    """The question's own, which come before the standard ones."""
    base_year: int
    """The year that the years in those definitions are relative to."""
    printed: Collection[str]
    """The lines that the statements hold."""
    inputs: list[tuple[str, int]] = field(default_factory=list)
    used: set[str] = field(default_factory=set)
    """Every name that was met on the way."""

    def formula(self, expression: Sequence[Token], year: int, within: tuple[str, ...] = ()) -> str:
        # One letter a token, so that the grammar of an operand can be a pattern.
        letters = "".join(_letter(token) for token in expression)
        parts = []
        for found in re.finditer(r"y?[ac]?y?Ny?y?|.", letters):
            group = expression[found.start() : found.end()]
            if "N" in found[0]:
                parts.append(self._operand(group, year, within))
            elif group[0].kind in ("symbol", "number"):
                parts.append(group[0].text)
            else:
                raise NotUnderstood(group[0].text)
        return re.sub(r"(?<=\() | (?=\))| ?%", "", " ".join(parts))

    def _operand(self, group: Sequence[Token], year: int, within: tuple[str, ...]) -> str:
        (name,) = (token.text for token in group if token.kind == "name")
        words = {token.text for token in group if token.kind == "word"}
        years = [stated + year - self.base_year for stated in years_in(group)] or [year]
        if not words and len(years) == 1:
            return self._value(name, years[0], within)
        if not words or len(years) > 2 or years[-1] - years[0] > 1:
            raise NotUnderstood(name)
        earlier, later = (self._value(name, when, within) for when in (years[-1] - 1, years[-1]))
        return f"(({earlier} + {later}) / 2)" if AVERAGE in words else f"({later} - {earlier})"

    def _value(self, name: str, year: int, within: tuple[str, ...]) -> str:
        self.used.add(name)
        if name in within:
            raise NotUnderstood(name)
        known = STANDARD if name in self.printed else STANDARD | _DATA["derived"]
        if definition := self.definitions.get(name) or tokens(known.get(name, "")):
            return f"({self.formula(definition, year, (*within, name))})"
        if (name, year) not in self.inputs:
            self.inputs.append((name, year))
        return f"m{self.inputs.index((name, year)) + 1}"


def _letter(token: Token) -> str:
    if token.kind == "word":
        return {AVERAGE: "a", CHANGE: "c"}.get(token.text, "w")
    return {"name": "N", "year": "y"}.get(token.kind, "s")
