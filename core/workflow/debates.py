"""Debates: over a claim that the reader challenges, and over figures on which sources conflict."""

from collections.abc import Sequence
from dataclasses import replace

from core.agents.crew import Crew
from core.agents.statements import Cited, distinct, repeats
from core.checking.formulas import statement
from core.evidence.sentences import sentences
from core.export.amounts import as_claim
from core.export.contents import all_metrics, placed_claims
from core.schemas.claims import Claim, Conflict, Metric
from core.schemas.errors import NotFound
from core.schemas.report import Debate, Report
from core.teams import DEBATE, parse_team
from core.teams.meeting import Meeting
from core.teams.minutes import Agenda, Contribution, Minutes
from core.teams.replies import Ruling
from core.workflow.analysis import judgement
from core.workflow.assembly import assemble
from core.workflow.composition import Version, as_cited, check, may_stand
from core.workflow.concurrency import together

MOST_DEBATES = 2
DEBATING_TEAM = parse_team(DEBATE)


def challenged(claim_id: str, earlier: Sequence[Report]) -> Claim:
    for report in reversed(earlier):
        for claim in (*(claim for _, claim in placed_claims(report)), *map(as_claim, all_metrics(report))):
            if claim.id == claim_id:
                return claim
    raise NotFound("The challenged claim is in no report of this conversation.")


async def agenda_for(crew: Crew, motion: Cited, against: Sequence[Cited] = ()) -> Agenda:
    """Other passages come before the motion's own, since only they can hold a different account."""
    found = await crew.library.search_held(motion.text)
    found.sort(key=lambda excerpt: excerpt.passage.id in motion.passage_ids)
    return Agenda(motion.text, found, positions={"for": [motion], "against": against})


async def with_debates(crew: Crew, version: Version) -> Version:
    """The same version, with its first conflicts debated."""
    held = await together(
        _over_conflict(crew, conflict, number)
        for number, conflict in enumerate(version.report.conflicts[:MOST_DEBATES], 1)
    )
    setbacks = [f"A debate did not finish. {setback}" for _, setbacks in held for setback in setbacks]
    report = version.report.model_copy(update={"debates": tuple(debate for debate, _ in held)})
    return replace(version, report=assemble(report, crew), setbacks=[*version.setbacks, *setbacks])


async def _over_conflict(crew: Crew, conflict: Conflict, number: int) -> tuple[Debate, Sequence[str]]:
    motion, *others = map(_stated, conflict.sides)
    agenda = await agenda_for(crew, motion, others)
    minutes = await Meeting(DEBATING_TEAM, crew, step=f"debate-{number}").hold(agenda)
    return await checked_debate(crew, agenda, minutes), minutes.setbacks


def _stated(metric: Metric) -> Cited:
    return Cited(statement(metric), tuple(citation.passage_id for citation in metric.citations))


async def checked_debate(crew: Crew, agenda: Agenda, minutes: Minutes, *, with_model: bool = True) -> Debate:
    """Each side's case passes the claim check, and no side wins without a claim that held up."""
    case_for, case_against = (_case(side, agenda, minutes) for side in ("for", "against"))
    # To repeat the other side is not to argue against it.
    other_side = [agenda.question, *(cited.text for cited in case_for)]
    own = agenda.positions.get("against", ())
    case_against = [c for c in case_against if not repeats(c.text, other_side)] or list(own)
    claims = await check(crew, [*case_for, *case_against], "Fact-checker", with_model=with_model)
    cases = {"upheld": claims[: len(case_for)], "rejected": claims[len(case_for) :]}
    ruling, reasoning = _ruling(crew, minutes.output, cases)
    return Debate(
        motion=agenda.question,
        case_for=tuple(filter(may_stand, cases["upheld"])),
        case_against=tuple(filter(may_stand, cases["rejected"])),
        ruling=ruling,
        reasoning=reasoning,
    )


def _case(side: str, agenda: Agenda, minutes: Minutes) -> list[Cited]:
    argued = [c for turn in minutes.turns if turn.member.side == side for c in turn.said.statements]
    return distinct(cited for cited in argued if cited.passage_ids) or list(agenda.positions.get(side, ()))


def _ruling(crew: Crew, judged: Contribution | None, cases: dict[str, list[Claim]]) -> tuple[Ruling, str]:
    if judged is None:
        return "open", "The debate ended before the judge could rule."
    if judged.ruling != "open" and all(claim.verdict == "unverified" for claim in cases[judged.ruling]):
        return "open", f"The judge {judged.ruling} the claim, but no evidence for that passed the check."
    contested = all(any(claim.verdict != "unverified" for claim in case) for case in cases.values())
    # A small judge is not told the sources, so it has no ground to prefer one.
    if contested and crew.small("writer"):
        return "open", "Both sides have evidence, and the model in use is too small to weigh their sources."
    cited = tuple(id_ for case in cases.values() for claim in case for id_ in as_cited(claim).passage_ids)
    sound = [
        sentence
        for sentence in sentences(judged.reason)
        if judgement(Cited(sentence, cited), crew.ledger).figures != "mismatch"
    ]
    return judged.ruling, " ".join(sound) or "The judge gave no reason that the passages bear out."
