"""From a question to a checked report."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager

from core.agents.budget import Budget, limit_reached
from core.agents.crew import Crew
from core.agents.trace import Lane
from core.evidence.ledger import Ledger
from core.evidence.library import Library
from core.models.choice import Models
from core.schemas.errors import LimitReached
from core.schemas.evidence import Failure
from core.schemas.query import Work
from core.schemas.record import content_id
from core.schemas.report import Report
from core.sources.web import Web
from core.workflow.concurrency import abandon
from core.workflow.inquiry import Inquiry
from core.workflow.job import Job, Outcome, Stopped
from core.workflow.routes import check, diff, grid, spread

STOPPED = "The run was stopped before it finished."
WORK: dict[Work, Callable[[Job, Crew], Awaitable[Report]]] = {
    "check": check.run,
    "spread": spread.run,
    "diff": diff.run,
    "grid": grid.run,
}
"""The routes that answer no question."""


async def answer(job: Job) -> Outcome:
    async with crew_for(job) as crew:
        if job.query.work:
            return await within_limits(job, _work(job, crew), lambda _: None)
        inquiry = Inquiry(job, crew)
        return await within_limits(job, inquiry.run(), inquiry.salvage)


async def within_limits(
    job: Job, work: Awaitable[Outcome], salvage: Callable[[str], Report | None]
) -> Outcome:
    """Do the work to its end, or until it is stopped or reaches a limit, and keep what it has by then."""
    working, stopping = asyncio.ensure_future(work), asyncio.ensure_future(job.stop.wait())
    try:
        done, _ = await asyncio.wait(
            [working, stopping], timeout=job.settings.run_seconds, return_when=asyncio.FIRST_COMPLETED
        )
    finally:
        await abandon([working, stopping])
    if working in done and not isinstance(working.exception(), LimitReached):
        return working.result()
    cause: BaseException = Stopped(STOPPED)
    if not job.stop.is_set():
        out_of_time = limit_reached(f"{job.settings.run_seconds:g} seconds", "RUN_SECONDS")
        cause = (working.exception() if working in done else None) or out_of_time
    report = salvage(f"This report is partial. {cause}")
    if report is None:
        raise cause
    return Outcome(report, "stopped" if isinstance(cause, Stopped) else "partial", str(cause))


async def _work(job: Job, crew: Crew) -> Outcome:
    assert job.query.work
    report = await WORK[job.query.work](job, crew)
    return Outcome(report, "partial" if report.warnings else "completed", " ".join(report.warnings))


@asynccontextmanager
async def crew_for(job: Job) -> AsyncIterator[Crew]:
    settings, query, journal = job.settings, job.query, job.journal
    cited = [excerpt for report in job.earlier for excerpt in report.excerpts.values()]
    evidence = [*job.evidence, *cited]

    def name_failure(failure: Failure) -> None:
        lane = Lane(journal, "Search", f"failure-{content_id(failure.name, failure.reason)}")
        lane.emit(
            "failure",
            failure.reason if failure.name in failure.reason else f"{failure.name}: {failure.reason}",
        )

    async with AsyncExitStack() as stack:
        models = await stack.enter_async_context(Models(settings, job.api_key, query.model))
        web = None
        if query.web and settings.web:
            web = await stack.enter_async_context(Web(settings, job.cache, query.fresh, query.filters))
        library = Library(job.documents, evidence if job.earlier else (), web, name_failure)
        for failure in await web.open_servers() if web else ():
            library.fail(failure)
        quota = content_id(job.api_key) if job.api_key else ""
        ledger = Ledger(journal, evidence, job.documents)
        yield Crew(settings, models, journal, ledger, library, Budget(settings), quota)
