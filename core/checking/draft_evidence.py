"""Chooses the passages that a draft's claim is checked against."""

import re
from collections.abc import Sequence

from core.checking.figures import check_figures
from core.evidence.ranking import Index
from core.schemas.evidence import Excerpt, Source

_AMOUNT = re.compile(r"(?<![\w.,])(?!(?:19|20)\d\d\b(?![.,]\d))\d[\d.,]*")


def evidence_for(claim: str, index: Index, about: Sequence[Source]) -> list[Excerpt]:
    query = " ".join([*{source.entity or "": None for source in about}, _AMOUNT.sub(" ", claim)])
    found = [e for e in index.search(query, 8) if not about or not e.source.entity or e.source in about]
    for excerpt in found:
        if check_figures(claim, [excerpt]).status in ("match", "mismatch"):
            return [excerpt]
    return found[:2]
