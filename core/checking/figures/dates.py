"""Checks the years and dates of a claim that has no other figure: "Tesla died on 7 January 1943"."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from core.checking.figures.evidence import Evidence
from core.checking.figures.headers import undated
from core.checking.figures.periods import Period, periods
from core.checking.figures.words import keys, telling, words
from core.schemas.claims import Figure, FigureStatus

# The share of a claim's words that a sentence must hold to confirm its date, and to contradict it.
SPEAKS_OF = 0.5
RESTATES = 0.85
_REACH = 45


_LIFE = re.compile(r"\(([^()]*\d{4})\s?[-–—]\s?([^()]*\d{4}\))")


class _Sentence(NamedTuple):
    share: float
    """Of the claim's words, how many it holds."""
    text: str
    passage_id: str
    dates: list[Period]


def check_dates(claim: str, evidence: Sequence[Evidence]) -> list[Figure]:
    dated = _dates(claim)
    scored = sorted(_scored(claim, evidence), key=lambda sentence: -sentence.share) if dated else []
    if not scored:
        return []
    tabled = {f.period.year for p in evidence for f in p.tabled if f.period and f.line.setting.is_table}
    found = ((period, _check(claim, period, scored)) for period in dated)
    return [figure for period, figure in found if figure.status != "unconfirmed" or period.year not in tabled]


def doubtful_dates(claim: str, evidence: Sequence[Evidence], checked: Sequence[Period]) -> list[Figure]:
    """Dates that belong to none of a claim's figures, and that the source contradicts or never mentions."""
    years = {period.year for period in checked}
    spare = {period.text: period.year for period in _dates(claim) if period.year not in years}
    if not spare:
        return []
    known = {period.year for passage in evidence for period in periods(passage.excerpt.passage.content)}
    found = [figure for figure in check_dates(claim, evidence) if figure.text in spare]
    return [figure for figure in found if figure.status == "mismatch" or spare[figure.text] not in known]


def _dates(text: str) -> list[Period]:
    return [period for period in periods(text) if period.year]


def _scored(claim: str, evidence: Sequence[Evidence]) -> Iterator[_Sentence]:
    asked = telling(words(undated(claim)))
    for passage in evidence:
        excerpt = passage.excerpt
        titles = keys(*map(words, (*excerpt.passage.headings, excerpt.source.title)))
        for previous, sentence in zip(("", *passage.sentences), passage.sentences, strict=False):
            own, around = keys(words(sentence)), titles | keys(words(previous))
            held = sum(1 if word.among(own) else 0.7 * word.among(around) for word in asked)
            yield _Sentence(held / max(len(asked), 1), sentence, excerpt.passage.id, _dates(sentence))


def _check(claim: str, period: Period, scored: Sequence[_Sentence]) -> Figure:
    closest = scored[0]
    claimed = _dates(claim)
    rivals = [d for d in closest.dates if not any(_within(own, d) or _within(d, own) for own in claimed)]
    for sentence in scored:
        if sentence.share < SPEAKS_OF or (rivals and sentence.share < closest.share - 0.2):
            break
        nearness = [_shared(claim, period, sentence.text, date) for date in sentence.dates]
        for date, near in zip(sentence.dates, nearness, strict=True):
            if _within(period, date) and near >= max(nearness) - (near > 0):
                return _figure(period, "match", f"The source gives {date.text}.", date, sentence)
    as_close = [sentence for sentence in scored if sentence.share >= closest.share - 0.2]
    mentioned = any(_within(period, date) for sentence in as_close for date in sentence.dates)
    ranked = sorted(
        ((_shared(claim, period, closest.text, d), n) for n, d in enumerate(rivals)), reverse=True
    )
    if (
        closest.share >= RESTATES
        and not mentioned
        and ranked
        and ranked[0][0] > max((near for near, _ in ranked[1:]), default=0)
    ):
        date = rivals[ranked[0][1]]
        return _figure(period, "mismatch", f"The source gives {date.text}, not {period.text}.", date, closest)
    return Figure(
        text=period.text, status="unconfirmed", reason=f"The source does not tie {period.text} to this."
    )


def _figure(period: Period, status: FigureStatus, reason: str, date: Period, sentence: _Sentence) -> Figure:
    found = {"passage_id": sentence.passage_id, "support": sentence.text, "printed": date.text}
    return Figure(text=period.text, status=status, reason=reason, **found)


def _within(claimed: Period, given: Period) -> bool:
    parts = ("year", "month", "day", "quarter", "half")
    return all(getattr(claimed, part) in (None, getattr(given, part)) for part in parts)


def _shared(claim: str, claimed: Period, sentence: str, given: Period) -> int:
    """How many words stand next to both dates."""
    life = _LIFE.search(sentence)
    if life and life.start() < given.start < life.end():
        event = r"\b(?:born|birth)\b" if given.start < life.start(2) else r"\b(?:died|death)\b"
        if re.search(event, claim):
            return 10
    return len(_beside(claim, claimed) & _beside(sentence, given))


def _beside(text: str, period: Period) -> frozenset[str]:
    before = re.split(r"\d{4}|;", text[max(0, period.start - _REACH) : period.start])[-1]
    after = re.split(r"\d{4}|;|\band\b", text[period.end : period.end + _REACH])[0]
    return keys(words(f"{before} {after}"))
