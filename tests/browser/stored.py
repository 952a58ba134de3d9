"""Runs written straight into an app's store, for states that no simulated model leads to."""

from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

from core.schemas.events import Event
from core.schemas.query import Query
from core.schemas.runs import Run
from core.settings import Settings
from core.store import attempts, conversations, progress, runs
from core.store.database import open_database


def store_run(
    data_dir: Path, owner: str, question: str, ending: attempts.Ending, events: Iterable[Event] = ()
) -> Run:
    with closing(open_database(Settings(data_dir=data_dir))) as database, database.write() as db:
        conversation_id = conversations.start(db, owner, question)
        attempt = runs.add(db, conversation_id, Query(text=question), question, attempts.Placement())
        progress.append(db, attempt, [progress.EventRow.of(event) for event in events])
        attempts.end(db, attempt, ending)
        return runs.get(db, owner, attempt.run_id)
