"""The data analyst sets the question's measures out in a table. Code does the arithmetic."""

from collections.abc import Sequence

from pydantic import BaseModel
from pydantic_ai import Agent

from core.agents.crew import Crew, Desk
from core.agents.runner import Assignment, carry_out
from core.agents.spread_lines import standard_lines
from core.agents.statements import GROUND_RULES, Statement, at_most, brief, definitions, listed, take
from core.agents.tables import TABLE_RULES, TableText, take_tables
from core.agents.writer import Commission, Written
from core.checking.references import Cited
from core.schemas.query import Plan
from core.schemas.record import content_id

INSTRUCTIONS = f"""\
You are the data analyst of a research team. Make the table that opens the report: the measures as rows, \
and a column for each period or each company and period, oldest first. Keep it to what a reader needs to \
see the answer; one table is usually enough. Name each row exactly, with its basis if it is not as \
reported. Others write the prose. `insights` is for a warning without which the table would mislead, and \
is usually empty. Follow any house style and corrections.
{GROUND_RULES}
{TABLE_RULES}"""


class Workings(BaseModel):
    tables: list[TableText] = at_most(items=3)
    insights: list[Statement] = at_most(items=2)


analyst = Agent(name="analyst", instructions=INSTRUCTIONS, deps_type=Desk)


async def analyse(crew: Crew, plan: Plan, findings: Sequence[Cited], commission: Commission) -> Written:
    desk = Desk.of(crew, "Data analyst", f"analysis-{content_id(repr(findings), repr(commission))}")
    with_figures = [finding for finding in findings if finding.references] or findings
    cited = crew.ledger.get(id_ for finding in with_figures for id_ in finding.passage_ids)
    lines = await standard_lines(desk, " ; ".join(plan.measures))

    def prompt(room: int) -> str:
        return brief(
            passages=f"{desk.handout.show(cited, room // 2)}\n\n{lines(room // 4)}".strip(),
            findings=listed(with_figures, desk.handout, room // 4),
            standard_measures=definitions(" ; ".join(plan.measures)),
            question=commission.question,
            entities=plan.entities,
            measures=plan.measures,
            house_style=commission.house_style,
            corrections=commission.corrections,
        )

    assignment = Assignment(analyst, prompt, Workings, "analyst", "Tabulate the measures", max_tokens=8000)
    workings = await carry_out(assignment, desk)
    return Written(take(workings.insights, desk.handout), take_tables(workings.tables, desk))
