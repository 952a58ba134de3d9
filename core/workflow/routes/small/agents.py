"""The orchestrator, researcher, data analyst and critic, with as little asked of the model as will do."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any, Literal

from pydantic import BaseModel, Field, create_model
from pydantic_ai import Agent

from core.agents.crew import Crew, Desk
from core.agents.critic import Critique, WeakArea
from core.agents.orchestrator import SUB_QUESTIONS, Routing, SubQuestion
from core.agents.researcher import Announcer, Research
from core.agents.runner import Assignment, carry_out
from core.agents.statements import brief, distinct, plain
from core.agents.table_analyst import TASK, run_queries
from core.checking.references import Cited
from core.evidence.library import Found
from core.schemas.evidence import Excerpt
from core.schemas.query import Plan, Query
from core.schemas.record import content_id
from core.schemas.report import Report
from core.sources import sql
from core.workflow.routes.small.cells import result_rows
from core.workflow.routes.small.follow_ups import plain_route, standing_alone
from core.workflow.routes.small.sentence_choice import candidates, extracts, pointed_at
from core.workflow.staff import Listener

STANDARD_QUESTIONS = 5
_SUMMARISE = re.compile(r"(?i)\W*(?:please )?(?:summari[sz]e|give me (?:an overview|a summary)|what is this)")

# A small model's numbers are arbitrary, so it grades in words.
Grade = Literal["poor", "fair", "good", "excellent"]
MARKS: dict[Grade, int] = {"poor": 3, "fair": 6, "good": 8, "excellent": 9}


class Grades(BaseModel):
    completeness: Grade
    accuracy: Grade
    coherence: Grade
    actionability: Grade


small_orchestrator = Agent(
    name="orchestrator",
    instructions='You plan research. If one fact answers the main question, the route is "lookup". Otherwise '
    'it is "research". Then write other short questions that help to answer it. Reply in JSON.',
    deps_type=Desk,
)
small_researcher = Agent(
    name="researcher",
    instructions="You answer questions about a text.",
    deps_type=Desk,
)
small_table_analyst = Agent(
    name="table_analyst",
    instructions="Choose the calculation that answers the question: what to work out, from which column, "
    "and for each of which groups. Reply in JSON.",
)
small_critic = Agent(
    name="critic", instructions="You grade how well a report answers a question. Reply in JSON."
)


@cache
def _small_plan(count: int) -> type[BaseModel]:
    question = {"type": "string", "pattern": r"^(What|How|Who|Which|Why|When) [A-Za-z0-9 ,'-]{12,100}\?$"}
    exactly: dict[str, Any] = {"minItems": count, "maxItems": count, "items": question}
    questions = (list[str], Field(json_schema_extra=exactly))
    routes: Any = Literal["lookup", "research"]
    return create_model("SmallRouting", route=(routes, ...), questions=questions)


async def route(
    crew: Crew, query: Query, earlier: Sequence[Report], unanswered: Sequence[str], _: Listener
) -> Routing:
    """A small model drifts from the question, so the question itself is always the first task."""
    desk = Desk.of(crew, "Orchestrator", "replan" if query.clarification else "plan")
    count = STANDARD_QUESTIONS if query.depth == "standard" else SUB_QUESTIONS[query.depth][0]
    asked = [*(report.plan.question for report in earlier if report.plan.route != "debate"), *unanswered]
    answered = " ".join(claim.text for report in earlier[-1:] for claim in report.summary)
    question = standing_alone(query.text, asked[-1], answered) if asked else query.text
    prompt, task = brief(main_question=question[:600]), "Route and plan the request"
    output = _small_plan(count - 1)
    assignment = Assignment(small_orchestrator, prompt, output, "orchestrator", task, max_tokens=50 * count)
    proposed = (await carry_out(assignment, desk)).model_dump()
    questions = [question, *map(plain, proposed["questions"])]
    return Routing(
        route=plain_route(query.text, bool(earlier)) or proposed["route"],
        question=question,
        title=query.text[:120] if asked and question.startswith(query.text) else "",
        sub_questions=[
            SubQuestion(question=text, search="", section="", needs=[]) for text in dict.fromkeys(questions)
        ],
        entities=[],
        measures=[],
        clarify="",
    )


async def research(
    desk: Desk, question: str, plan: Plan, found: Found, known: Sequence[Cited], deep: bool
) -> Research:
    return Research(Announcer(desk)(await _findings(desk, question, found, plan.route != "lookup")))


async def _findings(desk: Desk, question: str, found: Found, broad: bool) -> list[Cited]:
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


async def query_by_form(crew: Crew, question: str) -> tuple[list[Excerpt], list[str]]:
    """A small model writes poor SQL, so it picks from the real columns and code writes the query."""
    desk, files = Desk.of(crew, "Data analyst", "queries"), crew.library.spreadsheets
    choices = next((table for table in sql.choices(files, question) if table.values), None)
    if choices is None:
        return [], []
    form = create_model(
        "Form",
        work_out=_one_of(sql.AGGREGATES),
        column=_one_of(choices.values),
        for_each=_one_of(("nothing", *choices.labels)),
    )
    prompt = brief(columns=", ".join((*choices.values, *choices.labels)), question=question[:600])
    assignment = Assignment(small_table_analyst, prompt, form, "analyst", TASK, max_tokens=100)
    work_out, column, for_each = (await carry_out(assignment, desk)).model_dump().values()
    group_by = "" if for_each == "nothing" else for_each
    chosen = sql.Form(choices.table, work_out, column, group_by, choices.filters)
    return await run_queries(desk, [chosen], lambda query: sql.run_form(files, query))


def _one_of(values: Sequence[str]) -> Any:
    return Literal[tuple(values)], ...


async def critique(crew: Crew, question: str, focus: Sequence[str], draft: str) -> Critique:
    desk = Desk.of(crew, "Critic", f"critique-{content_id(draft)}")

    def prompt(room: int) -> str:
        return brief(draft=draft[:room], question=question[:room], focus_areas=focus)

    assignment = Assignment(
        small_critic, prompt, Grades, "critic", "Score the draft", max_tokens=80, room=1200
    )
    marks = {name: MARKS[grade] for name, grade in await carry_out(assignment, desk)}
    weak = [
        WeakArea(problem=f"Low {name}.", heading="", research="") for name, mark in marks.items() if mark < 7
    ]
    return Critique(**marks, weak_areas=weak)
