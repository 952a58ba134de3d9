"""Turns the orchestrator's proposal into a plan that keeps to the rules."""

import asyncio
import re
from collections.abc import Callable, Sequence
from itertools import starmap

from core.agents.crew import Crew
from core.agents.orchestrator import SUB_QUESTIONS, Routing, SubQuestion
from core.agents.statements import filled, plain
from core.evidence.terms import terms
from core.schemas.query import Depth, Plan, Query, Route, Task
from core.workflow.concurrency import abandon
from core.workflow.job import Job, NeedsAnswer, NeedsReview
from core.workflow.manuscript import last_report
from core.workflow.staff import Staff

REQUESTS: dict[Depth, int] = {"quick": 12, "standard": 24, "deep": 80}
"""The most model requests that a report makes before any revision."""
FIXED_REQUESTS = 6
"""The plan, the check, the repairs, the summary, the check of those two, and the critique."""
MOST_LOOKUPS = 3
EARLY_TASKS = 3
SHORT_ROUTES = ("lookup", "answer")
DEFAULT_HEADING = "Findings"


async def make_plan(job: Job, crew: Crew, staff: Staff, begin: Callable[[Task], None]) -> Plan:
    """While the plan is written, its searches start, and `begin` is given its first tasks."""
    query = job.query
    if job.plan:
        return _in_sections(job.plan, query.depth)
    searches: dict[str, asyncio.Future[None]] = {}

    # Elsewhere the plan may yet be changed, reword the question, or leave no request for a tool.
    settled = not (job.earlier or job.unanswered or query.focus or query.clarification)
    early = EARLY_TASKS if settled and query.depth == "standard" and not crew.library.spreadsheets else 0

    def look_ahead(planned: Sequence[SubQuestion]) -> None:
        for number, proposed in enumerate(() if query.review_plan else planned, 1):
            if not proposed.needs and proposed.search not in searches:
                searches[proposed.search] = asyncio.ensure_future(crew.library.prefetch(proposed.search))
                if number <= early and proposed.question:
                    begin(_task(number, proposed))

    try:
        routing = await staff.route(crew, query, job.earlier, job.unanswered, look_ahead)
    finally:
        # A search or download that is under way goes on, for the researcher who asks for it next.
        await abandon(searches.values())
    if filled(routing.clarify) and query.may_clarify and not query.clarification:
        raise NeedsAnswer(plain(routing.clarify))
    chosen = _feasible(routing.route, job, crew)
    question = (filled(routing.question) if job.earlier or job.unanswered else "") or query.text
    question = f"{question} ({query.clarification})" if query.clarification else question
    single = chosen in (*SHORT_ROUTES, "site", "revise")
    plan = Plan(
        route=chosen,
        question=question,
        title=plain(routing.title) or shortened(question),
        tasks=_lookups(routing, question) if single else _tasks(routing, query, question),
        entities=tuple(map(plain, routing.entities)),
        measures=tuple(map(plain, routing.measures)),
    )
    if query.review_plan and not single:
        raise NeedsReview(plan)
    return _in_sections(plan, query.depth)


def spare_requests(plan: Plan, query: Query) -> int:
    """What is left for tool calls, once every agent in the plan has made its own request."""
    short = plan.route in SHORT_ROUTES
    sections = 0 if short else len({task.section for task in plan.tasks})
    # The data analyst's table may take a second request to check.
    analysis = 2 * bool(plan.measures and not short)
    planned = FIXED_REQUESTS + len(plan.tasks) + sections + analysis + bool(query.house_style)
    return max(0, REQUESTS[query.depth] - planned)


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
    library, last = crew.library, last_report(job.earlier)
    possible = {
        "answer": bool(job.earlier),
        "extend": bool(last and last.claims),
        "revise": bool(last and last.claims),
        "site": library.web is not None,
        "files": bool(library.files),
        "research": library.web is not None or not library.files,
        "lookup": not job.query.focus,
    }
    if possible[wanted]:
        return wanted
    return "research" if possible["research"] else "files"


def _lookups(routing: Routing, question: str) -> tuple[Task, ...]:
    """A question that asks for one thing is researched in its own words."""
    proposed = [each for each in routing.sub_questions[:MOST_LOOKUPS] if each.search]
    if len(proposed) < 2:
        return (Task(id=1, question=question, search="".join(each.search for each in proposed)),)
    return tuple(
        Task(id=n, question=plain(each.question), search=each.search) for n, each in enumerate(proposed, 1)
    )


def _task(number: int, proposed: SubQuestion) -> Task:
    return Task(
        id=number,
        question=plain(proposed.question),
        search=proposed.search,
        section=plain(proposed.section),
        # Only earlier tasks, so that no plan can wait on itself.
        needs=tuple(needed for needed in proposed.needs if 0 < needed < number),
    )


def _tasks(routing: Routing, query: Query, question: str) -> tuple[Task, ...]:
    fewest, most = SUB_QUESTIONS[query.depth]
    tasks = [*starmap(_task, enumerate(routing.sub_questions[:most], 1))]
    if len(tasks) < fewest and routing.route != "extend" and all(task.question != question for task in tasks):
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
    affordable = REQUESTS[depth] - FIXED_REQUESTS - 1 - 2 * len(plan.tasks)
    wanted = [
        task.section or (DEFAULT_HEADING if depth == "quick" else shortened(task.question))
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


def shortened(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= 120 else text[:118].rsplit(" ", 1)[0] + "…"
