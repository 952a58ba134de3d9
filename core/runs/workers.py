"""This process as a worker: it executes runs, passes on stop requests and takes over from the dead."""

import asyncio
import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from weakref import WeakValueDictionary

from core.models.choice import Models, uses_local_model
from core.runs import housekeeping
from core.runs.execution import Answer, Execution
from core.runs.presence import Presence
from core.runs.queue import RunQueue, Slots
from core.runs.recovery import Recovery
from core.schemas.errors import FootnoteError, StorageFailed
from core.settings import Settings
from core.store import attempts
from core.store.attempts import Attempt, Placement, Ticket
from core.store.database import Database, opening

_STOP_POLL_SECONDS = 0.2
_BEAT_SECONDS = 2.0
_TIDY_SECONDS = 60.0
_WIND_UP_SECONDS = 3.0

logger = logging.getLogger(__name__)


class Worker:
    def __init__(self, database: Database, settings: Settings, answer: Answer, shares_queue: bool) -> None:
        """Without `shares_queue`, it executes only the runs submitted to it."""
        most = settings.concurrent_runs
        slots = Slots(1 if uses_local_model(settings) else most, most) if shares_queue else None
        # A provider's SDK takes a second to import, which in a run would hold up all the others.
        with suppress(FootnoteError):
            Models(settings).for_role("orchestrator")
        self._database = database
        self._settings = settings
        self._answer = answer
        self._shares = shares_queue
        self._slots = asyncio.Semaphore(most)
        self._shares_of_slots = WeakValueDictionary[str, asyncio.Semaphore]()
        self._pinned: dict[Attempt, tuple[str, str | None]] = {}
        self._executions: dict[Attempt, Execution] = {}
        self._closing = threading.Event()
        self._presence = Presence(database, settings)
        self._beaten = time.monotonic()
        # Launched beside a running event loop, DBOS would put the runs on that loop.
        url, worker_id = database.engine.url, self._presence.worker_id
        with ThreadPoolExecutor(1) as thread, opening(url):
            self._queue = thread.submit(RunQueue, url, worker_id, slots, self._execute).result()
        self._recovery = Recovery(database, self._queue, self._presence, takes_runs=self._shares)
        beat = min(_BEAT_SECONDS, settings.worker_timeout_seconds / 4)
        duties = {self._relay_stops: _STOP_POLL_SECONDS, self._beat: beat, self._tidy: _TIDY_SECONDS}
        self._threads = [threading.Thread(target=self._repeat, args=d, daemon=True) for d in duties.items()]
        for duty in self._threads:
            duty.start()

    @property
    def healthy(self) -> bool:
        """Whether it has lately written to the database and read the queue."""
        silence = time.monotonic() - self._beaten
        return not self._closing.is_set() and silence < self._settings.worker_timeout_seconds

    def placement(self, api_key: str | None) -> Placement:
        pinned = api_key or not self._shares
        return Placement(self._presence.worker_id if pinned else None, own_key=bool(api_key))

    def submit(self, run: Ticket, api_key: str | None) -> None:
        """Call once the run is stored with `placement(api_key)`."""
        if run.placement.pinned_to:
            self._pinned[run.attempt] = run.owner, api_key
            self._queue.start_here(run)
        else:
            self._queue.enqueue(run)

    def close(self) -> None:
        """Leaves unfinished runs for the next worker, which need not wait for a missed heartbeat."""
        self._closing.set()
        for execution in list(self._executions.values()):
            execution.loop.call_soon_threadsafe(execution.abandon.set)
        deadline = time.monotonic() + _WIND_UP_SECONDS
        while self._executions and time.monotonic() < deadline:
            time.sleep(0.01)
        for duty in self._threads:
            duty.join(_WIND_UP_SECONDS)
        self._queue.close()
        with suppress(StorageFailed):
            self._presence.leave()

    async def _execute(self, attempt: Attempt) -> None:
        owner, api_key = self._pinned.pop(attempt, ("", None))
        # Pinned runs do not pass through the queue. An owner's surplus waits here, behind everyone else's.
        share = self._shares_of_slots.setdefault(owner, asyncio.Semaphore(self._settings.concurrent_runs))
        async with share, self._slots:
            execution = self._executions[attempt] = Execution(
                self._database, self._settings, attempt, api_key
            )
            try:
                if not self._closing.is_set():
                    await execution.run(self._answer)
            finally:
                del self._executions[attempt]

    def _repeat(self, duty: Callable[[], None], seconds: float) -> None:
        while not self._closing.is_set():
            try:
                duty()
            except Exception as error:  # noqa: BLE001 - a worker outlasts an outage of its database
                # A command tells its user itself, once.
                level = logging.WARNING if self._shares else logging.INFO
                logger.log(level, "The worker will try again after: %s", str(error).partition("\n")[0])
                self._closing.wait(_BEAT_SECONDS)
            self._closing.wait(seconds)

    def _relay_stops(self) -> None:
        if not (executions := dict(self._executions)):
            return
        with self._database.read() as db:
            requests = attempts.stop_requests(db, [attempt.run_id for attempt in executions])
        for attempt, execution in executions.items():
            if attempt not in requests:
                execution.loop.call_soon_threadsafe(execution.abandon.set)
            elif requests[attempt]:
                execution.loop.call_soon_threadsafe(execution.stop.set)

    def _beat(self) -> None:
        self._presence.beat()
        self._recovery.sweep()
        self._beaten = time.monotonic()

    def _tidy(self) -> None:
        housekeeping.tidy(self._database, self._settings)
