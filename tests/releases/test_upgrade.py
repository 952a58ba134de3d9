"""Each file here was written by one release. After that release it is never written again."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
import sqlalchemy as sa
from alembic import command
from alembic.config import Config

from core.schemas.events import Event, Usage
from core.schemas.evidence import Document, Excerpt
from core.schemas.query import Plan, Query
from core.schemas.report import Report
from core.service import Service
from core.settings import Settings
from core.store import tables
from core.store.columns import as_json
from core.store.database import connect, database_url, open_database
from core.teams import parse_team
from tests.databases import either_database  # noqa: F401
from tests.releases.write import COLLEAGUE, FILE, OWNER, STYLE, TEAM, TITLE, WORK
from tests.waiting import settled

RECORDS = {
    tables.runs.c.query: Query,
    tables.runs.c.plan: Plan,
    tables.runs.c.usage: Usage,
    tables.reports.c.report: Report,
    tables.files.c.document: Document,
    tables.ledger.c.excerpt: Excerpt,
    tables.events.c.event: Event,
}


HERE = Path(__file__).parent


@pytest.fixture(params=sorted(HERE.glob("*.db")), ids=lambda path: path.stem)
def backup(request):
    return request.param


@pytest.fixture
def stored_work(backup):
    """Release 0.1.0 kept no checks, spreads, redlines or grids."""
    return {} if backup.stem == "0.1.0" else WORK


@pytest.fixture
def restored(backup, either_database, tmp_path, model):  # noqa: F811
    """Restored as a backup is: the one file in an empty folder."""
    shutil.copy(backup, tmp_path / "footnote.db")
    if either_database == "postgresql":
        copy_to_postgresql(tmp_path / "footnote.db")
    return Settings(data_dir=tmp_path)


def copy_to_postgresql(file):
    """The same tables at the same revision, with the same rows."""
    source, target = sa.create_engine(f"sqlite:///{file}"), connect(database_url(Settings()))
    with source.connect() as old, target.begin() as new:
        config = Config(attributes={"connection": new})
        config.set_main_option("script_location", "core.store:migrations")
        command.upgrade(config, old.scalar(sa.text("SELECT version_num FROM alembic_version")))
        stored = sa.MetaData()
        stored.reflect(old, only=lambda name, _: name != "alembic_version")
        for table in stored.sorted_tables:
            for row in old.execute(table.select()).mappings():
                new.execute(table.insert(), dict(row))
    source.dispose()
    target.dispose()


def kept(stored, read):
    """Whether all that was stored is still there. New fields may have joined it."""
    if isinstance(stored, dict):
        return all(name in read and kept(value, read[name]) for name, value in stored.items())
    if isinstance(stored, list):
        return len(stored) == len(read) and all(map(kept, stored, read))
    return stored == read


def test_every_row_and_field_survives(restored, stored_work):
    contents = {FILE.content, *(file.content for files in stored_work.values() for file in files)}
    with closing(sqlite3.connect(restored.data_dir / "footnote.db")) as old:
        names = {name for (name,) in old.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}
        counts = {name: old.execute(f"SELECT count(*) FROM {name}").fetchone()[0] for name in names}
    assert [name for name, count in counts.items() if not count] == ["workers"]
    with closing(open_database(restored)) as database, database.read() as db:
        assert {name: db.scalar(sa.text(f"SELECT count(*) FROM {name}")) for name in names} == counts
        assert set(db.scalars(sa.select(tables.files.c.content))) == contents
        for column, record in RECORDS.items():
            for stored in db.scalars(sa.select(column).where(column.is_not(None))):
                read = as_json(record.model_validate_json(stored))
                assert kept(json.loads(stored), json.loads(read)), column


def test_its_owner_can_go_on_where_they_were(restored):
    with closing(Service(restored)) as service:
        (cut, paused, done), _ = service.history(OWNER)
        assert [line.status for line in (cut, paused, done)] == ["running", "needs_review", "completed"]
        assert [line.title for line in service.history(OWNER, "main risk year")[0]] == [TITLE]
        first, _follow_up = service.turns(OWNER, done.id)
        assert service.shared(first.share_token) == first.report
        assert (service.house_style(OWNER), parse_team(service.teams(OWNER)[TEAM]).name) == (STYLE, TEAM)

        (paused,), (cut,) = service.turns(OWNER, paused.id), service.turns(OWNER, cut.id)
        approved = service.approve_plan(OWNER, paused.id, [task.question for task in paused.plan.tasks])
        third = service.ask(OWNER, Query(text="Where is the second factory?"), (), done.id)
        assert [settled(service, OWNER, run).status for run in (cut, approved, third)] == ["completed"] * 3


def test_its_checks_spreads_redlines_and_grids_open_and_stay_shared(restored, stored_work):
    with closing(Service(restored)) as service:
        runs = [service.turns(COLLEAGUE, line.id)[0] for line in service.history(COLLEAGUE)[0]]
        assert {run.query.work for run in runs} == set(stored_work)
        assert all(service.shared(run.share_token) == run.report for run in runs)


def test_its_reports_are_searched_whole_and_open_their_files(restored):
    with closing(Service(restored)) as service:
        (done,), _ = service.history(OWNER, "timber chisels")
        assert service.history(OWNER, FILE.name)[1] == 3
        report = service.turns(OWNER, done.id)[0].report
        assert service.original(OWNER, report.sources[0].id) == FILE
        assert service.storage(OWNER)[0] > len(FILE.content)


def test_a_file_uploaded_again_gets_todays_reading_and_old_reports_stay_as_they_were(restored):
    with closing(Service(restored)) as service:
        before = service.turns(OWNER, service.history(OWNER, TITLE)[0][0].id)
        service.library.add(OWNER, FILE)
        assert service.turns(OWNER, before[0].conversation_id) == before
    with closing(open_database(restored)) as database, database.read() as db:
        (document,) = db.scalars(sa.select(tables.files.c.document).where(tables.files.c.owner == OWNER))
    assert any(passage.grid for passage in Document.model_validate_json(document).passages)


def test_runs_that_were_under_way_when_the_last_release_was_killed_start_again_by_themselves(tmp_path, model):
    """The folder holds a run in each state, named after it, and the queue with its workflows."""
    with closing(
        Service(Settings(data_dir=shutil.copytree(HERE / "0.1.0-killed", tmp_path / "left")))
    ) as service:
        runs = {line.title: service.turns(OWNER, line.id)[0] for line in service.history(OWNER)[0]}
        service.start()
        for attempts, name in enumerate(("queued", "running"), 1):
            assert runs[name].status == name
            run = settled(service, OWNER, runs[name])
            assert (run.status, run.query, run.files) == ("completed", runs[name].query, (FILE.name,))
            assert service.events(OWNER, run.id)[-1].attempt == attempts
        assert service.run(OWNER, runs["review"].id) == runs["review"]
        assert service.retry(OWNER, runs["cancelled"].id).status == "needs_review"
        assert (runs["refused"].fault, runs["failed"].fault) == ("team", None)
        assert settled(service, OWNER, service.retry(OWNER, runs["failed"].id)).status == "completed"
