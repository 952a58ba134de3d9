"""Finds unfinished runs that nobody is working on. Any number of workers may do this at once."""

from core.store import attempts, heartbeats
from core.store.attempts import CHECKPOINT_VERSION, NEEDS_KEY, Ending, Unfinished
from core.store.database import Database
from core.workflow.queue import RunQueue, Workflow

MOST_CRASHES = 8

INTERRUPTED = Ending("failed", "The command that started this run ended before the run did.")
OUTDATED = Ending("failed", "Footnote was updated and cannot resume this run. Retry to start it afresh.")
FATAL = Ending(
    "failed", "Workers kept dying on this run, perhaps for lack of memory. Retry, or use smaller files."
)


def recover(database: Database, queue: RunQueue, *, shared_runs: bool) -> None:
    # Workflows are read first: each was made after its run was stored, and after its worker first beat.
    workflows = queue.workflows()
    with database.read() as db:
        unfinished = attempts.unfinished(db)
        living = heartbeats.living(db)
    for run in unfinished:
        workflow = workflows.pop(run.attempt, None)
        if run.placement.pinned_to:
            if run.placement.pinned_to not in living or (workflow and workflow.state == "over"):
                _end(database, run, NEEDS_KEY if run.placement.own_key else INTERRUPTED)
        elif shared_runs:
            _recover_shared(database, queue, run, workflow, living)
    queue.forget([attempt for attempt, workflow in workflows.items() if not _executing(workflow, living)])


def _recover_shared(
    database: Database, queue: RunQueue, run: Unfinished, workflow: Workflow | None, living: dict[str, int]
) -> None:
    if run.checkpoint_version != CHECKPOINT_VERSION:
        if run.checkpoint_version not in living.values():
            _end(database, run, OUTDATED)
    elif workflow is None:
        # Its submitter is about to enqueue it, or died first; or the queue was not restored from a backup.
        queue.enqueue(run.attempt)
    elif workflow.state == "waiting" or _executing(workflow, living):
        return
    elif run.crashes >= MOST_CRASHES:
        _end(database, run, FATAL)
    else:
        with database.write() as db:
            attempt = attempts.take_over(db, run.attempt)
        if attempt:
            queue.enqueue(attempt, resumed=True)


def _executing(workflow: Workflow, living: dict[str, int]) -> bool:
    return workflow.state == "executing" and workflow.worker_id in living


def _end(database: Database, run: Unfinished, ending: Ending) -> None:
    with database.write() as db:
        attempts.end(db, run.attempt, ending)
