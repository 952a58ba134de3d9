"""Finds the paragraph that treats the same subject as some sentences, in whatever words and order."""

import math
from collections import defaultdict
from collections.abc import Sequence

from core.analysis.redline.sentences import Sentence
from core.evidence.terms import terms

SAME_SUBJECT = 0.4
"""The share of the sentences' content words, rare ones counting most, that one paragraph must hold."""
MOST_PLACES = 200


class SubjectFinder:
    def __init__(self, paragraphs: Sequence[Sequence[Sentence]]) -> None:
        self._paragraphs = paragraphs
        self._places: dict[str, list[int]] = defaultdict(list)
        for place, paragraph in enumerate(paragraphs):
            for term in _terms(paragraph):
                self._places[term].append(place)

    def closest(self, sentences: Sequence[Sentence]) -> Sentence | None:
        """The closest sentence of that paragraph, if there is such a paragraph."""
        wanted = _terms(sentences)
        shared: dict[int, float] = defaultdict(float)
        for term in sorted(wanted):
            for place in self._places.get(term, [])[:MOST_PLACES]:
                shared[place] += self._weight(term)
        best = max(shared, key=shared.__getitem__, default=None)
        needed = SAME_SUBJECT * sum(map(self._weight, wanted))
        if best is None or shared[best] < needed:
            return None
        held = {s: sum(map(self._weight, wanted & _terms([s]))) for s in self._paragraphs[best]}
        closest = max(held, key=held.__getitem__)
        # A long paragraph holds many words by chance, but then scattered.
        return closest if held[closest] >= needed / 2 else None

    def _weight(self, term: str) -> float:
        return math.log(1 + len(self._paragraphs) / (1 + len(self._places.get(term, []))))


def _terms(sentences: Sequence[Sentence]) -> set[str]:
    return {term for sentence in sentences for term in terms(sentence.text)}
