"""One attempt at a stored run: load it, run the pipeline with a stored journal, and record how it ended."""

import asyncio
import logging
import time
import traceback
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any, TypeVar

from core.runs import intake
from core.runs.journal import Batch, StoredJournal
from core.runs.telemetry import start_telemetry
from core.schemas.errors import FootnoteError, KeyRefused, LimitReached, NoEvidence, StorageFailed
from core.schemas.query import Plan
from core.schemas.report import Report
from core.settings import Settings
from core.store import attempts, progress, runs, spending, uploads
from core.store.attempts import NEEDS_KEY, Assignment, Attempt, Ending
from core.store.cache import StoredCache
from core.store.columns import as_json, storable
from core.store.database import Database
from core.store.progress import EventRow, Superseded
from core.store.redaction import Redactor
from core.threads import in_thread
from core.workflow.job import Job, NeedsAnswer, NeedsReview, Outcome, Stopped

T = TypeVar("T")
Answer = Callable[[Job], Coroutine[Any, Any, Outcome]]

GRACE_SECONDS = 20.0
"""How long the pipeline may take to wind up after a stop, or past its time limit."""
_RETRY_SECONDS = 0.5
_WIND_UP_SECONDS = 2.0

logger = logging.getLogger(__name__)


class Execution:
    """Lives on the event loop. Other threads reach `stop` and `abandon` through `loop`."""

    def __init__(self, database: Database, settings: Settings, attempt: Attempt, api_key: str | None) -> None:
        self.loop = asyncio.get_running_loop()
        self.stop = asyncio.Event()
        self.abandon = asyncio.Event()
        self._database = database
        self._settings = settings
        self._attempt = attempt
        self._api_key = api_key
        self._redact = Redactor.of(settings, api_key)
        self._heard = time.monotonic()
        self._overspent = ""
        start_telemetry(self._redact)

    async def run(self, answer: Answer) -> None:
        with suppress(Superseded):
            await self._with_store(self._end, await self._ending(answer))

    async def _ending(self, answer: Answer) -> Ending:
        try:
            return await self._work(answer, await self._with_store(self._begin))
        except Superseded:
            raise
        except Exception as error:  # noqa: BLE001 - whatever went wrong, the run must end and say so
            return self._ending_for(error)

    async def _with_store(self, work: Callable[..., T], *arguments: object) -> T:
        """Waits out a database that is away or full, so that what the run has done is not lost."""
        while True:
            try:
                return await in_thread(work, *arguments, remote=not self._database.is_sqlite)
            except StorageFailed:
                if self.abandon.is_set():
                    raise Superseded from None
                await asyncio.sleep(_RETRY_SECONDS)

    def _begin(self) -> Assignment:
        with self._database.write() as db:
            assignment = attempts.begin(db, self._attempt)
            if assignment is None:
                raise Superseded
            if self._attempt.number > 1:
                progress.forget_cut_output(db, self._attempt.run_id)
        return assignment

    async def _work(self, answer: Answer, assignment: Assignment) -> Ending:
        if assignment.own_key and not self._api_key:
            return NEEDS_KEY
        if assignment.stop_requested:
            self.stop.set()
        job, journal = await self._with_store(self._load, assignment)
        working = asyncio.create_task(answer(job))
        writing = asyncio.create_task(journal.write_until_closed())
        overdue = asyncio.create_task(self._watch())
        abandoned = asyncio.create_task(self.abandon.wait())
        tasks: list[asyncio.Task[Any]] = [working, writing, overdue, abandoned]
        try:
            await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            journal.close()
            await writing
            if working.done() and not working.cancelled():
                return self._ending_of(working.result())
            if abandoned.done():
                raise Superseded
            raise overdue.result() if overdue.done() else RuntimeError("The pipeline cancelled itself.")
        finally:
            for task in tasks:
                task.cancel()
            # Or a closing worker would stop the loop under requests that are still winding up.
            await asyncio.wait(tasks, timeout=_WIND_UP_SECONDS)

    def _load(self, assignment: Assignment) -> tuple[Job, StoredJournal]:
        conversation_id, turn = assignment.conversation_id, assignment.turn
        owner, run_id, query = assignment.owner, self._attempt.run_id, assignment.query
        intake.read_again(self._database, owner, run_id)
        with self._database.read() as db:
            if query.use_model and not assignment.own_key:
                spending.check_cost(db, self._settings, owner)
            finished = progress.finished_steps(db, run_id)
            journal = StoredJournal(finished, lambda batch: self._with_store(self._write, batch, assignment))
            job = Job(
                query=query,
                settings=self._settings,
                journal=journal,
                documents=uploads.documents(db, conversation_id, turn),
                earlier=runs.earlier_reports(db, conversation_id, turn),
                unanswered=runs.unanswered(db, conversation_id, turn),
                first_upload=uploads.first(db, owner, run_id) if query.work == "check" else None,
                evidence=progress.evidence(db, conversation_id),
                plan=assignment.plan,
                api_key=self._api_key,
                cache=StoredCache(self._database, self._redact, conversation_id),
                stop=self.stop,
            )
        return job, journal

    def _write(self, batch: Batch, assignment: Assignment) -> None:
        self._heard = time.monotonic()
        events = [row._replace(json=self._redact(row.json)) for row in map(EventRow.of, batch.events)]
        excerpts = [(excerpt.passage.id, self._redact(as_json(excerpt))) for excerpt in batch.excerpts]
        results = [(step, self._redact(result)) for step, result in batch.results]
        with self._database.write() as db:
            cost = progress.append(db, self._attempt, events, excerpts, results).cost
            if cost and not assignment.own_key:
                spending.add_cost(db, assignment.owner, cost)
                try:
                    spending.check_cost(db, self._settings, assignment.owner)
                except LimitReached as limit:
                    self._overspent = str(limit)
                    self.loop.call_soon_threadsafe(self.stop.set)

    async def _watch(self) -> FootnoteError:
        """The pipeline keeps its own time limit; this is for the day that it does not."""
        patience = self._settings.run_seconds + GRACE_SECONDS
        while (left := self._heard + patience - time.monotonic()) > 0:
            try:
                await asyncio.wait_for(self.stop.wait(), left)
            except TimeoutError:
                continue
            await asyncio.sleep(GRACE_SECONDS)
            return Stopped("Stopped before a report could be put together. Retry to go on from there.")
        return FootnoteError("The run stopped making progress. Retry to go on from where it was.")

    def _ending_of(self, outcome: Outcome) -> Ending:
        if outcome.status == "stopped" and self._overspent:
            warnings = (self._overspent, *outcome.report.warnings)
            return Ending(
                "partial", self._overspent, outcome.report.model_copy(update={"warnings": warnings})
            )
        return Ending(outcome.status, outcome.message, outcome.report)

    def _ending_for(self, error: BaseException) -> Ending:
        match error:
            case BaseExceptionGroup():
                return self._ending_for(error.exceptions[0])
            case NeedsReview():
                return Ending("needs_review", str(error), plan=error.plan)
            case NeedsAnswer():
                return Ending("needs_answer", error.question)
            case Stopped():
                return Ending("failed", self._overspent) if self._overspent else Ending("stopped", str(error))
            case NoEvidence():
                return Ending("no_evidence", str(error))
            case KeyRefused() if self._api_key:
                return Ending("needs_key", str(error), fault=error.fault)
            case FootnoteError():
                return Ending("failed", str(error), fault=error.fault)
        run_id = self._attempt.run_id
        logger.error("Run %s failed.\n%s", run_id, self._redact("".join(traceback.format_exception(error))))
        return Ending(
            "failed",
            f"The run hit an unexpected error ({type(error).__name__}). Retry to go on from where it was. "
            f"The log has the details under {run_id}.",
        )

    def _end(self, ending: Ending) -> None:
        report, plan, redact = ending.report, ending.plan, self._redact
        clean = Ending(
            ending.status,
            redact(ending.message),
            report and Report.model_validate_json(storable(redact(as_json(report)))),
            plan and Plan.model_validate_json(storable(redact(as_json(plan)))),
            ending.fault,
        )
        with self._database.write() as db:
            attempts.end(db, self._attempt, clean)
