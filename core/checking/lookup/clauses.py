"""Reads a sentence figure by figure: which of its words, and which date, belong to each."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from core.checking.lookup.words import words_of
from core.checking.stated import Stated, figures_in
from core.evidence.periods import period_spans

Span = tuple[int, int]

LONGEST_SENTENCE = 2000

_NEW_CLAUSE = re.compile(
    r"(?i)[;=]|(?<=\w\w|\d%)\. (?-i:(?=[A-Z][a-z]))|, (?:and|with|as|so)\b"
    r"|\b(?:while|but|yet|whereas|although|though|despite|because|after)\b"
)
_PAUSE = re.compile(
    rf"{_NEW_CLAUSE.pattern}|[:(—]|,(?!\s?\d{{4}})|\s[-–]\s"
    r"|\b(?:with|versus|vs|against|compared|from(?! op| cont)|to|as(?! of| at| a))\b"
)
_ENDS_A_TAIL = re.compile(
    rf"{_PAUSE.pattern}|\)|\b(?:and|or|plus|less|minus|on(?! an? [\w-]+ basis| hand))\b"
)
# "$12bn of cash and marketable securities, ..." names one thing.
_A_PAIR = re.compile(r" (?:of|in|on)(?: [a-z-]+){1,2} and(?: [a-z-]+){1,2}(?=[,.;]| against| v\w*s\b)")
_COMPARISON = re.compile(
    r"(?i)\b(?:from|vs\.?|versus|against|compared (?:with|to)|than|previously|(?<=\()was)"
    r"(?P<after>(?: [\w'’]+){0,4}?) ?$"
)
_EARLIER = re.compile(
    r"\b(?i:(?:year|quarter)[ -](?:ago|earlier|before)"
    r"|(?:last|prior|previous)[ -](?:fiscal )?(?:year|quarter))\b|\b(?:[LP]Y|pcp)\b"
)
_BASE = re.compile(
    r"(?i)\b(?:from|vs\.?|versus|against|compared \w+|than|since|between|above|below|ahead of|over|on)"
    r"(?: [a-z]+){0,2} $"
)
_QUALIFIES = re.compile(r"(?i)\W*(?:per|an?|at|on|under|for|during|excluding|before|in the)\b")
_REFERS_BACK = re.compile(r"(?i)\b(?:that|this|it|its|they|these|those|the same)\b")
_LENGTHS = {
    3: re.compile(r"(?i)\bquarter(?:ly)?\b(?! of (?!fiscal|\d))|\bqtr|three months|\b(?:q[1-4]|[1-4]q)"),
    6: re.compile(r"(?i)\b(?:first|second|the)[ -]half\b|half[ -]year|six months|\b(?:h[12]|[12]h)"),
    9: re.compile(r"(?i)nine months|\b9m"),
    12: re.compile(
        r"(?i)\bannual\b|full[ -]year|\b(?:for|in|over|during) the year\b(?! ago)|the year's|\bfy ?\d"
    ),
}


@dataclass(frozen=True)
class Clause:
    stated: Stated
    start: int
    end: int
    """With `start`, the part of the sentence that is about this figure."""
    own: str
    """The words next to the figure."""
    subject: str
    """The words that say what it measures: its clause's, or those of the figure that it goes on from."""
    wider: str
    """With all the words since the figure before, and that one's subject."""
    is_comparison: bool
    """It is what the sentence compares with: "from $2.1bn", "$0.87 a year ago"."""
    dated: Span | None
    """Where the sentence gives its period."""
    refers_back: bool
    """Its subject may be in the sentence before."""


@lru_cache(maxsize=8192)
def clauses_of(sentence: str) -> tuple[Clause, ...]:
    """One for each of `figures_in(sentence)`, or none if it is longer than `LONGEST_SENTENCE`."""
    figures = figures_in(sentence) if len(sentence) <= LONGEST_SENTENCE else []
    dates = period_spans(sentence) if figures else []
    limits = [stated.quantity.start for stated in figures[1:]] + [len(sentence)]
    found: list[Clause] = []
    for stated, limit in zip(figures, limits, strict=False):
        found.append(_clause(sentence, stated, limit, found[-1] if found else None, dates))
    return tuple(_in_turn(sentence, found, dates))


def _clause(
    sentence: str, stated: Stated, limit: int, before: Clause | None, dates: Sequence[Span]
) -> Clause:
    figure = stated.quantity
    start = before.end if before else 0
    start = before.stated.quantity.end if before and start == figure.start else start
    # With nothing before it, a figure is named by all that follows: "$54m went on acquisitions".
    opens = sentence[start : figure.start].strip() in ("", ";") or sentence.endswith(
        "spent ", 0, figure.start
    )
    paired = _A_PAIR.match(sentence, figure.end, limit)
    stop = (_PAUSE if opens else _ENDS_A_TAIL).search(sentence, paired.end() if paired else figure.end, limit)
    end = stop.start() if stop else limit
    head, tail = sentence[start : figure.start][-400:], sentence[figure.end : end][:200]
    nearest, clause = (_last_named(breaks.split(head)) for breaks in (_PAUSE, _NEW_CLAUSE))
    inherited = before.subject[-300:] if before else ""
    cue = _COMPARISON.search(head)
    compares = (cue and words_of(cue["after"]) <= words_of(inherited)) or _EARLIER.search(
        f"{head[-20:] if before else ''} {tail}"
    )
    # "Against $2bn of debt" sets two things side by side, and not two periods.
    is_another_thing = tail.startswith(" of ") and not words_of(tail) <= words_of(inherited)
    is_comparison = stated.role == "from" or bool(
        stated.role != "change" and compares and not is_another_thing
    )
    # In "$1.5bn of buybacks" the name comes after the figure. In "5% of sales" it does not.
    named_after = figure.unit not in ("%", "pp", "x") and words_of(tail) and not _QUALIFIES.match(tail)
    is_named = clause or (named_after and stated.role != "to")
    goes_on = (is_comparison and len(words_of(clause)) < 3) or not is_named
    subject = f"{inherited * goes_on}; {clause}; {tail}"
    dated = _date(sentence, stated, (start, end), is_comparison, dates)
    if before and goes_on and not (dated or is_comparison or before.is_comparison):
        dated = before.dated
    refers_back = before.refers_back and goes_on if before else goes_on or bool(_REFERS_BACK.search(head))
    own, wider = f"{nearest}; {tail}", f"{inherited}; {head}; {tail}"
    return Clause(stated, start, end, own, subject, wider, is_comparison, dated, refers_back)


def months_in(texts: Sequence[str]) -> int | None:
    """The first length of period that the texts speak of."""
    return next((months for text in texts for months, words in _LENGTHS.items() if words.search(text)), None)


def _last_named(pieces: Sequence[str]) -> str:
    return next((piece for piece in reversed(pieces) if words_of(piece)), "")


def _date(
    sentence: str, stated: Stated, own: Span, is_comparison: bool, dates: Sequence[Span]
) -> Span | None:
    """The date just after the figure, or else the last one before it that is not a base of comparison."""
    figure, is_change = stated.quantity, stated.role == "change"
    plain = [date for date in dates if not _BASE.search(sentence, max(0, date[0] - 30), date[0])]
    if after := [date for date in (plain if is_change else dates) if figure.end <= date[0] < own[1]]:
        return after[-1 if is_change else 0]
    if is_comparison:
        return next(
            (date for date in dates if max(own[0], figure.start - 25) <= date[0] < figure.start), None
        )
    before = [date for date in dates if date[0] < figure.start and (date in plain or date[0] >= own[0])]
    return before[-1] if before else None


def _in_turn(sentence: str, found: Sequence[Clause], dates: Sequence[Span]) -> Sequence[Clause]:
    """In "$5m and $4m in 2024 and 2023", the figures take the dates in turn."""
    if len(dates) < 2 or not found or len(found) % len(dates):
        return found
    listed = dates[0][0] > found[-1].stated.quantity.start and not found[-1].stated.direction
    if not (listed or "respectively" in sentence):
        return found
    return [replace(clause, dated=dates[n % len(dates)]) for n, clause in enumerate(found)]
