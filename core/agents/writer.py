"""The writer turns findings into sections, and a report's claims into its summary."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from pydantic import BaseModel
from pydantic_ai import Agent

from core.agents.crew import Crew, Desk
from core.agents.runner import Assignment, carry_out
from core.agents.statements import GROUND_RULES, Statement, at_most, brief, definitions, listed, plain, take
from core.agents.tables import TABLE_RULES, TableDraft, TableText, take_tables
from core.checking.references import Cited, as_cited
from core.evidence.ledger import Handout
from core.schemas.record import content_id
from core.schemas.report import Report

_STYLE = """\
Write as a good analyst writes to a portfolio manager: plain sentences, each with a point, few figures to \
a sentence, no filler and nothing twice. Give a figure the scale or comparison that it needs, and explain \
a company's jargon. Follow any house style, and make every correction asked for."""

SECTION_INSTRUCTIONS = f"""\
You write one section of a research report. Open with what the section shows, then give the evidence and \
the causes, in short paragraphs. Be as brief as the subject allows. Use a list for parallel items, and a \
table for figures that compare across years, companies or segments; the prose then says what they show \
and does not recite them. Keep to your heading: others write the other sections and the summary. {_STYLE}
{GROUND_RULES}
{TABLE_RULES}"""

SUMMARY_INSTRUCTIONS = f"""\
You write the opening of a research report, from its claims alone. Open with the direct answer, as a \
judgement if the question asks for one; a question of several parts gets a statement for each. Then give \
the few facts that decide it. A judgement must follow from all the claims: weigh those that tell against \
it, prefer like-for-like figures, and say what settles it. Copy a figure's reference with it, and cite \
the ids that stand after the claims you use. If the claims do not answer some part of the question, do \
not guess: name it in `gaps`, and nothing else there. `recommendations` are at most two things for the \
reader to watch or do, only if they add something. `next_questions` are what the analyst would ask next, \
beyond these sources. {_STYLE}
{GROUND_RULES}"""

REWRITE_INSTRUCTIONS = f"""\
You rewrite a research report as its reader asks, from its claims alone. You may merge, reorder or drop \
sections, and `tables` lists the numbers of those to keep. The summary opens with the answer. Copy a \
figure's reference with it, and cite the ids that stand after the claims you use. {_STYLE}
{GROUND_RULES}"""


class Paragraph(BaseModel):
    is_list: bool = False
    statements: list[Statement]


class SectionText(BaseModel):
    paragraphs: list[Paragraph]
    tables: list[TableText] = []


class SummaryText(BaseModel):
    summary: list[Statement]
    gaps: list[str] = at_most(items=5)
    recommendations: list[Statement] = at_most(items=2)
    next_questions: list[str] = at_most(items=3)


class HeadedText(BaseModel):
    heading: str = at_most(characters=80)
    paragraphs: list[Paragraph]


class ReportText(BaseModel):
    summary: list[Statement]
    sections: list[HeadedText]
    tables: list[int]
    keep_recommendations: bool = True


@dataclass(frozen=True)
class Commission:
    """What the writer is told besides the material."""

    question: str
    house_style: str = ""
    corrections: Sequence[str] = ()


@dataclass(frozen=True)
class Topic:
    """A section to be written."""

    number: int
    heading: str
    findings: Sequence[Cited]
    others: Sequence[str] = ()
    tabulated: Sequence[str] = ()
    """The measures that a table elsewhere in the report gives."""


@dataclass(frozen=True)
class Written:
    statements: Sequence[Cited] = ()
    tables: Sequence[TableDraft] = ()


@dataclass(frozen=True)
class Summary:
    statements: Sequence[Cited] = ()
    recommendations: Sequence[Cited] = ()
    gaps: Sequence[str] = ()
    next_questions: Sequence[str] = ()


@dataclass(frozen=True)
class Rewritten:
    summary: Sequence[Cited]
    sections: Mapping[str, Sequence[Cited]] = field(default_factory=dict)
    tables: Sequence[int] = ()
    """The places of the tables to keep."""
    keeps_recommendations: bool = True


section_writer = Agent(name="writer", instructions=SECTION_INSTRUCTIONS, deps_type=Desk)
summary_writer = Agent(name="writer", instructions=SUMMARY_INSTRUCTIONS, deps_type=Desk)
rewriter = Agent(name="writer", instructions=REWRITE_INSTRUCTIONS, deps_type=Desk)


async def write_section(crew: Crew, topic: Topic, commission: Commission) -> Written:
    desk = Desk.of(
        crew,
        f"Writer {topic.number}",
        f"section-{content_id(topic.heading, repr(topic.findings), repr(commission))}",
    )
    excerpts = crew.ledger.get(id_ for finding in topic.findings for id_ in finding.passage_ids)

    def prompt(room: int) -> str:
        return brief(
            passages=desk.handout.show(excerpts, room * 3 // 4),
            findings=listed(topic.findings, desk.handout, room // 4),
            standard_measures=definitions(" ".join([commission.question, *topic.tabulated])),
            question=commission.question,
            already_in_other_tables=", ".join(topic.tabulated),
            other_sections=topic.others,
            your_heading=topic.heading,
            house_style=commission.house_style,
            corrections=commission.corrections,
        )

    task = f"Write “{topic.heading}”"
    text = await carry_out(
        Assignment(section_writer, prompt, SectionText, "writer", task, max_tokens=8000), desk
    )
    return Written(laid_out(text.paragraphs, desk.handout), take_tables(text.tables, desk, topic.heading))


async def write_summary(crew: Crew, claims: Sequence[Cited], commission: Commission, alone: bool) -> Summary:
    """With `alone`, the summary is the whole answer."""
    desk = Desk.of(crew, "Writer", f"summary-{content_id(repr(claims), repr(commission))}")
    whole_answer = (
        "The summary is the whole report: as few statements as answer it fully, and no recommendations"
    )

    def prompt(room: int) -> str:
        return brief(
            claims=listed(claims, desk.handout, room),
            question=commission.question,
            length=whole_answer if alone else "3 to 5 statements",
            house_style=commission.house_style,
            corrections=commission.corrections,
        )

    text = await carry_out(
        Assignment(summary_writer, prompt, SummaryText, "writer", "Write the summary"), desk
    )
    return Summary(
        take(text.summary, desk.handout),
        [replace(advice, judgement=True) for advice in take(text.recommendations, desk.handout)],
        [plain(gap) for gap in text.gaps if plain(gap)],
        [plain(question) for question in text.next_questions[:3] if plain(question)],
    )


async def rewrite(crew: Crew, report: Report, commission: Commission) -> Rewritten:
    desk = Desk.of(
        crew, "Writer", f"rewrite-{content_id(*(claim.id for claim in report.claims), repr(commission))}"
    )
    parts = {"Summary": report.summary, **{section.heading: section.claims for section in report.sections}}

    def prompt(room: int) -> str:
        return brief(
            report="\n".join(
                f"## {heading}\n{listed(map(as_cited, claims), desk.handout, room // len(parts))}"
                for heading, claims in parts.items()
            ),
            tables=[f"{number}: {table.title}" for number, table in enumerate(report.tables, 1)],
            recommendations=[claim.text for claim in report.recommendations],
            question=commission.question,
            house_style=commission.house_style,
            corrections=commission.corrections,
        )

    task = "Rewrite the report"
    text = await carry_out(Assignment(rewriter, prompt, ReportText, "writer", task, max_tokens=12_000), desk)
    sections = {plain(part.heading): laid_out(part.paragraphs, desk.handout) for part in text.sections}
    tables = [number - 1 for number in text.tables]
    return Rewritten(take(text.summary, desk.handout), sections, tables, text.keep_recommendations)


def laid_out(paragraphs: Iterable[Paragraph], handout: Handout) -> list[Cited]:
    return [
        replace(cited, layout="item" if paragraph.is_list else "sentence" if place else "paragraph")
        for paragraph in paragraphs
        for place, cited in enumerate(take(paragraph.statements, handout))
    ]
