"""Ties for claims and metrics as release 0.1.0 stored them, so that their figures open too."""

import re
from collections.abc import Mapping

from core.evidence.facts import facts_of
from core.export.amounts import amount, as_claim, digits
from core.schemas.claims import Claim, Figure, FigureStatus, Metric, Outcome, Tie
from core.schemas.evidence import Excerpt
from core.schemas.facts import Fact

_OUTCOMES: dict[FigureStatus, Outcome] = {
    "match": "tied",
    "mismatch": "wrong",
    "unconfirmed": "doubtful",
    "none": "not_found",
}


def with_ties(claim: Claim, excerpts: Mapping[str, Excerpt]) -> Claim:
    """A figure that cannot be placed in the claim's text has no length there."""
    if claim.ties or not claim.figure_details:
        return claim
    ties, read = [], 0
    for figure in claim.figure_details:
        start = claim.text.find(figure.text, read)
        start, read = (start, start + len(figure.text)) if start >= 0 else (read, read)
        ties.append(_tie(figure, start, read, excerpts.get(figure.passage_id or "")))
    return claim.model_copy(update={"ties": tuple(ties)})


def metric_claim(metric: Metric, excerpts: Mapping[str, Excerpt]) -> Claim:
    """The metric as a claim whose figure opens the number in its quotation."""
    claim = as_claim(metric)
    if claim.ties or metric.formula or not metric.citations:
        return claim
    cited = metric.citations[0]
    figure = Figure(
        text=amount(metric),
        status=metric.figures,
        passage_id=cited.passage_id,
        support=cited.quote,
        printed=digits(metric),
    )
    return with_ties(claim.model_copy(update={"figure_details": (figure,)}), excerpts)


def _tie(figure: Figure, start: int, end: int, excerpt: Excerpt | None) -> Tie:
    meant = [fact for fact in facts_of(excerpt) if _is_meant(fact, figure)] if excerpt else []
    return Tie(
        figure=figure.text,
        start=start,
        end=end,
        outcome=_OUTCOMES[figure.status],
        reason=figure.reason,
        formula=figure.calculation.rpartition("=")[0].strip() or figure.calculation,
        facts=tuple(meant) if len(meant) == 1 else (),
    )


def _is_meant(fact: Fact, figure: Figure) -> bool:
    label, support = (" ".join(text.split()) for text in (fact.label, figure.support))
    same_place = bool(support) and (label in support or support in label)
    return same_place and re.findall(r"\d+", fact.printed) == re.findall(r"\d+", figure.printed) != []
