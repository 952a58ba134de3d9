"""The first search, which code runs while the orchestrator is still planning."""

import asyncio
import re

from core.agents.crew import Crew
from core.evidence.library import interleave, into_document, whole
from core.schemas.errors import ModelFailed, SourceFailed
from core.schemas.evidence import Excerpt, Failure
from core.sources.data.weather import weather
from core.workflow.concurrency import together
from core.workflow.job import Job
from core.workflow.planning import addresses_in
from core.workflow.staff import Staff

MOST_ADDRESSES = 10
_WEATHER_NOW = re.compile(
    r"(?i:\b(?:weather|temperature)(?: like| now| today| forecast)? (?:in|for|at)) "
    r"([A-ZÀ-Þ][\w'’.-]*(?:,? [A-ZÀ-Þ][\w'’.-]*)*)(?i: right now| now| today| tomorrow| this week)?\W*$"
)


async def opening_passages(job: Job, crew: Crew) -> list[Excerpt]:
    """Passages for the question as a whole. Pages that the user named become searchable here."""
    library, question = crew.library, job.query.text
    typed = _typed(job)
    if library.web:
        library.hold(await library.read_all(typed))
    for url in () if library.web else typed:
        library.fail(Failure(name=url, reason="The web is switched off for this run."))
    words = re.sub(r"(?:https?://|\bwww\.)\S+", "", question).strip()

    async def online() -> list[Excerpt]:
        # A follow-up's own words ("and in 2023?") make no search until the orchestrator has reworded them.
        return (
            [] if job.earlier or job.unanswered or typed else list((await library.search_web(words)).excerpts)
        )

    searches = [
        asyncio.ensure_future(s) for s in (_weather(crew, words), library.search_held(words), online())
    ]
    for number, search in enumerate(searches):
        search.add_done_callback(lambda done, step=f"opening-{number}": _show(crew, step, done))  # type: ignore[misc]
    return interleave(*await together(searches)) or library.beginnings()


def unread_pages(job: Job, crew: Crew) -> list[str]:
    """A search result that fails has others to take its place. A page that the user named has none."""
    typed = _typed(job)
    return [f"{f.name} could not be read. {f.reason}" for f in crew.library.failures if f.name in typed]


def _typed(job: Job) -> list[str]:
    return addresses_in(f"{job.query.text} {job.query.clarification}")[:MOST_ADDRESSES]


async def with_query_results(
    crew: Crew, staff: Staff, question: str, opening: "asyncio.Future[list[Excerpt]]"
) -> list[Excerpt]:
    try:
        results, errors = await staff.query(crew, question) if crew.library.spreadsheets else ([], [])
    except ModelFailed as failure:
        results, errors = [], [str(failure)]
    for error in errors:
        crew.library.fail(Failure(name="Spreadsheet query", reason=error))
    return [*results, *await opening]


def _show(crew: Crew, step: str, search: "asyncio.Future[list[Excerpt]]") -> None:
    if not search.cancelled() and not search.exception() and (excerpts := search.result()):
        passages = [
            {"source": e.source.title, "page": e.passage.page, "text": e.passage.text[:400]}
            for e in excerpts[:4]
        ]
        crew.lane("Search", step).emit("passages", "First passages", passages=passages)


async def _weather(crew: Crew, question: str) -> list[Excerpt]:
    """Plain weather questions are answered without a tool call, so also by models that have none."""
    asked, web = _WEATHER_NOW.search(question), crew.library.web
    if not (asked and web):
        return []
    try:
        return whole(await into_document(await weather(web, crew.settings, asked[1].rstrip("."))))
    except SourceFailed as error:
        crew.library.fail(Failure(name="Open-Meteo", reason=str(error)))
        return []
