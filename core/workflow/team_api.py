"""Running a team from Python. docs/teams.md has an example."""

import asyncio
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from core.agents.budget import limit_reached
from core.agents.crew import Crew
from core.evidence.library import Library
from core.evidence.passages import cut
from core.guardrails import check_query
from core.schemas.events import Usage
from core.schemas.evidence import Document
from core.schemas.query import Query
from core.schemas.report import Report
from core.settings import Settings, load_settings
from core.sources.files import read_file
from core.sources.web import Web
from core.teams import Team
from core.teams.equipment import Equipment, PromptContext, TeamTool
from core.workflow.job import Job
from core.workflow.reflexion import Revisions
from core.workflow.routes.team import TeamWork

__all__ = ["PromptContext", "TeamResult", "TeamTool", "run_team"]


@dataclass(frozen=True)
class TeamResult:
    output: Report
    """A plain answer is in its `unchecked_answer`."""
    final_agent: str
    path: tuple[str, ...]
    usage: Mapping[str, Usage]
    memories: Mapping[str, Sequence[str]]
    stopped: str
    """Why the team did not finish its work. Empty if it did."""


async def run_team(
    team: Team,
    question: str,
    *,
    files: Iterable[str | Path] = (),
    tools: Iterable[TeamTool | Callable[..., Any]] = (),
    deps: Any = None,
    prompt_builder: Callable[[PromptContext], str] | None = None,
    settings: Settings | None = None,
) -> TeamResult:
    """Nothing is stored. A bare function in `tools` is for every agent."""
    check_query(question)
    settings = settings or load_settings()
    documents = [await asyncio.to_thread(_read, Path(file)) for file in files]
    added = [tool if isinstance(tool, TeamTool) else TeamTool(tool) for tool in tools]
    async with AsyncExitStack() as stack:
        web = await stack.enter_async_context(Web(settings)) if settings.web else None
        crew = await stack.enter_async_context(Crew.alone(settings, library=Library(documents, web=web)))
        job = Job(Query(text=question), settings, crew.journal, documents)
        revisions = Revisions(crew, job.query)
        work = TeamWork(job, crew, team, revisions, Equipment(added, deps, prompt_builder))
        report, stopped = await _within_time(work, settings.run_seconds)
    minutes = work.meeting.minutes
    warnings = (*filter(None, [stopped]), *report.warnings)
    output = report.model_copy(
        update={"warnings": warnings, "rounds": tuple(revisions.rounds), "usage": crew.usage}
    )
    memories = {name: [entry.text for entry in entries] for name, entries in minutes.memories.items()}
    return TeamResult(output, minutes.final_agent, minutes.path, minutes.usage, memories, stopped)


async def _within_time(work: TeamWork, seconds: float) -> tuple[Report, str]:
    try:
        async with asyncio.timeout(seconds) as clock:
            version = await work.run()
    except TimeoutError:
        if not clock.expired():
            raise
        cause = limit_reached(f"{seconds:g} seconds", "RUN_SECONDS")
        if report := await work.salvage():
            return report, str(cause)
        raise cause from None
    verdict = work.shortcomings(version)
    return version.report.model_copy(update={"warnings": tuple(verdict)}), " ".join(version.setbacks)


def _read(path: Path) -> Document:
    return cut(read_file(path.name, path.read_bytes()))
