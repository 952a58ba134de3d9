"""Finds unfinished runs that nobody is working on. Any number of workers may do this at once.

DBOS's own recovery does not do the job. It cannot tell that a worker has died, and passes over workflows of
another release. It runs the same workflow again, where a new attempt must shut out a worker that was only
frozen. And it knows nothing of a run whose workflow is missing, or which may not move to another worker.
"""

from dataclasses import dataclass

from core.runs.presence import Presence
from core.runs.queue import RunQueue, Workflow
from core.store import attempts, heartbeats, progress
from core.store.attempts import CHECKPOINT_VERSION, NEEDS_KEY, Ending, Ticket
from core.store.database import Database

MOST_CRASHES = 8

INTERRUPTED = Ending("failed", "The command that started this run ended before the run did.")
FATAL = Ending(
    "failed", "Workers kept dying on this run, perhaps for lack of memory. Retry, or use smaller files."
)


@dataclass(frozen=True)
class Recovery:
    database: Database
    queue: RunQueue
    presence: Presence
    takes_runs: bool
    """False in a command, which executes no run but its own."""

    def sweep(self) -> None:
        # Workflows are read first: each was made after its run was stored, and after its worker first beat.
        workflows = self.queue.workflows()
        with self.database.read() as db:
            unfinished = attempts.unfinished(db)
            living = heartbeats.living(db)
        for run in unfinished:
            workflow = workflows.pop(run.attempt, None)
            if worker_id := run.placement.pinned_to:
                if worker_id not in living or (workflow and workflow.state == "over"):
                    self._recover_pinned(run, worker_id)
            elif self.takes_runs:
                self._recover_shared(run, workflow, living)
        self.queue.forget([attempt for attempt, flow in workflows.items() if not _executing(flow, living)])

    def _recover_pinned(self, run: Ticket, worker_id: str) -> None:
        """A command may have chosen a local model to keep its files at home, so no other model steps in."""
        may_step_in = self.takes_runs and (self.presence.has_models_of(worker_id) or not run.needs_model)
        if run.placement.own_key:
            self._end(run, NEEDS_KEY)
        elif not (may_step_in or worker_id == self.presence.worker_id):
            self._end(run, INTERRUPTED)
        elif taken := self._take_over(run, self.presence.worker_id):
            self.queue.start_here(taken)

    def _recover_shared(self, run: Ticket, workflow: Workflow | None, living: dict[str, int]) -> None:
        if run.checkpoint_version != CHECKPOINT_VERSION:
            is_attended = run.checkpoint_version in living.values()
        elif workflow is None:
            # Its submitter is about to enqueue it, or died first; or a backup was restored without the queue.
            self.queue.enqueue(run)
            return
        else:
            is_attended = workflow.state == "waiting" or _executing(workflow, living)
        if not is_attended and (taken := self._take_over(run, None)):
            self.queue.enqueue(taken)

    def _take_over(self, run: Ticket, pinned_to: str | None) -> Ticket | None:
        """A run whose steps this release cannot read starts afresh, with its question, plan and files."""
        if run.crashes >= MOST_CRASHES:
            self._end(run, FATAL)
            return None
        with self.database.write() as db:
            if not (attempt := attempts.take_over(db, run.attempt, pinned_to)):
                return None
            if run.checkpoint_version != CHECKPOINT_VERSION:
                progress.begin_again(db, attempt, afresh=True)
            return attempts.ticket(db, attempt)

    def _end(self, run: Ticket, ending: Ending) -> None:
        with self.database.write() as db:
            attempts.end(db, run.attempt, ending)


def _executing(workflow: Workflow, living: dict[str, int]) -> bool:
    return workflow.state == "executing" and workflow.worker_id in living
