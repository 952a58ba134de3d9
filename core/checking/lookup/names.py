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
        self.of_companies = frozenset().union(*(self._of_company(source) for source in self._issuers))
        self.words = lru_cache(maxsize=4096)(self._words)
        self.is_strange = lru_cache(maxsize=4096)(self._is_strange)
        self.scope = lru_cache(maxsize=4096)(self._scope)

    @staticmethod
    def _of_company(source: Source) -> Words:
        """A company that is named after its segments leaves their names to them."""
        name = words_of(source.entity or "")
        return name.difference(*(part for part in map(words_of, source.segments) if part < name))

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
        found = words_of(text).union(*map(words_of, spelt)) - self.of_companies
        return frozenset(map(self._in_full, found))

    def _in_full(self, word: str) -> str:
        """A word that the sources lack may be clipped from one in their labels, as "vol" from "volume"."""
        if len(word) < 3 or word in self._used or items_of(word):
            return word
        return next((label for label in self._in_labels if label.startswith(word)), word)

    @cached_property
    def _used(self) -> Words:
        return frozenset().union(*(row.name | row.beside for row in self._rows))

    @cached_property
    def _in_labels(self) -> list[str]:
        """The commonest first."""
        uses = Counter(word for row in self._rows if row.form == "cell" for word in row.name | row.beside)
        return sorted(uses, key=lambda word: (-uses[word], word))

    def _scope(self, text: str) -> Words | None:
        """The segment that the text names most fully. A capital tells "Display" from "display"."""
        words, proper = self.words(text), self.words(_capitalised(text))
        shares = {
            scope: len(scope & words) / len(scope)
            for scope, first in self._segments.items()
            if (scope <= words and (len(scope) > 1 or scope & proper)) or first & proper
        }
        best = max(shares, key=lambda scope: (shares[scope], len(scope)), default=None)
        within = [scope for scope in self._segments if words and words == proper and words < scope]
        return (
            best
            or (within[0] if len(within) == 1 else None)
            or (frozenset() if _WHOLE.search(text) else None)
        )

    def scope_over(self, headings: Sequence[str]) -> Words | None:
        """The nearest heading's. A memo's title may mention a segment without being about it."""
        named = [(self.scope(heading), self.words(heading)) for heading in headings]
        titled = [scope for scope, words in named[:1] if len(words - (scope or words)) <= 3]
        found = reversed([*titled, *(scope for scope, _ in named[1:])])
        return next((scope for scope in found if scope is not None), None)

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
