"""Checks a run's statements, each once, and has those that fail mended."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial

from core.agents.crew import Crew
from core.checking.claims import check_claims, draft_of
from core.checking.references import Cited, Reference, reference_of
from core.checking.stated import figures_in
from core.checking.verdicts import claim_of, may_stand
from core.checking.wording import Draft
from core.schemas.claims import Claim, Tie
from core.schemas.errors import ModelFailed
from core.workflow.staff import Staff


class Checker:
    def __init__(self, crew: Crew, staff: Staff, question: str, house_style: str = "") -> None:
        self._crew, self._staff, self._question, self._house_style = crew, staff, question, house_style
        self._drafts: dict[Cited, Draft] = {}
        self._claims: dict[Cited, Claim] = {}
        self._mended: dict[Cited, Cited | None] = {}

    @property
    def first_drafts(self) -> dict[Cited, Claim]:
        """What the check made of each statement as it was first written."""
        mended = set(self._mended.values())
        return {cited: claim for cited, claim in self._claims.items() if cited not in mended}

    async def check(self, statements: Iterable[Cited]) -> None:
        """Judge the statements and their mended wordings, as far as they have not been."""
        wordings = (wording for cited in statements for wording in (cited, self._mended.get(cited)))
        new = list(dict.fromkeys(cited for cited in wordings if cited and cited not in self._claims))
        claims = await check_claims([*map(self._draft, new)], partial(self._staff.judge, self._crew))
        self._claims.update(zip(new, claims, strict=True))

    async def mend(self, statements: Iterable[Cited]) -> None:
        """One request for all that failed, and one try each. The new wordings are left for `check`."""
        failed = {cited: self.first(cited) for cited in self.failing(statements)}
        if not (failed and self._staff.repair):
            return
        self._mended |= dict.fromkeys(failed)
        others = [cited for cited in self._claims if cited not in failed]
        try:
            self._mended |= await self._staff.repair(self._crew, failed, others, self._house_style)
        except ModelFailed as error:
            self._crew.lane("Repairer", "repair").emit("failure", f"Failed claims were not mended. {error}")

    def failing(self, statements: Iterable[Cited]) -> list[Cited]:
        """Those worth mending. A claim is not, for want of a judge alone."""
        claims = ((cited, self.first(cited)) for cited in statements if cited not in self._mended)
        return [
            cited
            for cited, claim in claims
            if not may_stand(claim)
            or claim.figures == "unconfirmed"
            or (claim.verdict == "needs_context" and claim.confidence != "low")
        ]

    def first(self, cited: Cited) -> Claim:
        """As it was written. One that no judge has seen is checked by code alone."""
        claim = self._claims.get(cited) or claim_of(self._draft(cited), None)
        return claim.model_copy(update={"layout": cited.layout})

    def final(self, cited: Cited) -> Claim:
        """The mended claim, unless the first may stand and the mended one is no better."""
        first, mended = self.first(cited), self._mended.get(cited)
        if mended is None:
            return first
        second = self.first(mended)
        better = second.verdict != "needs_context" or not may_stand(first)
        return second if may_stand(second) and better else first

    def wording(self, cited: Cited) -> str:
        """What the reader is likely to get, before the mended claims are judged. Empty if nothing."""
        if mended := self._mended.get(cited):
            return mended.text
        return cited.text if may_stand(self.first(cited)) else ""

    def material(self, statements: Iterable[Cited]) -> list[Cited]:
        """Those whose figures are tied or, if wrong, set right. The summary need not wait for their wording,
        since its own is judged.
        """
        drafts = ((cited, self._draft(cited)) for cited in statements)
        return [
            _with_right_figures(cited, draft)
            for cited, draft in drafts
            if draft.excerpts and all(tie.outcome == "tied" or _can_be_set_right(tie) for tie in draft.ties)
        ]

    def _draft(self, cited: Cited) -> Draft:
        if cited not in self._drafts:
            ledger = self._crew.ledger
            draft = draft_of(cited, ledger.get(cited.passage_ids), ledger.statements, self._question)
            ledger.add(draft.excerpts)
            self._drafts[cited] = draft
        return self._drafts[cited]


def _can_be_set_right(tie: Tie) -> bool:
    """Not if it is out by its scale, where the reading of the source is as likely to be at fault."""
    said = [stated.quantity.value for stated in figures_in(f"It was {tie.figure}")]
    return bool(tie.right and tie.value and said) and 0.01 < abs(said[0] / (tie.value or 1)) < 100


def _with_right_figures(cited: Cited, draft: Draft) -> Cited:
    if cited.ties is not None and not cited.references:
        return cited
    text, end = "", 0
    references: list[Reference] = []
    for tie in draft.ties:
        text, end = f"{text}{cited.text[end : tie.start]}{tie.right or tie.figure}", tie.end
        references += [Reference(len(text), reference_of(tie))] if reference_of(tie) else []
    passage_ids = tuple(excerpt.passage.id for excerpt in draft.excerpts)
    return replace(cited, text=text + cited.text[end:], passage_ids=passage_ids, references=tuple(references))


def in_context(heading: str, statements: Sequence[Cited]) -> list[Cited]:
    """Each with the heading and the sentence before, from which it may take its subject."""
    before = ["", *(cited.text for cited in statements)]
    return [
        cited if cited.cell_at else replace(cited, context="\n".join(filter(None, (heading, text))))
        for cited, text in zip(statements, before, strict=False)
    ]
