"""The orchestrator routes a request and, in the same model request, plans it."""

from collections.abc import Callable, Sequence
from datetime import date
from typing import Literal

from pydantic import BaseModel
from pydantic_ai import Agent
from pydantic_core import from_json

from core.agents.crew import Crew, Desk
from core.agents.runner import Assignment, carry_out
from core.agents.statements import at_most, brief, described
from core.schemas.query import Depth, Query
from core.schemas.report import Report

SUB_QUESTIONS: dict[Depth, tuple[int, int]] = {"quick": (2, 3), "standard": (2, 6), "deep": (7, 8)}
"""For the first wave. A deep run goes on to follow leads."""

INSTRUCTIONS = """\
You direct a research team. Choose a route for the analyst's request, and plan the work.
Routes:
- lookup: a few sentences answer it (a date, some reported figures, one calculation, the weather). One \
sub-question for each separate thing asked, at most 3.
- files: it asks for analysis of the attached files.
- research: it needs several angles, or the web.
- site: it asks to list items from one website. `measures` are the columns to collect, the item's name \
first. One sub-question, whose `search` is the site's name.
- answer: a follow-up that a few sentences answer, from the files or the earlier evidence. Planned like a \
lookup.
- extend: it asks to add to the last report, which is kept. Plan only what it lacks, and list only new \
`measures`. If one of its sections touches the subject, use that very heading, and the section is written \
again with the new findings. `question` and `title` cover the old report and the new.
- revise: it asks to reword, shorten or restructure the last report. No sub-questions.
Use as few sub-questions as cover every part of the request and every focus area, without overlap. Each \
is researched alone, so it names its company and periods. `search` is a few keywords, as the source would \
word them. `section` is the report's heading for the answer: a topic, not a question or a finding. \
Related sub-questions share one, so that a comparison is made within a section. The answer to the whole \
request is written last, from the sections, and needs no sub-question. `needs` lists the numbers (from 1) \
of earlier sub-questions without whose answer this one cannot be searched; it is usually empty.
If the report should open with a table of figures by year or by company, `measures` are its rows and \
`entities` the companies. Write in the language of the request. Leave a field empty when it does not \
apply."""


class SubQuestion(BaseModel):
    question: str = at_most(characters=200)
    search: str = at_most(characters=100)
    section: str = at_most(characters=60)
    needs: list[int] = at_most(items=3)


class Routing(BaseModel):
    route: Literal["lookup", "files", "research", "site", "answer", "extend", "revise"]
    question: str = at_most(
        characters=500, about="For a follow-up only: the request, reworded to stand alone"
    )
    clarify: str = at_most(characters=200, about="One question, only if the request is too vague to plan")
    sub_questions: list[SubQuestion] = at_most(items=8)
    entities: list[str] = at_most(items=10)
    measures: list[str] = at_most(items=8)
    title: str = at_most(characters=100, about="The report's title, which states no finding")


orchestrator = Agent(name="orchestrator", instructions=INSTRUCTIONS, deps_type=Desk)


async def route(
    crew: Crew,
    query: Query,
    earlier: Sequence[Report],
    unanswered: Sequence[str],
    on_planned: Callable[[Sequence[SubQuestion]], None],
) -> Routing:
    """`on_planned` hears the sub-questions so far, again and again, while the rest is written."""
    # The analyst's answer to a clarifying question makes this a new piece of work.
    desk = Desk.of(crew, "Orchestrator", "replan" if query.clarification else "plan")
    fewest, most = SUB_QUESTIONS[query.depth]

    def prompt(room: int) -> str:
        return brief(
            today=date.today().isoformat(),
            earlier_turns=conversation(earlier, room),
            asked_since_with_no_answer=[question[:400] for question in unanswered[-3:]],
            attached_files=described(crew.library.files),
            web="available" if crew.library.web else "switched off",
            focus_areas=query.focus,
            sub_questions_for_research_or_files=f"{fewest} to {most}",
            clarifying_question="allowed" if query.may_clarify and not query.clarification else "not allowed",
            request=query.text,
            clarification=query.clarification,
        )

    def watch(text: str) -> None:
        on_planned(_planned_so_far(text)[:most])

    task = "Route and plan the request"
    assignment = Assignment(orchestrator, prompt, Routing, "orchestrator", task, room=16_000, watch=watch)
    return await carry_out(assignment, desk)


def _planned_so_far(text: str) -> list[SubQuestion]:
    try:
        written = from_json(text[: text.rfind("}") + 1], allow_partial=True)
        goes_ahead = written["route"] in ("research", "files") and not written.get("clarify")
        return [*map(SubQuestion.model_validate, written["sub_questions"])] if goes_ahead else []
    except (ValueError, LookupError, TypeError):
        return []  # Not a plan, or not yet.


def conversation(earlier: Sequence[Report], room: int) -> str:
    """The latest turns that fit: the last one with its findings, the others in a line or two."""
    turns: list[str] = []
    for report in reversed(earlier):
        answer = " ".join(claim.text for claim in report.summary)
        turn = "\n".join(
            [f"Q: {report.plan.question[:400]}", f"A: {answer}", *([] if turns else _body(report))]
        )
        turn = turn[: room // 2]
        if sum(map(len, turns)) + len(turn) > room:
            break
        turns.append(turn)
    return "\n".join(reversed(turns))


def _body(report: Report) -> list[str]:
    tables = (
        f"Table “{table.title}”: {'; '.join(row[0] for row in table.rows[:12])}" for table in report.tables
    )
    return [
        *tables,
        *(f"Section “{s.heading}”: {' '.join(c.text for c in s.claims)}" for s in report.sections),
    ]
