"""Turns the orchestrator's proposal into a plan that keeps to the rules."""

import asyncio
import re
from collections.abc import Sequence

from core.agents.crew import Crew
from core.agents.orchestrator import SUB_QUESTIONS, Routing, route
from core.agents.statements import filled, plain
from core.evidence.terms import terms
from core.schemas.query import Depth, Plan, Query, Route, Task
from core.workflow.concurrency import abandon
from core.workflow.job import Job, NeedsAnswer, NeedsReview

REQUESTS: dict[Depth, int] = {"quick": 12, "standard": 28, "deep": 80}
"""The most model requests that a report makes before any revision."""
FIXED_REQUESTS = 5
"""The plan, the analysis, the summary, its check and the critique."""
SHORT_ROUTES = ("lookup", "answer")
DEFAULT_HEADING = "Findings"


async def make_plan(job: Job, crew: Crew) -> Plan:
    query = job.query
    if job.plan:
        return _in_sections(job.plan, query.depth)
    searches: dict[str, asyncio.Future[None]] = {}

    def look_ahead(keywords: str) -> None:
        if keywords not in searches and not query.review_plan:
            searches[keywords] = asyncio.ensure_future(crew.library.prefetch(keywords))

    try:
        routing = await route(crew, query, job.earlier, look_ahead)
    finally:
        # A search or download that is under way goes on, for the researcher who asks for it next.
        await abandon(searches.values())
    if filled(routing.clarify) and query.may_clarify and not query.clarification:
        raise NeedsAnswer(plain(routing.clarify))
    chosen = _feasible(routing.route, job, crew)
    if chosen == "revise":
        return job.earlier[-1].plan.model_copy(update={"route": "revise"})
    question = (filled(routing.question) if job.earlier else "") or query.text
    question = f"{question} ({query.clarification})" if query.clarification else question
    single = chosen in (*SHORT_ROUTES, "site")
    plan = Plan(
        route=chosen,
        question=question,
        title=plain(routing.title) or _shortened(question),
        tasks=_single_task(routing, question) if single else _tasks(routing, query, question),
        entities=tuple(map(plain, routing.entities)),
        measures=tuple(map(plain, routing.measures)),
    )
    if query.review_plan and not single:
        raise NeedsReview(plan)
    return _in_sections(plan, query.depth)


def spare_requests(plan: Plan, query: Query) -> int:
    """What is left for tool calls, once every agent in the plan has made its own request."""
    sections = 0 if plan.route in SHORT_ROUTES else len({task.section for task in plan.tasks})
    planned = FIXED_REQUESTS + len(plan.tasks) + 2 * sections + bool(query.house_style)
    conclusion = query.depth != "quick"  # Beyond a quick report, it may have a request of its own.
    return max(0, REQUESTS[query.depth] - planned - conclusion)


def addresses_in(text: str) -> list[str]:
    """The addresses that the user typed, without the punctuation of the sentence around them."""
    found = []
    for url in re.findall(r"(?:https?://|\bwww\.)[^\s<>\"“”]+", text):
        url = url.rstrip(".,;:!?'’")
        while url.endswith((")", "]")) and url.count(")") + url.count("]") > url.count("(") + url.count("["):
            url = url[:-1].rstrip(".,;:!?")
        found.append(url if url.startswith("http") else f"https://{url}")
    return list(dict.fromkeys(found))


def _feasible(wanted: Route, job: Job, crew: Crew) -> Route:
    """A model may ask for a route that has nothing to work on."""
    library = crew.library
    possible = {
        "answer": bool(job.earlier),
        "revise": bool(job.earlier and job.earlier[-1].claims),
        "site": library.web is not None,
        "files": bool(library.files),
        "research": library.web is not None or not library.files,
        "lookup": not job.query.focus,
    }
    if possible[wanted]:
        return wanted
    return "research" if possible["research"] else "files"


def _single_task(routing: Routing, question: str) -> tuple[Task, ...]:
    search = routing.sub_questions[0].search if routing.sub_questions else ""
    return (Task(id=1, question=question, search=search),)


def _tasks(routing: Routing, query: Query, question: str) -> tuple[Task, ...]:
    fewest, most = SUB_QUESTIONS[query.depth]
    tasks = [
        Task(
            id=number,
            question=plain(proposed.question),
            search=proposed.search,
            section=plain(proposed.section),
            # Only earlier tasks, so that no plan can wait on itself.
            needs=tuple(needed for needed in proposed.needs if 0 < needed < number),
        )
        for number, proposed in enumerate(routing.sub_questions[:most], 1)
    ]
    if len(tasks) < fewest and all(task.question != question for task in tasks):
        tasks.append(Task(id=len(tasks) + 1, question=question))
    missed = [focus for focus in query.focus if not _covered(focus, tasks)]
    tasks = tasks[: max(1, most - len(missed))]
    room = most - len(tasks)
    for areas in filter(None, (", ".join(missed[start::room]) for start in range(room))):
        tasks.append(
            Task(id=len(tasks) + 1, question=f"{question} Focus on: {areas}.", search=areas, section=areas)
        )
    return tuple(task for task in tasks if task.question) or (Task(id=1, question=question),)


def _covered(focus: str, tasks: Sequence[Task]) -> bool:
    words = set(terms(focus))
    return any(words <= set(terms(f"{task.question} {task.section} {task.search}")) for task in tasks)


def _in_sections(plan: Plan, depth: Depth) -> Plan:
    """Give each task a section, in few enough sections that every researcher can afford a tool call."""
    affordable = (REQUESTS[depth] - FIXED_REQUESTS - 1 - 2 * len(plan.tasks)) // 2
    wanted = [
        task.section or (DEFAULT_HEADING if depth == "quick" else _shortened(task.question))
        for task in plan.tasks
    ]
    headings = list(dict.fromkeys(wanted))
    keep = max(1, affordable) - 1
    merged = headings[keep:]
    last = " · ".join(merged) if len(" · ".join(merged)) <= 70 else DEFAULT_HEADING
    tasks = [
        task.model_copy(update={"section": last if len(merged) > 1 and heading in merged else heading})
        for task, heading in zip(plan.tasks, wanted, strict=True)
    ]
    return plan.model_copy(update={"tasks": tuple(tasks)})


def _shortened(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= 120 else text[:118].rsplit(" ", 1)[0] + "…"
