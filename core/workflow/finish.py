"""Makes a report of any route's manuscript: check, repair or remove, summarise, review."""

from collections.abc import Awaitable, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

from core.agents.crew import Crew
from core.agents.critic import Critique
from core.agents.statements import repeats
from core.agents.style_editor import Fix, as_draft, required_fixes
from core.agents.tables import TableDraft, cells_of
from core.agents.writer import Summary
from core.checking.references import Cited, as_cited
from core.checking.verdicts import may_stand, may_summarise
from core.schemas.errors import ModelFailed
from core.schemas.query import Query
from core.schemas.record import content_id
from core.schemas.report import ReportTable, Section
from core.workflow.checker import Checker, in_context
from core.workflow.concurrency import both
from core.workflow.manuscript import RECOMMENDATIONS, SUMMARY, Corrections, Manuscript, Version, commission
from core.workflow.setting_out import report_of
from core.workflow.staff import Staff

Result = TypeVar("Result")

_BREAKS = {"sentence": "", "paragraph": "\n\n", "item": "\n- "}


async def finish(
    crew: Crew, staff: Staff, checker: Checker, query: Query, manuscript: Manuscript, corrections: Corrections
) -> Version:
    manuscript = prepared(manuscript)
    work = _Finishing(crew, staff, checker, query, manuscript, list(manuscript.setbacks))
    _, summary = await both(work.check_and_mend(), work.summary(corrections))
    _, (critique, fixes) = await both(work.check_again(summary), work.review(summary))
    report = report_of(manuscript, summary, checker, crew)
    if not report.summary and manuscript.notes:
        await checker.check(manuscript.notes)
        report = report_of(manuscript, summary, checker, crew)
    scored = report.model_copy(update={"scores": critique.scores if critique else None})
    return Version(scored, critique, fixes, work.setbacks, manuscript.reviewed)


def prepared(manuscript: Manuscript) -> Manuscript:
    """Writers work at once and cannot see each other, so code drops what an earlier section said."""
    said = [claim.text for section in manuscript.base.sections for claim in section.claims]
    said += [claim.text for claim in manuscript.base.insights]
    sections = {}
    for heading, statements in {**manuscript.sections, "": manuscript.insights}.items():
        new = []
        for cited in statements:
            if not repeats(cited.text, said):
                new.append(cited)
                said.append(cited.text)
        sections[heading] = in_context(heading, new)
    insights, summary = sections.pop(""), manuscript.summary
    summary = summary and replace(summary, statements=in_context("", summary.statements))
    return replace(manuscript, sections=sections, insights=insights, summary=summary)


@dataclass
class _Finishing:
    crew: Crew
    staff: Staff
    checker: Checker
    query: Query
    manuscript: Manuscript
    setbacks: list[str] = field(default_factory=list)

    async def check_and_mend(self) -> None:
        manuscript, checker = self.manuscript, self.checker
        written = [*_closing(manuscript.summary or Summary()), *manuscript.prose]
        await checker.check([*written, *(cited for _, cited in manuscript.rows)])
        for heading, statements in manuscript.sections.items():
            section = Section(
                heading=heading, claims=tuple(filter(may_stand, map(checker.first, statements)))
            )
            lane = self.crew.lane("Fact-checker", f"checked-{content_id(section.model_dump_json())}")
            lane.emit("section", heading, **section.model_dump(mode="json"))
        await checker.mend(written)

    async def summary(self, corrections: Corrections) -> Summary:
        manuscript, base = self.manuscript, self.manuscript.base
        if manuscript.summary:
            return manuscript.summary
        kept = [
            *(cited for table in base.tables for cell, cited in cells_of(table) if may_summarise(cell.claim)),
            *(
                replace(as_cited(claim), context=section.heading)
                for section in base.sections
                for claim in filter(may_summarise, section.claims)
            ),
            *(as_cited(row.claim) for row in base.rows if may_summarise(row.claim)),
        ]
        new = [*manuscript.notes, *manuscript.prose, *(cited for _, cited in manuscript.rows)]
        if not (material := [*kept, *self.checker.material(new)]):
            return Summary()
        brief = commission(base.plan.question, self.query, corrections, SUMMARY)
        writing = self.staff.summarise(self.crew, material, brief, manuscript.is_brief)
        summary = await self._or_else(writing, Summary(), "The summary only repeats the first findings")
        return replace(summary, statements=in_context("", summary.statements))

    async def check_again(self, summary: Summary) -> None:
        """The summary, and the mended claims. The summary is mended too if the requests can be spared."""
        checker, budget, closing = self.checker, self.crew.budget, _closing(summary)
        await checker.check([*closing, *self.manuscript.prose])
        failing = checker.failing(summary.statements)
        if failing and (budget.tool_rounds >= 2 or failing[0] is summary.statements[0]):
            budget.tool_rounds -= 2
            await checker.mend(closing)
            await checker.check(closing)

    async def review(self, summary: Summary) -> tuple[Critique | None, Sequence[Fix]]:
        manuscript, query = self.manuscript, self.query
        if not (manuscript.reviewed and (draft := self._as_read(summary))):
            return None, []
        return await both(self._critique(draft), self._style(draft) if query.house_style else _no_fixes())

    async def _critique(self, draft: str) -> Critique | None:
        """A direct answer is too short to score."""
        if self.manuscript.is_brief and not self.manuscript.rows:
            return None
        plan = self.manuscript.base.plan
        question = f"{plan.question} Then: {self.query.text}" if plan.route == "revise" else plan.question
        scoring = self.staff.critique(self.crew, question, self.query.focus, draft)
        return await self._or_else(scoring, None, "The report was not scored")

    async def _style(self, draft: str) -> Sequence[Fix]:
        editing = required_fixes(self.crew, self.query.house_style, draft)
        return await self._or_else(editing, [], "The house style was not checked")

    def _as_read(self, summary: Summary) -> str:
        """The text that the critic and the style editor read."""
        manuscript, base, wording = self.manuscript, self.manuscript.base, self.checker.wording
        tables: list[ReportTable | TableDraft] = [*base.tables, *manuscript.tables]
        parts = {
            SUMMARY: [cited.text for cited in summary.statements],
            **{
                f"Table: {t.title}": [f"| {' | '.join(row)} |\n" for row in (t.columns, *t.rows)]
                for t in tables
            },
            **{
                section.heading: [_BREAKS[c.layout] + c.text for c in section.claims]
                for section in base.sections
            },
            **{
                heading: [_BREAKS[c.layout] + wording(c) for c in part if wording(c)]
                for heading, part in manuscript.sections.items()
            },
            "Table: the site's items": [f"{cited.text}\n" for _, cited in manuscript.rows],
            "Table: notes": [*filter(None, map(wording, manuscript.insights))],
            RECOMMENDATIONS: [advice.text for advice in base.recommendations]
            or [c.text for c in summary.recommendations],
            "Gaps": summary.gaps,
        }
        return as_draft(parts)

    async def _or_else(self, step: Awaitable[Result], instead: Result, consequence: str) -> Result:
        try:
            return await step
        except ModelFailed as error:
            self.setbacks.append(f"{consequence}. {error}")
            return instead


def _closing(summary: Summary) -> list[Cited]:
    return [*summary.statements, *summary.recommendations]


async def _no_fixes() -> Sequence[Fix]:
    return []
