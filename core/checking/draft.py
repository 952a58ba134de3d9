"""Checks an analyst's own draft against its sources. docs/check-a-draft.md describes the method."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, chain, zip_longest

from core.checking.choosing import Answer, Chooser, Question, chosen_tie, offered
from core.checking.claims import Judge, check_claims
from core.checking.lookup.candidates import working_of
from core.checking.lookup.index import FactIndex
from core.checking.memo import Paragraph, Part, paragraphs
from core.checking.tying import MemoClaim, looked_up, tied
from core.checking.verdicts import claim_of
from core.checking.wording import Draft
from core.evidence.ranking import Index
from core.schemas.claims import Claim, Tie
from core.schemas.errors import FootnoteError
from core.schemas.evidence import Document, Excerpt, Reading
from core.schemas.record import content_id
from core.schemas.report import DraftBlock, DraftCheck
from core.sources.files.formats import binary_format, decoded
from core.sources.sheets.xlsx import formula_cells
from core.threads import in_thread

MAX_CLAIMS = 1000
PASSAGES_BY_WORDS = 2
_NUMBER = re.compile(r"\d[\d,]*(?:\.\d+)?")


@dataclass(frozen=True)
class Reviewer:
    """A model's part in a check. One that can choose judges the wording in the same request."""

    model: str
    judge: Judge
    choose: Chooser | None = None


class _Sources:
    def __init__(self, documents: Sequence[Document]) -> None:
        self._documents = documents
        self.excerpts = {p.id: Excerpt(passage=p, source=d.source) for d in documents for p in d.passages}

    @cached_property
    def _ranking(self) -> Index:
        return Index(self._documents)

    def claims_in(self, memo: Sequence[Paragraph]) -> list[MemoClaim]:
        return list(looked_up(memo, FactIndex(list(self.excerpts.values()))))

    def on(self, claim: MemoClaim) -> list[Excerpt]:
        """The passages closest to the claim in wording."""
        issuers = (document.source for document in self._documents if document.source.entity)
        others = {source.id for source in issuers if claim.companies and source not in claim.companies}
        query = " ".join((*claim.part.context[-1:], claim.part.claim))
        return self._ranking.search(query, PASSAGES_BY_WORDS, others)

    def question(self, claim: MemoClaim) -> Question:
        options = [offered(asked) for asked in claim.figures]
        in_turn = [option for rank in zip_longest(*options) for option in rank if option]
        held = [self.excerpts[fact.passage_id] for o in in_turn for fact in working_of(o.candidate).facts]
        first = len(claim.figures)
        return Question(claim, options, list(dict.fromkeys([*held[:first], *self.on(claim), *held[first:]])))

    def draft(self, claim: MemoClaim, ties: Sequence[Tie], estimates: Sequence[str], answer: Answer) -> Draft:
        held = dict.fromkeys(self.excerpts[fact.passage_id] for tie in ties for fact in tie.facts)
        is_own = not ties and (answer.is_a_view or bool(estimates))
        excerpts = () if is_own else tuple(held or self.on(claim)[: 1 if ties else None])
        context = "\n".join(claim.part.context[-2:])
        return Draft(
            claim.part.claim,
            excerpts,
            tuple(ties),
            judgement=is_own,
            context=context,
            searched=True,
            estimates=tuple(estimates),
        )


async def check_draft(
    draft: Reading, content: bytes, documents: Sequence[Document], reviewer: Reviewer | None = None
) -> DraftCheck:
    """`content` is the draft's file. With no reviewer, the scorer chooses and shared words judge wording."""
    if not documents:
        raise FootnoteError("Add the source files that the draft should be checked against.")
    title = draft.source.title
    memo = _memo(draft, content)
    parts = [part for paragraph in memo for part in paragraph.parts]
    if (count := sum(bool(part.claim) for part in parts)) > MAX_CLAIMS:
        raise FootnoteError(
            f"{title} has {count:,} claims, and the limit is {MAX_CLAIMS:,}. Check it in parts."
        )
    sources = _Sources(documents)
    checked = await _checked(await in_thread(sources.claims_in, memo), sources, reviewer)
    cited = dict.fromkeys(citation.passage_id for claim in checked for citation in claim.citations)
    in_order = iter(checked)
    return DraftCheck(
        parts=tuple(_as_written(part, next(in_order) if part.claim else None) for part in parts),
        blocks=tuple(_blocks(memo)),
        excerpts=tuple(sources.excerpts[id_] for id_ in cited),
        model=reviewer.model if reviewer else None,
    )


def _memo(draft: Reading, content: bytes) -> list[Paragraph]:
    kind = binary_format(draft.source.title, content)
    is_xlsx = content.startswith(b"PK") and any(
        block.grid and block.grid.sheet_rows for block in draft.blocks
    )
    return paragraphs(
        draft.blocks, "" if kind else decoded(content), formula_cells(content) if is_xlsx else ()
    )


async def _checked(claims: Sequence[MemoClaim], sources: _Sources, reviewer: Reviewer | None) -> list[Claim]:
    answers: Sequence[Answer] = [Answer()] * len(claims)
    if reviewer and reviewer.choose:
        answers = await reviewer.choose(await in_thread(lambda: list(map(sources.question, claims))))

    def drafts() -> list[Draft]:
        chosen = dict(
            chain.from_iterable(_choices(*pair, sources) for pair in zip(claims, answers, strict=True))
        )
        found = zip(claims, tied(claims, chosen), answers, strict=True)
        return [sources.draft(claim, ties, estimates, answer) for claim, (ties, estimates), answer in found]

    if reviewer and reviewer.choose:
        pairs = zip(await in_thread(drafts), answers, strict=True)
        return [claim_of(draft, answer.opinion) for draft, answer in pairs]
    return await check_claims(await in_thread(drafts), reviewer.judge if reviewer else None)


def _choices(
    claim: MemoClaim, answer: Answer, sources: _Sources
) -> Iterator[tuple[tuple[MemoClaim, int], Tie | None]]:
    """A figure that the model skipped, or whose reference leads nowhere, is left to the scorer."""
    for n, choice in answer.choices.items():
        with suppress(FootnoteError):
            yield (claim, n), chosen_tie(claim.figures[n], choice, sources.excerpts)


def _as_written(part: Part, claim: Claim | None) -> Claim:
    if claim is None:
        return Claim(id=content_id(part.text), text=part.text, line=part.line)
    if not part.is_cell:
        return claim.model_copy(update={"text": part.text, "line": part.line})
    ties = tuple(_in_cell(tie, part.text, alone=len(claim.ties) == 1) for tie in claim.ties)
    return claim.model_copy(update={"text": part.text, "line": part.line, "reads": part.claim, "ties": ties})


def _in_cell(tie: Tie, cell: str, *, alone: bool) -> Tie:
    """A figure that took its unit from a header stands for the whole cell. One from a header has no place."""
    start = cell.find(tie.figure)
    span = (start, start + len(tie.figure)) if start >= 0 else (0, len(cell) * alone)
    right = tie.right
    if start < 0 and _NUMBER.search(right) and _NUMBER.sub("", tie.figure) == _NUMBER.sub("", right):
        right = _NUMBER.sub(_NUMBER.findall(right)[0], cell, count=1)
    return tie.model_copy(update={"start": span[0], "end": span[1], "right": right})


def _blocks(memo: Sequence[Paragraph]) -> Iterator[DraftBlock]:
    starts = accumulate((len(paragraph.parts) for paragraph in memo), initial=0)
    for paragraph, start in zip(memo, starts, strict=False):
        places = tuple(range(start, start + len(paragraph.parts)))
        yield DraftBlock(kind=paragraph.kind, parts=places, level=paragraph.level, marker=paragraph.marker)
