"""A researcher answers one sub-question, starting from passages that code has already ranked."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from pydantic import BaseModel, ValidationError
from pydantic_ai import Agent
from pydantic_core import from_json

from core.agents.crew import Desk
from core.agents.runner import Assignment, carry_out
from core.agents.spread_lines import standard_lines
from core.agents.statements import (
    GROUND_RULES,
    Statement,
    at_most,
    brief,
    definitions,
    described,
    distinct,
    plain,
    take,
)
from core.agents.tools import addresses, research_tools
from core.checking.references import Cited
from core.evidence.library import Found
from core.schemas.query import Plan

MOST_FINDINGS = 16

INSTRUCTIONS = f"""\
You are a researcher. Answer your sub-question with findings, the most useful first: no more than it \
needs, but every figure and cause that it asks for. A writer will see only your findings and the passages \
that they cite.
If the passages in hand are enough, answer at once. If not, and you have tools, use them, several in one \
turn, then answer. Read a section whole when the question is about all of it. Prefer the financial \
statements to a note or a segment for the company's own figures. If nothing answers it, return no \
findings. Where sources disagree, report each. `leads` are questions that the findings raise.
{GROUND_RULES}"""


class Findings(BaseModel):
    findings: list[Statement] = at_most(items=MOST_FINDINGS)
    leads: list[str] = at_most(items=1)


@dataclass(frozen=True)
class Research:
    findings: Sequence[Cited] = ()
    lead: str = ""


researcher = Agent(name="researcher", instructions=INSTRUCTIONS, deps_type=Desk)


async def research(
    desk: Desk, question: str, plan: Plan, found: Found, known: Sequence[Cited], deep: bool
) -> Research:
    """`known` holds the findings of the tasks that this one waited for. Only a `deep` run follows leads."""
    announce = Announcer(desk)

    lines = await standard_lines(desk, question)

    def prompt(room: int) -> str:
        return brief(
            passages=f"{desk.handout.show(found.excerpts, room // 2)}\n\n{lines(room // 2)}".strip()
            or "None found yet.",
            addresses=addresses(desk, ((hit.url, hit.title) for hit in found.unread)),
            files=described(desk.crew.library.files),
            today=date.today().isoformat(),
            overall_question=plan.question if plan.question != question else "",
            standard_measures=definitions(f"{plan.question} {question}"),
            already_found=[finding.text for finding in known],
            length="" if plan.route in ("lookup", "answer") else "Findings are notes, of about 20 words",
            leads="" if deep else "none are wanted",
            your_sub_question=question,
        )

    tools = research_tools(desk.crew)
    assignment = Assignment(
        researcher, prompt, Findings, "researcher", question, tools, watch=announce.streamed
    )
    output = await carry_out(assignment, desk)
    findings = announce(distinct(take(output.findings[:MOST_FINDINGS], desk.handout)))
    return Research(findings, plain(output.leads[0]) if output.leads else "")


class Announcer:
    """Shows each finding in the trace as soon as the model has finished writing it."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._shown: set[str] = set()

    def __call__(self, findings: Sequence[Cited]) -> list[Cited]:
        """Announce the findings that have a passage, and return those."""
        cited = [finding for finding in findings if finding.passage_ids]
        for finding in cited:
            if finding.text not in self._shown:
                self._shown.add(finding.text)
                excerpt = self._desk.crew.ledger.get(finding.passage_ids)[0]
                self._desk.lane.emit(
                    "finding", finding.text, source=excerpt.source.title, page=excerpt.passage.page
                )
        return cited

    def streamed(self, text: str) -> None:
        try:
            written = from_json(text[: text.rfind("}") + 1], allow_partial=True)["findings"]
            self(take(map(Statement.model_validate, written), self._desk.handout))
        except (ValueError, ValidationError, LookupError, TypeError):
            return  # Not findings, or not yet: the finished output is validated anyway.
