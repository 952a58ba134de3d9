"""Differences between a claim and its passage that a count of shared words would hide."""

import re
from collections import Counter
from collections.abc import Sequence, Set
from itertools import pairwise, takewhile
from operator import attrgetter
from typing import NamedTuple

from core.evidence.terms import terms

_NEGATION = re.compile(
    r"\b(?:not(?! only| just)|no(?!\. ?\d)|never|neither|cannot|false that|denie[sd]"
    r"|(?:fail(?:s|ed)|refuse[sd]|unable|yet) to)\b|n['’]t\b",
    re.IGNORECASE,
)
_HEDGE = re.compile(
    r"\b(?:might|could|may(?! \d)|will|alleg\w+|reportedly|rumou?r\w*|(?:[Cc]ritics|[Ss]ome) (?:say|claim)"
    r"|claim(?:s|ed)? that|(?:plan|expect|intend|aim|hope|propose)(?:s|ed|ned|d)? to)\b"
)
_OPPOSITES = [
    (frozenset(terms(one)), frozenset(terms(other)))
    for one, other in (
        (
            "rose rise risen grew grow increase climbed raised",
            "fell fall fallen shrank decrease decline drop reduced cut lowered",
        ),
        ("higher more above", "lower less fewer below"),
        ("largest biggest highest", "smallest lowest"),
        ("improved strengthened", "worsened weakened deteriorated"),
        ("profit gain surplus", "loss deficit"),
        ("won", "lost"),
        ("bought acquired buy", "sold divested sell"),
        ("approved accepted upheld", "rejected denied dismissed"),
        ("opened", "closed"),
        ("export", "import"),
        ("before", "after"),
    )
]
_WORD = re.compile(r"[^\W_]+(?:[&.,][^\W_]+)*")
_UPPER_CASE = re.compile(r"\b[A-Z]{2,}(?:[ ,’']+[A-Z]{2,}\b)+")
_BREAK = re.compile(r"[,;:]\s|[()]")
# Capitalised only because they open a sentence.
_OPENERS = frozenset(
    terms("""
        according across after against almost along although among another apart around because before besides
        between despite due during either even every few following further given instead later like most
        near neither no not now once one only other over overall several since still though through thus today
        together two three under unlike until upon while within without yet
    """)
)
_CALENDAR = frozenset(
    terms("january february march april june july august september october november december")
)


class Word(NamedTuple):
    printed: str
    term: str
    specific: bool
    """A name or a year, for which no other word will do."""
    clause: int

    @property
    def year(self) -> bool:
        return self.specific and self.term.isdigit()


def words(sentence: str) -> list[Word]:
    """The sentence's content words."""
    found = []
    for number, clause in enumerate(_BREAK.split(sentence)):
        tokens = _WORD.findall(clause)
        aside = len(tokens) == 1 and sentence.startswith(f"{clause},")  # "Overall, ..."
        for place, printed in enumerate(tokens):
            for term in terms(printed):
                opener = number == place == 0 and (aside or term in _OPENERS)
                name = printed[0].isupper() and len(term) > 1 and not opener
                year = len(printed) == 4 and printed.isdigit()
                found.append(Word(printed, term, name or year, number))
    return found


def objection(
    claim: str,
    closest: Sequence[str],
    missing: set[str],
    figures_match: bool,
    issuers: Set[str] = frozenset(),
) -> str:
    """`missing` holds the claim's terms that stand nowhere in its passages, titles and headings."""
    evidence = "\n".join(closest)
    if _drops(_NEGATION, evidence, claim) or _drops(_NEGATION, claim, evidence):
        return "one of the claim and its passage is negated and the other is not"
    if _drops(_HEDGE, evidence, claim):
        return "the passage gives it as a plan, a possibility or someone's view"
    ours = words(claim)
    if figures_match:  # The figure check has then read the period, with more care.
        ours = [word for word in ours if not word.term.isdigit() and word.term not in _CALENDAR]
    for name in _names(ours, claim):
        if missing.issuperset(word.term for word in name):
            return f'the passage does not mention "{" ".join(word.printed for word in name)}"'
    wanted = {word.term for word in ours}
    sentence = _nearest(ours, closest)
    theirs = words(sentence)
    if _opposed(wanted, {word.term for word in theirs}):
        return "the passage uses a word of the opposite meaning"
    if replaced := _replaced_name(ours, _without_titles(theirs, sentence, bool(issuers & wanted))):
        return _in_place_of(*replaced)
    if _is_passive(claim) == _is_passive(sentence) and (swapped := _swapped(ours, theirs)):
        return f'"{swapped[0]}" and "{swapped[1]}" have changed places'
    return ""


def substitution(claim: str, closest: Sequence[str], missing: set[str]) -> str:
    """A word in the place of another. Only a model can tell a synonym from a different thing."""
    ours = words(claim)
    wanted = {word.term for word in ours}
    theirs = words(_nearest(ours, closest))
    for step in (1, -1):
        beside = {one.term: two for one, two in pairwise(theirs[::step]) if one.clause == two.clause}
        for anchor, word in pairwise(ours[::step]):
            other = beside.get(anchor.term)
            if word.term in missing and other and other.term not in wanted and other.term.isalpha():
                return _in_place_of(word.printed, other.printed)
    return ""


def _in_place_of(said: str, printed: str) -> str:
    return f'the passage has "{printed}" where the claim has "{said}"'


def _nearest(claim: Sequence[Word], sentences: Sequence[str]) -> str:
    """On a tie, what is said counts for more than whom it is said of, since a name may be the wrong one."""

    def shared(sentence: str) -> tuple[int, int]:
        stated = set(terms(sentence))
        held = {word.term: word.specific for word in claim if word.term in stated}
        return len(held), -sum(held.values())

    return max(sentences, key=shared, default="")


def _drops(qualifier: re.Pattern[str], text: str, other: str) -> bool:
    """Whether `other` says plainly something that `text` says only right after the qualifier."""
    everywhere, qualified = Counter(terms(text)), _qualified(qualifier, text)
    if _qualified(qualifier, other) & everywhere:
        return False
    return any(qualified[word] >= everywhere[word] > 0 for word in terms(other))


def _qualified(qualifier: re.Pattern[str], text: str) -> Counter[str]:
    following = (text[match.end() : match.end() + 80] for match in qualifier.finditer(text))
    return Counter(term for after in following for term in terms(after)[:2])


def _opposed(wanted: set[str], stated: set[str]) -> bool:
    return any(
        wanted & ours and stated & theirs and not stated & ours and not wanted & theirs
        for pair in _OPPOSITES
        for ours, theirs in (pair, pair[::-1])
    )


def _names(claim: Sequence[Word], text: str) -> list[list[Word]]:
    """Each year, and each run of capitalised words: a passage may give only a surname."""
    names: list[list[Word]] = []
    for word in claim:
        if not word.specific:
            continue
        last = names[-1][-1].printed if names else ""
        if last.isalpha() and word.printed.isalpha() and f"{last} {word.printed}" in text.replace("-", " "):
            names[-1].append(word)
        else:
            names.append([word])
    return names


def _without_titles(theirs: Sequence[Word], sentence: str, names_issuer: bool) -> list[Word]:
    """Capitals make no name of a caption's words, nor of a row label in the table of the issuer named."""
    captions = " ".join(_UPPER_CASE.findall(sentence)).split()
    label = names_issuer and "|" in sentence
    return [
        word._replace(specific=word.year) if label or word.printed in captions else word for word in theirs
    ]


def _replaced_name(ours: Sequence[Word], theirs: Sequence[Word]) -> tuple[str, str] | None:
    """A name or year of the claim, and another that stands beside the same word in the passage."""
    wanted, stated = {word.term for word in ours}, {word.term for word in theirs}
    for step in (1, -1):
        printed = theirs[::step]
        for anchor, word in pairwise(ours[::step]):
            # Two names side by side often belong to different phrases.
            if not word.specific or (anchor.specific and word.term in stated):
                continue
            # A whole list of names counts as standing there.
            others = [
                other
                for place, (one, two) in enumerate(pairwise(printed), 1)
                if one.term == anchor.term and (one.clause == two.clause or anchor.clause != word.clause)
                for other in takewhile(attrgetter("specific"), printed[place:])
                if other.year == word.year
            ]
            if others and others[0].term not in wanted and all(other.term != word.term for other in others):
                return word.printed, others[0].printed
    return None


def _swapped(ours: Sequence[Word], theirs: Sequence[Word]) -> tuple[str, str] | None:
    """Two things on opposite sides of the same words: "A bought B" against "B bought A"."""
    once = Counter(word.term for word in theirs)
    places = {word.term: place for place, word in enumerate(theirs) if once[word.term] == 1}
    runs: list[list[Word]] = []
    for word in ours:
        if word.term not in places:
            continue
        if runs and places[word.term] == places[runs[-1][-1].term] + 1:
            runs[-1].append(word)
        else:
            runs.append([word])
    for first, middle, last in zip(runs, runs[1:], runs[2:], strict=False):
        names = first[-1].specific and last[0].specific
        start, end = places[middle[0].term], places[middle[-1].term]
        mirrored = 0 < start - places[last[-1].term] <= 3 and 0 < places[first[0].term] - end <= 3
        same_link = middle[0].printed == theirs[start].printed and not middle[0].specific
        if mirrored and same_link and (names or all(word.term in places for word in ours)):
            return first[-1].printed, last[0].printed
    return None


def _is_passive(sentence: str) -> bool:
    """A passive turns the order of its actors round without changing the sense."""
    return " by " in sentence
