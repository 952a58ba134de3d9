"""Each file here was written by one release. After that release it is never written again."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
import sqlalchemy as sa

from core.schemas.events import Event, Usage
from core.schemas.evidence import Document, Excerpt
from core.schemas.query import Plan, Query
from core.schemas.report import Report
from core.service import Service
from core.settings import Settings
from core.store import tables
from core.store.columns import as_json
from core.store.database import open_database
from core.teams import parse_team
from tests.releases.write import FILE, OWNER, STYLE, TEAM, TITLE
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


@pytest.fixture(params=sorted(Path(__file__).parent.glob("*.db")), ids=lambda path: path.stem)
def restored(request, tmp_path, model):
    """Restored as a backup is: the one file in an empty folder."""
    shutil.copy(request.param, tmp_path / "footnote.db")
    return Settings(data_dir=tmp_path)


def kept(stored, read):
    """Whether all that was stored is still there. New fields may have joined it."""
    if isinstance(stored, dict):
        return all(name in read and kept(value, read[name]) for name, value in stored.items())
    if isinstance(stored, list):
        return len(stored) == len(read) and all(map(kept, stored, read))
    return stored == read


def test_every_row_and_field_survives(restored):
    with closing(sqlite3.connect(restored.data_dir / "footnote.db")) as old:
        names = {name for (name,) in old.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}
        counts = {name: old.execute(f"SELECT count(*) FROM {name}").fetchone()[0] for name in names}
    assert [name for name, count in counts.items() if not count] == ["workers"]
    with closing(open_database(restored)) as database, database.read() as db:
        assert {name: db.scalar(sa.text(f"SELECT count(*) FROM {name}")) for name in names} == counts
        assert set(db.scalars(sa.select(tables.files.c.content))) == {FILE.content}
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
