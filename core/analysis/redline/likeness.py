"""Finds the sentences that are most like a given one, in a time that does not grow with their number."""

import math
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from core.analysis.redline.sentences import Sentence
from core.analysis.redline.words import LONGEST_MARKED, without_figures

REWORDED = 0.5
SPLIT_OFF = 0.75
RAREST_WORDS = 10
NEAREST_PLACES = 8
CANDIDATES = 4
SHORTEST_PART = 8
"""Fewer words than this turn up inside another sentence by chance."""


class Likeness(NamedTuple):
    place: int
    shared: float
    """The share of both sentences' weight that lies in words which they have in the same order."""
    within: float
    """The same share of the given sentence alone: near 1 if it was split off from the other."""
    common: float
    """Like `shared`, in any order."""

    @property
    def is_rewording(self) -> bool:
        return self.within >= SPLIT_OFF or (self.shared >= REWORDED and self.within > 0)


def word_weights(sentences: Sequence[Sentence]) -> dict[str, float]:
    """Rare words weigh more, so that a stock phrase does not make two sentences alike."""
    counts = Counter(word for sentence in sentences for word in set(sentence.words))
    return {word: math.log(1 + (len(sentences) + 20) / count) for word, count in counts.items()}


class SentenceFinder:
    def __init__(self, sentences: Iterable[tuple[int, Sentence]], weights: Mapping[str, float]) -> None:
        """`sentences` come with their places in their document, in order."""
        self._weights = weights
        self._words = {place: without_figures(s.words)[:LONGEST_MARKED] for place, s in sentences}
        self._places: dict[str | tuple[str, ...], list[int]] = defaultdict(list)
        for place, words in self._words.items():
            keys: set[str | tuple[str, ...]] = {*words, words}
            for key in keys:
                self._places[key].append(place)

    def like(self, sentence: Sentence, near: int) -> list[Likeness]:
        """A few candidates. Of many that are equally good, those nearest to the place `near`."""
        words = without_figures(sentence.words)[:LONGEST_MARKED]
        known = sorted({*words} & self._places.keys(), key=lambda word: (len(self._places[word]), word))
        votes: dict[int, float] = defaultdict(float)
        for word in known[:RAREST_WORDS]:
            for place in self._nearest(word, near):
                votes[place] += self._weight([word])
        best = sorted(votes, key=lambda place: (-votes[place], abs(place - near)))[:CANDIDATES]
        twins = self._nearest(words, near)
        others = (self._likeness(words, place) for place in best if place not in twins)
        return [*(Likeness(place, 1, len(words) >= SHORTEST_PART, 1) for place in twins), *others]

    def _nearest(self, key: str | tuple[str, ...], near: int) -> list[int]:
        places = self._places.get(key, [])
        start = max(0, min(bisect_left(places, near) - NEAREST_PLACES // 2, len(places) - NEAREST_PLACES))
        return places[start : start + NEAREST_PLACES]

    def _likeness(self, words: tuple[str, ...], place: int) -> Likeness:
        other = self._words[place]
        own, theirs = self._weight(words), self._weight(other)
        common = self._weight((Counter(words) & Counter(other)).elements())
        if common < own / 4:
            return Likeness(place, 0, 0, 0)
        blocks = SequenceMatcher(None, words, other, autojunk=False).get_matching_blocks()
        shared = sum(self._weight(words[start : start + size]) for start, _, size in blocks)
        mean = (own + theirs) / 2
        return Likeness(place, shared / mean, shared / own * (len(words) >= SHORTEST_PART), common / mean)

    def _weight(self, words: Iterable[str]) -> float:
        return sum(self._weights.get(word, 1) for word in words)
