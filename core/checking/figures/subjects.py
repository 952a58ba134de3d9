"""What a claim says that a figure measures, and how well a source's line fits that."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from core.checking.figures.vocabulary import FAMILY, QUALIFIERS
from core.checking.figures.words import Word, Words, keys, telling

COST_OF_SALES = "=cost of sales"


@dataclass(frozen=True)
class Subject:
    words: Words
    lead: Words = ()
    """Words from earlier in the sentence, which may complete it but need not be found."""
    counted: str = ""
    of_money: bool = False

    @cached_property
    def own(self) -> Words:
        return telling(self.words)

    @cached_property
    def said(self) -> frozenset[str]:
        return keys(self.words, self.lead)

    @cached_property
    def spelled(self) -> str:
        return " ".join(word.stem for word in self.words)

    @cached_property
    def elliptical(self) -> bool:
        """As in "and 3 million in Asia", which leaves the rest to the clause before."""
        return all(word.joined or word.capitalised for word in self.own)

    def is_name(self, word: Word) -> bool:
        """A capital at the start of a sentence counts, unless the word is plainly an adverb."""
        return word.capitalised and not (word is self.words[0] and re.search("[^a]ly$", word.text))

    def is_colour(self, word: Word) -> bool:
        """Whether it stands in a later phrase that says nothing of what is measured: "was a bright spot"."""
        phrase = (word, *neighbours(word, self.own))
        after_the_subject = any(other.phrase < word.phrase and not other.owner for other in self.own)
        plain = not any(w.measure or w.joined or w.capitalised or w.stem in QUALIFIERS for w in phrase)
        return after_the_subject and plain

    def is_modifier(self, word: Word) -> bool:
        """Whether the word narrows its neighbours, as in "licence revenue" or "revenue from licences"."""
        if re.search("(?:ly|est)$", word.text):
            return False
        group = self.own or telling(self.lead)
        at = group.index(word)
        if re.search("(?:ed|ing)$", word.text) and (
            not word.joined or (word.text[-1] == "d" and neighbours(word, group[:at]))
        ):
            return bool(neighbours(word, group[at:]))
        return word.joined or bool(neighbours(word, group))


@dataclass(frozen=True, order=True)
class Fit:
    covered: float
    """How much of the subject the line accounts for."""
    closeness: float
    sure: bool
    """So plainly the same thing that another value contradicts the claim."""


def neighbours(word: Word, group: Words) -> Words:
    return tuple(other for other in group if other.phrase == word.phrase and other is not word)


def splits_a_list(label: Words, said: frozenset[str]) -> bool:
    """The figure for "land and buildings" is not that of land, nor that of buildings."""
    end = next((at for at, word in enumerate(label) if at and word.stem == "befor"), None)
    return any(
        second.listed
        and first.among(said) != second.among(said)
        and {first.key, second.key} != {"incom", "expens"}
        and not (first.filler or second.filler or "other" in (first.stem, second.stem))
        for first, second in pairwise(label[:end])
    )


def adds_net(subject: Subject, known: frozenset[str]) -> bool:
    """Net sales are sales, but net debt is not debt."""
    return "net" not in known and any(
        first.stem == "net" and second.stem in ("debt", "interest", "borrow", "asset")
        for first, second in pairwise(subject.own)
    )


def another_item(asked: Words, given: Words) -> bool:
    """Net income and operating income share a word, and are different line items."""
    items = {word.concept for word in given}
    shared = {word.key for word in given if word.concept and word.stem in FAMILY}
    unnamed = not items & {word.concept for word in asked if word.concept}
    return unnamed and any(word.concept not in ("", "=revenue") and word.key in shared for word in asked)


def drops_the_segment(subject: Subject, segment: Words, asked: Words) -> bool:
    """Under a segment's heading, "net sales" are not the issuer's. `asked` leaves out the issuer's name."""
    if not segment or among(segment, subject.said) or not all(word.measure or word.general for word in asked):
        return False
    spelled = {word.text.lower() for word in subject.words}
    whole = len(asked) < len(subject.own) or spelled & {"total", "consolidated"}
    return bool(whole) and "segment" not in spelled


def families(group: Words) -> set[str]:
    return {
        "cost" if word.concept == COST_OF_SALES else FAMILY[word.stem]
        for word in group
        if word.stem in FAMILY
    }


def among(group: Words, known: frozenset[str]) -> Words:
    return tuple(word for word in group if word.among(known))


def outside(group: Words, known: frozenset[str]) -> Words:
    return tuple(word for word in group if not word.among(known))
