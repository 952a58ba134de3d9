"""Finds the passages that answer a question."""

from collections.abc import Iterable

from core.evidence.terms import terms
from core.schemas.evidence import Document, Excerpt


class Index:
    def __init__(self, documents: Iterable[Document]) -> None:
        self._excerpts = [Excerpt(passage=p, source=d.source) for d in documents for p in d.passages]
        self._terms = [set(terms(excerpt.passage.content)) for excerpt in self._excerpts]

    def search(self, query: str, top: int) -> list[Excerpt]:
        wanted = set(terms(query))
        ranked = sorted((-len(wanted & held), n) for n, held in enumerate(self._terms) if wanted & held)
        return [self._excerpts[n] for _, n in ranked[:top]]
