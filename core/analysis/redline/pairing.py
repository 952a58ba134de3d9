"""Decides which sentences of two documents are the same, which were reworded, and which stand alone."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from core.analysis.redline.likeness import REWORDED, Likeness, SentenceFinder, word_weights
from core.analysis.redline.sentences import Sentence
from core.analysis.redline.words import FIGURE, spelling, without_figures

_OPENING = 12
"""The letters by which a sentence is looked up inside others."""
_MOST_TRIED = 200

Loose = Mapping[int, Sentence]


@dataclass(frozen=True)
class SentencePair:
    old: Sentence | None
    new: Sentence | None

    @property
    def sentence(self) -> Sentence:
        """The new one, if there is one."""
        sentence = self.new or self.old
        assert sentence
        return sentence

    @property
    def rolled(self) -> bool:
        wordings = {without_figures(s.words) if s else (FIGURE,) for s in (self.old, self.new)}
        return len(wordings) == 1


def pairs_of(old: Sequence[Sentence], new: Sequence[Sentence]) -> list[SentencePair]:
    """What differs, in the new document's order. A sentence that is anywhere in both does not."""
    gone, come = _loose(old, new), _loose(new, old)
    removed, added = gone.keys() - _recut(gone, come), come.keys() - _recut(come, gone)
    weights, in_new = word_weights([*old, *new]), _expected(old, new)
    backward = _likes({n: new[n] for n in added}, SentenceFinder(gone.items(), weights), _expected(new, old))
    links = {}
    for n, like in backward:
        if like.shared >= REWORDED and n in added and like.place in removed:
            links[old[like.place].spelling, n] = like.place
            added.remove(n)
            removed.remove(like.place)
    # What is left may have been split off from a sentence, or merged into one.
    for n, like in backward:
        if like.is_rewording and n in added:
            links[old[like.place].spelling, n] = like.place
            added.remove(n)
            removed.discard(like.place)
    for place, like in _likes({n: old[n] for n in removed}, SentenceFinder(come.items(), weights), in_new):
        if like.is_rewording and place in removed:
            links.setdefault((old[place].spelling, like.place), place)
            removed.remove(place)
            added.discard(like.place)
    for (_, n), place in links.items():
        in_new[place] = n
    placed = [
        *(((n, 1, place), SentencePair(old[place], new[n])) for (_, n), place in links.items()),
        *(((n, 1, 0), SentencePair(None, new[n])) for n in added),
        *(((n, 0, place), SentencePair(old[place], None)) for place, n in _after_kept(removed, in_new)),
    ]
    return [pair for _, pair in sorted(placed, key=lambda entry: entry[0])]


def _likes(own: Loose, finder: SentenceFinder, expected: Sequence[int]) -> list[tuple[int, Likeness]]:
    """Each sentence's place with each of its candidates: the most alike first, and of those the nearest."""
    likes = [(n, like) for n in sorted(own) for like in finder.like(own[n], expected[n])]
    return sorted(likes, key=lambda like: (-round(like[1].shared, 1), abs(like[1].place - expected[like[0]])))


def _loose(own: Sequence[Sentence], other: Sequence[Sentence]) -> Loose:
    """The sentences that the other document lacks, by place."""
    spellings = {sentence.spelling for sentence in other}
    return {place: sentence for place, sentence in enumerate(own) if sentence.spelling not in spellings}


def _recut(own: Loose, other: Loose) -> set[int]:
    """The places of sentences that both documents have word for word, but cut at other points."""
    returning = _hosts(other, own)
    return {place for place, host in _hosts(own, other).items() if host in returning}


def _hosts(own: Loose, other: Loose) -> dict[int, int]:
    """For each sentence whose words are in the other document, the place of the one in which they start."""
    text = "".join(sentence.spelling for sentence in other.values())
    starts, at = defaultdict(list), 0
    for place, sentence in other.items():
        for word in sentence.words:
            starts[text[at : at + _OPENING]].append((at, place))
            at += len(spelling((word,)))
    return {
        place: host
        for place, sentence in own.items()
        for at, host in starts[sentence.spelling[:_OPENING]][:_MOST_TRIED]
        if text.startswith(sentence.spelling, at)
    }


def _expected(own: Sequence[Sentence], other: Sequence[Sentence]) -> list[int]:
    """For each sentence, where it would stand in the other document, going by the last that is in both."""
    counts = Counter(sentence.spelling for sentence in (*own, *other))
    places = {sentence.spelling: place for place, sentence in enumerate(other)}
    expected, place = [], -1
    for sentence in own:
        place = places.get(sentence.spelling, place + 1) if counts[sentence.spelling] == 2 else place + 1
        expected.append(place)
    return expected


def _after_kept(removed: set[int], in_new: Sequence[int]) -> Iterator[tuple[int, int]]:
    """Each removed sentence's place, and the place in the new document at which its run is shown."""
    shown_at = 0
    for place, n in enumerate(in_new):
        if place in removed:
            yield place, shown_at
        else:
            shown_at = n + 1
