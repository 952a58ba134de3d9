"""The claim check: figures by code, then wording by a judge where code cannot settle it."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace

from core.checking.lookup import ties_by_value
from core.checking.references import Cited, Reference
from core.checking.stated import figures_in
from core.checking.ties import StatementsOf, ties_for
from core.checking.verdicts import claim_of, settled_by_code
from core.checking.wording import Draft, Opinion, is_verbatim
from core.schemas.claims import Claim
from core.schemas.evidence import Excerpt

Judge = Callable[[Sequence[Draft]], Awaitable[Sequence[Opinion | None]]]
"""Gives an opinion of each draft's wording, or None where it has none."""


async def check_claims(drafts: Sequence[Draft], judge: Judge | None) -> list[Claim]:
    """A checked claim for each draft, in order."""
    unsettled = {draft.id: draft for draft in drafts if not settled_by_code(draft)}
    opinions = await judge(list(unsettled.values())) if judge and unsettled else ()
    by_id = dict(zip(unsettled, opinions, strict=False))
    return [claim_of(draft, by_id.get(draft.id)) for draft in drafts]


def by_value(text: str, excerpts: Sequence[Excerpt]) -> Draft:
    """A claim that points at nothing, with its figures looked up in its evidence."""
    return Draft(text, tuple(excerpts), tuple(ties_by_value(text, excerpts)))


def draft_of(
    cited: Cited, excerpts: Sequence[Excerpt], statements: StatementsOf = lambda _: (), question: str = ""
) -> Draft:
    """A writer's statement with its figures tied. It gains the passages of the facts that they led to."""
    held = {excerpt.passage.id: excerpt for excerpt in excerpts}
    ties = cited.ties
    if ties is None:
        copied = not cited.references and is_verbatim(Draft(cited.text, tuple(excerpts)))
        ties = ties_for(pointing_at(cited) if copied else cited, excerpts, statements, question)
    for fact in (fact for tie in ties for fact in tie.facts if fact.passage_id not in held):
        held |= {e.passage.id: e for e in statements(fact.source_id) if e.passage.id == fact.passage_id}
    return Draft(
        cited.text,
        tuple(held.values()),
        ties,
        cites=True,
        judgement=cited.judgement,
        by_code=cited.ties is not None,
        context=cited.context,
    )


def pointing_at(cited: Cited) -> Cited:
    """A statement copied from its passages, with each figure pointing at them."""
    passages = " ".join(f"@{id_}" for id_ in cited.passage_ids)
    references = tuple(Reference(stated.quantity.end, passages) for stated in figures_in(cited.text))
    return replace(cited, references=references)
