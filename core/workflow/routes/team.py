"""A run that a team carries out: its work becomes a report, under the same checks as any other."""

import asyncio
from dataclasses import replace
from itertools import chain
from typing import Literal

from core.agents.crew import Crew
from core.agents.statements import distinct
from core.agents.writer import Summary
from core.checking.references import Cited, as_cited
from core.evidence.library import interleave
from core.models import names
from core.schemas.errors import FootnoteError, NoEvidence
from core.schemas.query import Plan
from core.schemas.report import Report
from core.teams import Team, parse_team
from core.teams.definition import refusal
from core.teams.equipment import Equipment
from core.teams.meeting import Meeting
from core.teams.minutes import Agenda, Contribution, Minutes
from core.workflow import debates
from core.workflow.assembly import blank
from core.workflow.checker import Checker
from core.workflow.job import Job
from core.workflow.manuscript import Corrections, Manuscript, Version, last_report
from core.workflow.opening import opening_passages, with_query_results
from core.workflow.planning import shortened
from core.workflow.staff import Staff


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


class TeamRoute:
    def __init__(
        self, job: Job, crew: Crew, staff: Staff, checker: Checker, team: Team, equipment: Equipment | None
    ) -> None:
        self._job, self._crew, self._staff, self._checker, self._team = job, crew, staff, checker, team
        self._brings_sources = bool(equipment and equipment.tools)
        self._agenda = Agenda(job.query.text)
        self.meeting = Meeting(team, crew, staff.briefing, equipment)

    async def draft(self, corrections: Corrections, latest: Version | None) -> Manuscript:
        if latest:
            await self.meeting.revise(sorted({note for part in corrections.values() for note in part}))
        else:
            self._agenda = await self._prepare()
            await self.meeting.hold(self._agenda)
        if self._team.ends_in == "ruling":
            await self._checker.check(chain(*debates.cases(self._agenda, self.meeting.minutes)))
        return self.so_far()

    def so_far(self) -> Manuscript:
        minutes, ending = self.meeting.minutes, self._team.ends_in
        route: Literal["debate", "team"] = "debate" if ending == "ruling" else "team"
        plan = Plan(route=route, question=self._agenda.question, title=shortened(self._job.query.text))
        written = minutes.output or Contribution()
        manuscript = Manuscript(
            blank(plan, path=minutes.path),
            summary=Summary(written.findings, written.recommendations, written.gaps),
            setbacks=[f"The team did not finish its work. {setback}" for setback in minutes.setbacks],
            reviewed=ending == "report",
        )
        if ending == "answer":
            answers = [cited.text for turn in minutes.turns for cited in turn.said.findings]
            base = manuscript.base.model_copy(update={"unchecked_answer": "".join(answers[-1:])})
            return replace(manuscript, base=base, summary=Summary())
        if ending == "ruling":
            return self._with_debate(manuscript, minutes)
        steps = sorted(self._crew.steps.items())
        seen = self._crew.ledger.get(id_ for _, step in steps for id_ in step.passage_ids)
        return replace(manuscript, sections=written.sections or _findings_by_agent(minutes), seen=seen)

    def nothing_found(self) -> FootnoteError:
        return self.meeting.cause or NoEvidence(
            "The team found nothing that its sources support, so no report was written. Searched for: "
            f"{self._crew.library.searched} Try other words, or attach a source."
        )

    def _with_debate(self, manuscript: Manuscript, minutes: Minutes) -> Manuscript:
        """If the judge says nothing that holds, the winning side's case is the summary."""
        if not any(turn.said.statements for turn in minutes.turns) and minutes.output is None:
            return manuscript
        debate = debates.debate_of(self._staff, self._checker, self._agenda, minutes)
        case_for, case_against = debates.cases(self._agenda, minutes)
        leading = {"upheld": case_for, "rejected": case_against}.get(debate.ruling)
        base = manuscript.base.model_copy(update={"debates": (debate,)})
        return replace(manuscript, base=base, notes=leading or [*case_for[:1], *case_against[:1]])

    async def _prepare(self) -> Agenda:
        job, crew, query = self._job, self._crew, self._job.query
        if query.challenge:
            return await debates.agenda_for(crew, as_cited(debates.challenged(query.challenge, job.earlier)))
        has_sources = crew.library.web or crew.library.files or job.earlier or self._brings_sources
        if not has_sources and self._team.ends_in != "answer":
            raise NoEvidence(
                "There was nothing to search: the web is off and no file is attached. Attach a file."
            )
        opening = asyncio.ensure_future(opening_passages(job, crew))
        found = await with_query_results(crew, self._staff, query.text, opening)
        # Pasted text is the subject itself, whether or not it shares words with the request.
        evidence = interleave([*found, *crew.library.beginnings()])
        return Agenda(
            query.text, evidence, _claims_of(last_report(job.earlier)), {}, query.focus, query.house_style
        )


def _claims_of(report: Report | None) -> list[Cited]:
    if report is None:
        return []
    plain_answer = [Cited(report.unchecked_answer, ())] if report.unchecked_answer else []
    return distinct([*map(as_cited, (*report.claims, *report.recommendations)), *plain_answer])


def _findings_by_agent(minutes: Minutes) -> dict[str, list[Cited]]:
    """The body of a report whose final agent wrote none."""
    findings: dict[str, list[Cited]] = {}
    for turn in minutes.turns:
        if turn.said is not minutes.output:
            findings.setdefault(turn.member.name, []).extend(turn.said.statements)
    return findings
