"""Ties a memo's figures in reading order, by the scorer alone or as a model chooses."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from core.checking.lookup.index import FactIndex
from core.checking.lookup.mentions import Mention
from core.checking.lookup.outcomes import Asked, Option, tie_for, unread
from core.checking.lookup.reader import Reader
from core.checking.lookup.shown_working import Known, with_working
from core.checking.memo import Paragraph, Part, read_together
from core.evidence.terms import terms
from core.schemas.claims import Tie
from core.schemas.evidence import Source

OPTIONS_KEPT = 40

_OWNER = re.compile(r"([A-Z][a-z]+)['’]s ")
_FORECASTS = re.compile(
    r"(?i)\b(?:we|i)(?: \w+)? (?:estimate|model|forecast|expect|project|assume|value|target|look for)\b"
    r"|\b(?:we|i)(?: would|['’]d)\b|\b(?:on our|my guess|in our model)\b"
)
_ESTIMATE = re.compile(
    r"(?i)\b(?:our|my)\b(?: \S+){0,3} (?:est(?:imates?)?|forecasts?|model|target|case|valuation|numbers)\b"
    r"|\b(?:consensus|cons\.|(?-i:Street|PT|TP)\b|price target|target price)|(?-i:\d\dE\b)"
)


@dataclass(frozen=True, eq=False)
class MemoClaim:
    part: Part
    figures: Sequence[Asked]
    companies: tuple[Source, ...] = ()
    """The sources of the company that it is about, if one has been named."""
    stranger: str = ""
    """Whose figures it gives, if no source mentions them."""


Chosen = Mapping[tuple[MemoClaim, int], Tie | None]
"""A model's ties, by claim and the figure's place in it. None for an estimate."""


def looked_up(paragraphs: Sequence[Paragraph], index: FactIndex) -> Iterator[MemoClaim]:
    reader = Reader(index)
    for parts in read_together(paragraphs):
        lookups = reader.read([part.claim for part in parts], parts[0].context)
        for part, some in zip(parts, lookups, strict=True):
            figures = [Asked(one.mention, _kept(one.options())) for one in some]
            yield MemoClaim(part, figures, reader.context.companies, _stranger(part.claim, index))


def _stranger(claim: str, index: FactIndex) -> str:
    name = owner[1] if (owner := _OWNER.match(claim)) else ""
    issuers_are_known = all(source.entity for source in index.sources.values())
    is_a_name = issuers_are_known and terms(name) and not index.names.companies(claim)
    return name if is_a_name and all(map(index.names.is_strange, (name, name.lower(), name.upper()))) else ""


def _scored(claim: MemoClaim, asked: Asked) -> Tie:
    if not claim.stranger:
        return tie_for(*asked)
    return tie_for(asked.mention, ()).model_copy(update={"reason": f"No source mentions {claim.stranger}."})


def _kept(options: Sequence[Option]) -> list[Option]:
    return [option for n, option in enumerate(options) if n < OPTIONS_KEPT or option.result == "agrees"]


def _is_estimate(mention: Mention, part: Part) -> bool:
    """Whether the words mark it as the author's or the market's, not the source's."""
    text, clause = mention.text, mention.clause
    own = (text[clause.start : clause.end], *part.context[-2:])
    return bool(_FORECASTS.search(text, 0, mention.figure.start)) or any(map(_ESTIMATE.search, own))


def tied(claims: Sequence[MemoClaim], chosen: Chosen) -> Iterator[tuple[list[Tie], list[str]]]:
    """For each claim, its figures' ties, and the figures that are left alone as estimates."""
    known: Known = {}
    for claim in claims:
        if not claim.figures:
            yield unread(claim.part.claim), []
            continue
        ties = [chosen.get((claim, n)) or _scored(claim, asked) for n, asked in enumerate(claim.figures)]
        ties = with_working(claim.part.claim, claim.figures, ties, known)
        alone = [
            chosen[claim, n] is None
            if (claim, n) in chosen
            else tie.outcome != "tied" and _is_estimate(asked.mention, claim.part)
            for n, (asked, tie) in enumerate(zip(claim.figures, ties, strict=True))
        ]
        pairs = list(zip(ties, alone, strict=True))
        yield (
            [tie for tie, is_left in pairs if not is_left],
            [tie.figure for tie, is_left in pairs if is_left],
        )
