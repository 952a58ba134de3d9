"""Cuts a sentence into one clause for each quantity."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from core.checking.figures.periods import Period, periods
from core.checking.figures.vocabulary import FALL, LEAD_IN, RISE
from core.evidence.quantities import Quantity, quantities

PERIOD, NAME = "¤", "¬"


@dataclass(frozen=True)
class Stretch:
    """Part of a sentence, in two forms of the same length."""

    text: str
    """With periods blanked out."""
    shape: str
    """In lower case, with known labels blanked out too, so that their words are not read as grammar."""
    start: int

    def __getitem__(self, part: slice) -> "Stretch":
        return Stretch(self.text[part], self.shape[part], self.start + (part.start or 0))


@dataclass(frozen=True)
class Clause:
    before: Stretch
    quantity: Quantity
    after: Stretch
    periods: tuple[Period, ...]


COMPARED = (
    r"compared? (?:with|to)|in (?:comparison|contrast) (?:with|to)|versus|vs\b\.?|against|as opposed to"
    r"|relative to"
)
_VERB = rf"(?:was|were|is|are|had|has|\w+ed|came|stood|{RISE.pattern}|{FALL.pattern})\b"
# Where the words between two quantities stop belonging to the first, surest sign first.
_CUTS = [
    re.compile(pattern)
    for pattern in (
        r";|\b(?:while|whilst|whereas|but|although|though)\b",
        r",\s*and\b",
        r"\band (?=an? )",
        r"\b(?:driven by|due to)\b(?!.*(?:,|\b(?:was|were|\w+ed|rose|fell|grew)\b))",
        rf"\band\b(?=[^,]*\b{_VERB})",
        rf"(?:\b(?:up|down) from|\bover(?= the {PERIOD}+\W?s?\s*$)|\b(?:{COMPARED}))(?![\s{PERIOD}]*,)",
        r"\b(?:was|were|is|are) (?:\w+ly )?(?:higher|lower|more|less|larger|smaller|greater|above|below"
        r"|better|worse|stronger|weaker)\b",
        r"\b(?:(?:topp|exceed|surpass|trail|lagg)(?:ed|ing)|beat|fell short of) (?:th|its)"
        r"|\b(?:overtook|outsold|eclipsed)\b",
        r"\((?![^)]*\)|$)|[—–]|\s-\s",
        r",",
        r"\($",
        r"\b(?:\w+creased|declined|rose|fell|grew)(?= by\b)",
        r"\b(?:and|or)\b(?!.*\b(?:and|or)\b)",
        r"\b(?:including|of which|with|after|before|out of)\b",
        r"\b(?:to|from|than|by|on)\b(?!.*\b(?:to|from|than|by|on)\b)",
        rf"\b{_VERB}",
    )
]


def blank(text: str, spans: Iterable[tuple[int, int]], mark: str) -> str:
    letters = list(text)
    for start, end in spans:
        letters[start:end] = mark * (end - start)
    return "".join(letters)


def scan(sentence: str, labels: Iterable[str] = ()) -> tuple[Stretch, list[Period]]:
    """`labels` are a source's own, such as "Increase in notes due 2025", which a claim may repeat."""
    flat = re.sub(r"[\n\r\t*_]", " ", sentence)
    if lead_in := LEAD_IN.match(flat):
        flat = blank(flat, [lead_in.span()], " ")
    lower = flat.lower()
    present = [label for label in labels if label.lower() in lower]
    named = [
        m.span() for label in present for m in re.finditer(rf"(?i)(?<!\w){re.escape(label)}(?!\w)", flat)
    ]
    shape = blank(flat, named, NAME)
    found = periods(shape)
    dated = [(period.start, period.end) for period in found]
    return Stretch(blank(flat, dated, PERIOD), blank(shape, dated, PERIOD), 0), found


def clauses(sentence: str, labels: Iterable[str] = (), decimal_comma: bool = False) -> list[Clause]:
    whole, dates = scan(sentence, labels)
    found = quantities(whole.shape, decimal_comma)
    whole = lowered(whole)
    cuts = [0, *(_cut(whole.shape, a, b) for a, b in pairwise(found)), len(sentence)]
    return [
        Clause(whole[start : q.start], q, whole[q.end : end], _within(dates, start, end))
        for q, (start, end) in zip(found, pairwise(cuts), strict=False)
    ]


def lowered(stretch: Stretch) -> Stretch:
    return Stretch(stretch.text, re.sub("[A-Z]+", lambda word: word[0].lower(), stretch.shape), stretch.start)


def _within(dates: Sequence[Period], start: int, end: int) -> tuple[Period, ...]:
    return tuple(period for period in dates if start <= period.start < end)


def _cut(shape: str, first: Quantity, second: Quantity) -> int:
    between = shape[first.end : second.start][:400]
    # A figure inside brackets has no say beyond them.
    closing = re.match(r"[^(]*?\)(?= (?:was|were|\w+ed|rose|fell|grew)\b)", between)
    if closing:
        return first.end + closing.end()
    for pattern in _CUTS:
        if cut := pattern.search(between):
            return first.end + cut.start()
    return first.end + len(between)
