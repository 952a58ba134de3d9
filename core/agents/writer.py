"""The writer turns findings into sections, and checked claims into the summary."""

from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import BaseModel
from pydantic_ai import Agent

from core.agents.crew import Crew, Desk
from core.agents.runner import Assignment, carry_out
from core.agents.statements import (
    GROUND_RULES,
    Cited,
    Statement,
    at_most,
    attribute,
    brief,
    distinct,
    grounded,
    listed,
    plain,
    take,
)
from core.schemas.record import content_id

SECTION_INSTRUCTIONS = f"""\
You write one section of a research report for a busy analyst. Turn the findings into statements \
that read in order as one clear paragraph, the most important first. Use the passages for detail and \
precision. Keep to your heading: others write the other sections. No filler. Follow any house style, \
and make every correction asked for; leave out a statement that the passages cannot support.
{GROUND_RULES}"""

SUMMARY_INSTRUCTIONS = f"""\
You write the executive summary and conclusion of a research report, from checked claims alone. The \
summary's first statement answers the question directly. Cite the ids that stand after the claims you \
use. If the claims do not answer some part of the question, do not guess: name it in `gaps`. \
`next_questions` are what the analyst would ask next, starting from the gaps. Follow any house style, \
and make every correction asked for.
{GROUND_RULES}"""


class SectionText(BaseModel):
    statements: list[Statement] = at_most(items=8)


class SummaryText(BaseModel):
    summary: list[Statement] = at_most(items=4)
    conclusion: list[Statement] = at_most(items=2)
    gaps: list[str] = at_most(items=3)
    next_questions: list[str] = at_most(items=3)


@dataclass(frozen=True)
class Commission:
    """What the writer is told besides the material."""

    question: str
    house_style: str = ""
    corrections: Sequence[str] = ()
    rewording: bool = False
    """The analyst asked for the last report in other words."""


@dataclass(frozen=True)
class Summary:
    summary: Sequence[Cited] = ()
    conclusion: Sequence[Cited] = ()
    gaps: Sequence[str] = ()
    next_questions: Sequence[str] = ()


section_writer = Agent(name="writer", instructions=SECTION_INSTRUCTIONS, deps_type=Desk)
summary_writer = Agent(name="writer", instructions=SUMMARY_INSTRUCTIONS, deps_type=Desk)
small_writer = Agent(name="writer", instructions="You answer questions from given facts.", deps_type=Desk)


async def write_section(
    crew: Crew,
    number: int,
    heading: str,
    others: Sequence[str],
    findings: Sequence[Cited],
    commission: Commission,
) -> list[Cited]:
    desk = Desk.of(
        crew, f"Writer {number}", f"section-{content_id(heading, repr(findings), repr(commission))}"
    )
    if crew.small("writer"):
        # It adds errors when it retypes, so the findings stand unless the analyst wants other words.
        kept = [found for found in findings if not any(found.text in note for note in commission.corrections)]
        if commission.house_style or commission.rewording:
            return await _write_simply(desk, f"Write “{heading}”", kept or findings, commission)
        return kept
    excerpts = crew.ledger.get(id_ for finding in findings for id_ in finding.passage_ids)

    def prompt(room: int) -> str:
        return brief(
            passages=desk.handout.show(excerpts, room * 3 // 4),
            findings=listed(findings, desk.handout, room // 4),
            question=commission.question,
            other_sections=others,
            your_heading=heading,
            length="up to 6 statements, unless a correction says otherwise",
            house_style=commission.house_style,
            corrections=commission.corrections,
        )

    text = await carry_out(
        Assignment(section_writer, prompt, SectionText, "writer", f"Write “{heading}”"), desk
    )
    return take(text.statements, desk.handout)


async def write_summary(
    crew: Crew, claims: Sequence[Cited], commission: Commission, *, brief_answer: bool
) -> Summary:
    desk = Desk.of(crew, "Writer", f"summary-{content_id(repr(claims), repr(commission))}")
    if crew.small("writer"):
        if brief_answer and not (commission.house_style or commission.rewording):
            return Summary([c for c in claims if not any(c.text in note for note in commission.corrections)])
        written = await _write_simply(desk, "Write the summary", claims, commission)
        return Summary(
            written
            if commission.house_style or commission.rewording
            else distinct([claims[0], *(written[:1] or claims[1:3])])
        )
    length = (
        "1 to 3 statements and no conclusion"
        if brief_answer
        else "3 or 4 statements, then 1 or 2 to conclude"
    )
    return await _summarise(desk, "Write the summary", length, claims, commission)


async def write_summary_only(crew: Crew, claims: Sequence[Cited], commission: Commission) -> Summary:
    """With `write_conclusion` beside it, this is done sooner than `write_summary`, for one more request."""
    desk = Desk.of(crew, "Writer", f"summary-only-{content_id(repr(claims), repr(commission))}")
    length = "3 or 4 statements, with no conclusion and no next questions: another writer has those"
    return await _summarise(desk, "Write the summary", length, claims, commission)


async def write_conclusion(crew: Crew, claims: Sequence[Cited], commission: Commission) -> Summary:
    desk = Desk.of(crew, "Closing writer", f"conclusion-{content_id(repr(claims), repr(commission))}")
    length = "no summary, which another writer has; 1 or 2 statements to conclude, on what matters most"
    return await _summarise(desk, "Write the conclusion", length, claims, commission)


async def _summarise(
    desk: Desk, task: str, length: str, claims: Sequence[Cited], commission: Commission
) -> Summary:
    def prompt(room: int) -> str:
        return brief(
            checked_claims=listed(claims, desk.handout, room),
            question=commission.question,
            length=length,
            house_style=commission.house_style,
            corrections=commission.corrections,
        )

    text = await carry_out(Assignment(summary_writer, prompt, SummaryText, "writer", task), desk)
    return Summary(
        take(text.summary, desk.handout),
        take(text.conclusion, desk.handout),
        [plain(gap) for gap in text.gaps[:3] if plain(gap)],
        [plain(question) for question in text.next_questions[:3] if plain(question)],
    )


async def _write_simply(desk: Desk, task: str, facts: Sequence[Cited], commission: Commission) -> list[Cited]:
    def prompt(room: int) -> str:
        desk.handout.labels(id_ for fact in facts for id_ in fact.passage_ids)
        return brief(
            facts=" ".join(fact.text for fact in facts)[:room],
            house_style=commission.house_style[:300],
            corrections=commission.corrections[-2:],
            question=f"{commission.question[:600]} Answer in two complete sentences, using only these facts.",
        )

    assignment = Assignment(small_writer, prompt, str, "writer", task, max_tokens=120, room=1500)
    written = attribute(await carry_out(assignment, desk), desk.handout)[:3]
    return grounded(written, commission.question, desk.handout)
