"""Writes and checks one version of a report.

Steps are named by their input, so composing again after a critique repeats only the parts that changed.
"""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import TypeVar

from core.agents.analyst import Analysis, analyse
from core.agents.crew import Crew
from core.agents.critic import Critique, critique
from core.agents.extracts import named_figures
from core.agents.statements import Cited, repeats
from core.agents.style_editor import Fix, as_draft, required_fixes
from core.agents.writer import Commission, Summary, write_section, write_summary
from core.checking.claims import check_claims
from core.checking.whole_company import held_against_statements
from core.schemas.claims import Claim
from core.schemas.errors import ModelFailed
from core.schemas.query import Query
from core.schemas.record import content_id
from core.schemas.report import Report, Section
from core.threads import in_thread
from core.workflow.analysis import CheckedAnalysis, check_analysis
from core.workflow.assembly import assemble, blank
from core.workflow.concurrency import together
from core.workflow.head_start import HeadStart, worth_a_head_start
from core.workflow.investigation import Investigation
from core.workflow.routes.small.measures.request import left_out

Result = TypeVar("Result")

SUMMARY, CONCLUSION, INSIGHTS, RECOMMENDATIONS = "Summary", "Conclusion", "Insights", "Recommendations"
CLOSEST = "What the sources do say"
EVERY_PART = "*"

Corrections = Mapping[str, Sequence[str]]
"""What to change, by section heading, SUMMARY, INSIGHTS or EVERY_PART."""


@dataclass(frozen=True)
class Version:
    report: Report
    faulty: Mapping[str, Sequence[Claim]]
    """The claims that did not hold up, by the part that wrote them."""
    critique: Critique | None = None
    fixes: Sequence[Fix] = ()
    setbacks: Sequence[str] = ()
    """Agents that failed, whose absence makes the report partial."""


@dataclass
class Composition:
    crew: Crew
    query: Query
    investigation: Investigation
    corrections: Corrections
    short: bool
    """A direct answer: no sections, insights or critique."""
    figures: CheckedAnalysis | None = None
    """What code has worked out already, in place of the data analyst."""
    sections: dict[str, Section] = field(default_factory=dict)
    """Those checked so far, which a stopped run keeps."""
    _faulty: defaultdict[str, list[Claim]] = field(default_factory=lambda: defaultdict(list))
    _setbacks: list[str] = field(default_factory=list)
    _head_start: HeadStart = field(default_factory=HeadStart)

    @property
    def _early(self) -> bool:
        return not (self.short or self.figures) and worth_a_head_start(self.crew, self.query)

    async def compose(self) -> Version:
        if self.short:
            sections, analysis = [], await self._analysis()
            material = await self.investigation.findings()
        else:
            analysing, headings = asyncio.ensure_future(self._analysis()), self.investigation.headings
            steps: list[Awaitable[object]] = [analysing, *map(self._section, headings)]
            if self._early:
                steps.append(self._head_start.begin(self.crew, headings, self._commission(SUMMARY)))
            await together(steps)
            sections, analysis = self.without_repeats(), analysing.result()
            material = [as_cited(claim) for section in sections for claim in _supported(section.claims)]
            results = analysis.results
            material = [*material, *results] if self.crew.small("writer") else [*results, *material]
        written = await self._summary(material, analysis)
        draft = _draft(written, sections, analysis)
        closing = asyncio.ensure_future(self._closing(written, material, analysis))
        reviewing = asyncio.ensure_future(self._critique(draft))
        editing = asyncio.ensure_future(self._style(draft))
        await together([closing, reviewing, editing])
        summary, insights, conclusion = closing.result()
        review, gaps = reviewing.result(), written.gaps
        if self.crew.small("writer") and summary and not self.figures:
            summary, gaps = _to_the_point(self.investigation.plan.question, summary)
        if self.crew.small("writer"):  # Its summary is sentences of the sections, and may be all of them.
            sections = [section for section in sections if not set(section.claims) <= set(summary)]
        if self.short and material and not summary:
            closest = _supported(await check(self.crew, material, "Fact-checker"))
            sections = [Section(heading=CLOSEST, claims=tuple(closest))] if closest else []
        self._faulty[INSIGHTS] += analysis.removed
        body = {
            claim for part in (*(s.claims for s in sections), summary, insights, conclusion) for claim in part
        }
        report = blank(
            self.investigation.plan,
            summary=summary,
            sections=sections,
            metrics=analysis.metrics,
            conflicts=analysis.conflicts,
            insights=insights,
            recommendations=analysis.recommendations,
            conclusion=conclusion,
            gaps=gaps,
            next_questions=written.next_questions or self._open_questions(),
            removed=list(
                {c.text: c for part in self._faulty.values() for c in part if c not in body}.values()
            ),
            scores=review.scores if review else None,
        )
        return Version(assemble(report, self.crew), self._faulty, review, editing.result(), self._setbacks)

    def without_repeats(self) -> list[Section]:
        """Writers work at once and cannot see each other, so code drops what an earlier section said."""
        said: list[str] = []
        sections = []
        for heading in self.investigation.headings:
            claims = []
            for claim in self.sections[heading].claims if heading in self.sections else ():
                if not repeats(claim.text, said):
                    claims.append(claim)
                    said.append(claim.text)
            if claims:
                sections.append(Section(heading=heading, claims=tuple(claims)))
        return sections

    async def _section(self, heading: str) -> None:
        findings = await self.investigation.findings(heading)
        if not findings:
            self._head_start.checked(heading, ())
            return
        headings = self.investigation.headings
        number, others = headings.index(heading) + 1, [other for other in headings if other != heading]
        writing = write_section(self.crew, number, heading, others, findings, self._commission(heading))
        written = await self._or_else(writing, findings, f"“{heading}” shows the researchers' own notes")
        self._head_start.drafted(heading, written or findings)
        claims = await self._check(heading, written or findings, f"Fact-checker {number}")
        if not _supported(claims) and written != findings and self.crew.small("writer"):
            claims = await self._check(heading, findings, f"Fact-checker {number}")
        self._head_start.checked(heading, [as_cited(claim) for claim in _supported(claims)])
        section = self.sections[heading] = Section(heading=heading, claims=tuple(claims))
        lane = self.crew.lane(f"Fact-checker {number}", f"checked-{content_id(section.model_dump_json())}")
        lane.emit("section", heading, **section.model_dump(mode="json"))

    async def _analysis(self) -> CheckedAnalysis:
        findings = await self.investigation.findings()
        if self.figures or not findings:
            self._head_start.measured(Analysis())
            return self.figures or CheckedAnalysis()
        ranked = self.investigation.best_passages
        background = [excerpt for id_ in sorted(ranked) for excerpt in ranked[id_]]
        cited = self.crew.ledger.get(id_ for finding in findings for id_ in finding.passage_ids)
        plan = self.investigation.plan
        if self.short:
            analysis = Analysis(await in_thread(named_figures, cited, plan.question))
        else:
            commission, measured = self._commission(INSIGHTS), self._head_start.measured
            analysing = analyse(self.crew, plan, findings, background, commission, measured)
            analysis = await self._or_else(analysing, Analysis(), "Metrics and insights are missing")
            measured(analysis)
        seen = list({excerpt.passage.id: excerpt for excerpt in (*cited, *background)}.values())
        sources = dict.fromkeys(excerpt.source.id for excerpt in cited)
        results = [self.crew.library.results[id_] for id_ in sources if id_ in self.crew.library.results]
        return await in_thread(check_analysis, analysis, self.crew.ledger, seen, results)

    async def _summary(self, material: Sequence[Cited], analysis: CheckedAnalysis) -> Summary:
        if not material:
            return Summary()
        writing = (
            self._head_start.summary(self.crew, material, self._commission(SUMMARY))
            if self._early
            else write_summary(self.crew, material, self._commission(SUMMARY), brief_answer=self.short)
        )
        written = await self._or_else(
            writing, Summary(material[:3]), "The summary only repeats the first findings"
        )
        summary, conclusion = (
            [*map(analysis.with_workings, part)] for part in (written.summary, written.conclusion)
        )
        return Summary(summary, conclusion, written.gaps, written.next_questions)

    async def _closing(
        self, written: Summary, material: Sequence[Cited], analysis: CheckedAnalysis
    ) -> tuple[list[Claim], list[Claim], list[Claim]]:
        """The checked summary, insights and conclusion."""
        body = [claim.text for section in self.sections.values() for claim in section.claims]
        new_insights = [insight for insight in analysis.insights if not repeats(insight.text, body)]
        parts = (written.summary, new_insights, written.conclusion)
        batches = {"Fact-checker": [cited for part in parts for cited in part]}
        if self._early and self.crew.budget.tool_rounds > 0:  # A request left over halves the wait.
            batches = {"Fact-checker": [*parts[0]], "Closing fact-checker": [*parts[1], *parts[2]]}
        checked = chain(*await together(check(self.crew, batch, lane) for lane, batch in batches.items()))
        summary, insights, conclusion = (
            self._sift(name, [next(checked) for _ in part])
            for name, part in zip((SUMMARY, INSIGHTS, SUMMARY), parts, strict=True)
        )
        # Readers take the summary on trust, so an unverified claim leaves it instead of being marked.
        summary = _supported(summary)
        if not summary and not written.gaps:
            first = [claim for section in self.without_repeats() for claim in section.claims]
            summary = _supported(first or await self._check(SUMMARY, material[:2], "Fact-checker"))[:2]
        return summary, insights, conclusion

    async def _critique(self, draft: str) -> Critique | None:
        if self.short or not self.sections:
            return None
        reviewing = critique(self.crew, self.investigation.plan.question, self.query.focus, draft)
        return await self._or_else(reviewing, None, "The report was not scored")

    async def _style(self, draft: str) -> Sequence[Fix]:
        if not (self.query.house_style and draft):
            return []
        editing = required_fixes(self.crew, self.query.house_style, draft)
        return await self._or_else(editing, [], "The house style was not checked")

    async def _check(self, part: str, statements: Sequence[Cited], lane: str) -> list[Claim]:
        return self._sift(part, await check(self.crew, statements, lane))

    def _sift(self, part: str, claims: Sequence[Claim]) -> list[Claim]:
        self._faulty[part] += [claim for claim in claims if claim.verdict == "unverified"]
        return [claim for claim in claims if may_stand(claim)]

    async def _or_else(self, step: Awaitable[Result], instead: Result, consequence: str) -> Result:
        try:
            return await step
        except ModelFailed as error:
            self._setbacks.append(f"{consequence}. {error}")
            return instead

    def _commission(self, part: str) -> Commission:
        corrections = (*self.corrections.get(EVERY_PART, ()), *self.corrections.get(part, ()))
        plan = self.investigation.plan
        return Commission(plan.question, self.query.house_style, corrections, plan.route == "revise")

    def _open_questions(self) -> list[str]:
        plan = self.investigation.plan
        return [
            task.question for task in plan.tasks if task.status != "done" and task.question != plan.question
        ][:3]


async def check(
    crew: Crew, statements: Sequence[Cited], lane: str, *, with_model: bool = True
) -> list[Claim]:
    drafts = [(text, crew.ledger.get(passage_ids)) for text, passage_ids in statements]
    step = f"check-{content_id(repr(list(statements)))}"
    claims = await check_claims(crew if with_model else None, drafts, step=step, lane=lane)
    return [held_against_statements(claim, claim.figure_details, crew.ledger) for claim in claims]


def may_stand(claim: Claim) -> bool:
    """A claim with a wrong figure or no passage leaves the body. Any other stays, marked with its verdict."""
    return claim.figures != "mismatch" and bool(claim.citations)


def _to_the_point(question: str, summary: list[Claim]) -> tuple[list[Claim], list[str]]:
    """A small model never declines: it offers some other figure, which would pass every check."""
    if opening := next((claim for claim in summary if not left_out(question, claim.text)), None):
        return [opening, *(claim for claim in summary if claim is not opening)], []
    return [], ["No checked statement gives the figure that was asked for. A larger model may work it out."]


def _supported(claims: Iterable[Claim]) -> list[Claim]:
    return [claim for claim in claims if claim.verdict != "unverified"]


def as_cited(claim: Claim) -> Cited:
    return Cited(claim.text, tuple(citation.passage_id for citation in claim.citations))


def _draft(written: Summary, sections: Sequence[Section], analysis: CheckedAnalysis) -> str:
    """The text that the critic and the style editor read."""
    parts = {
        SUMMARY: [cited.text for cited in written.summary],
        **{
            section.heading: [
                c.text if c.verdict == "verified" else f"{c.text} [{c.verdict}]" for c in section.claims
            ]
            for section in sections
        },
        INSIGHTS: [cited.text for cited in analysis.insights],
        RECOMMENDATIONS: [claim.text for claim in analysis.recommendations],
        CONCLUSION: [cited.text for cited in written.conclusion],
    }
    return as_draft(parts)
