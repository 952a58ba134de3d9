"""Running a team from Python. docs/teams.md has an example."""

import asyncio
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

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
from core.workflow.inquiry import Inquiry
from core.workflow.job import Job
from core.workflow.pipeline import within_limits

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
        inquiry = Inquiry(job, crew)
        route = inquiry.team_route(team, Equipment(added, deps, prompt_builder))
        outcome = await within_limits(job, inquiry.run(route), inquiry.salvage)
    minutes = route.meeting.minutes
    memories = {name: [entry.text for entry in entries] for name, entries in minutes.memories.items()}
    return TeamResult(
        outcome.report, minutes.final_agent, minutes.path, minutes.usage, memories, outcome.message
    )


def _read(path: Path) -> Document:
    return cut(read_file(path.name, path.read_bytes()))
