"""The proper names in some sources: their companies, segments and abbreviations."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property, lru_cache

from core.checking.lookup.entries import Row
from core.checking.lookup.words import Words, items_of, words_of
from core.evidence.file_choice import is_named
from core.evidence.terms import terms
from core.schemas.evidence import Excerpt, Source

_CAPITALS = re.compile(r"\b[A-Z][A-Z&]{1,6}\b")
_DEFINED = re.compile(r"\([“\"]?([A-Z][A-Z&]{1,6})s?[”\"]?\)")
_WHOLE = re.compile(r"(?i)\b(?:group|company(?!-[or])|consolidated|firm|overall|worldwide)\b")
_A_PART = words_of("segment group division business")


class Names:
    def __init__(self, excerpts: Sequence[Excerpt], rows: Sequence[Row]) -> None:
        self._excerpts, self._rows = excerpts, rows
        self._issuers = [source for source in dict.fromkeys(e.source for e in excerpts) if source.entity]
        self.of_companies = frozenset().union(*(words_of(source.entity or "") for source in self._issuers))
        self.words = lru_cache(maxsize=4096)(self._words)
        self.is_strange = lru_cache(maxsize=4096)(self._is_strange)
        self.scope = lru_cache(maxsize=4096)(self._scope)

    def companies(self, text: str) -> tuple[Source, ...]:
        """The sources whose issuers the text names."""
        words = frozenset(terms(_capitalised(text))) if self._issuers else frozenset()
        return tuple(source for source in self._issuers if is_named(source, words))

    def _is_strange(self, name: str) -> bool:
        """Whether no passage has this name."""
        return not any(name in excerpt.passage.text for excerpt in self._excerpts)

    def _words(self, text: str) -> Words:
        """The text's words, with what its abbreviations stand for and without the company's name."""
        unknown = (short for short in _CAPITALS.findall(text) if words_of(short) and not items_of(short))
        spelt = (self._abbreviations.get(short.replace("&", ""), "") for short in unknown)
        return words_of(text).union(*map(words_of, spelt)) - self.of_companies

    def _scope(self, text: str) -> Words | None:
        """The segment that the text names most fully. A capital tells "Display" from "display"."""
        words, proper = self.words(text), self.words(_capitalised(text))
        shares = {
            scope: len(scope & words) / len(scope)
            for scope, first in self._segments.items()
            if (scope <= words and (len(scope) > 1 or scope & proper)) or first & proper
        }
        best = max(shares, key=lambda scope: (shares[scope], len(scope)), default=None)
        return best or (frozenset() if _WHOLE.search(text) else None)

    def of_scope(self, scope: str | None) -> Words:
        """The words that tell a segment from the company."""
        return self.words(scope or "") - _A_PART or self.words(scope or "")

    @cached_property
    def _segments(self) -> dict[Words, Words]:
        """Each segment's words, and the first of them if no other segment has that word."""
        names = sorted({name for row in self._rows for name in (row.fact.scope or "").split(", ")})
        found = {scope: name for name in names if (scope := self.of_scope(name))}
        uses = Counter(word for scope in found for word in scope)
        firsts = {
            scope: next(filter(None, map(self.words, name.split())), scope) for scope, name in found.items()
        }
        return {scope: frozenset(w for w in first if uses[w] == 1) for scope, first in firsts.items()}

    @cached_property
    def _abbreviations(self) -> dict[str, str]:
        """By the sources' own definitions, or else by the initials of a label."""
        labels = Counter(row.fact.scope or row.fact.label for row in self._rows if row.form == "cell")
        found = {
            short: label for label, _ in labels.most_common()[::-1] if len(short := _initials(label)) > 2
        }
        for text in (excerpt.passage.text for excerpt in self._excerpts):
            for defined in _DEFINED.finditer(text):
                short, words = (
                    defined[1].replace("&", ""),
                    text[max(0, defined.start() - 80) : defined.start()].split(),
                )
                tails = (" ".join(words[n:]) for n in reversed(range(len(words))))
                if name := next((tail for tail in tails if _initials(tail)[:2] == short[:2]), ""):
                    found[short] = name
        return found


def _capitalised(text: str) -> str:
    return " ".join(word for word in text.split() if not word.islower())


def _initials(name: str) -> str:
    return "".join(word[0] for word in re.findall(r"[A-Za-z]+", name) if terms(word)).upper()
