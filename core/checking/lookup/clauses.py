"""Reads a sentence figure by figure: which of its words, and which period, belong to each."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from core.checking.lookup.words import words_of
from core.checking.stated import Stated, figures_in
from core.evidence.periods import period_spans

_BREAK = re.compile(
    r"(?i)[;:(=]|,(?! (?:\w+ )?and \w+ (?!\w+ed\b)[a-z]|\s?\d{4})|\s[-–—]\s|—"
    r"|\b(?:while|but|whereas|although|though|despite|because|with|after|versus|vs|against|compared|from(?! op| cont)|to|as(?! of| at| a))\b"
)
_ENDS_A_TAIL = re.compile(rf"{_BREAK.pattern}|\b(?:and|or|on(?! an? [\w-]+ basis| hand))\b")
_COMPARISON = re.compile(
    r"(?i)\b(?:from|vs\.?|versus|against|compared (?:with|to)|than|previously|(?<=\()was)(?: \w+){0,4}? ?$"
)
_EARLIER = re.compile(
    r"\b(?i:(?:year|quarter)[ -](?:ago|earlier|before)|(?:last|prior|previous)[ -](?:fiscal )?(?:year|quarter))\b|\b[LP]Y\b"
)
_BASE = re.compile(
    r"(?i)\b(?:from|vs\.?|versus|against|compared \w+|than|since|between|above|below|of|over|on)(?: \w+){0,2} $"
)


@dataclass(frozen=True)
class Clause:
    stated: Stated
    start: int
    end: int
    """With `start`, the part of the sentence that is about this figure."""
    own: str
    """The words next to the figure."""
    subject: str
    """The nearest words that name something: its own, or those of the figure that it goes on from."""
    wider: str
    """All the words since the figure before, and the subject that it may share with that one."""
    is_comparison: bool
    """It is what the sentence compares with: "from $2.1bn", "$0.87 a year ago"."""
    dated: tuple[int, int] | None
    """Where the sentence gives its period."""


@lru_cache(maxsize=8192)
def clauses_of(sentence: str) -> tuple[Clause, ...]:
    """One for each of `figures_in(sentence)`."""
    figures = figures_in(sentence)
    dates = period_spans(sentence) if figures else []
    limits = [stated.quantity.start for stated in figures[1:]] + [len(sentence)]
    found: list[Clause] = []
    for stated, limit in zip(figures, limits, strict=False):
        found.append(_clause(sentence, stated, limit, found[-1] if found else None, dates))
    return tuple(_in_turn(sentence, found, dates))


def _clause(
    sentence: str, stated: Stated, limit: int, before: Clause | None, dates: Sequence[tuple[int, int]]
) -> Clause:
    quantity = stated.quantity
    start = 0 if before is None else before.end if before.end < quantity.start else before.stated.quantity.end
    stop = _ENDS_A_TAIL.search(sentence, quantity.end, limit)
    end = stop.start() if stop else limit
    head, tail = sentence[start : quantity.start], sentence[quantity.end : end]
    nearest = next((piece for piece in reversed(_BREAK.split(head)) if words_of(piece)), "")
    is_comparison = stated.role == "from" or (
        stated.role != "change"
        and bool(_COMPARISON.search(head) or _EARLIER.search(f"{nearest[-30:]} {tail}"))
    )
    own = f"{nearest} {tail}"
    inherited = before.subject if before else ""
    goes_on = not nearest or (is_comparison and len(words_of(nearest)) < 2)
    subject = f"{inherited} {own}"[-300:] if goes_on else own
    dated = _date(sentence, stated, (start, end), is_comparison, dates)
    if dated is None and before and not is_comparison and not before.is_comparison and goes_on:
        dated = before.dated
    return Clause(stated, start, end, own, subject, f"{head} {subject}", is_comparison, dated)


def _date(
    sentence: str, stated: Stated, own: tuple[int, int], is_comparison: bool, dates: Sequence[tuple[int, int]]
) -> tuple[int, int] | None:
    """The date just after the figure, or else the last one before it that is not a base of comparison."""
    figure = stated.quantity
    plain = [date for date in dates if not _BASE.search(sentence, max(0, date[0] - 30), date[0])]
    usable = plain if stated.role == "change" else dates
    after = [date for date in usable if figure.end <= date[0] < own[1]]
    if after:
        return after[-1 if stated.role == "change" else 0]
    if is_comparison:
        return next(
            (date for date in dates if max(own[0], figure.start - 25) <= date[0] < figure.start), None
        )
    before = [date for date in dates if date[0] < figure.start and (date in plain or date[0] >= own[0])]
    return before[-1] if before else None


def _in_turn(sentence: str, found: Sequence[Clause], dates: Sequence[tuple[int, int]]) -> Sequence[Clause]:
    """In "$5m and $4m in 2024 and 2023, respectively", the figures take the dates in turn."""
    if "respectively" not in sentence or len(dates) < 2 or len(found) % len(dates):
        return found
    return [replace(clause, dated=dates[n % len(dates)]) for n, clause in enumerate(found)]
