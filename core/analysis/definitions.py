"""Reads measures.toml, the one table of standard lines and measures."""

import re
import tomllib
from collections.abc import Iterator
from importlib.resources import files
from typing import Literal

from core.evidence.glossary import SYNONYMS
from core.schemas.record import Record

StatementKind = Literal["income", "balance", "cash flow"]


class Definition(Record, extra="forbid"):
    """One entry. The top of measures.toml says what each field means."""

    key: str
    name: str
    names: tuple[str, ...] = ()
    statement: StatementKind | None = None
    also: StatementKind | None = None
    labels: tuple[str, ...] = ()
    concepts: tuple[str, ...] = ()
    formula: str = ""
    unit: Literal["money", "per share", "%", "x", "days"] = "money"
    sign: Literal["", "outflow", "expense"] = ""
    adds: bool = False
    rivals: str = ""
    after: str = ""
    shown: bool = True

    @property
    def all_names(self) -> tuple[str, ...]:
        return (self.name, *self.names, *_OTHER_NAMES.get(self.name.lower(), ()))


_OTHER_NAMES = {group[0]: group[1:] for group in SYNONYMS}
_TABLE = tomllib.loads(files(__package__).joinpath("measures.toml").read_text(encoding="utf-8"))
_WORDS: dict[str, str] = _TABLE.pop("words")
DEFINITIONS = {key: Definition(key=key, **entry) for key, entry in _TABLE.items()}


def pattern(text: str) -> re.Pattern[str]:
    """One of the table's patterns, with its {words} filled in."""
    return re.compile(text.format_map(_WORDS))


def _spellings(name: str) -> str:
    joints = {"to": r"(?:[\s-]+(?:to|over)[\s-]+|\s*/\s*)", "and": r",?\s+(?:and|&)\s+"}
    spaced = r"[\s,-]+".join(re.escape(word) for word in re.split(r"[\s,-]+", name.lower()))
    for word, joint in joints.items():
        spaced = spaced.replace(rf"[\s,-]+{word}[\s,-]+", joint)
    return re.sub("(?<=[a-z]{4})s$", "", spaced.replace("'", "['’]?")) + "s?"


_NAMED = sorted(
    ((name, entry.key) for entry in DEFINITIONS.values() for name in entry.all_names),
    key=lambda named: -len(named[0]),
)
_WHICH_NAME = re.compile("|".join(f"({_spellings(name)})" for name, _ in _NAMED), re.IGNORECASE)
# Searching with hundreds of groups is many times slower.
_NAME = re.compile(rf"\b(?=\w)(?:{'|'.join(_spellings(name) for name, _ in _NAMED)})(?!\w)", re.IGNORECASE)


def names_in(text: str) -> Iterator[tuple[int, int, str]]:
    """The start, end and key of each line or measure that a text names, the longest at each place."""
    for found in _NAME.finditer(text):
        if which := _WHICH_NAME.fullmatch(found[0]):
            yield found.start(), found.end(), _NAMED[(which.lastindex or 1) - 1][1]
