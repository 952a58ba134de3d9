"""Times History with many stored reports, all of one owner.

python benchmarks/history.py [--reports 10000]
.ci/with-postgres python benchmarks/history.py --postgres
"""

import argparse
import random
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

import sqlalchemy as sa
from pydantic import SecretStr

from core.schemas.events import Event
from core.schemas.query import Query
from core.service import Service
from core.settings import Settings
from core.store import attempts, conversations, progress, runs, tables
from core.store.attempts import Attempt, Ending, Placement
from core.store.database import open_database
from core.store.progress import EventRow
from tests.databases import scratch_postgres
from tests.reports import sample_report

OWNER = "analyst"
EVENTS = 5000


def fill(settings: Settings, count: int) -> Attempt:
    """One run is stored as usual, with the events. The rest are copies of its rows, with 170 other words."""
    chance = random.Random(0)
    vocabulary = ["".join(chance.choices("abcdefghijklmnop", k=chance.randint(3, 9))) for _ in range(20_000)]

    def words(number: int) -> str:
        return " ".join(chance.choices(vocabulary, k=number))

    with closing(open_database(settings)) as database, database.write() as db:
        query = Query(text="What was revenue?")
        attempt = runs.add(db, conversations.start(db, OWNER, query.text), query, "", Placement())
        events = [
            Event(key=str(n), kind="agent_text", agent="Writer", step="write", at=n, text=words(12))
            for n in range(EVENTS)
        ]
        progress.append(db, attempt, [EventRow.of(event) for event in events])
        attempts.end(db, attempt, Ending("completed", report=sample_report()))

        def copy(table: sa.Table, changes: Callable[[int], dict[str, object]]) -> None:
            row = dict(db.execute(sa.select(table)).mappings().one())
            db.execute(table.insert(), [row | changes(number) for number in range(1, count)])

        now = datetime.now(UTC)
        copy(
            tables.conversations,
            lambda n: {
                "id": f"{n:024}",
                "updated": now - timedelta(hours=n),
                "words": f"{words(169)} revenue",
            },
        )
        copy(
            tables.runs,
            lambda n: {
                "id": f"{n:024}",
                "conversation_id": f"{n:024}",
                "status": "completed" if n % 50 else "partial",
            },
        )
        copy(tables.reports, lambda n: {"run_id": f"{n:024}"})
    return attempt


def measure(settings: Settings, count: int) -> None:
    run_id = fill(settings, count).run_id
    with closing(Service(settings)) as service:
        requests: dict[str, Callable[[], object]] = {
            "first page": lambda: service.history(OWNER),
            "last page": lambda: service.history(OWNER, page=(count - 1) // 20),
            "filter by status": lambda: service.history(OWNER, status="partial"),
            "search that all match": lambda: service.history(OWNER, "revenue"),
            "search of three words": lambda: service.history(OWNER, "revenue abc def"),
            "search that none match": lambda: service.history(OWNER, "50%_zzz"),
            f"all {EVENTS:,} events of a run": lambda: service.events(OWNER, run_id),
            "poll for its new events": lambda: service.events(OWNER, run_id, EVENTS),
        }
        for name, request in requests.items():
            times = [milliseconds(request) for _ in range(15)]
            print(f"  {name:28} median {statistics.median(times):6.1f} ms, slowest {max(times):6.1f} ms")


def milliseconds(request: Callable[[], object]) -> float:
    started = time.perf_counter()
    request()
    return (time.perf_counter() - started) * 1000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reports", type=int, default=10_000)
    parser.add_argument(
        "--postgres", action="store_true", help="use the server in FOOTNOTE_TEST_POSTGRES_URL"
    )
    options = parser.parse_args()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        url = SecretStr(stack.enter_context(scratch_postgres())) if options.postgres else None
        print(f"{options.reports:,} reports on {'PostgreSQL' if url else 'SQLite'}")
        measure(Settings(data_dir=folder, database_url=url), options.reports)


if __name__ == "__main__":
    main()
