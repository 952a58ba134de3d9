"""The DBOS queue. Each attempt at a run is one workflow, whose input is the run's id.

The runs table says what has to be done and the journal what has been done, so a workflow holds nothing
that could be lost: `recovery` replaces any that is missing or has died.
"""

import asyncio
import logging
import sqlite3
from collections.abc import Awaitable, Callable
from contextlib import closing
from pathlib import Path
from typing import Literal, NamedTuple

import sqlalchemy as sa
from dbos import DBOS, DBOSClient, SetEnqueueOptions, SetWorkflowID
from filelock import FileLock

from core.store.attempts import CHECKPOINT_VERSION, Attempt, Ticket
from core.store.database import connect

_APPLICATION = "footnote"
_WITH_MODEL = "runs"
# A queue of its own, so that work done by code alone never waits for the local model's one slot.
_BY_CODE = "runs-by-code"
# Only for runs queued by another process: this one wakes the queue for its own.
_POLL_SECONDS = 0.5
# DBOS frees a slot only after it has recorded that the workflow ended.
_SLOT_FREED_SECONDS = 0.03

logger = logging.getLogger(__name__)


class Workflow(NamedTuple):
    state: Literal["waiting", "executing", "over"]
    worker_id: str | None


class Slots(NamedTuple):
    with_model: int
    by_code: int


class RunQueue:
    """One for each process, because DBOS is a singleton. Create it on a thread with no event loop."""

    def __init__(
        self, url: sa.URL, worker_id: str, slots: Slots | None, execute: Callable[[Attempt], Awaitable[None]]
    ) -> None:
        """With no `slots`, the process executes only what it passes to `start_here`."""
        if url.drivername == "sqlite":
            # A file of its own, so that the queue's writes do not wait for those of the runs.
            url = url.set(database=str(_sound(Path(str(url.database)).with_suffix(".queue.db"))))
        self._engine = connect(url)
        self._slots = {_WITH_MODEL: slots.with_model, _BY_CODE: slots.by_code} if slots else {}
        address = url.render_as_string(hide_password=False)
        DBOS(
            config={
                "name": _APPLICATION,
                "system_database_url": address,
                "system_database_engine": self._engine,
                "application_version": f"checkpoints-{CHECKPOINT_VERSION}",
                "executor_id": worker_id,
                "use_listen_notify": False,
                # No notification is ever sent, but shutting down waits for this long.
                "notification_listener_polling_interval_sec": 0.1,
                # A command says itself what has gone wrong, without a traceback.
                "log_level": "ERROR" if slots else "CRITICAL",
            }
        )

        @DBOS.workflow(name="run")
        async def run(run_id: str) -> None:
            await execute(Attempt(run_id, int(str(DBOS.workflow_id).rpartition("-")[2])))
            asyncio.get_running_loop().call_later(_SLOT_FREED_SECONDS, self._wake)

        self._run = run
        DBOS.listen_queues(list(self._slots))
        if slots:
            self._register(address)
        DBOS.launch()

    def _register(self, address: str) -> None:
        """Before the launch, or DBOS would take a second to notice the queue."""
        DBOS.migrate(address)
        client = DBOSClient(system_database_engine=self._engine, application_name=_APPLICATION)
        for name, slots in self._slots.items():
            client.register_queue(name, worker_concurrency=slots, polling_interval_sec=_POLL_SECONDS)
        client.destroy()

    def enqueue(self, run: Ticket) -> None:
        """For any worker. Doing it twice is harmless.

        The round is its priority. DBOS's partitions would share the queue too, but at random, and no run
        could be told its place.
        """
        with SetWorkflowID(_workflow_id(run.attempt)), SetEnqueueOptions(priority=run.round):
            DBOS.enqueue_workflow(_WITH_MODEL if run.needs_model else _BY_CODE, self._run, run.attempt.run_id)
        self._wake()

    def start_here(self, run: Ticket) -> None:
        with SetWorkflowID(_workflow_id(run.attempt)):
            DBOS.start_workflow(self._run, run.attempt.run_id)

    def workflows(self) -> dict[Attempt, Workflow]:
        found = {}
        for workflow in DBOS.list_workflows(load_input=False, load_output=False):
            run_id, _, number = workflow.workflow_id.rpartition("-")
            state = _STATES.get(workflow.status, "over")
            found[Attempt(run_id, int(number))] = Workflow(state, workflow.executor_id)
        return found

    def forget(self, finished: list[Attempt]) -> None:
        if finished:
            DBOS.delete_workflows([_workflow_id(attempt) for attempt in finished])

    def close(self) -> None:
        self._slots = {}
        DBOS.destroy(destroy_registry=True)
        self._engine.dispose()

    def _wake(self) -> None:
        for name in self._slots:
            DBOS.wake_queue(name)


def _sound(path: Path) -> Path:
    """The path, at which there is now a sound database or none."""
    with FileLock(f"{path}.lock"):
        try:
            with closing(sqlite3.connect(path, 30)) as file:
                is_sound = file.execute("PRAGMA quick_check(1)").fetchone() == ("ok",)
        except sqlite3.OperationalError:
            raise
        except sqlite3.DatabaseError:
            is_sound = False
        if not is_sound:
            logger.warning("%s was damaged and has been rebuilt. No run was lost.", path)
            for suffix in ("", "-wal", "-shm"):
                Path(f"{path}{suffix}").unlink(missing_ok=True)
    return path


_STATES: dict[str, Literal["waiting", "executing", "over"]] = {"ENQUEUED": "waiting", "PENDING": "executing"}


def _workflow_id(attempt: Attempt) -> str:
    return f"{attempt.run_id}-{attempt.number}"
