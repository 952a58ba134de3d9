"""A run that a team carries out: its work becomes a report, under the same checks as any other."""

import asyncio
from collections.abc import Mapping, Sequence
from itertools import islice

from core import model_names
from core.agents.crew import Crew
from core.agents.statements import Cited, distinct, repeats
from core.agents.style_editor import Fix, required_fixes
from core.evidence.library import interleave
from core.schemas.claims import Claim
from core.schemas.errors import FootnoteError, LimitReached, ModelFailed, NoEvidence
from core.schemas.query import Plan
from core.schemas.report import Report, Round, Section
from core.teams import Team, parse_team
from core.teams.definition import refusal
from core.teams.equipment import Equipment, model_of
from core.teams.meeting import Meeting
from core.teams.minutes import Agenda, Contribution
from core.workflow import debates, reflexion
from core.workflow.analysis import judgement
from core.workflow.assembly import assemble, blank
from core.workflow.composition import RECOMMENDATIONS, SUMMARY, Version, as_cited, check, may_stand
from core.workflow.job import Job
from core.workflow.opening import opening_passages, with_query_results

LONGEST_TITLE = 120


def team_of(job: Job) -> Team:
    """A team comes from a visitor, so on the operator's keys it may name only models that are on offer."""
    if job.query.challenge or not job.query.team:
        return debates.DEBATING_TEAM
    team, settings = parse_team(job.query.team), job.settings
    named = [*(model_names.role_name(settings, role) for role in model_names.ROLES), settings.fallback_model]
    offered = sorted(
        {model_names.full_name(name, settings) for name in (*named, *settings.team_models) if name}
    )
    faults = [
        f'Agent "{member.name}", model: {member.model} is not offered here. '
        f"Choose from {', '.join(offered)}, use a key of your own, or add it to FOOTNOTE_TEAM_MODELS."
        for member in team.agents
        if member.model and not job.api_key and model_names.full_name(member.model, settings) not in offered
    ]
    if faults:
        raise refusal(faults)
    return team


class TeamWork:
    def __init__(self, job: Job, crew: Crew, team: Team, equipment: Equipment | None = None) -> None:
        self._job, self._crew, self._team = job, crew, team
        self._brings_sources = bool(equipment and equipment.tools)
        self._agenda = Agenda(job.query.text)
        self._best: Version | None = None
        self.meeting = Meeting(team, crew, equipment)
        self.rounds: list[Round] = []

    async def run(self) -> Version:
        self._agenda = await self._prepare()
        await self.meeting.hold(self._agenda)
        latest = self._best = await self._version(with_model=True)
        if _is_empty(latest.report):
            raise self.meeting.cause or self._nothing_found()
        for number in range(1, self._rounds_allowed() + 1):
            settings = self._crew.settings
            reasons = reflexion.reasons_to_revise(latest, settings)
            if not reasons or latest.setbacks:
                break
            self._crew.lane("Critic", f"round-{number}").emit(
                "round", f"Revision {number}: {' '.join(reasons)}"
            )
            corrections = reflexion.corrections_for(latest, {}, settings, number)
            notes = [note for part in sorted(corrections) for note in corrections[part]]
            await self.meeting.revise(list(dict.fromkeys(notes)) or reasons)
            before, latest = latest, await self._version(with_model=True)
            kept = reflexion.is_better(latest, self._best, settings)
            self.rounds.append(reflexion.describe_round(number, reasons, before.report, latest.report, kept))
            self._best = latest if kept else self._best
        return self._best

    def shortcomings(self, version: Version) -> list[str]:
        """A plain answer is marked as unchecked, and has no review to pass."""
        return [] if version.report.unchecked_answer else reflexion.shortcomings(version, self._crew.settings)

    async def salvage(self) -> Report | None:
        """What the team has so far, with no further request to a model."""
        report = (self._best or await self._version(with_model=False)).report
        return None if _is_empty(report) else report

    def _rounds_allowed(self) -> int:
        """Only a writer of the whole report can correct it, and a small model writes just the summary."""
        writer = model_of(self._team, self._team.member(self._team.final_agent), self._crew)
        revises = self._team.ends_in == "report" and not writer.small
        return reflexion.rounds_allowed(self._crew, self._job.query) if revises else 0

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
            report = await self._with_debate(report, with_model)
        else:
            report, faulty = await self._with_claims(report, with_model)
        setbacks = [f"The team did not finish its work. {setback}" for setback in minutes.setbacks]
        fixes: Sequence[Fix] = ()
        if with_model and not setbacks and self._agenda.house_style and report.claims:
            try:
                fixes = await required_fixes(self._crew, self._agenda.house_style, _draft(report))
            except (ModelFailed, LimitReached) as error:
                setbacks.append(f"The house style was not checked. {error}")
        return Version(assemble(report, self._crew), faulty, None, fixes, setbacks)

    async def _with_debate(self, report: Report, with_model: bool) -> Report:
        minutes = self.meeting.minutes
        if not any(turn.said.statements for turn in minutes.turns) and minutes.output is None:
            return report
        debate = await debates.checked_debate(self._crew, self._agenda, minutes, with_model=with_model)
        shown = minutes.output.findings if minutes.output else ()
        summary = _supported(await check(self._crew, shown, "Fact-checker", with_model=with_model))
        leading = {"upheld": debate.case_for, "rejected": debate.case_against}
        instead = leading.get(debate.ruling) or (*debate.case_for[:1], *debate.case_against[:1])
        return report.model_copy(
            update={"debates": (debate,), "summary": tuple(summary or _supported(instead)[:2])}
        )

    async def _with_claims(self, report: Report, with_model: bool) -> tuple[Report, dict[str, list[Claim]]]:
        written = self.meeting.minutes.output or Contribution()
        headings, parts = [], [written.findings]
        for heading, statements in (written.sections or self._findings_by_agent()).items():
            said = [cited.text for part in parts[1:] for cited in part]
            headings.append(heading)
            parts.append([cited for cited in distinct(statements) if not repeats(cited.text, said)])
        drafts = [cited for part in parts for cited in part]
        checked = iter(await check(self._crew, drafts, "Fact-checker", with_model=with_model))
        summary, *bodies = (list(islice(checked, len(part))) for part in parts)
        sections = [
            Section(heading=heading, claims=standing)
            for heading, claims in zip(headings, bodies, strict=True)
            if (standing := tuple(filter(may_stand, claims)))
        ]
        advice = [judgement(cited, self._crew.ledger) for cited in written.recommendations]
        faulty = {
            name: [claim for claim in claims if claim.verdict == "unverified"]
            for name, claims in (
                *zip(headings, bodies, strict=True),
                (SUMMARY, summary),
                (RECOMMENDATIONS, advice),
            )
        }
        body = [claim for section in sections for claim in section.claims]
        changes = {
            "summary": tuple(_supported(summary) or _supported(body)[:2]),
            "sections": tuple(sections),
            "recommendations": tuple(_supported(advice)),
            "gaps": tuple(written.gaps),
            "removed": tuple({c.text: c for part in faulty.values() for c in part if c not in body}.values()),
        }
        return report.model_copy(update=changes), faulty

    def _findings_by_agent(self) -> dict[str, list[Cited]]:
        """The body of a report whose final agent wrote none."""
        minutes = self.meeting.minutes
        findings: dict[str, list[Cited]] = {}
        for turn in minutes.turns:
            if turn.said is not minutes.output:
                findings.setdefault(turn.member.name, []).extend(turn.said.statements)
        return findings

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


def _supported(claims: Sequence[Claim]) -> list[Claim]:
    return [claim for claim in claims if claim.verdict != "unverified"]


def _is_empty(report: Report) -> bool:
    return not (report.claims or report.debates or report.unchecked_answer)


def _draft(report: Report) -> str:
    parts = {
        SUMMARY: report.summary,
        **{section.heading: section.claims for section in report.sections},
        RECOMMENDATIONS: report.recommendations,
    }
    texts = {heading: " ".join(claim.text for claim in claims) for heading, claims in parts.items() if claims}
    return "\n\n".join(f"## {heading} ({len(text.split())} words)\n{text}" for heading, text in texts.items())
