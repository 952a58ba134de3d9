"""Turns a label or a clause into the words that say what a figure measures."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from core.checking.figures.spellings import respelled
from core.checking.figures.vocabulary import (
    FALL,
    FILLER,
    FILLER_WORDS,
    GENERAL,
    LABEL_FILLER,
    MEASURES,
    NOUNS,
    QUALIFIERS,
    RISE,
    SAME,
)
from core.evidence.glossary import LINE_ITEMS
from core.evidence.terms import STOP_WORDS, terms


@dataclass(frozen=True)
class Word:
    text: str
    stem: str
    key: str
    """The stem, or the one chosen for its synonyms."""
    concept: str = ""
    """The glossary's name for the phrase that it is part of."""
    phrase: int = 0
    """Words with the same number belong to one noun phrase."""
    depth: int = 0
    """How many prepositions of its phrase come before it: 1 for "licences" in "revenue from licences"."""
    owner: bool = False
    """Followed by "'s"."""
    listed: bool = False
    """It follows "and"."""
    in_label: bool = False

    @cached_property
    def filler(self) -> bool:
        plain = self.text.lower() in LABEL_FILLER if self.in_label else _is_filler(self.text, self.stem)
        return plain and not self.concept

    @property
    def joined(self) -> bool:
        return self.depth > 0

    @property
    def general(self) -> bool:
        return self.stem in GENERAL

    @property
    def measure(self) -> bool:
        """Whether it says what kind of amount something is, and not whose or of what."""
        return self.stem in MEASURES or self.key in MEASURES or bool(self.concept)

    @property
    def capitalised(self) -> bool:
        return not self.text.islower() and not self.text.isdigit()

    def among(self, keys: frozenset[str]) -> bool:
        return self.key in keys or self.concept in keys


Words = tuple[Word, ...]

_TOKEN = re.compile(
    r"\b(?:[A-Za-z]\.){2,}|\d+(?:[.,]\d+)*|[^\W_]+(?:&\w+)?(?P<owner>['’]s\b|(?<=s)['’](?!\w))?|[,;:()¤&]"
)
_TAKES_AN_OBJECT = re.compile(r" an? ")
_LINKS = frozenset(("of", "from", "in", "for", "on"))
_LINKS_AFTER_A_MEASURE = frozenset(("to", "at", "by"))
_WITHIN_PHRASE = frozenset(("and", "&", "the", "its", "our", "their"))


@lru_cache(maxsize=4096)
def words(text: str) -> Words:
    text = respelled(text)
    found: list[Word] = []
    phrase, depth, listed = 0, 0, False
    last: Word | None = None
    for token in _TOKEN.finditer(text):
        spelled = token[0].removesuffix(token["owner"] or "")
        lower = spelled.lower().replace(".", "") if spelled[0].isalpha() else spelled
        if lower in _LINKS or lower in _WITHIN_PHRASE:
            depth += lower in _LINKS
            listed = lower in ("and", "&") or (listed and lower not in _LINKS)
            continue
        if _TAKES_AN_OBJECT.match(text, token.end()) and spelled.islower():
            phrase, depth = phrase + 1, 0
        stems = () if lower in STOP_WORDS else _stems(lower)
        if spelled == "A" and found and found[-1].text.lower() in ("series", "class"):
            stems = (lower,)
        found += [
            Word(spelled, stem, SAME.get(stem, stem), "", phrase, depth, bool(token["owner"]), listed)
            for stem in stems
        ]
        listed = False
        if not stems or token["owner"] or (stems[0] in FILLER and lower.endswith("ed")):
            # "Sales to hospitals" are some of the sales; in "sales rose to" nothing is narrowed.
            narrows = (
                lower in _LINKS_AFTER_A_MEASURE
                and last is not None
                and last.stem in MEASURES
                and not last.text.endswith("ed")
            )
            phrase, depth = (phrase, depth + 1) if narrows else (phrase + 1, 0)
        last = found[-1] if stems else None
    return _with_concepts(found)


@lru_cache(maxsize=8192)
def _is_filler(text: str, stem: str) -> bool:
    if text.lower() in NOUNS:
        return False
    return (
        stem in FILLER
        or text.lower() in FILLER_WORDS
        or (bool(RISE.fullmatch(text) or FALL.fullmatch(text)) and stem not in QUALIFIERS)
    )


@lru_cache(maxsize=8192)
def _stems(word: str) -> tuple[str, ...]:
    # What was received is no receivable.
    return ("receipt",) if word in ("receive", "receives", "received") else tuple(terms(word))


def _with_concepts(found: list[Word]) -> Words:
    """A loss is the same line item as a profit; its sign is checked with the value."""
    stems = [SAME["loss"] if word.stem == "loss" else word.stem for word in found]
    for start, end, item in LINE_ITEMS.find(stems):
        found[start:end] = [replace(word, concept=item) for word in found[start:end]]
    return tuple(found)


@lru_cache(maxsize=4096)
def label_words(text: str) -> Words:
    found = words(text)
    # Before an "and", commas separate the items of a list too.
    items = words(re.sub(r",(?=.*\band\b)", " and", text)) if "," in text else found
    flags = items if len(items) == len(found) else found
    return tuple(
        replace(word, in_label=True, listed=its.listed) for word, its in zip(found, flags, strict=True)
    )


def keys(*groups: Iterable[Word]) -> frozenset[str]:
    return frozenset(key for group in groups for word in group for key in (word.key, word.concept) if key)


def telling(group: Iterable[Word]) -> Words:
    return tuple(word for word in group if not word.filler)
