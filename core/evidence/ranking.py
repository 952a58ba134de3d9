"""Finds the passages that answer a question. docs/files.md describes the method."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import accumulate, chain, zip_longest

import bm25s  # type: ignore[import-untyped]
import numpy as np
from numpy.typing import NDArray

from core.evidence.file_choice import file_weights, is_named, name_words
from core.evidence.glossary import BOILERPLATE
from core.evidence.question import Question, parse_question, search_terms
from core.evidence.statement_pages import parts_holding, primary_statements
from core.evidence.terms import terms
from core.schemas.evidence import Document, Excerpt, Passage

_SURROUNDINGS = 0.4
"""The weight of a term that is elsewhere on the passage's page, or in its document if that has no pages."""
_OWN_NAME = 0.03
"""A filing says "we". Its issuer's name is rare in it, and mostly marks signatures and exhibits."""
_BOILERPLATE = 0.7
_SAME_PAGE = 0.8
"""What is left of a passage's score for each better passage from its page."""


class Index:
    """Never changes once built, so threads may share it."""

    def __init__(self, documents: Iterable[Document]) -> None:
        self.documents = list({d.source.id: d for d in documents if d.passages}.values())
        self.excerpts = [Excerpt(passage=p, source=d.source) for d in self.documents for p in d.passages]
        self._sizes = [len(document.passages) for document in self.documents]
        self._starts = list(accumulate(self._sizes, initial=0))
        self._statements = [primary_statements(document.passages) for document in self.documents]
        self._names = frozenset(word for d in self.documents for word in name_words(d.source)[:2])
        self._standing = np.array([_standing(excerpt) for excerpt in self.excerpts])
        self._boilerplate = _boilerplate(self.excerpts)
        pages = [(excerpt.source.id, excerpt.passage.page) for excerpt in self.excerpts]
        opens_page = [n == 0 or page != pages[n - 1] for n, page in enumerate(pages)]
        self._page_starts = np.flatnonzero(opens_page)
        self._page_of = np.cumsum(opens_page) - 1

        self._ids: dict[str, int] = {}
        found_by = (_passage_terms(excerpt.passage) for excerpt in self.excerpts)
        corpus = [[self._ids.setdefault(term, len(self._ids)) for term in held] for held in found_by]
        self._bm25 = bm25s.BM25(k1=1.2, b=0.6)
        if self._ids:
            self._bm25.index((corpus, self._ids), create_empty_token=False, show_progress=False)

    def search(self, query: str, top: int, without: Collection[str] = ()) -> list[Excerpt]:
        """Best first, and only passages that share something with the query. `without` holds source ids."""
        if not self._ids or top < 1:
            return []
        question, files, scores = self._judge(query, without)
        ranked = self._spread(scores, top)
        statements = self._statement_passages(question, files, scores)
        if question.statements_first:
            order = [*statements[:4], *ranked[:1], *statements[4:], *ranked]
        else:
            order = [*ranked[:3], *statements[:1], *ranked[3:]]
        return [self.excerpts[n] for n in list(dict.fromkeys(order))[:top]]

    def _judge(
        self, query: str, without: Collection[str]
    ) -> tuple[Question, list[float], NDArray[np.float64]]:
        """The question, how well each file suits it, and each passage's score."""
        question = parse_question(query, self._names)
        sources = [document.source for document in self.documents]
        suited = zip(sources, file_weights(sources, question), strict=True)
        files = [0 if source.id in without else weight for source, weight in suited]
        scores = self._scores(question.weights) * self._standing * np.repeat(files, self._sizes)
        for words, passages in self._boilerplate.items():
            if question.words.isdisjoint(words):
                scores[passages] *= _BOILERPLATE
        return question, files, scores

    def _scores(self, weights: Mapping[str, float]) -> NDArray[np.float64]:
        own = np.zeros(len(self.excerpts))
        around = np.zeros(len(self._page_starts))
        for term, weight in weights.items():
            if term in self._ids:
                scores = weight * self._bm25.get_scores_from_ids([self._ids[term]])
                if not self._names.isdisjoint(term.split()):
                    owns = [
                        not set(term.split()).isdisjoint(name_words(d.source)[:2]) for d in self.documents
                    ]
                    scores *= np.repeat(np.where(owns, _OWN_NAME, 1), self._sizes)
                own += scores
                around += np.maximum.reduceat(scores, self._page_starts)
        return np.where(own > 0, own + _SURROUNDINGS * around[self._page_of], 0)

    def _spread(self, scores: NDArray[np.float64], top: int) -> list[int]:
        """The best passages, with those from a page already seen held back."""
        seen: Counter[int] = Counter()
        adjusted: dict[int, float] = {}
        for n in np.argsort(-scores, kind="stable")[: 5 * top + 20].tolist():
            if scores[n] > 0:
                adjusted[n] = scores[n] * _SAME_PAGE ** seen[self._page_of[n]]
                seen[self._page_of[n]] += self.excerpts[n].passage.page is not None
        return sorted(adjusted, key=lambda n: -adjusted[n])[:top]

    def _statement_passages(
        self, question: Question, files: list[float], scores: NDArray[np.float64]
    ) -> list[int]:
        """The wanted parts of each statement in turn, from the best file of each company asked about."""
        anyone_named = any(is_named(document.source, question.words) for document in self.documents)
        best: dict[tuple[str, ...], tuple[tuple[float, float], list[int]]] = {}
        for n, document in enumerate(self.documents):
            if not files[n] or (anyone_named and not is_named(document.source, question.words)):
                continue
            for kind, wanted in question.statements.items():
                statement = {
                    self._starts[n] + part: lines for part, lines in self._statements[n].get(kind, {}).items()
                }
                parts = parts_holding(statement, wanted) or sorted(statement, key=lambda p: -scores[p])[:1]
                if parts and (question.statements_first or scores[parts[0]] > 0):
                    key = (kind, *name_words(document.source)[:1])
                    entry = (files[n], float(scores[parts[0]])), parts
                    best[key] = max(best.get(key, entry), entry)
        in_order = [parts for _, parts in sorted(best.values(), reverse=True)]
        return [part for part in chain(*zip_longest(*in_order)) if part is not None]


def _passage_terms(passage: Passage) -> list[str]:
    """The nearest heading counts twice, since it says what the whole passage is about."""
    headings = [heading[:200] for heading in (*passage.headings, *passage.headings[-1:])]
    return [term for text in (passage.content, *headings) for term in search_terms(terms(text))]


def _boilerplate(excerpts: Sequence[Excerpt]) -> dict[tuple[str, ...], list[int]]:
    """Sections that touch on every subject and settle none, by the words that ask for them."""
    found = defaultdict(list)
    for n, excerpt in enumerate(excerpts):
        for words in BOILERPLATE.meanings(terms(" ".join(excerpt.passage.headings)))[:1]:
            found[tuple(terms(" ".join(words)))].append(n)
    return found


def _standing(excerpt: Excerpt) -> float:
    """Credibility settles close calls, and a short fragment answers little however well it matches."""
    substance = min(1.0, 0.5 + len(excerpt.passage.content.encode(errors="replace")) / 300)
    return substance * (0.8 + 0.4 * excerpt.source.credibility.score)
