"""A researcher answers one sub-question, starting from passages that code has already ranked."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from pydantic import BaseModel, ValidationError
from pydantic_ai import Agent
from pydantic_core import from_json

from core.agents.crew import Desk
from core.agents.extracts import result_rows
from core.agents.runner import Assignment, carry_out
from core.agents.sentence_choice import candidates, extracts, pointed_at
from core.agents.statements import (
    GROUND_RULES,
    Cited,
    Statement,
    at_most,
    brief,
    distinct,
    plain,
    take,
)
from core.agents.tools import addresses, research_tools
from core.evidence.library import Found
from core.schemas.query import Plan

MOST_FINDINGS = 5
_SUMMARISE = re.compile(r"(?i)\W*(?:please )?(?:summari[sz]e|give me (?:an overview|a summary)|what is this)")

INSTRUCTIONS = f"""\
You are a researcher. Answer your sub-question with up to {MOST_FINDINGS} findings, the most useful first.
If the passages in hand are enough, answer at once. If not, and you have tools, search with other \
words or open an address, then answer. If nothing answers it, return no findings. Where sources \
disagree, report each. `leads` are questions that the findings raise.
{GROUND_RULES}"""


class Findings(BaseModel):
    findings: list[Statement] = at_most(items=MOST_FINDINGS)
    leads: list[str] = at_most(items=1)


@dataclass(frozen=True)
class Research:
    findings: Sequence[Cited] = ()
    lead: str = ""


researcher = Agent(name="researcher", instructions=INSTRUCTIONS, deps_type=Desk)
small_researcher = Agent(
    name="researcher",
    instructions="You answer questions about a text.",
    deps_type=Desk,
)


async def research(
    desk: Desk, question: str, plan: Plan, found: Found, known: Sequence[Cited], *, deep: bool
) -> Research:
    """`known` holds the findings of the tasks that this one waited for. Only a `deep` run follows leads."""
    announce = _Announcer(desk)
    if desk.crew.small("researcher"):
        return Research(announce(await _research_simply(desk, question, found, plan.route != "lookup")))

    def prompt(room: int) -> str:
        return brief(
            passages=desk.handout.show(found.excerpts, room) or "None found yet.",
            addresses=addresses(desk, ((hit.url, hit.title) for hit in found.unread)),
            today=date.today().isoformat(),
            overall_question=plan.question if plan.question != question else "",
            already_found=[finding.text for finding in known],
            leads="" if deep else "none are wanted",
            your_sub_question=question,
        )

    tools = research_tools(desk.crew)
    assignment = Assignment(
        researcher, prompt, Findings, "researcher", question, tools, room=9000, watch=announce.streamed
    )
    output = await carry_out(assignment, desk)
    findings = announce(distinct(take(output.findings[:MOST_FINDINGS], desk.handout)))
    return Research(findings, plain(output.leads[0]) if output.leads else "")


async def _research_simply(desk: Desk, question: str, found: Found, broad: bool) -> list[Cited]:
    """Its own wording is often wrong, so its answer only chooses among the sources' sentences."""
    desk.crew.ledger.add(found.excerpts)
    if rows := result_rows(found.excerpts, question):
        return rows
    why = question.lower().startswith("why")
    excerpts = [excerpt for excerpt in found.excerpts if not (why and excerpt.passage.table)][
        : 5 if broad else 3
    ]
    shown = [candidate.cited for candidate in candidates(excerpts, question)[:3]]
    if not shown:
        return extracts(excerpts, "", most=6) if _SUMMARISE.match(question) else []

    def prompt(room: int) -> str:
        # The best sentence goes last, next to the question, where a small model heeds it most.
        text = "\n".join(cited.text for cited in reversed(shown))[-room:]
        rule = "Answer in one complete sentence, using only the text above."
        return f"{text}\n\nQuestion: {question[:600]}\n{rule}"

    assignment = Assignment(small_researcher, prompt, str, "researcher", question, max_tokens=60)
    first = pointed_at(await carry_out(assignment, desk), question, shown)
    return distinct([first, *extracts(excerpts, question, most=6 if broad else 2)])


class _Announcer:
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
