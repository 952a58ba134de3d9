"""A run that a team carries out: its work becomes a report, under the same checks as any other."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import replace

from core.agents.crew import Crew
from core.agents.statements import Cited, distinct
from core.agents.style_editor import Fix, as_draft, required_fixes
from core.evidence.library import interleave
from core.models import names
from core.schemas.claims import Claim
from core.schemas.errors import FootnoteError, LimitReached, ModelFailed, NoEvidence
from core.schemas.query import Plan
from core.schemas.report import Report
from core.teams import Team, parse_team
from core.teams.definition import refusal
from core.teams.equipment import Equipment, model_of
from core.teams.meeting import Meeting
from core.teams.minutes import Agenda
from core.workflow import debates, reflexion
from core.workflow.assembly import assemble, blank
from core.workflow.composition import (
    RECOMMENDATIONS,
    SUMMARY,
    Corrections,
    Version,
    as_cited,
)
from core.workflow.job import Job
from core.workflow.opening import opening_passages, with_query_results
from core.workflow.team_claims import with_claims, with_debate, with_metrics

LONGEST_TITLE = 120


def team_of(job: Job) -> Team:
    """A team comes from a visitor, so on the operator's keys it may name only models that are on offer."""
    if job.query.challenge or not job.query.team:
        return debates.DEBATING_TEAM
    team, settings = parse_team(job.query.team), job.settings
    named = [*(names.role_name(settings, role) for role in names.ROLES), settings.fallback_model]
    offered = sorted({names.full_name(name, settings) for name in (*named, *settings.team_models) if name})
    faults = [
        f'Agent "{member.name}", model: {member.model} is not offered here. '
        f"Choose from {', '.join(offered)}, use a key of your own, or add it to FOOTNOTE_TEAM_MODELS."
        for member in team.agents
        if member.model and not job.api_key and names.full_name(member.model, settings) not in offered
    ]
    if faults:
        raise refusal(faults)
    return team


class TeamWork:
    def __init__(
        self,
        job: Job,
        crew: Crew,
        team: Team,
        revisions: reflexion.Revisions,
        equipment: Equipment | None = None,
    ) -> None:
        self._job, self._crew, self._team, self._revisions = job, crew, team, revisions
        self._brings_sources = bool(equipment and equipment.tools)
        self._agenda = Agenda(job.query.text)
        self.meeting = Meeting(team, crew, equipment)

    async def run(self) -> Version:
        self._agenda = await self._prepare()
        await self.meeting.hold(self._agenda)
        first = self._revisions.best = await self._version(with_model=True)
        if _is_empty(first.report):
            raise self.meeting.cause or self._nothing_found()
        if self._team.ends_in != "report":
            return first
        best = await self._revised(first)
        if self._job.query.depth != "deep" or best.setbacks:
            return best
        try:
            report = await with_metrics(self._crew, best.report, self._agenda)
        except ModelFailed as error:
            return replace(best, setbacks=[f"Metrics are missing. {error}"])
        return await debates.with_debates(self._crew, replace(best, report=report))

    def shortcomings(self, version: Version) -> list[str]:
        """A plain answer has no review to pass, and a debate is meant to show claims that fail."""
        return reflexion.shortcomings(version, self._crew.settings) if self._team.ends_in == "report" else []

    async def salvage(self) -> Report | None:
        """What the team has so far, with no further request to a model."""
        report = (self._revisions.best or await self._version(with_model=False)).report
        return None if _is_empty(report) else report

    async def _revised(self, first: Version) -> Version:
        async def rewrite(latest: Version, corrections: Corrections) -> Version:
            notes = sorted({note for part in corrections.values() for note in part})
            await self.meeting.revise(notes or reflexion.reasons_to_revise(latest, self._crew.settings))
            return await self._version(with_model=True)

        # A small model writes only the summary, so it cannot correct the report.
        if model_of(self._team, self._team.member(self._team.final_agent), self._crew).small:
            return first
        return await self._revisions.improve(first, rewrite, {}, reflexion.reasons_to_revise)

    async def _prepare(self) -> Agenda:
        job, crew, query = self._job, self._crew, self._job.query
        if query.challenge:
            return await debates.agenda_for(crew, as_cited(debates.challenged(query.challenge, job.earlier)))
        has_sources = crew.library.web or crew.library.files or job.earlier or self._brings_sources
        if not has_sources and self._team.ends_in != "answer":
            raise NoEvidence(
                "There was nothing to search: the web is off and no file is attached. Attach a file."
            )
        found = await with_query_results(crew, query.text, asyncio.ensure_future(opening_passages(job, crew)))
        # Pasted text is the subject itself, whether or not it shares words with the request.
        evidence = interleave([*found, *crew.library.beginnings()])
        return Agenda(query.text, evidence, _last_report(job.earlier), {}, query.focus, query.house_style)

    async def _version(self, *, with_model: bool) -> Version:
        minutes, question = self.meeting.minutes, self._agenda.question
        title = " ".join(self._job.query.text.split())
        title = title if len(title) <= LONGEST_TITLE else title[:LONGEST_TITLE].rsplit(" ", 1)[0] + "…"
        plan = Plan(
            route="debate" if self._team.ends_in == "ruling" else "team", question=question, title=title
        )
        report = blank(plan, path=minutes.path)
        faulty: Mapping[str, Sequence[Claim]] = {}
        if self._team.ends_in == "answer":
            answers = [cited.text for turn in minutes.turns for cited in turn.said.findings]
            report = report.model_copy(update={"unchecked_answer": "".join(answers[-1:])})
        elif self._team.ends_in == "ruling":
            report = await with_debate(self._crew, report, self._agenda, minutes, with_model)
        else:
            report, faulty = await with_claims(self._crew, report, minutes, with_model)
        setbacks = [f"The team did not finish its work. {setback}" for setback in minutes.setbacks]
        fixes: Sequence[Fix] = ()
        if with_model and not setbacks and self._agenda.house_style and report.claims:
            try:
                fixes = await required_fixes(self._crew, self._agenda.house_style, _draft(report))
            except (ModelFailed, LimitReached) as error:
                setbacks.append(f"The house style was not checked. {error}")
        return Version(assemble(report, self._crew), faulty, None, fixes, setbacks)

    def _nothing_found(self) -> FootnoteError:
        library = self._crew.library
        searches = "; ".join(f"“{search[:100]}”" for search in list(dict.fromkeys(library.searches))[:8])
        failures = "".join(f" {failure.name} failed: {failure.reason}" for failure in library.failures[:5])
        return NoEvidence(
            f"The team found nothing that its sources support, so no report was written. Searched for: "
            f"{searches}.{failures} Try other words, or attach a source."
        )


def _last_report(earlier: Sequence[Report]) -> list[Cited]:
    """A debate is about a report, so the report before it is the one to work on."""
    for report in reversed(earlier):
        if report.plan.route != "debate":
            plain_answer = [Cited(report.unchecked_answer, ())] if report.unchecked_answer else []
            return distinct([*map(as_cited, (*report.claims, *report.recommendations)), *plain_answer])
    return []


def _is_empty(report: Report) -> bool:
    return not (report.claims or report.debates or report.unchecked_answer)


def _draft(report: Report) -> str:
    parts = {
        SUMMARY: report.summary,
        **{section.heading: section.claims for section in report.sections},
        RECOMMENDATIONS: report.recommendations,
    }
    return as_draft({heading: [claim.text for claim in claims] for heading, claims in parts.items()})
