"""Decides whether a claim's subject is what a clause of the source speaks of."""

import re
from itertools import pairwise

from core.checking.figures.clause_scope import out_of_scope
from core.checking.figures.facts import Line
from core.checking.figures.subjects import Fit, Subject, among, families, neighbours, outside
from core.checking.figures.vocabulary import QUALIFIERS
from core.checking.figures.words import Word, Words, keys, telling, words

_SPEAKER = re.compile(
    r"((?:\b[A-Z][\w&]+ ?){1,3})(?:['’]s|(?<= )(?:reported|posted|recorded|generated|earned|booked|had))\b"
)

_NOT_A_NOUN = re.compile(
    r"(?:ed|ing|ly|paid)$|^(?:lent|sold|bought|won|built|met|sent|flew|drew|owes|owns|sells|buys|serves|employs)$"
)

# What a word of the claim is worth, by how far from the source's figure it is found.
IN_SUBJECT, IN_CLAUSE, IN_LEAD, IN_SENTENCE, IN_TITLE, IN_PASSAGE = 1, 0.8, 0.6, 0.4, 0.3, 0.1


def clause_fit(subject: Subject, line: Line) -> Fit | None:
    if line.unpaired:
        return None
    setting = line.setting
    given = outside(telling(line.labels[0]), setting.entity | (setting.topic - subject.said))
    asked = outside(subject.own or telling(subject.lead), setting.entity)
    if not asked:
        return None if given else Fit(0, 0, sure=False)
    weights = [next((weight for weight, ring in _rings(line) if word.among(ring)), 0) for word in asked]
    if max(weights) < (IN_LEAD if given else IN_SENTENCE) or weights.count(0) > len(asked) / 2:
        return None
    for word, weight in zip(asked, weights, strict=True):
        narrows = weight < IN_LEAD and not word.among(setting.context) and _beside_a_measure(word, asked)
        if narrows and (
            word.stem in QUALIFIERS or (not weight and not word.general and subject.is_modifier(word))
        ):
            return None
        # In "Revenue rose 7%, driven by cloud" the figure is not cloud revenue.
        explains = (
            weight == IN_CLAUSE and not word.general and not word.among(keys(line.section) | setting.context)
        )
        if (
            explains
            and any(_is_a_measure(other) for other in among(neighbours(word, asked), keys(given)))
            and not word.joined
        ):
            return None
        if not weight and not word.general and subject.is_name(word):
            return None
    if _counts_something_else(subject, line) or _measures_something_else(subject, asked, line, given):
        return None
    if (line.part and not among(line.part, subject.said)) or _another_speaker(subject, line, given):
        return None
    dropped = outside(given, subject.said)
    if _differs_in_scope(subject, line, asked, given) or out_of_scope(subject, line, asked, given):
        return None
    # The "total dividend" is not the "final dividend".
    says_total = any(word.text.lower() == "total" for word in subject.words)
    if (
        says_total
        and "total" not in keys(*line.labels)
        and (is_narrower(subject, line) or _limits(subject, line))
    ):
        return None
    # In "8% of the drug group and 6% of the placebo group" the second figure is not the drug's.
    if (max(weights) < IN_CLAUSE and any(map(_is_a_noun, dropped))) or _substitutes(
        subject, line, asked, dropped
    ):
        return None
    counted = bool(subject.counted) and subject.counted == line.counted
    same_count = counted or not (subject.counted or line.counted) or not outside(asked, keys(given))
    stray = any(
        w < IN_LEAD and _beside_a_measure(word, asked) and not word.general
        for word, w in zip(asked, weights, strict=True)
    )
    close = (
        not stray
        and min(weights) >= IN_TITLE
        and sum(weight < IN_LEAD for weight in weights) <= len(asked) / 2
    )
    sure = close and same_count and max(weights) == IN_SUBJECT and len(dropped) <= len(given) / 3
    borrowed = among(outside(telling(subject.lead), keys(asked)), keys(given))
    return Fit(sum(weights) + counted + len(borrowed) * IN_TITLE, -len(dropped), sure)


def is_narrower(subject: Subject, line: Line) -> bool:
    """Whether the clause has a word before the claim's: "direct sales" for "sales"."""
    given = outside(telling(line.labels[0]), line.setting.entity | line.setting.topic)
    return any(
        not (word.general or word.owner or word.among(subject.said))
        and among(neighbours(word, given[at + 1 : at + 2]), subject.said)
        for at, word in enumerate(given)
    )


def _differs_in_scope(subject: Subject, line: Line, asked: Words, given: Words) -> bool:
    """Whether either side has a word that makes it a different part of the same thing."""
    setting = line.setting
    known = keys(*line.labels, line.section) | setting.context | setting.topic
    lacking = [word for word in outside(asked, known) if _is_a_noun(word)]
    # In "520 in all, with 400 of buybacks" the buybacks have their own figure.
    if any(word.among(line.rivals) and not word.capitalised for word in lacking):
        return True
    # The claim says "foreign passengers", and the passage only "passengers".
    added = outside(tuple(lacking), setting.labelled)
    if any(side == "before" and key in keys(given) for side, key in _places(asked, added)):
        return True
    # The clause says "ancillary revenue", and the claim only "revenue".
    unsaid = outside(given, subject.said | setting.context)
    return any(
        first in unsaid
        and _is_a_noun(first)
        and not (first.capitalised and first is not line.labels[0][0])
        and first.phrase == second.phrase
        and not (second.joined or among(neighbours(first, given[:at]), subject.said))
        and _is_a_measure(second)
        and second.among(subject.said)
        and not second.among(keys(given[:at]))
        for at, (first, second) in enumerate(pairwise(given))
    )


def _limits(subject: Subject, line: Line) -> bool:
    """Whether the clause counts only some: "900 customers paying by card"."""
    limit = re.search(r"¤ +\w+ (?:([a-z]+ing)|(?:with|who|that) (\w+))\b", line.wording)
    return bool(limit and outside(telling(words(limit[1] or limit[2])), subject.said))


def _is_a_noun(word: Word) -> bool:
    """As far as spelling tells; adjectives count too."""
    return not (word.general or word.owner or _NOT_A_NOUN.search(word.text))


def _substitutes(subject: Subject, line: Line, asked: Words, dropped: Words) -> bool:
    """Whether each has its own word in the same place: "the European market", "the global market"."""
    lacking = outside(asked, keys(*line.labels, line.section) | line.setting.context | line.setting.topic)
    ours = _places(subject.own, lacking, participles=True)
    return bool(ours and ours & _places(telling(line.labels[0]), dropped, participles=True))


def _places(group: Words, chosen: Words, participles: bool = False) -> set[tuple[str, str]]:
    """The words that the chosen nouns come before or after, within a phrase."""
    found = set()
    for first, second in pairwise(group):
        if first.phrase == second.phrase and first.joined == second.joined:
            if first in chosen and (_is_a_noun(first) or (participles and first.text.endswith("ed"))):
                found.add(("before", second.key))
            if second in chosen and (_is_a_noun(second) or (participles and second.text.endswith("ed"))):
                found.add(("after", first.key))
    return found


def _rings(line: Line) -> tuple[tuple[float, frozenset[str]], ...]:
    return (
        (IN_SUBJECT, keys(line.labels[0])),
        (IN_CLAUSE, keys(line.labels[1])),
        (IN_LEAD, keys(line.section)),
        (IN_SENTENCE, line.around),
        (IN_TITLE, line.setting.context),
        (IN_PASSAGE, line.setting.labelled),
    )


def _is_a_measure(word: Word) -> bool:
    return word.general or bool(word.concept) or word.stem in ("margin", "rate", "inflat")


def _beside_a_measure(word: Word, group: Words) -> bool:
    return any(map(_is_a_measure, neighbours(word, group)))


def _another_speaker(subject: Subject, line: Line, given: Words) -> bool:
    """What "Corvo reported" is not Halden's figure, though the sentence before names Halden."""
    speaker = _SPEAKER.search(line.wording)
    if not speaker or among(words(speaker[1]), subject.said | line.setting.entity):
        return False
    if not any(not _is_a_measure(word) for word in among(words(speaker[1]), keys(given))):
        return False
    unsaid = outside(subject.own, keys(*line.labels))
    return any(subject.is_name(word) and not _is_a_measure(word) for word in unsaid)


def _counts_something_else(subject: Subject, line: Line) -> bool:
    """ "24 points" are not "24 interceptions", though "people" may be "employees"."""
    if not (subject.counted and line.counted) or line.counted in subject.said:
        return False
    if subject.counted in keys(*line.labels):
        return False
    return subject.counted in line.setting.counted or "peopl" not in (subject.counted, line.counted)


def _measures_something_else(subject: Subject, asked: Words, line: Line, given: Words) -> bool:
    """Whether the clause is about something that only goes by a like name."""
    claimed, measured = families(asked), families(given) or families(line.section)
    if claimed and measured and not claimed & measured:
        return True
    shared = among(given, subject.said)
    missing = outside(asked, keys(*line.labels))
    bare = all(word.general or word.stem == "total" for word in asked)
    for word in outside(given, subject.said):
        beside = [other for other in neighbours(word, given) if other in shared]
        modifies = any(map(_is_a_measure, beside)) and not word.joined
        if modifies and (word.stem in QUALIFIERS or (bare and not word.general and not word.owner)):
            return True
        # "Revenue from licences" is not all revenue.
        if bare and word.joined and not word.general and any(map(_is_a_measure, beside)):
            return True
        # "Solar revenue" against "storage revenue": each has its own word beside a common one.
        for lacking in missing:
            common = among(neighbours(lacking, asked), keys(beside))
            if any(map(_is_a_measure, common)) or (common and lacking.capitalised and word.capitalised):
                return True
    return False
