"""Chooses the passages that a draft's claim is checked against.

A long filing prints "Net sales" over dozens of different figures, so a wrong one would match somewhere if
every passage had an equal say. Passages are heard in an order that the claim's values do not affect.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from core.checking import wording
from core.checking.figures import check_figures
from core.evidence.glossary import canonical
from core.evidence.ranking import Index
from core.schemas.claims import Figure, FigureCheck
from core.schemas.evidence import Excerpt, Source

STATEMENT_PARTS = 8
RANKED = 8
BY_VALUE = 3

_VALUE = re.compile(
    r"(?<![\w.,-])(?!(?:19|20)\d\d\b(?![.,]\d))\d[\d.,]*(?: ?(?:[mb]illion|thousand|bn|m)\b)?"
)

_Key = tuple[str, int]
"""A figure of the claim: its text, and how often the same text came before it."""


class Evidence(NamedTuple):
    excerpts: Sequence[Excerpt]
    rival: Excerpt | None = None
    """A passage that suits the claim better than the one that matches it, and gives another figure."""
    objection: str = ""


class _Finding(NamedTuple):
    figure: Figure
    excerpts: Sequence[Excerpt]

    @property
    def is_match(self) -> bool:
        return self.figure.status == "match"

    @property
    def is_decisive(self) -> bool:
        return self.figure.status in ("match", "mismatch")

    @property
    def bound_to(self) -> Sequence[Excerpt]:
        return [e for e in self.excerpts if e.passage.id == self.figure.passage_id] or self.excerpts


def evidence_for(claim: str, index: Index, about: Sequence[Source]) -> Evidence:
    """`about` holds the files of the claim's company. Other companies' files are left out."""
    others = {d.source.id for d in index.documents if about and d.source.entity and d.source not in about}
    company = " ".join(dict.fromkeys(source.entity or "" for source in about))
    subject = f"{company} {_VALUE.sub(' ', claim)}"
    statements = index.search_statements(subject, STATEMENT_PARTS, others)
    ranked = index.search(subject, RANKED, others)
    ranked += [e for e in index.search(f"{company} {claim}", BY_VALUE, others) if e not in ranked]

    in_statements = _findings(claim, statements)
    final = {key: finding for key, finding in in_statements.items() if finding.is_decisive}
    heard: dict[_Key, list[_Finding]] = defaultdict(list)
    if not final or len(final) < len(in_statements):
        for excerpts in (*([excerpt] for excerpt in ranked), ranked):
            for key, finding in _findings(claim, excerpts).items():
                if finding.is_decisive and key not in final:
                    heard[key].append(finding)
    final |= {key: next((f for f in said if f.is_match), said[0]) for key, said in heard.items()}
    chosen = [excerpt for key, finding in final.items() for excerpt in _needed(claim, key, finding)]
    excerpts = list(dict.fromkeys(chosen)) or _closest(claim, [*ranked, *statements])
    for key, (first, *_) in heard.items():
        if first is not final[key]:
            return Evidence(excerpts, first.bound_to[0], first.figure.reason)
    return Evidence(excerpts)


def _findings(claim: str, excerpts: Sequence[Excerpt]) -> dict[_Key, _Finding]:
    found: dict[_Key, _Finding] = {}
    for figure in check_figures(claim, excerpts).figures:
        found[figure.text, sum(text == figure.text for text, _ in found)] = _Finding(figure, excerpts)
    return found


def _needed(claim: str, key: _Key, finding: _Finding) -> Sequence[Excerpt]:
    """The fewest passages that give the same result. A ratio may take its inputs from two statements."""

    def suffice(excerpts: Sequence[Excerpt]) -> bool:
        again = _findings(claim, excerpts).get(key)
        return again is not None and again.figure.status == finding.figure.status

    if suffice(finding.bound_to):
        return finding.bound_to
    kept = list(finding.excerpts)
    for excerpt in reversed(finding.excerpts):
        if suffice(rest := [e for e in kept if e is not excerpt]):
            kept = rest
    return kept


def _closest(claim: str, ranked: Sequence[Excerpt]) -> list[Excerpt]:
    """Where no figure decides: the passage with most of the claim's words, and one that adds to them."""

    wanted = set(canonical(claim))
    held = {e: wanted.intersection(canonical(f"{wording.origin(e)}\n{e.passage.content}")) for e in ranked}

    def fit(excerpt: Excerpt) -> tuple[bool, int]:
        draft = wording.Draft(claim, (excerpt,), FigureCheck(status="none"))
        return wording.is_verbatim(draft), len(held[excerpt])

    if not ranked:
        return []
    best = max(ranked, key=fit)
    second = max(ranked, key=lambda excerpt: len(held[excerpt] - held[best]))
    return [best, second] if len(held[second] - held[best]) > max(1, len(wanted) / 5) else [best]
