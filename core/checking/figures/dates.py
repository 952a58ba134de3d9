"""Checks the years and dates of a claim that has no other figure: "Tesla died on 7 January 1943"."""

import re
from collections.abc import Sequence

from core.checking.figures.evidence import Evidence
from core.checking.figures.periods import Period, periods
from core.checking.figures.headers import undated
from core.checking.figures.words import keys, telling, words
from core.schemas.claims import Figure, FigureStatus

# The share of a claim's words that a sentence must hold to confirm its date, and to contradict it.
SPEAKS_OF = 0.5
RESTATES = 0.85
_REACH = 45


def check_dates(claim: str, evidence: Sequence[Evidence]) -> list[Figure]:
    dated = [period for period in periods(claim) if period.year]
    if not dated or not any(passage.sentences for passage in evidence):
        return []
    asked = telling(words(undated(claim)))
    scored = []
    for passage in evidence:
        excerpt = passage.excerpt
        titles = keys(*map(words, (*excerpt.passage.headings, excerpt.source.title)))
        for previous, sentence in zip(("", *passage.sentences), passage.sentences, strict=False):
            own, around = keys(words(sentence)), titles | keys(words(previous))
            share = sum(1 if w.among(own) else 0.7 * w.among(around) for w in asked) / max(len(asked), 1)
            scored.append((share, sentence, excerpt.passage.id))
    scored.sort(key=lambda entry: -entry[0])
    found = [_date(period, dated, claim, scored, len(asked)) for period in dated]
    tabled = {
        fact.period.year for p in evidence for fact in p.facts if fact.period and fact.line.setting.is_table
    }
    return [
        f
        for f, period in zip(found, dated, strict=True)
        if f.status != "unconfirmed" or period.year not in tabled
    ]


def _date(
    period: Period, dated: list[Period], claim: str, scored: list[tuple[float, str, str]], length: int
) -> Figure:
    def figure(status: FigureStatus, reason: str, given: Period, sentence: str, passage: str) -> Figure:
        return Figure(
            text=period.text,
            status=status,
            reason=reason,
            passage_id=passage,
            support=sentence,
            printed=given.text,
        )

    best, closest, closest_in = scored[0]
    rivals = [
        given
        for given in periods(closest)
        if given.year and not any(_within(p, given) or _within(given, p) for p in dated)
    ]
    for share, sentence, passage in scored:
        if share < SPEAKS_OF or (share < best - 0.2 and rivals):
            break
        given = [given for given in periods(sentence) if given.year]
        for candidate in given:
            if _within(period, candidate):
                others = [other for other in given if other.year != candidate.year]
                nearness = [_shared(claim, period, sentence, other) for other in (candidate, *others)]
                if max(nearness) <= nearness[0] + 1:
                    return figure(
                        "match", f"The source gives {candidate.text}.", candidate, sentence, passage
                    )
    elsewhere = any(
        _within(period, given)
        for share, sentence, _ in scored
        if share >= best - 0.2
        for given in periods(sentence)
    )
    if (
        best >= RESTATES
        and length > 1
        and len(rivals) == 1
        and not elsewhere
        and _shared(claim, period, closest, rivals[0])
    ):
        return figure(
            "mismatch",
            f"The source gives {rivals[0].text}, not {period.text}.",
            rivals[0],
            closest,
            closest_in,
        )
    return Figure(
        text=period.text, status="unconfirmed", reason=f"The source does not tie {period.text} to this."
    )


def _within(claimed: Period, given: Period) -> bool:
    parts = ("year", "month", "day", "quarter", "half")
    return all(getattr(claimed, part) in (None, getattr(given, part)) for part in parts)


def _shared(claim: str, claimed: Period, sentence: str, given: Period) -> int:
    """How many words stand next to both dates."""
    return len(_beside(claim, claimed) & _beside(sentence, given))


def _beside(text: str, period: Period) -> frozenset[str]:
    before = re.split(r"\d{4}|;", text[max(0, period.start - _REACH) : period.start])[-1]
    after = re.split(r"\d{4}|;|\band\b", text[period.end : period.end + _REACH])[0]
    return keys(words(f"{before} {after}"))
