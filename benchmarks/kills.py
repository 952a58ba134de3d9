"""Kills workers at random moments, and checks that no run is lost and nothing is done or stored twice.

python benchmarks/kills.py [--kills 20] [--seed 0]
.ci/with-postgres python benchmarks/kills.py --postgres
"""

import argparse
import itertools
import os
import random
import string
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack, closing
from pathlib import Path
from typing import NamedTuple

sys.path.insert(0, str(Path(__file__).parents[1]))

import sqlalchemy as sa

from core.schemas.runs import Run
from core.settings import Settings
from core.store import attempts, progress, runs, tables
from core.store.database import Database, open_database
from tests.databases import scratch_postgres
from tests.processes import OWNER, Processes, store_question, wait_until_working
from tests.simulator import Latency, Simulator

RUNS_AT_ONCE = 4
LONGEST_PAUSE_SECONDS = 6
PATIENCE_SECONDS = 180


class Kill(NamedTuple):
    finished_steps: dict[str, int]
    """For each run that was unfinished just after the kill."""
    requests_before: int


class Trial:
    """Each run asks about a company of its own, whose name tells its model requests from the others'."""

    def __init__(self, database: Database, model: Simulator) -> None:
        self.database = database
        self.model = model
        self.companies: dict[str, str] = {}
        self.kills: list[Kill] = []
        self._names = (f"Br{''.join(s)}ndle" for s in itertools.product(string.ascii_lowercase, repeat=2))

    def ask(self) -> str:
        company = next(self._names)
        run_id: str = store_question(self.database, company, "standard")
        self.companies[run_id] = company
        return run_id

    def unfinished(self) -> list[str]:
        with self.database.read() as db:
            return [run.attempt.run_id for run in attempts.unfinished(db)]

    def keep_busy(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            if len(self.unfinished()) < RUNS_AT_ONCE:
                self.ask()
            time.sleep(0.02)

    def drain(self) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while self.unfinished() and time.monotonic() < deadline:
            time.sleep(0.1)

    def note_kill(self) -> None:
        unfinished = self.unfinished()
        with self.database.read() as db:
            finished = {run_id: self.events(db, run_id)["agent_finished"] for run_id in unfinished}
        self.kills.append(Kill(finished, len(self.model.requests)))

    def requests(self, run_id: str, start: int = 0) -> int:
        """Those that differ: one that a later kill cut off is rightly sent again."""
        company = self.companies[run_id]
        return len({(r.agent, r.prompt) for r in self.model.requests[start:] if company in r.prompt})

    @staticmethod
    def events(db: sa.Connection, run_id: str) -> Counter[str]:
        """By kind. Streamed text is left out, since timing decides how many pieces it comes in."""
        return Counter(e.kind for e in progress.events_after(db, run_id, 0) if e.kind != "agent_text")

    def claims(self, run: Run) -> list[str]:
        company = self.companies[run.id]
        return [claim.text.replace(company, "") for claim in run.report.claims] if run.report else []

    def faults(self, control: str) -> dict[str, int]:
        """Every run is compared with one that no kill disturbed."""
        needed = self.requests(control)
        with self.database.read() as db:
            found = [runs.get(db, OWNER, run_id) for run_id in self.companies]
            events = [self.events(db, run_id) for run_id in self.companies]
            usual_events, usual_claims = self.events(db, control), self.claims(runs.get(db, OWNER, control))
            reports = db.execute(sa.select(sa.func.count()).select_from(tables.reports)).scalar_one()
        return {
            "runs lost": sum(run.status != "completed" for run in found),
            "duplicate reports": max(reports - len(found), 0),
            "reports that differ": sum(self.claims(run) != usual_claims for run in found),
            "duplicate events": sum((kinds - usual_events).total() for kinds in events),
            "missing events": sum((usual_events - kinds).total() for kinds in events),
            "finished agent runs repeated": sum(
                max(self.requests(run_id, kill.requests_before) - (needed - finished), 0)
                for kill in self.kills
                for run_id, finished in kill.finished_steps.items()
            ),
        }


def measure(trial: Trial, folders: list[Path], kills: int, chance: random.Random) -> dict[str, int]:
    with Processes() as processes:
        workers = [processes.start("worker", FOOTNOTE_DATA_DIR=str(folder)) for folder in folders]
        for worker in workers:
            wait_until_working(worker)
        control = trial.ask()
        trial.drain()
        for _ in range(kills):
            trial.keep_busy(chance.uniform(0, LONGEST_PAUSE_SECONDS))
            victim = chance.randrange(len(workers))
            workers[victim].kill()
            workers[victim].wait()
            trial.note_kill()
            workers[victim] = processes.start("worker", FOOTNOTE_DATA_DIR=str(folders[victim]))
            wait_until_working(workers[victim])
        trial.drain()
    with trial.database.read() as db:
        takeovers = db.scalar(sa.select(sa.func.sum(tables.runs.c.attempt - 1)))
    print(f"  {len(trial.companies)} runs of {trial.requests(control)} model requests; {takeovers} takeovers")
    return trial.faults(control)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument(
        "--postgres", action="store_true", help="use the server in FOOTNOTE_TEST_POSTGRES_URL"
    )
    options = parser.parse_args()
    for name in [name for name in os.environ if name.startswith("FOOTNOTE_") and "_TEST_" not in name]:
        del os.environ[name]
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        model = stack.enter_context(Simulator(Latency(first_token=0.4, per_output_token=0.004)))
        os.environ.update(model.environment(), FOOTNOTE_DATA_DIR=str(folder), FOOTNOTE_CONCURRENT_RUNS="2")
        folders = [folder, folder]
        if options.postgres:
            # As on two machines: nothing on disk is shared, so only a missed heartbeat shows a death.
            url = stack.enter_context(scratch_postgres())
            os.environ.update(FOOTNOTE_DATABASE_URL=url, FOOTNOTE_WORKER_TIMEOUT_SECONDS="4")
            folders = [folder / "first", folder / "second"]
        print(f"{options.kills} kills among two workers on {'PostgreSQL' if options.postgres else 'SQLite'}")
        trial = Trial(stack.enter_context(closing(open_database(Settings()))), model)
        faults = measure(trial, folders, options.kills, random.Random(options.seed))
    for name, count in faults.items():
        print(f"  {name:30}{count}")
    sys.exit(any(faults.values()))


if __name__ == "__main__":
    main()
