"""Analysts' words against the words of filings. The entries are in glossary.toml."""

import tomllib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from importlib.resources import files
from typing import Generic, TypeVar

from core.evidence.terms import terms

Meaning = TypeVar("Meaning")


class Phrases(Generic[Meaning]):
    """Finds known phrases among a text's terms, taking the longest at each place."""

    def __init__(self, meanings: Iterable[tuple[str, Meaning]]) -> None:
        self._meanings = {key: meaning for phrase, meaning in meanings if (key := tuple(terms(phrase)))}
        self._lengths: dict[str, list[int]] = {}
        for key in sorted(self._meanings, key=len, reverse=True):
            if len(key) not in self._lengths.setdefault(key[0], []):
                self._lengths[key[0]].append(len(key))

    def find(self, words: Sequence[str]) -> Iterator[tuple[int, int, Meaning]]:
        end = 0
        for start, word in enumerate(words):
            if word not in self._lengths or start < end:
                continue
            for length in self._lengths[word]:
                if (key := tuple(words[start : start + length])) in self._meanings:
                    end = start + len(key)
                    yield start, end, self._meanings[key]
                    break

    def meanings(self, words: Sequence[str]) -> list[Meaning]:
        return [meaning for _, _, meaning in self.find(words)]


def _by_each_name(section: Mapping[str, list[str]]) -> Phrases[list[str]]:
    return Phrases((name, entry) for names, entry in section.items() for name in names.split(";"))


_DATA = tomllib.loads(files("core.evidence").joinpath("glossary.toml").read_text(encoding="utf-8"))

SYNONYMS: tuple[tuple[str, ...], ...] = tuple((name, *others) for name, others in _DATA["same"].items())
"""Each group holds the names of one and the same line item."""

LINE_ITEMS = Phrases((name, f"={group[0]}") for group in SYNONYMS for name in group)
INPUTS = _by_each_name(_DATA["inputs"])
RELATED = _by_each_name(_DATA["related"])
BOILERPLATE = _by_each_name(_DATA["boilerplate"])
STATEMENTS = Phrases((name, kind) for kind, entry in _DATA["statements"].items() for name in entry["names"])
STATEMENT_LINES: dict[str, list[str]] = {kind: entry["lines"] for kind, entry in _DATA["statements"].items()}


def canonical(text: str) -> list[str]:
    """The text's terms, with one token for each name of a line item: "capex" is "=capital expenditures"."""
    words = terms(text)
    for start, end, item in reversed(list(LINE_ITEMS.find(words))):
        words[start:end] = [item]
    return words
