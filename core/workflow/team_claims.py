"""Checks what a team wrote, and sets it out as the parts of a report."""

from collections.abc import Sequence
from itertools import islice

from core.agents.analyst import analyse
from core.agents.crew import Crew
from core.agents.statements import Cited, distinct, repeats
from core.agents.writer import Commission
from core.schemas.claims import Claim
from core.schemas.report import Report, Section
from core.teams.minutes import Agenda, Contribution, Minutes
from core.threads import in_thread
from core.workflow.analysis import check_analysis, judgement
from core.workflow.assembly import assemble
from core.workflow.composition import RECOMMENDATIONS, SUMMARY, as_cited, check, may_stand
from core.workflow.debates import checked_debate


async def with_debate(
    crew: Crew, report: Report, agenda: Agenda, minutes: Minutes, with_model: bool
) -> Report:
    if not any(turn.said.statements for turn in minutes.turns) and minutes.output is None:
        return report
    debate = await checked_debate(crew, agenda, minutes, with_model=with_model)
    shown = minutes.output.findings if minutes.output else ()
    summary = _supported(await check(crew, shown, "Fact-checker", with_model=with_model))
    leading = {"upheld": debate.case_for, "rejected": debate.case_against}
    instead = leading.get(debate.ruling) or (*debate.case_for[:1], *debate.case_against[:1])
    return report.model_copy(
        update={"debates": (debate,), "summary": tuple(summary or _supported(instead)[:2])}
    )


async def with_claims(
    crew: Crew, report: Report, minutes: Minutes, with_model: bool
) -> tuple[Report, dict[str, list[Claim]]]:
    """Also returns the claims that did not hold up, by the part that they stand in."""
    written = minutes.output or Contribution()
    headings, parts = [], [written.findings]
    for heading, statements in (written.sections or _findings_by_agent(minutes)).items():
        said = [cited.text for part in parts[1:] for cited in part]
        headings.append(heading)
        parts.append([cited for cited in distinct(statements) if not repeats(cited.text, said)])
    drafts = [cited for part in parts for cited in part]
    checked = iter(await check(crew, drafts, "Fact-checker", with_model=with_model))
    summary, *bodies = (list(islice(checked, len(part))) for part in parts)
    sections = [
        Section(heading=heading, claims=standing)
        for heading, claims in zip(headings, bodies, strict=True)
        if (standing := tuple(filter(may_stand, claims)))
    ]
    advice = [judgement(cited, crew.ledger) for cited in written.recommendations]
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


def _findings_by_agent(minutes: Minutes) -> dict[str, list[Cited]]:
    """The body of a report whose final agent wrote none."""
    findings: dict[str, list[Cited]] = {}
    for turn in minutes.turns:
        if turn.said is not minutes.output:
            findings.setdefault(turn.member.name, []).extend(turn.said.statements)
    return findings


async def with_metrics(crew: Crew, report: Report, agenda: Agenda) -> Report:
    """The data analyst lists the report's figures, and code finds the sources that disagree on them."""
    findings = [as_cited(claim) for claim in _supported(report.claims)]
    analysis = await analyse(crew, report.plan, findings, agenda.evidence, Commission(agenda.question))
    seen = crew.ledger.get(id_ for _, step in sorted(crew.steps.items()) for id_ in step.passage_ids)
    checked = await in_thread(check_analysis, analysis, crew.ledger, seen)
    changes = {"metrics": tuple(checked.metrics), "conflicts": tuple(checked.conflicts)}
    return assemble(report.model_copy(update=changes), crew)


def _supported(claims: Sequence[Claim]) -> list[Claim]:
    return [claim for claim in claims if claim.verdict != "unverified"]
