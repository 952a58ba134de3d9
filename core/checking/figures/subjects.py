"""Decides whether a claim speaks of what a table's line, or a source's clause, measures."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from core.checking.figures.facts import Line
from core.checking.figures.vocabulary import FAMILY, QUALIFIERS
from core.checking.figures.words import Word, Words, keys, telling


@dataclass(frozen=True)
class Subject:
    words: Words
    lead: Words = ()
    """Words from earlier in the sentence, which may complete it but need not be found."""
    counted: str = ""

    @cached_property
    def own(self) -> Words:
        return telling(self.words)

    @cached_property
    def said(self) -> frozenset[str]:
        return keys(self.words, self.lead)


@dataclass(frozen=True, order=True)
class Fit:
    covered: float
    """How much of the subject the line accounts for."""
    closeness: float
    sure: bool
    """So plainly the same thing that another value contradicts the claim."""


def fit(subject: Subject, line: Line) -> Fit | None:
    if not line.setting.is_table:
        return _clause_fit(subject, line)
    fits = [_row_fit(subject, line, label) for label in line.labels]
    return max(filter(None, fits), default=None)


def _row_fit(subject: Subject, line: Line, label: Words) -> Fit | None:
    named, column, section = telling(label), telling(line.column), telling(line.section)
    found = [word for word in named if word.among(subject.said)]
    if named and not found and not line.only_row:
        return None
    own = keys(*line.labels, line.column, line.section)
    covered = [word for word in subject.own if word.among(own)]
    strays = [word for word in subject.own if not word.among(own) and not word.among(line.around)]
    if not _names(subject, line.column, line.rival_columns) or not (
        line.only_row or _names(subject, label, True)
    ):
        return None
    if _other_family(subject, line, (*named, *column), section) or any(
        _changes_meaning(w, subject, line) for w in strays
    ):
        return None
    in_caption = [word for word in strays if word.among(keys(line.setting.caption))]
    unknown = [word for word in strays if not word.among(line.setting.context)]
    column_named = any(word.among(subject.said) for word in column)
    if not (covered or (in_caption and not unknown) or _literal(subject, label) > 0 and not unknown):
        return None
    if unknown and (len(unknown) > 2 or (column and not column_named) or not (found or column_named)):
        return None
    if not (found or column_named or _measure_is_titled(subject, line)):
        return None
    dropped = [word for word in (*named, *column) if not word.among(subject.said)]
    borrowed = [word for word in found if not word.among(keys(subject.words))]
    under_changes = any(
        word.stem in ("chang", "increas", "decreas") and not word.among(subject.said) for word in line.section
    )
    closeness = (
        _literal(subject, label) / 10 - len(dropped) - len(borrowed) / 2 - under_changes / 2 - (not named) / 4
    )
    asides = sum(word.among(line.around) and not word.among(own) for word in subject.own)
    sure = not (dropped or unknown or borrowed or under_changes) and bool(found or column_named)
    return Fit(len(covered) + asides * 0.9, closeness, sure and bool(label or not line.setting.labelled_rows))


def _literal(subject: Subject, label: Words) -> int:
    """Words that count for nothing else still tell "Total current" from "Current"."""
    spelled = {word.text.lower() for word in subject.words}
    return sum(word.text.lower() in spelled for word in label if word.filler or word.stem == "net")


def _measure_is_titled(subject: Subject, line: Line) -> bool:
    """A row called "Total" is the total of what its section or caption names."""
    titled = keys(line.section, line.setting.caption, *line.labels) | line.setting.entity
    return all(word.among(titled) or word.among(line.setting.labelled) for word in subject.own) and _names(
        subject, line.section, False
    )


def _names(subject: Subject, label: Words, required: bool) -> bool:
    """Whether the subject names a label, though it may shorten it: "warranty" for "Accrued warranty costs"."""
    named = telling(label)
    found = [word for word in named if word.among(subject.said)]
    dropped = [word for word in named if word not in found]
    if not found:
        return not (required and named)
    if any(word.stem in QUALIFIERS or (word.concept and _part_of_item(word, found)) for word in dropped):
        return False
    heads_it = any(
        not word.joined and any(other.joined and other.phrase == word.phrase for other in found)
        for word in dropped
        if not any(not o.joined for o in found)
    )
    specific = [word for word in dropped if not word.general]
    if specific and (all(word.general for word in found) or len(specific) > len(found) + 1):
        return False
    return not heads_it


def _part_of_item(dropped: Word, found: list[Word]) -> bool:
    return not dropped.general and any(word.concept == dropped.concept for word in found)


def _families(group: Words) -> set[str]:
    return {FAMILY[word.stem] for word in group if word.stem in FAMILY}


def _other_family(subject: Subject, line: Line, label: Words, section: Words) -> bool:
    """ "Product revenue" is not the row "Product" under "Cost of sales"."""
    own = keys(label) | (line.around - keys(section))
    claimed = _families(tuple(word for word in subject.own if not word.among(own)))
    if not claimed:
        return False
    given = _families(section) | _families(label) or _families(line.setting.caption)
    costs_of_it = (
        "cost" in _families(section) and "revenue" in claimed and "cost" not in _families(subject.own)
    )
    return costs_of_it or bool(given and not claimed & given)


def _changes_meaning(word: Word, subject: Subject, line: Line) -> bool:
    """Whether a word that the line lacks makes the claim one about something else."""
    setting = line.setting
    if word.among(setting.entity):
        return False
    if (
        is_name(word, subject)
        and setting.entity
        and (word.owner or word is subject.words[0])
        and not word.among(setting.titles)
    ):
        return True
    if word.among(keys(setting.caption)):
        return (
            word.stem in QUALIFIERS
            and not word.general
            and word.among(setting.labelled)
            and bool(telling(line.labels[0]))
        )
    if word.stem in QUALIFIERS and word.stem not in FAMILY:
        return True
    if word.general:
        return False
    if word.among(setting.labelled):
        return True
    return not word.among(setting.context) and (is_name(word, subject) or _modifies(word, subject))


def is_name(word: Word, subject: Subject) -> bool:
    opens = word is subject.words[0] and not word.owner
    return word.capitalised and not (
        opens
        and re.search(r"(?:ly|ing|ed)$", word.text)
        and subject.words[1:2]
        and not word.joined
        and subject.words[1].phrase != word.phrase
        and not subject.words[1].filler
    )


def _modifies(word: Word, subject: Subject) -> bool:
    if re.search(r"(?:ly|ed|ing)$", word.text) and not word.joined:
        return word.text[-1] != "y" and any(
            other.phrase == word.phrase for other in subject.own[subject.own.index(word) + 1 :]
        )
    return word.joined or any(other.phrase == word.phrase for other in subject.own if other is not word)


_WEIGHTS = (1, 0.8, 0.6, 0.4, 0.3)


def _clause_fit(subject: Subject, line: Line) -> Fit | None:
    setting = line.setting
    own, near, lead = keys(line.labels[0]), keys(line.labels[1]), keys(line.section)
    rings = (own, near, lead, line.around, setting.context | setting.entity)
    asked = subject.own or telling(subject.lead)
    weights = [
        next((w for w, ring in zip(_WEIGHTS, rings, strict=True) if word.among(ring)), 0) for word in asked
    ]
    known = [
        weight or 0.1 * word.among(setting.labelled) for word, weight in zip(asked, weights, strict=True)
    ]
    given = telling(line.labels[0])
    if not asked:
        return None if given else Fit(0, 0, sure=False)
    if max(weights) < (0.6 if given else 0.4) or sum(map(bool, known)) < len(asked) / 2:
        return None
    for word, weight in zip(asked, known, strict=True):
        if not weight and (
            is_name(word, subject)
            and (word is not asked[0] or word.owner or setting.entity or _reports(subject))
        ):
            return None
        if (
            weight < 0.6
            and word.stem in QUALIFIERS
            and not word.among(setting.context)
            and _beside_a_measure(word, asked)
        ):
            return None
    if _differs(subject, line, own | near):
        return None
    dropped = [word for word in given if not word.among(subject.said) and not word.among(setting.entity)]
    same_count = (
        subject.counted == line.counted
        or (subject.counted in own and line.counted in subject.said)
        or not subject.counted
        or not line.counted
    )
    close = all(weight >= 0.6 or word.among(rings[-1]) for word, weight in zip(asked, weights, strict=True))
    sure = close and same_count and max(weights) == 1 and len(dropped) <= len(given) / 3
    borrowed = sum(word.among(own) for word in telling(subject.lead) if not word.among(keys(asked)))
    counted = bool(subject.counted) and subject.counted == line.counted
    return Fit(sum(weights) + counted + borrowed * 0.3, -len(dropped), sure)


def _reports(subject: Subject) -> bool:
    """In "Acme had revenue of" the first word is a name, whatever its capital says."""
    return any(word.general for word in subject.own)


def _beside_a_measure(word: Word, group: Words) -> bool:
    return any(other.general or other.concept for other in _neighbours(word, group))


def _neighbours(word: Word, group: Words) -> Iterator[Word]:
    return (other for other in group if other.phrase == word.phrase and other is not word)


def _differs(subject: Subject, line: Line, near: frozenset[str]) -> bool:
    """Whether the clause measures something else that goes by a like name."""
    given = telling(line.labels[0])
    shared = [word for word in given if word.among(subject.said)]
    extra = [word for word in given if word not in shared and not word.among(line.setting.entity)]
    missing = [word for word in subject.own if not word.among(near | line.setting.entity)]
    claimed, measured = _families(subject.own), _families(given) or _families(line.section)
    if claimed and measured and not claimed & measured:
        return True
    if (
        subject.counted
        and line.counted
        and subject.counted not in near
        and line.counted not in subject.said
        and subject.counted in line.setting.counted
    ):
        return True
    for word in extra:
        beside = [other for other in _neighbours(word, given) if other in shared]
        if any(other.general or other.concept for other in beside):
            bare = all(other.general or other.among(line.setting.entity) for other in subject.own)
            if word.stem in QUALIFIERS and not word.joined or (bare and not word.general and not word.joined):
                return True
        replaced = any(
            other.key == mine.key
            for other in beside
            for lacking in missing
            for mine in _neighbours(lacking, subject.own)
            if mine.general or (lacking.capitalised and word.capitalised)
        )
        if replaced:
            return True
    return any(
        not word.among(line.setting.labelled | line.setting.context)
        and not word.general
        and _beside_a_measure(word, subject.own)
        and _modifies(word, subject)
        for word in missing
    )
