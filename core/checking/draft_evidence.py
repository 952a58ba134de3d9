"""Chooses the passages that a draft's claim is checked against.

A long filing prints "Net sales" over dozens of different figures, so a wrong one would match somewhere if
every passage had an equal say. Passages are heard in an order that the claim's values do not affect.
"""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from core.checking import wording
from core.checking.figures import check_figures
from core.evidence.ranking import Index
from core.schemas.claims import Figure, FigureCheck
from core.schemas.evidence import Excerpt, Source

STATEMENT_PARTS = 8
RANKED = 8
BY_VALUE = 3

_VALUE = re.compile(
    r"(?<![\w.,-])(?!(?:19|20)\d\d\b(?![.,]\d))\d[\d.,]*(?: ?(?:[mb]illion|thousand|bn|m)\b)?"
)


class Evidence(NamedTuple):
    excerpts: Sequence[Excerpt]
    rival: Excerpt | None = None
    """A passage that suits the claim better than the one that matches it, and gives another figure."""
    objection: str = ""


class _Finding(NamedTuple):
    figure: Figure
    excerpts: Sequence[Excerpt]


def evidence_for(claim: str, index: Index, about: Sequence[Source]) -> Evidence:
    """`about` holds the files of the claim's company. Other companies' files are left out."""
    others = {d.source.id for d in index.documents if about and d.source.entity and d.source not in about}
    company = " ".join(dict.fromkeys(source.entity or "" for source in about))
    subject = f"{company} {_VALUE.sub(' ', claim)}"
    statements = index.search_statements(subject, STATEMENT_PARTS, others)
    ranked = index.search(subject, RANKED, others)
    ranked += [e for e in index.search(f"{company} {claim}", BY_VALUE, others) if e not in ranked]

    in_statements = _findings(claim, statements)
    if not in_statements:
        return Evidence(_closest(claim, ranked))
    settled = all(map(_is_decisive, in_statements))
    elsewhere = [] if settled else [*(_findings(claim, [e]) for e in ranked), _findings(claim, ranked)]
    chosen: list[Excerpt] = []
    rivals: list[_Finding] = []
    for place, finding in enumerate(in_statements):
        heard = [f for found in elsewhere for f in found[place : place + 1] if _is_decisive(f)]
        if heard and not _is_decisive(finding):
            finding = next((f for f in heard if f.figure.status == "match"), heard[0])
            rivals += heard[:1] if finding is not heard[0] else []
        if _is_decisive(finding):
            chosen += _needed(claim, place, finding)
    excerpts = list(dict.fromkeys(chosen)) or _closest(claim, ranked)
    if rivals:
        return Evidence(excerpts, _bound_to(rivals[0])[0], rivals[0].figure.reason)
    return Evidence(excerpts)


def _findings(claim: str, excerpts: Sequence[Excerpt]) -> list[_Finding]:
    """One for each of the claim's figures, in order."""
    return [_Finding(figure, excerpts) for figure in check_figures(claim, excerpts).figures]


def _is_decisive(finding: _Finding) -> bool:
    return finding.figure.status in ("match", "mismatch")


def _bound_to(finding: _Finding) -> Sequence[Excerpt]:
    return [e for e in finding.excerpts if e.passage.id == finding.figure.passage_id] or finding.excerpts


def _needed(claim: str, place: int, finding: _Finding) -> Sequence[Excerpt]:
    """The fewest passages that give the same result. A ratio may take its inputs from two statements."""

    def suffice(excerpts: Collection[Excerpt]) -> bool:
        again = _findings(claim, list(excerpts))[place : place + 1]
        return [f.figure.status for f in again] == [finding.figure.status]

    if suffice(bound := _bound_to(finding)):
        return bound
    kept = list(finding.excerpts)
    for excerpt in reversed(finding.excerpts):
        if suffice(rest := [e for e in kept if e is not excerpt]):
            kept = rest
    return kept


def _closest(claim: str, ranked: Sequence[Excerpt]) -> list[Excerpt]:
    """Where no figure decides: the passage with most of the claim's words, and one that adds to them."""

    def fit(*excerpts: Excerpt) -> tuple[bool, float]:
        draft = wording.Draft(claim, excerpts, FigureCheck(status="none"))
        return wording.is_verbatim(draft), wording.overlap(draft).share

    if not ranked:
        return []
    best = max(ranked, key=fit)
    second = max(ranked, key=lambda excerpt: fit(best, excerpt))
    return [best, second] if fit(best, second)[1] > fit(best)[1] + 0.2 else [best]
