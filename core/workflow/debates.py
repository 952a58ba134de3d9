"""Debates: over a claim that the reader challenges, and over figures on which sources conflict."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, starmap

from core.agents.crew import Crew
from core.agents.statements import distinct, repeats
from core.checking.claims import pointing_at
from core.checking.metrics import statement
from core.checking.references import Cited
from core.checking.uncited import stray_figures
from core.checking.verdicts import may_stand
from core.evidence.sentences import sentences
from core.export.amounts import as_claim
from core.export.contents import all_metrics, placed_claims
from core.schemas.claims import Claim, Conflict, Metric, Ruling
from core.schemas.errors import NotFound
from core.schemas.report import Debate, Report
from core.teams import DEBATE, parse_team
from core.teams.meeting import Meeting
from core.teams.minutes import Agenda, Contribution, Minutes
from core.workflow.assembly import assemble
from core.workflow.checker import Checker
from core.workflow.concurrency import together
from core.workflow.manuscript import Version
from core.workflow.staff import Staff

MOST_DEBATES = 2
DEBATING_TEAM = parse_team(DEBATE)


def challenged(claim_id: str, earlier: Sequence[Report]) -> Claim:
    for report in reversed(earlier):
        for claim in (*(claim for _, claim in placed_claims(report)), *map(as_claim, all_metrics(report))):
            if claim.id == claim_id:
                return claim.model_copy(update={"text": claim.reads or claim.text})
    raise NotFound("The challenged claim is in no report of this conversation.")


async def agenda_for(crew: Crew, motion: Cited, against: Sequence[Cited] = ()) -> Agenda:
    """Other passages come before the motion's own, since only they can hold a different account."""
    found = await crew.library.search_held(motion.text)
    found.sort(key=lambda excerpt: excerpt.passage.id in motion.passage_ids)
    return Agenda(motion.text, found, positions={"for": [motion], "against": against})


async def with_debates(crew: Crew, staff: Staff, checker: Checker, version: Version) -> Version:
    """The same version, with its first conflicts debated."""

    async def over(number: int, conflict: Conflict) -> tuple[Debate, Sequence[str]]:
        motion, *others = map(_stated, conflict.sides)
        agenda = await agenda_for(crew, motion, others)
        minutes = await Meeting(DEBATING_TEAM, crew, staff.briefing, step=f"debate-{number}").hold(agenda)
        await checker.check(chain(*cases(agenda, minutes)))
        return debate_of(staff, checker, agenda, minutes), minutes.setbacks

    held = await together(starmap(over, enumerate(version.report.conflicts[:MOST_DEBATES], 1)))
    setbacks = [f"A debate did not finish. {setback}" for _, setbacks in held for setback in setbacks]
    report = version.report.model_copy(update={"debates": tuple(debate for debate, _ in held)})
    return replace(version, report=assemble(report, crew), setbacks=[*version.setbacks, *setbacks])


def _stated(metric: Metric) -> Cited:
    return pointing_at(Cited(statement(metric), tuple(citation.passage_id for citation in metric.citations)))


def cases(agenda: Agenda, minutes: Minutes) -> tuple[list[Cited], list[Cited]]:
    """For the motion and against it. To repeat the other side is not to argue against it."""
    case_for, case_against = (_case(side, agenda, minutes) for side in ("for", "against"))
    other_side = [agenda.question, *(cited.text for cited in case_for)]
    own = agenda.positions.get("against", ())
    return case_for, [cited for cited in case_against if not repeats(cited.text, other_side)] or list(own)


def debate_of(staff: Staff, checker: Checker, agenda: Agenda, minutes: Minutes) -> Debate:
    """No side wins without a claim that held up. One whose wording failed is shown, marked."""
    case_for, case_against = ([*map(checker.first, case)] for case in cases(agenda, minutes))
    ruling, reasoning = _ruling(staff, minutes.output, {"upheld": case_for, "rejected": case_against})
    return Debate(
        motion=agenda.question,
        case_for=tuple(filter(_has_its_figures, case_for)),
        case_against=tuple(filter(_has_its_figures, case_against)),
        ruling=ruling,
        reasoning=reasoning,
    )


def _has_its_figures(claim: Claim) -> bool:
    return bool(claim.citations) and all(tie.outcome in ("tied", "doubtful") for tie in claim.ties)


def _case(side: str, agenda: Agenda, minutes: Minutes) -> list[Cited]:
    argued = [c for turn in minutes.turns if turn.member.side == side for c in turn.said.statements]
    return distinct(cited for cited in argued if cited.passage_ids) or list(agenda.positions.get(side, ()))


def _ruling(staff: Staff, judged: Contribution | None, cases: dict[str, list[Claim]]) -> tuple[Ruling, str]:
    if judged is None:
        return "open", "The debate ended before the judge could rule."
    if judged.ruling != "open" and all(claim.verdict == "unverified" for claim in cases[judged.ruling]):
        return "open", f"The judge {judged.ruling} the claim, but no evidence for that passed the check."
    contested = all(any(claim.verdict != "unverified" for claim in case) for case in cases.values())
    if contested and not staff.weighs_sources:
        return "open", "Both sides have evidence, and the model in use is too small to weigh their sources."
    vouched = [claim.text for case in cases.values() for claim in case if may_stand(claim)]
    sound = [sentence for sentence in sentences(judged.reason) if not stray_figures(sentence, vouched)]
    return judged.ruling, " ".join(sound) or "The judge gave no reason that the passages bear out."
