"""Checks an analyst's own draft against its sources. docs/check-a-draft.md describes the method."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

from core.checking.claims import Judge, by_value, check_claims
from core.checking.draft_claims import Part, paragraphs
from core.checking.draft_evidence import Evidence, evidence_for
from core.checking.quotes import cite
from core.evidence.file_choice import is_named
from core.evidence.ranking import Index
from core.evidence.terms import terms
from core.schemas.claims import Claim
from core.schemas.errors import FootnoteError
from core.schemas.evidence import Reading, Source
from core.schemas.record import content_id
from core.schemas.report import DraftBlock, DraftCheck

MAX_CLAIMS = 1000


async def check_draft(
    draft: Reading, index: Index, judge: Judge | None, model: str | None = None
) -> DraftCheck:
    """No judge means no model: figures are checked in full, and wording by its words alone."""
    split = [paragraph for paragraph in paragraphs(draft.blocks) if paragraph]
    parts = [part for paragraph in split for part in paragraph]
    if (count := sum(bool(part.claim) for part in parts)) > MAX_CLAIMS:
        raise FootnoteError(
            f"{draft.source.title} has {count:,} claims, and the limit is {MAX_CLAIMS:,}. Check it in parts."
        )
    issuers = [document.source for document in index.documents if document.source.entity]
    found = {
        place: evidence_for(part.claim, index, about)
        for place, (part, about) in enumerate(zip(parts, _companies(parts, issuers), strict=True))
        if part.claim
    }
    drafts = [by_value(parts[place].claim, evidence.excerpts) for place, evidence in found.items()]
    checked = dict(zip(found, await check_claims(drafts, judge), strict=True))
    cited = (e for evidence in found.values() for e in (*evidence.excerpts, evidence.rival) if e)
    return DraftCheck(
        parts=tuple(
            _with_doubts(checked[place], found[place]).model_copy(update={"text": part.text})
            if part.claim
            else Claim(id=content_id(part.text), text=part.text)
            for place, part in enumerate(parts)
        ),
        blocks=tuple(
            DraftBlock(parts=tuple(range(*edges)))
            for edges in pairwise(accumulate(map(len, split), initial=0))
        ),
        excerpts=tuple({e.passage.id: e for e in cited}.values()),
        model=model,
    )


def _companies(parts: Sequence[Part], issuers: Sequence[Source]) -> Iterator[list[Source]]:
    """For each part, the files of the company that it, the text before it or its heading last named."""

    def named(text: str) -> list[Source]:
        words = frozenset(terms(" ".join(word for word in text.split() if not word.islower())))
        return [source for source in issuers if is_named(source, words)]

    about: list[Source] = []
    context: tuple[str, ...] = ()
    for part in parts:
        if part.claim and part.context != context:
            context = part.context
            about = next(filter(None, map(named, reversed(context))), about)
        about = named(part.text) or about
        yield about


def _with_doubts(claim: Claim, evidence: Evidence) -> Claim:
    if not evidence.excerpts:
        return claim.model_copy(update={"reason": "Nothing in the sources bears on it."})
    if evidence.rival is None or claim.figures != "match":
        return claim
    return claim.model_copy(
        update={
            "verdict": "unverified" if claim.verdict == "unverified" else "needs_context",
            "confidence": "low",
            "figures": "unconfirmed",
            "reason": f"One passage has this figure, but a closer one differs. {evidence.objection}",
            "citations": (*claim.citations, cite(claim.text, evidence.rival)),
        }
    )
