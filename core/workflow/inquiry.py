"""One question's way through the team: plan, research, compose, and revise until it passes."""

import asyncio
from collections.abc import Sequence

from core.agents.crew import Crew
from core.agents.statements import Cited
from core.guardrails.report import check_report
from core.schemas.errors import FootnoteError, NoEvidence
from core.schemas.evidence import Excerpt
from core.schemas.query import Plan, Task
from core.schemas.report import Report, Section
from core.workflow import reflexion
from core.workflow.analysis import CheckedAnalysis
from core.workflow.assembly import assemble, blank
from core.workflow.composition import (
    EVERY_PART,
    Composition,
    Corrections,
    Version,
    as_cited,
    check,
    may_stand,
)
from core.workflow.concurrency import abandon
from core.workflow.debates import with_debates
from core.workflow.investigation import Investigation
from core.workflow.job import Job, Outcome
from core.workflow.opening import opening_passages, unread_pages, with_query_results
from core.workflow.planning import DEFAULT_HEADING, SHORT_ROUTES, make_plan, spare_requests
from core.workflow.routes.site import SiteWork
from core.workflow.routes.small.known_measures import known_measures
from core.workflow.routes.team import TeamWork, team_of


class Inquiry:
    def __init__(self, job: Job, crew: Crew) -> None:
        self._job, self._crew = job, crew
        self._background: list[asyncio.Future[list[Excerpt]]] = []
        self._investigation: Investigation | None = None
        self._composition: Composition | None = None
        self._revisions = reflexion.Revisions(crew, job.query)
        self._figures: CheckedAnalysis | None = None
        self._delegated: TeamWork | SiteWork | None = None

    async def run(self) -> Outcome:
        job, crew = self._job, self._crew
        if job.query.team or job.query.challenge:
            return await self._by(TeamWork(job, crew, team_of(job), self._revisions))
        try:
            self._background.append(asyncio.ensure_future(opening_passages(job, crew)))
            plan = await make_plan(job, crew)
            if plan.route == "site":
                return await self._by(SiteWork(job, crew, plan, self._revisions))
            investigation = self._investigation = await self._by_code(plan) or self._investigate(plan)
            best = await self._write_until_it_passes(investigation)
            failed = [
                f"A researcher failed, which leaves a gap. {error}" for error in investigation.errors.values()
            ]
            if not (best.report.claims or best.report.metrics or best.setbacks):
                raise self._nothing_found(investigation)
            failed += unread_pages(job, crew)
            if job.query.depth == "deep" and best.report.conflicts and plan.route != "revise":
                best = await with_debates(crew, best)
            return self._deliver(
                best.report, [*failed, *best.setbacks], reflexion.shortcomings(best, crew.settings)
            )
        finally:
            await abandon(self._background)
            if self._investigation:
                await self._investigation.close()

    async def _by(self, work: TeamWork | SiteWork) -> Outcome:
        self._delegated = work
        best = await work.run()
        return self._deliver(best.report, best.setbacks, work.shortcomings(best))

    async def _by_code(self, plan: Plan) -> Investigation | None:
        job, crew = self._job, self._crew
        if not crew.small("analyst") or plan.route == "revise" or job.plan or job.query.focus:
            return None
        if not (known := await known_measures(crew, plan)):
            return None
        plan, findings, self._figures = known
        investigation = Investigation(crew, plan, self._background[0], deep=False)
        investigation.adopt(plan.tasks[0], findings)
        investigation.start(plan.tasks[1:])
        return investigation

    def _investigate(self, plan: Plan) -> Investigation:
        job, crew, opening = self._job, self._crew, self._background[0]
        crew.budget.tool_rounds = spare_requests(plan, job.query) - bool(crew.library.spreadsheets)
        if plan.route == "revise":
            investigation = Investigation(crew, plan, opening, deep=False)
            last = job.earlier[-1]
            for id_, section in enumerate(
                last.sections or [Section(heading=DEFAULT_HEADING, claims=tuple(last.claims))], 1
            ):
                task = Task(id=id_, question=section.heading, section=section.heading)
                investigation.adopt(task, [as_cited(claim) for claim in section.claims])
            return investigation
        self._background.append(asyncio.ensure_future(with_query_results(crew, plan.question, opening)))
        deep = job.query.depth == "deep" and plan.route not in SHORT_ROUTES
        investigation = Investigation(crew, plan, self._background[-1], deep=deep)
        investigation.start(plan.tasks)
        return investigation

    async def _write_until_it_passes(self, investigation: Investigation) -> Version:
        async def rewrite(latest: Version, corrections: Corrections) -> Version:
            gaps = reflexion.gaps_to_research(latest, investigation.plan.tasks, self._crew.settings)
            self._crew.budget.tool_rounds += len(gaps) + 1
            investigation.start(gaps)
            return await self._compose(investigation, corrections)

        rewording = investigation.plan.route == "revise"
        asked: Corrections = {EVERY_PART: [self._job.query.text]} if rewording else {}
        first = await self._compose(investigation, asked)
        if not await investigation.findings():
            raise self._nothing_found(investigation)
        return await self._revisions.improve(first, rewrite, asked, reflexion.reasons_to_revise)

    async def _compose(self, investigation: Investigation, corrections: Corrections) -> Version:
        route, earlier = investigation.plan.route, self._job.earlier
        short = route in SHORT_ROUTES or (route == "revise" and not earlier[-1].sections)
        self._composition = Composition(
            self._crew, self._job.query, investigation, corrections, short, self._figures
        )
        return await self._composition.compose()

    def _deliver(self, report: Report, setbacks: Sequence[str], shortcomings: Sequence[str]) -> Outcome:
        verdict = f"This report did not pass review. {' '.join(shortcomings)}" if shortcomings else ""
        problems = ["The answer is unchecked."] if report.unchecked_answer else check_report(report)
        decision = " ".join(problems) or "The report has its findings, summary, confidence and citations."
        self._crew.lane("Output guardrail", "output").emit(
            "guardrail", decision, key=str(not problems), passed=not problems
        )
        unjudged = [
            f"The wording of some claims was judged by code alone. {failure}"
            for failure in sorted(self._crew.failed_checks)
            if any(claim.reason.endswith(failure) for claim in report.claims)
        ]
        setbacks = list(dict.fromkeys((*setbacks, *unjudged)))
        report = self._finished(report, [*setbacks, verdict])
        return Outcome(report, "partial" if setbacks else "completed", " ".join(setbacks))

    async def salvage(self, warning: str) -> Report | None:
        """What an interrupted run can still show, with no further request to a model."""
        investigation, best = self._investigation, self._revisions.best
        if self._delegated and (so_far := await self._delegated.salvage()):
            return self._finished(so_far, [warning])
        if best and best.report.claims:
            return self._finished(best.report, [warning, *reflexion.shortcomings(best, self._crew.settings)])
        if investigation is None:
            return None
        written = self._composition.sections if self._composition else {}
        sections = []
        for heading in investigation.headings:
            found: list[Cited] = []
            for task in investigation.plan.tasks:
                found += investigation.results.get(task.id, ()) if task.section == heading else ()
            claims = filter(may_stand, await check(self._crew, found, "Fact-checker", with_model=False))
            sections.append(written.get(heading) or Section(heading=heading, claims=tuple(claims)))
        report = blank(investigation.plan, sections=[section for section in sections if section.claims])
        return self._finished(report, [warning]) if report.claims else None

    def _finished(self, report: Report, warnings: Sequence[str]) -> Report:
        changes: dict[str, object] = {
            "warnings": tuple(filter(None, warnings)),
            "rounds": tuple(self._revisions.rounds),
        }
        if report.plan.route == "revise":
            last = self._job.earlier[-1]
            changes |= {"version": last.version + 1, "rows": last.rows, "debates": last.debates}
            changes |= {"metrics": report.metrics or last.metrics, "gaps": (*last.gaps, *report.gaps)}
            changes["conflicts"] = last.conflicts or report.conflicts
        return assemble(report.model_copy(update=changes), self._crew)

    def _nothing_found(self, investigation: Investigation) -> FootnoteError:
        if investigation.errors:
            return next(iter(investigation.errors.values()))
        library = self._crew.library
        places = [*(file.source.title for file in library.files[:5]), *(["the web"] if library.web else [])]
        if not places:
            return NoEvidence(
                "There was nothing to search: the web is off and no file is attached. Attach a file."
            )
        searches = "; ".join(f"“{search[:100]}”" for search in list(dict.fromkeys(library.searches))[:8])
        more = f" and {len(library.files) - 5} more files" if len(library.files) > 5 else ""
        failures = "".join(f" {failure.name} failed: {failure.reason}" for failure in library.failures[:5])
        advice = "Try other words, or attach a source" + ("." if library.web else ", or switch the web on.")
        return NoEvidence(
            f"No evidence was found, so no report was written. Searched {', '.join(places)}{more} for: "
            f"{searches}.{failures} {advice}"
        )
