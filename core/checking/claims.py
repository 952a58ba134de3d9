"""The claim check: figures by code, then wording by a model where code cannot settle it."""

import asyncio
from collections.abc import Sequence
from typing import TYPE_CHECKING

from core.checking import wording
from core.checking.figures import check_figures
from core.checking.quotes import cite
from core.checking.wording import Draft, Ruling
from core.schemas.claims import Claim, FigureCheck
from core.schemas.errors import LimitReached, ModelFailed
from core.schemas.evidence import Excerpt

if TYPE_CHECKING:
    from core.agents.crew import Crew

BATCHES_AT_ONCE = 4


async def check_claims(
    crew: "Crew | None",
    drafts: Sequence[tuple[str, Sequence[Excerpt]]],
    *,
    step: str,
    lane: str = "Fact-checker",
) -> list[Claim]:
    """A checked claim for each text and the passages it cites, in order. No crew means no model."""
    checked = [_with_figures(text, excerpts) for text, excerpts in drafts]
    rulings = {draft.id: ruling for draft in checked if (ruling := _by_code(draft))}
    unsettled = list({draft.id: draft for draft in checked if draft.id not in rulings}.values())
    if crew is None or not unsettled:
        judged = [_unjudged(draft) for draft in unsettled]
    elif crew.models.for_role("fact_checker").local:
        judged = [await _by_local_model(crew, draft, step, lane) for draft in unsettled]
    else:
        judged = await _by_hosted_model(crew, unsettled, step, lane)
    rulings |= {draft.id: ruling for draft, ruling in zip(unsettled, judged, strict=True)}
    return [_claim(draft, rulings[draft.id]) for draft in checked]


def _with_figures(text: str, excerpts: Sequence[Excerpt]) -> Draft:
    distinct = tuple({excerpt.passage.id: excerpt for excerpt in excerpts}.values())
    return Draft(text, distinct, check_figures(text, distinct))


def _by_code(draft: Draft) -> Ruling | None:
    if not draft.excerpts:
        return Ruling("unverified", "high", "It cites no passage that was read.")
    if draft.figures.status == "mismatch":
        return Ruling("unverified", "high", draft.figures.reason)
    if wording.is_verbatim(draft):
        return Ruling("verified", "high", "The passage has this sentence word for word.")
    return None


def _unjudged(draft: Draft, failure: Exception | None = None) -> Ruling:
    ruling = wording.by_overlap(draft, wording.overlap(draft))
    return ruling._replace(reason=f"{ruling.reason} {failure}") if failure else ruling


async def _by_local_model(crew: "Crew", draft: Draft, step: str, lane: str) -> Ruling:
    from core.agents.fact_checker import belief

    found = wording.overlap(draft)
    # Its time is spent only where it can tip the verdict, and it cannot read a table.
    in_table = draft.figures.status == "match" and all(excerpt.passage.table for excerpt in draft.excerpts)
    distant = found.share < (wording.CLOSE if found.objection else wording.UNRELATED)
    if in_table or distant or draft.figures.status == "unconfirmed":
        return _unjudged(draft)
    try:
        return wording.by_belief(found, await belief(crew, draft, found.evidence, step, lane))
    except (ModelFailed, LimitReached) as failure:
        crew.failed_checks.add(str(failure))
        return _unjudged(draft, failure)


async def _by_hosted_model(crew: "Crew", drafts: Sequence[Draft], step: str, lane: str) -> list[Ruling]:
    from core.agents.fact_checker import MOST_CLAIMS, MOST_CLAIMS_SMALL, judge

    turn = asyncio.Semaphore(BATCHES_AT_ONCE)

    async def rule_on(batch: Sequence[Draft]) -> list[Ruling]:
        try:
            async with turn:
                judgements = await judge(crew, batch, step, lane)
        except (ModelFailed, LimitReached) as failure:
            crew.failed_checks.add(str(failure))
            return [_unjudged(draft, failure) for draft in batch]
        return [
            wording.by_judgement(wording.overlap(draft), said.support, said.why) if said else _unjudged(draft)
            for draft, said in zip(batch, judgements, strict=True)
        ]

    size = MOST_CLAIMS_SMALL if crew.small("fact_checker") else MOST_CLAIMS
    batches = await asyncio.gather(*(rule_on(drafts[at : at + size]) for at in range(0, len(drafts), size)))
    return [ruling for batch in batches for ruling in batch]


def _claim(draft: Draft, ruling: Ruling) -> Claim:
    verdict, confidence, reason = _with_figure_result(ruling, draft.figures) if draft.excerpts else ruling
    return Claim(
        id=draft.id,
        text=draft.text,
        citations=tuple(cite(draft.text, excerpt, draft.figures.figures) for excerpt in draft.excerpts),
        verdict=verdict,
        confidence=confidence,
        reason=reason,
        figures=draft.figures.status,
        figure_details=draft.figures.figures,
    )


def _with_figure_result(ruling: Ruling, figures: FigureCheck) -> Ruling:
    if figures.status == "match":
        return ruling._replace(reason=f"Its figures match. {ruling.reason}")
    if figures.status != "unconfirmed":
        return ruling
    reason = f"A figure could not be confirmed: {figures.reason.rstrip('.')}. {ruling.reason}"
    if ruling.verdict == "verified":
        return Ruling("needs_context", "medium", reason)
    return ruling._replace(reason=reason)
