"""Notices a claim that shares words with a clause, but gives its figure to something else in it."""

import re

from core.checking.figures.facts import Line
from core.checking.figures.subjects import (
    Subject,
    adds_net,
    among,
    another_item,
    drops_the_segment,
    families,
    neighbours,
    outside,
    splits_a_list,
)
from core.checking.figures.words import Word, Words, keys, words

_OPENING = re.compile(
    r"(?:Across|For|Under|With|Within|On|As|In|Inclusive|Subject|Including)\b[^,]*,"
    r"|.*\b(?:resulted in|led to|triggered)\b"
)
_LIMIT = re.compile(
    r"\b(?:relat(?:ed|ing) to|associated with|generated (?:from|by)"
    r"|(?P<state>(?:was|were|is|are) (?:under|held|pledged|subject to|denominated))) (?P<words>[^,.¤]+)"
)


def out_of_scope(subject: Subject, line: Line, asked: Words, given: Words) -> bool:
    """`asked` and `given` are the telling words of the claim and the clause, less the issuer's name."""
    return (
        splits_a_list(line.labels[0], subject.said)
        or adds_net(subject, line.around)
        or another_item(asked, given + line.section)
        or _names_only_an_aside(line, asked, given)
        or _drops_the_measure(subject, line, asked, given)
        or _brings_a_measure(line, asked, given)
        or _drops_the_limit(subject, line, asked, given)
        or _borrows_from_elsewhere(subject, line, asked, given)
        or drops_the_segment(subject, line.setting.segment, asked)
    )


def _names_only_an_aside(line: Line, asked: Words, given: Words) -> bool:
    """The figure for "taxes paid, net of refunds" is not that of refunds."""
    found = among(asked, keys(given))
    aside = among(found, line.asides)
    if not aside or (len(aside) < len(found) and any(word.stem in ("exclud", "net") for word in aside)):
        return False
    if "exclud" in line.asides:
        return True
    core = outside(outside(given, line.asides), keys(asked))
    return len(aside) == len(found) or (
        any(not word.joined for word in aside) and any(w.measure for w in core)
    )


def _drops_the_measure(subject: Subject, line: Line, asked: Words, given: Words) -> bool:
    """The figure for "payments for content" is not that of content."""
    opening = _OPENING.match(line.wording)
    skipped = {word.text for word in words(opening[0])} if opening else ()
    head = next((word for word in given if word.measure and word.text not in skipped), None)
    if head is None:
        return False
    phrase = tuple(word for word in given if (word.phrase, word.depth) == (head.phrase, head.depth))
    if among(tuple(word for word in phrase if word.stem not in ("net", "cash")), subject.said):
        return False
    later = among(asked, keys(given[given.index(head) :]))
    # "Consulting brought in 5" can only be about its revenue.
    if families(phrase) == {"revenue"} and not any(word.measure for word in asked):
        return False
    return any(not word.joined for word in later)


def _brings_a_measure(line: Line, asked: Words, given: Words) -> bool:
    """Whether each side says what kind of amount it is, and they say nothing alike."""
    ours = tuple(word for word in asked if word.measure)
    if not ours or not any(word.measure and not word.among(line.asides) for word in given):
        return False
    # A margin is a share of revenue.
    margin = "revenue" in families(given) and any(word.stem == "margin" for word in ours)
    return not (margin or among(ours, keys(given, line.section)))


def _drops_the_limit(subject: Subject, line: Line, asked: Words, given: Words) -> bool:
    """Neither "interest expense related to leases" nor "licences under review" is the whole line item."""
    limit = _LIMIT.search(line.wording)
    whole = all(word.concept or word.general for word in asked) or "total" in subject.said
    if not limit or not (limit["state"] or whole):
        return False
    limiting = tuple(word for word in given if not word.general and word.text in limit["words"].split())
    before = keys(given[: given.index(limiting[0])]) if limiting else frozenset()
    return bool(among(asked, before)) and not among(limiting, subject.said)


def _borrows_from_elsewhere(subject: Subject, line: Line, asked: Words, given: Words) -> bool:
    """Whether the claim's subject has a word that the passage uses for a cause, or for another figure."""
    if not given:
        return False
    setting = line.setting
    own = keys(given, line.section) | setting.context | setting.topic
    borrowed = among(outside(asked, own), setting.labelled)
    found = among(asked, own)
    if borrowed and not found:
        return not line.refers_back
    for word in borrowed:
        # A name that the passage opened with still holds, and so does what "these" points to.
        carried = word.among(line.earlier) and (
            word.capitalised or (line.refers_back and not _has_a_rival(word, asked, given))
        )
        if not carried and not word.general and among(neighbours(word, asked), own):
            return True
    return False


def _has_a_rival(word: Word, asked: Words, given: Words) -> bool:
    """Whether the clause has its own word in that place: "units vested" for "units granted"."""
    beside = keys(neighbours(word, asked))
    return any(
        among(neighbours(other, given), beside) for other in outside(given, keys(asked)) if not other.general
    )
