"""A database that goes away, fills up or is damaged."""

import sqlite3
import threading
from contextlib import closing

import psycopg
import pytest
import sqlalchemy as sa

from core.service import Service
from core.settings import Settings
from core.store import database
from tests.databases import scratch_postgres
from tests.workflow.asking import QUESTION

OUTAGE_SECONDS = 1.5


@pytest.fixture
def ask(footnote, model, report_file):
    return lambda: footnote("ask", QUESTION, "--file", report_file, "--depth", "quick", "--json")


def outage(model, begin, end):
    """It begins while the plan is being made."""

    def during_planning(_request):
        begin()
        threading.Timer(OUTAGE_SECONDS, end).start()

    model.script["Routing"] = during_planning


def assert_told_once_and_nothing_repeated(result, model, cause):
    assert (result.code, result.json["status"]) == (0, "completed")
    assert (result.err.count(cause), result.err.count("Traceback")) == (1, 0)
    assert result.json["usage"]["requests"] == len(model.requests)


def test_a_run_outlasts_postgresql_going_away(ask, model, postgres_url, monkeypatch):
    with scratch_postgres() as url, psycopg.connect(postgres_url, autocommit=True) as admin:
        monkeypatch.setenv("FOOTNOTE_DATABASE_URL", url)
        name = sa.make_url(url).database

        def shut():
            admin.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
            admin.execute("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = %s", [name])

        outage(model, shut, lambda: admin.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true"))
        assert_told_once_and_nothing_repeated(ask(), model, "Cannot reach the database")


@pytest.fixture
def full_disk():
    """While it is set, no SQLite file may grow, which SQLite reports as it does a full disk."""
    full = threading.Event()

    def limit(connection, *_):
        connection.execute(f"PRAGMA max_page_count = {1 if full.is_set() else 10**9}")

    sa.event.listen(sa.pool.Pool, "checkout", limit)
    yield full
    sa.event.remove(sa.pool.Pool, "checkout", limit)


def test_a_run_goes_on_once_the_disk_has_room_again(ask, model, full_disk):
    outage(model, full_disk.set, full_disk.clear)
    assert_told_once_and_nothing_repeated(ask(), model, "is full. Free some space.")


def test_a_disk_that_is_full_from_the_start_is_named(ask, full_disk):
    full_disk.set()
    result = ask()
    (line,) = result.err.splitlines()
    assert (result.code, line.endswith("is full. Free some space.")) == (1, True)


@pytest.mark.parametrize("start", [0, 4096])
def test_a_damaged_queue_is_rebuilt(ask, caplog, start):
    with closing(Service(Settings())) as service:
        service.start()
    path = Settings().data_dir / "footnote.queue.db"
    with closing(sqlite3.connect(path)) as queue:
        queue.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    path.write_bytes(path.read_bytes()[:start].ljust(path.stat().st_size, b"x"))
    assert ask().json["status"] == "completed"
    assert caplog.text.count("was damaged and has been rebuilt") == 1


def test_postgresql_gets_no_prepared_statements_which_a_pooler_would_lose(postgres_url):
    engine = database.connect(database.database_url(Settings(database_url=postgres_url)))
    with engine.connect() as db:
        for _ in range(8):
            db.exec_driver_sql("SELECT 1")
        assert db.exec_driver_sql("SELECT count(*) FROM pg_prepared_statements").scalar() == 0
    engine.dispose()
