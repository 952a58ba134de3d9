"""Turns a label or a clause into the words that say what a figure measures."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from core.checking.figures.vocabulary import (
    FALL,
    FILLER,
    FILLER_WORDS,
    GENERAL,
    LABEL_FILLER,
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
    joined: bool = False
    """Tied to the words before it by a preposition: "revenue from licences"."""
    owner: bool = False
    """Followed by "'s"."""
    in_label: bool = False

    @cached_property
    def filler(self) -> bool:
        plain = self.text.lower() in LABEL_FILLER if self.in_label else _is_filler(self.text, self.stem)
        return plain and not self.concept

    @property
    def general(self) -> bool:
        return self.stem in GENERAL

    @property
    def capitalised(self) -> bool:
        return not self.text.islower() and not self.text.isdigit()

    def among(self, keys: frozenset[str]) -> bool:
        return self.key in keys or self.concept in keys


Words = tuple[Word, ...]

_TOKEN = re.compile(
    r"\b(?:[A-Za-z]\.){2,}|\d+(?:[.,]\d+)*|[^\W_]+(?:&\w+)?(?P<owner>['’]s\b|(?<=s)['’](?!\w))?|[,;:()¤]"
)
_TAKES_AN_OBJECT = re.compile(r" an? ")
_LINKS = frozenset(("of", "from", "in", "for", "on"))
_WITHIN_PHRASE = frozenset(("and", "the", "its", "our", "their"))
_RESPELLED = (
    (re.compile(rf"\bbefore (?=(?:{RISE.pattern}|{FALL.pattern}|reaching|ending)\b)"), ""),
    (re.compile(r"\((?:\d|[a-z])\)"), ""),
    (
        re.compile(
            r"(?:,|\b(?:is|was|are|were|remain(?:s|ed)?)) (?:by far )?(?:the|its) (?:\w+['’]s )?(?:[a-z]+-)?"
            r"(?:(?:larg|bigg|small|strong|weak|fast)est|dominant|leading|main|top|core|standout)\b"
            r"(?:[ -](?!(?:in|for|at|with) [a-z])[a-z]+){0,4}[ ¤]*(?:,|\.$|\b(?=(?:at|with)\b))"
        ),
        ",",
    ),
    (
        re.compile(
            r"\b(?:began|started|opened|entered) (?:the )?(?:year|quarter|¤+) (?=with|at)|\bthe start of\b"
        ),
        "beginning ",
    ),
    (re.compile(r"(?i)\bin (?:dollar|absolute|nominal|relative) terms\b|(?<=¤ )base(?:line)?(?= of)"), ""),
    (re.compile(r"\bpaid (?:back|off|down)\b"), "repaid"),
    (re.compile(r"\bworks out\b"), ""),
    (re.compile(r"\bNOLs?\b"), "net operating loss"),
    (
        re.compile(r"\b(?:P/?E|(?i:price[\s/-](?:to[\s-])?earnings))\b(?i: ratio| multiple)?"),
        "price earnings",
    ),
    (re.compile(r"\b(?:consumed|absorbed|used up)\b"), "used"),
    (re.compile(r"\b(?:returned|swung|moved|slipped|fell) (?:back )?(?:in)?to (?:an? )?(?=profit|loss)"), ""),
    (re.compile(r"\b(?:overtook|outsold|eclipsed)(?: the)?(?: [A-Z][\w.&]*)+"), ""),
    (re.compile(r"(?i)\bmarket capitali[sz]ation"), "market cap"),
    (re.compile(r"\btrade[sd] (?:at|on(?= an? ))\b"), "at"),
    (
        re.compile(
            r"(?i)\b(?:in|to|per) the (?:notes(?: to the (?:accounts|financial statements))?"
            r"|accounts)\b(?! (?:pay|rec|due))"
        ),
        "",
    ),
    (re.compile(r"\bnon[\s-](?=current|controlling|cash|operating|recurring)", re.IGNORECASE), "non"),
    (re.compile(r"\bcarry[\s-](?=forward|over)", re.IGNORECASE), "carry"),
    (re.compile(r"\bpre-?tax\b", re.IGNORECASE), "before tax"),
    (re.compile(r"(?i)\bUnited States\b"), "U.S."),
    (re.compile(r"(?i)\bUnited Kingdom\b"), "U.K."),
    (
        re.compile(
            r"\b(?:balance sheet|income statement|cash flow statement|annual report"
            r"|(?:form )?10-[KQ])s?\b(?= ?(?:shows?|list|report|put|record|state|,|$))",
            re.I,
        ),
        "",
    ),
    (re.compile(r"(?<=\w)['’](?:re|ve|d|ll|t)\b"), ""),
)


@lru_cache(maxsize=4096)
def words(text: str) -> Words:
    for pattern, spelling in _RESPELLED:
        text = pattern.sub(spelling, text)
    found: list[Word] = []
    phrase, joined = 0, False
    for token in _TOKEN.finditer(text):
        spelled = token[0].removesuffix(token["owner"] or "")
        lower = spelled.lower().replace(".", "") if spelled[0].isalpha() else spelled
        if lower in _LINKS or lower in _WITHIN_PHRASE:
            joined = joined or lower in _LINKS
            continue
        if _TAKES_AN_OBJECT.match(text, token.end()) and spelled.islower():
            phrase, joined = phrase + 1, False
        stems = () if lower in STOP_WORDS else _stems(lower)
        if spelled == "A" and found and found[-1].text.lower() in ("series", "class"):
            stems = (lower,)
        found += [
            Word(spelled, stem, SAME.get(stem, stem), "", phrase, joined, bool(token["owner"]))
            for stem in stems
        ]
        if not stems or token["owner"] or (stems[0] in FILLER and lower.endswith("ed")):
            phrase, joined = phrase + 1, False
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
    return tuple(terms(word))


def _with_concepts(found: list[Word]) -> Words:
    """A loss is the same line item as a profit; its sign is checked with the value."""
    stems = [SAME["loss"] if word.stem == "loss" else word.stem for word in found]
    for start, end, item in LINE_ITEMS.find(stems):
        found[start:end] = [replace(word, concept=item) for word in found[start:end]]
    return tuple(found)


@lru_cache(maxsize=4096)
def label_words(text: str) -> Words:
    return tuple(replace(word, in_label=True) for word in words(text))


def keys(*groups: Iterable[Word]) -> frozenset[str]:
    return frozenset(key for group in groups for word in group for key in (word.key, word.concept) if key)


def telling(group: Iterable[Word]) -> Words:
    return tuple(word for word in group if not word.filler)
