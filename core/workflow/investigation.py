"""Carries out a plan's tasks: independent ones at once, dependent ones when their input is ready."""

import asyncio
import re
from collections.abc import Iterable, Sequence

from core.agents.crew import Crew, Desk
from core.agents.researcher import Research
from core.agents.statements import distinct
from core.checking.references import Cited
from core.evidence.library import Found, interleave
from core.schemas.errors import ModelFailed
from core.schemas.evidence import Excerpt
from core.schemas.query import Plan, Query, Task, TaskStatus
from core.schemas.record import content_id
from core.workflow.concurrency import abandon, together
from core.workflow.planning import SHORT_ROUTES
from core.workflow.staff import Staff

MOST_TASKS = 12


class Investigation:
    def __init__(
        self, crew: Crew, staff: Staff, query: Query, opening: "asyncio.Future[list[Excerpt]]"
    ) -> None:
        """`opening` gives passages for the whole question, from a search that is already under way."""
        self._crew, self._staff, self._depth, self.opening = crew, staff, query.depth, opening
        self._plan = Plan(route="research", question=query.text)
        self._begun: dict[int, Task] = {}
        self._running: dict[int, asyncio.Future[list[Cited]]] = {}
        self.tasks: dict[int, Task] = {}
        self.results: dict[int, Sequence[Cited]] = {}
        self.errors: dict[int, ModelFailed] = {}
        self.best_passages: dict[int, Sequence[Excerpt]] = {}

    @property
    def plan(self) -> Plan:
        """The plan as it stands, with statuses and added tasks."""
        return self._plan.model_copy(update={"tasks": tuple(self.tasks[id_] for id_ in sorted(self.tasks))})

    @property
    def headings(self) -> list[str]:
        return list(dict.fromkeys(task.section for task in self.plan.tasks))

    @property
    def _deep(self) -> bool:
        return self._depth == "deep" and self._plan.route not in SHORT_ROUTES

    def begin(self, task: Task) -> None:
        """Start on a task of a plan that is still being written."""
        if task.id not in self._begun:
            self._begun[task.id] = task
            self.start([task])

    async def carry_out(self, plan: Plan) -> None:
        """Start the plan's other tasks. One that was begun and is not in it after all is dropped."""
        self._plan, planned = plan, {task.id: task for task in plan.tasks}
        for id_, task in self._begun.items():
            if id_ in planned and planned[id_].question == task.question:
                self.tasks[id_] = planned[id_].model_copy(update={"status": self.tasks[id_].status})
            else:
                await abandon([self._running.pop(id_)])
                for held in (self.tasks, self.results, self.errors):
                    held.pop(id_, None)
        self.start([task for task in plan.tasks if task.id not in self._running])

    def start(self, tasks: Iterable[Task]) -> None:
        for task in tasks:
            self._set(task, "waiting")
            self._running[task.id] = asyncio.ensure_future(self._follow(task))

    def adopt(self, task: Task, findings: Sequence[Cited], passages: Sequence[Excerpt]) -> None:
        """Take findings that code worked out, instead of researching."""
        self._set(task, "done")
        self.results[task.id], self.best_passages[task.id] = findings, passages
        self._running[task.id] = asyncio.get_running_loop().create_future()
        self._running[task.id].set_result(list(findings))

    async def findings(self, heading: str | None = None) -> list[Cited]:
        """Wait for one section's findings, or for all."""
        ids = [id_ for id_ in self._running if heading in (None, self.tasks[id_].section)]
        await together(asyncio.shield(self._running[id_]) for id_ in ids)
        return self.found(heading)

    def found(self, heading: str | None = None) -> list[Cited]:
        """The findings so far."""
        ids = [id_ for id_ in sorted(self.results) if heading in (None, self.tasks[id_].section)]
        return distinct(finding for id_ in ids for finding in self.results[id_])

    async def close(self) -> None:
        await abandon(self._running.values())

    def _set(self, task: Task, status: TaskStatus) -> None:
        self.tasks[task.id] = task = self.tasks.get(task.id, task).model_copy(update={"status": status})
        lane = self._crew.lane("Orchestrator", f"task-{task.id}")
        lane.emit("task", task.question, key=status, **task.model_dump(mode="json"))

    async def _follow(self, task: Task) -> list[Cited]:
        """A task and, in a deep run, the lead that it turns up: the second wave."""
        waited = await together(
            asyncio.shield(self._running[id_]) for id_ in task.needs if id_ in self._running
        )
        result = await self._investigate(task, [finding for findings in waited for finding in findings])
        # Numbered from its parent, so that a resumed run gives each lead the same id.
        lead_id = max((planned.id for planned in self._plan.tasks), default=0) + task.id
        if not (self._deep and result.lead and task in self._plan.tasks and lead_id <= MOST_TASKS):
            return list(result.findings)
        lead = Task(id=lead_id, question=result.lead, section=task.section, needs=(task.id,))
        return [*result.findings, *(await self._investigate(lead, result.findings)).findings]

    async def _investigate(self, task: Task, known: Sequence[Cited]) -> Research:
        self._set(task, "running")
        # A follow-up that the evidence in hand should answer goes to the web only if it does not.
        reuse = self._plan.route == "answer" and task in self._plan.tasks
        step = f"research-{task.id}-{content_id(task.question)}"
        try:
            result = await self._research(task, known, step, web=not reuse)
            if reuse and not result.findings and self._crew.library.web:
                result = await self._research(task, known, f"{step}-web", web=True)
        except ModelFailed as error:
            self.errors[task.id] = error
            self._set(task, "failed")
            return Research()
        self.results[task.id] = result.findings
        self._set(task, "done" if result.findings else "empty")
        return result

    async def _research(self, task: Task, known: Sequence[Cited], step: str, *, web: bool) -> Research:
        crew = self._crew
        desk = Desk.of(crew, f"Researcher {task.id}", step)
        crew.lane("Orchestrator", f"{step}-handover").emit("handover", task.question, to=desk.lane.agent)
        found = await self._first_passages(task, known, web)
        self.best_passages[task.id] = found.excerpts[:3]
        can_dig = (crew.library.web or crew.library.files) and crew.models.for_role("researcher").tools
        if not (found.excerpts or can_dig or crew.finished(step)):
            return Research()
        return await self._staff.research(desk, task.question, self._plan, found, known, self._deep)

    async def _first_passages(self, task: Task, known: Sequence[Cited], web: bool) -> Found:
        library = self._crew.library
        keywords = " ".join([task.search or task.question, *_new_names(task, known)])
        searching = asyncio.ensure_future(library.search_web(keywords, task.question) if web else _nothing())
        try:
            opening = await asyncio.shield(self.opening)
            held = await library.search_held(f"{task.question} {keywords}" if task.search else keywords)
            online = await searching
        finally:
            await abandon([searching])
        computed = [excerpt for excerpt in opening if excerpt.source.kind in ("computed", "data")]
        general = opening[: 4 if len(self._plan.tasks) != 1 else None] if task.id == 1 else []
        found = interleave(held, online.excerpts, general) or opening
        return Found(interleave([*computed, *found]), online.unread)


async def _nothing() -> Found:
    return Found()


def _new_names(task: Task, known: Sequence[Cited]) -> list[str]:
    """What a dependent task was waiting to learn is usually a name, which its search then needs."""
    names = re.findall(r"\b[A-Z][\w&-]{2,}", " ".join(finding.text for finding in known[:2]))
    return [name for name in dict.fromkeys(names) if name not in task.question and name != "The"][:5]
