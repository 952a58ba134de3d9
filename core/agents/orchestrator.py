"""The orchestrator routes a request and, in the same model request, plans it."""

from collections.abc import Callable, Sequence
from datetime import date
from functools import cache
from typing import Any, Literal

from pydantic import BaseModel, Field, create_model
from pydantic_ai import Agent
from pydantic_core import from_json

from core.agents.crew import Crew, Desk
from core.agents.follow_ups import plain_route, standing_alone
from core.agents.runner import Assignment, carry_out
from core.agents.statements import at_most, brief, plain
from core.schemas.query import Depth, Query
from core.schemas.report import Report

SUB_QUESTIONS: dict[Depth, tuple[int, int]] = {"quick": (2, 3), "standard": (5, 7), "deep": (7, 8)}
"""For the first wave. A deep run goes on to follow leads."""

INSTRUCTIONS = """\
You direct a research team. Choose a route for the analyst's request, and plan the work.
Routes:
- lookup: one fact answers it (a date, a reported figure, the weather). One sub-question.
- files: it asks for analysis of, or a calculation from, the attached files.
- research: it needs several angles, or the web.
- site: it asks to list items from one website. `measures` are the columns to collect, the item's \
name first. One sub-question, whose `search` is the site's name.
- answer: a follow-up that the earlier evidence already answers. One sub-question.
- revise: it asks to reword, shorten or restructure the last report. No sub-questions.
Sub-questions must not overlap, and must cover every focus area. In a follow-up, ask only for what \
the earlier turns lack. For a calculation, ask for each input. `search` is a few keywords. `section` \
is the report heading for the answer; related sub-questions share one. `needs` lists the numbers \
(from 1) of earlier sub-questions without whose answer this one cannot be searched; it is usually empty.
For a comparison, fill `entities` and `measures`, and ask about each entity.
Write in the language of the request. Leave a field empty when it does not apply."""


class SubQuestion(BaseModel):
    question: str = at_most(characters=200)
    search: str = at_most(characters=100)
    section: str = at_most(characters=60)
    needs: list[int] = at_most(items=3)


class Routing(BaseModel):
    route: Literal["lookup", "files", "research", "site", "answer", "revise"]
    question: str = at_most(
        characters=500, about="For a follow-up only: the request, reworded to stand alone"
    )
    title: str = at_most(characters=100, about="The report's title, which states no finding")
    sub_questions: list[SubQuestion] = at_most(items=8)
    entities: list[str] = at_most(items=10)
    measures: list[str] = at_most(items=8)
    clarify: str = at_most(characters=200, about="One question, only if the request is too vague to plan")


orchestrator = Agent(name="orchestrator", instructions=INSTRUCTIONS, deps_type=Desk)
small_orchestrator = Agent(
    name="orchestrator",
    instructions='You plan research. If one fact answers the main question, the route is "lookup". Otherwise '
    'it is "research". Then write other short questions that help to answer it. Reply in JSON.',
    deps_type=Desk,
)


@cache
def _small_plan(count: int) -> type[BaseModel]:
    question = {"type": "string", "pattern": r"^(What|How|Who|Which|Why|When) [A-Za-z0-9 ,'-]{12,100}\?$"}
    exactly: dict[str, Any] = {"minItems": count, "maxItems": count, "items": question}
    questions = (list[str], Field(json_schema_extra=exactly))
    routes: Any = Literal["lookup", "research"]
    return create_model("SmallRouting", route=(routes, ...), questions=questions)


async def route(
    crew: Crew, query: Query, earlier: Sequence[Report], on_search: Callable[[str], None]
) -> Routing:
    """`on_search` hears each web search of the plan, perhaps several times, while the rest is written."""
    # The analyst's answer to a clarifying question makes this a new piece of work.
    desk = Desk.of(crew, "Orchestrator", "replan" if query.clarification else "plan")
    fewest, most = SUB_QUESTIONS[query.depth]
    if crew.small("orchestrator"):
        return await _route_simply(desk, query, earlier, fewest)

    def prompt(room: int) -> str:
        return brief(
            today=date.today().isoformat(),
            earlier_turns=conversation(earlier, room),
            attached_files=[
                f"{file.source.title} ({file.source.entity or 'file'})" for file in crew.library.files
            ],
            web="available" if crew.library.web else "switched off",
            focus_areas=query.focus,
            sub_questions_for_research_or_files=f"{fewest} to {most}",
            clarifying_question="allowed" if query.may_clarify and not query.clarification else "not allowed",
            request=query.text,
            clarification=query.clarification,
        )

    def watch(text: str) -> None:
        for keywords in _searches_so_far(text)[:most]:
            on_search(keywords)

    task = "Route and plan the request"
    assignment = Assignment(orchestrator, prompt, Routing, "orchestrator", task, room=8000, watch=watch)
    return await carry_out(assignment, desk)


def _searches_so_far(text: str) -> list[str]:
    """Those of the finished sub-questions that wait for no other."""
    try:
        written = from_json(text[: text.rfind("}") + 1], allow_partial=True)
        planned = written["sub_questions"] if written["route"] == "research" else ()
        return [task.search for task in map(SubQuestion.model_validate, planned) if not task.needs]
    except (ValueError, LookupError, TypeError):
        return []  # Not a plan, or not yet.


async def _route_simply(desk: Desk, query: Query, earlier: Sequence[Report], count: int) -> Routing:
    """A small model drifts from the question, so the question itself is always the first task."""
    question = standing_alone(query.text, earlier[-1].plan.question) if earlier else query.text
    prompt, task = brief(main_question=question[:600]), "Route and plan the request"
    output = _small_plan(count - 1)
    assignment = Assignment(small_orchestrator, prompt, output, "orchestrator", task, max_tokens=50 * count)
    proposed = (await carry_out(assignment, desk)).model_dump()
    questions = [question, *map(plain, proposed["questions"])]
    return Routing(
        route=plain_route(query.text, bool(earlier)) or proposed["route"],
        question=question,
        title=query.text[:120] if earlier and question.startswith(query.text) else "",
        sub_questions=[
            SubQuestion(question=text, search="", section="", needs=[]) for text in dict.fromkeys(questions)
        ],
        entities=[],
        measures=[],
        clarify="",
    )


def conversation(earlier: Sequence[Report], room: int) -> str:
    """The latest turns that fit: the last one with its findings, the others in a line or two."""
    turns: list[str] = []
    for report in reversed(earlier):
        claims = report.summary if turns else report.claims
        turn = f"Q: {report.plan.question[:400]}\nA: {' '.join(claim.text for claim in claims)}"[: room // 2]
        if sum(map(len, turns)) + len(turn) > room:
            break
        turns.append(turn)
    return "\n".join(reversed(turns))
