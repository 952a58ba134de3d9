"""Puts the same questions to each file or company: a researcher for each cell, and one check for each row."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import accumulate

from core.agents.crew import Crew, Desk
from core.agents.trace import Lane
from core.checking.references import Cited
from core.checking.verdicts import may_stand
from core.evidence.file_choice import name_words
from core.evidence.library import Found, Library
from core.schemas.errors import FootnoteError, LimitReached, ModelFailed
from core.schemas.events import Usage
from core.schemas.evidence import Document
from core.schemas.grid import GridCell, QuestionGrid
from core.schemas.query import Plan
from core.schemas.record import content_id
from core.schemas.report import Report
from core.workflow.assembly import assemble, blank
from core.workflow.checker import Checker
from core.workflow.concurrency import together
from core.workflow.job import Job
from core.workflow.routes.small.staff import staff_for
from core.workflow.staff import Staff

ROWS_AT_ONCE = 3
LONGEST_ANSWER = 320
"""In characters. The first finding is kept however long it is."""
PURPOSE = (
    "One cell of a table, in the row for {row}. Answer in one short sentence that leads with the answer, and "
    "add a second only if the question has two parts. Unless the question names a period, it means the "
    "latest that the files report. If the passages in hand do not answer it, search once in other words. "
    "If the files do not state it, return no findings: neither say so, nor give something related instead."
)


async def run(job: Job, crew: Crew) -> Report:
    query, rows = job.query, rows_of(job.documents, job.query.by_company)
    if not rows:
        raise FootnoteError("Add the files that the questions are about.")
    staff, turn = staff_for(crew, query), asyncio.Semaphore(ROWS_AT_ONCE)
    waiting = [GridCell(source=name, question=question) for name in rows for question in query.questions]
    _tell(crew.lane("Grid", "grid"), f"{len(waiting)} cells to fill", waiting)
    # Tool calls get what the cells and their checks leave of the run's requests, and at most one a cell.
    spare = crew.settings.run_requests - len(waiting) - 3 * len(rows)
    crew.budget.tool_rounds = max(0, min(spare, len(waiting)))

    async def fill(number: int, name: str) -> list[GridCell]:
        async with turn:
            own = replace(crew, library=Library(rows[name]), failed_usage=Usage())
            cells = await _Row(own, staff, name, number).fill(query.questions)
            crew.failed_usage += own.failed_usage
            return cells

    filled = await together(fill(number, name) for number, name in enumerate(rows))
    grid = QuestionGrid(cells=tuple(cell for row in filled for cell in row))
    failures = [cell.failure for cell in grid.cells if cell.status == "failed"]
    if len(failures) == len(grid.cells):
        raise ModelFailed(failures[0])
    warnings = [
        *(f"{len(failures)} of {len(grid.cells)} cells failed. {failure}" for failure in failures[:1]),
        *(f"Some answers were checked by code alone. {why}" for why in sorted(crew.failed_checks)[:1]),
    ]
    plan = Plan(route="grid", question=query.text, title=query.text, entities=tuple(rows))
    return assemble(blank(plan, grid=grid, warnings=tuple(warnings)), crew)


def rows_of(documents: Sequence[Document], by_company: bool) -> dict[str, list[Document]]:
    """By the row's name. A file that names no company has a row of its own."""
    groups: dict[object, list[Document]] = {}
    for document in documents:
        source = document.source
        company = by_company and tuple(name_words(source))
        groups.setdefault(company or source.id, []).append(document)
    rows: dict[str, list[Document]] = {}
    for number, files in enumerate(groups.values(), 1):
        name = (by_company and files[0].source.entity) or files[0].source.title
        rows[f"{name} (row {number})" if name in rows else name] = files
    return rows


class _Row:
    """Its crew's library holds its own files alone, so that no answer comes from another row's."""

    def __init__(self, crew: Crew, staff: Staff, name: str, number: int) -> None:
        self._crew, self._staff, self._name, self._number = crew, staff, name, number
        self._lane = crew.lane("Grid", f"row-{content_id(name)}")

    async def fill(self, questions: Sequence[str]) -> list[GridCell]:
        first = self._number * len(questions) + 1
        drafts = await together(self._draft(q, agent) for agent, q in enumerate(questions, first))
        checker = Checker(self._crew, self._staff, " ".join(questions))
        findings = [finding for _, found in drafts for finding in found]
        await checker.check(findings)
        with suppress(LimitReached):  # The claims then stand or fall as they were first written.
            await checker.mend(findings)
        await checker.check(findings)
        cells = [_checked(cell, found, checker) for cell, found in drafts]
        _tell(self._lane, f"Checked the row for {self._name}", cells)
        return cells

    async def _draft(self, question: str, agent: int) -> tuple[GridCell, list[Cited]]:
        cell = GridCell(source=self._name, question=question)
        try:
            findings = await self._findings(question, agent)
        except (ModelFailed, LimitReached) as error:
            findings, cell = [], cell.model_copy(update={"status": "failed", "failure": str(error)})
        else:
            cell = cell.model_copy(update={"status": "checking" if findings else "not stated"})
        _tell(self._lane, f"{self._name}: {question} ({cell.status})", [cell])
        lengths = accumulate(len(finding.text) for finding in findings)
        short = [
            finding for finding, length in zip(findings, lengths, strict=True) if length <= LONGEST_ANSWER
        ]
        # Each takes a verdict, and may take its subject from the question as its reader will.
        return cell, [replace(f, judgement=False, context=question) for f in short or findings[:1]]

    async def _findings(self, question: str, agent: int) -> Sequence[Cited]:
        crew, staff = self._crew, self._staff
        if shortcut := await staff.shortcut(crew, Plan(route="lookup", question=question)):
            return shortcut.findings
        plan = Plan(route="lookup", question=PURPOSE.format(row=self._name))
        desk = Desk.of(crew, f"Researcher {agent}", f"cell-{content_id(self._name, question)}")
        found = Found(await crew.library.search_held(question))
        return (await staff.research(desk, question, plan, found, (), False)).findings


def _checked(cell: GridCell, findings: Sequence[Cited], checker: Checker) -> GridCell:
    """The first finding is the answer. Without it, the others would pass for one."""
    if not findings:
        return cell
    claims = [checker.final(finding) for finding in findings]
    if not may_stand(claims[0]):
        return cell.model_copy(update={"status": "not verified", "claims": (claims[0],)})
    return cell.model_copy(update={"status": "answered", "claims": tuple(filter(may_stand, claims))})


def _tell(lane: Lane, text: str, cells: Sequence[GridCell]) -> None:
    """Keyed by what it says, since a cell that failed is told again once a retry has filled it."""
    data = [cell.model_dump(mode="json") for cell in cells]
    lane.emit("cells", text, key=content_id(str(data)), cells=data)
