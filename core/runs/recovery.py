"""Finds unfinished runs that nobody is working on. Any number of workers may do this at once."""

from dataclasses import dataclass

from core.runs.presence import Presence
from core.runs.queue import RunQueue, Workflow
from core.store import attempts, heartbeats
from core.store.attempts import CHECKPOINT_VERSION, NEEDS_KEY, Attempt, Ending, Unfinished
from core.store.database import Database

MOST_CRASHES = 8

INTERRUPTED = Ending("failed", "The command that started this run ended before the run did.")
OUTDATED = Ending("failed", "Footnote was updated and cannot resume this run. Retry to start it afresh.")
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

    def _recover_pinned(self, run: Unfinished, worker_id: str) -> None:
        """A command may have chosen a local model to keep its files at home, so no other model steps in."""
        if run.placement.own_key:
            self._end(run, NEEDS_KEY)
        elif not (self.takes_runs and self.presence.has_models_of(worker_id)):
            self._end(run, INTERRUPTED)
        elif run.checkpoint_version != CHECKPOINT_VERSION:
            self._end(run, OUTDATED)
        elif attempt := self._take_over(run, self.presence.worker_id):
            self.queue.start_here(attempt)

    def _recover_shared(self, run: Unfinished, workflow: Workflow | None, living: dict[str, int]) -> None:
        if run.checkpoint_version != CHECKPOINT_VERSION:
            if run.checkpoint_version not in living.values():
                self._end(run, OUTDATED)
        elif workflow is None:
            # Its submitter is about to enqueue it, or died first; or a backup was restored without the queue.
            self.queue.enqueue(run.attempt)
        elif workflow.state == "waiting" or _executing(workflow, living):
            return
        elif attempt := self._take_over(run, None):
            self.queue.enqueue(attempt, resumed=True)

    def _take_over(self, run: Unfinished, pinned_to: str | None) -> Attempt | None:
        if run.crashes >= MOST_CRASHES:
            self._end(run, FATAL)
            return None
        with self.database.write() as db:
            return attempts.take_over(db, run.attempt, pinned_to)

    def _end(self, run: Unfinished, ending: Ending) -> None:
        with self.database.write() as db:
            attempts.end(db, run.attempt, ending)


def _executing(workflow: Workflow, living: dict[str, int]) -> bool:
    return workflow.state == "executing" and workflow.worker_id in living
