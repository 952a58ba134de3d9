"""One question's way to a report: plan, have a route draft, finish, and revise until it passes."""

import asyncio
from collections.abc import Sequence
from contextlib import AsyncExitStack

from core.agents.crew import Crew
from core.agents.writer import Summary
from core.guardrails.report import check_report
from core.schemas.report import Report
from core.teams import Team
from core.teams.equipment import Equipment
from core.workflow import reflexion
from core.workflow.assembly import assemble
from core.workflow.checker import Checker
from core.workflow.concurrency import abandon
from core.workflow.debates import with_debates
from core.workflow.finish import finish, prepared
from core.workflow.investigation import Investigation
from core.workflow.job import Job, Outcome
from core.workflow.manuscript import Corrections, Route, Version, last_report
from core.workflow.opening import opening_passages, with_query_results
from core.workflow.planning import EARLY_TASKS, make_plan, spare_requests
from core.workflow.routes.research import ResearchRoute
from core.workflow.routes.revise import ReviseRoute
from core.workflow.routes.site import SiteRoute
from core.workflow.routes.small.staff import staff_for
from core.workflow.routes.team import TeamRoute, team_of
from core.workflow.setting_out import report_of


class Inquiry:
    def __init__(self, job: Job, crew: Crew) -> None:
        self._job, self._crew = job, crew
        self._staff = staff_for(crew, job.query)
        self.checker = Checker(crew, self._staff, job.query.text, job.query.house_style)
        self._revisions = reflexion.Revisions(crew, self._staff.rounds)
        self._route: Route | None = None

    async def run(self, route: Route | None = None) -> Outcome:
        job, crew, staff, checker = self._job, self._crew, self._staff, self.checker
        async with AsyncExitStack() as under_way:
            chosen = self._route = route or await self._choose_route(under_way)

            async def write(corrections: Corrections, latest: Version | None) -> Version:
                manuscript = await chosen.draft(corrections, latest)
                return await finish(crew, staff, checker, job.query, manuscript, corrections)

            best = await self._revisions.improve(write)
        if _is_empty(best.report):
            raise chosen.nothing_found()
        if job.query.depth == "deep" and best.report.conflicts and best.report.plan.route != "revise":
            best = await with_debates(crew, staff, checker, best)
        return self._deliver(best)

    def team_route(self, team: Team, equipment: Equipment | None = None) -> TeamRoute:
        return TeamRoute(self._job, self._crew, self._staff, self.checker, team, equipment)

    def salvage(self, warning: str) -> Report | None:
        """What an interrupted run can still show, with no further request to a model."""
        best = self._revisions.best
        if best and not _is_empty(best.report):
            return self._finished(best.report, [warning, *reflexion.shortcomings(best, self._crew.settings)])
        if not (manuscript := self._route and self._route.so_far()):
            return None
        manuscript = prepared(manuscript)
        report = report_of(manuscript, manuscript.summary or Summary(), self.checker, self._crew)
        return None if _is_empty(report) else self._finished(report, [warning])

    async def _choose_route(self, under_way: AsyncExitStack) -> Route:
        job, crew, staff = self._job, self._crew, self._staff
        if job.query.team or job.query.challenge:
            return self.team_route(team_of(job))
        opening = asyncio.ensure_future(opening_passages(job, crew))
        under_way.push_async_callback(abandon, [opening])
        investigation = Investigation(crew, staff, job.query, opening)
        under_way.push_async_callback(investigation.close)
        crew.budget.tool_rounds = EARLY_TASKS
        plan = await make_plan(job, crew, staff, investigation.begin)
        crew.budget.tool_rounds += spare_requests(plan, job.query) - EARLY_TASKS
        if plan.route == "site":
            return SiteRoute(job, crew, plan)
        if plan.route == "revise" and (last := last_report(job.earlier)):
            return ReviseRoute(job.query, crew, staff, last)
        if not (job.plan or job.query.focus) and (shortcut := await staff.shortcut(crew, plan)):
            investigation.adopt(shortcut.plan.tasks[0], shortcut.findings, await opening)
            await investigation.carry_out(shortcut.plan)
            return ResearchRoute(job, crew, staff, investigation, shortcut.metrics)
        if crew.library.spreadsheets:
            crew.budget.tool_rounds -= 1
            investigation.opening = asyncio.ensure_future(
                with_query_results(crew, staff, plan.question, opening)
            )
            under_way.push_async_callback(abandon, [investigation.opening])
        await investigation.carry_out(plan)
        return ResearchRoute(job, crew, staff, investigation)

    def _deliver(self, best: Version) -> Outcome:
        report, shortcomings = best.report, reflexion.shortcomings(best, self._crew.settings)
        problems = ["The answer is unchecked."] if report.unchecked_answer else check_report(report)
        decision = " ".join(problems) or "The report has its findings, summary, confidence and citations."
        lane = self._crew.lane("Output guardrail", "output")
        lane.emit("guardrail", decision, key=str(not problems), passed=not problems)
        unjudged = (
            f"The wording of some claims was judged by code alone. {why}"
            for why in sorted(self._crew.failed_checks)
        )
        setbacks = list(dict.fromkeys((*best.setbacks, *unjudged)))
        verdict = [f"This report did not pass review. {' '.join(shortcomings)}"] if shortcomings else []
        report = self._finished(report, [*setbacks, *verdict])
        return Outcome(report, "partial" if setbacks else "completed", " ".join(setbacks))

    def _finished(self, report: Report, warnings: Sequence[str]) -> Report:
        changes = {"warnings": tuple(warnings), "rounds": tuple(self._revisions.rounds)}
        return assemble(report.model_copy(update=changes), self._crew)


def _is_empty(report: Report) -> bool:
    return not (report.claims or report.summary or report.debates or report.unchecked_answer)
