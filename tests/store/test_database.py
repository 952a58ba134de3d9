import subprocess
import sys

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from core.schemas.errors import FootnoteError
from core.settings import Settings
from core.store.database import open_database
from core.store.tables import metadata

OPEN_ON_CUE = """
from core.settings import Settings
from core.store.database import open_database
print(flush=True)
input()
open_database(Settings())
"""


def test_migrations_build_the_declared_tables(database):
    with database.read() as db:
        assert compare_metadata(MigrationContext.configure(db), metadata) == []


def test_several_processes_can_migrate_an_empty_database_at_once(either_database):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    processes = [subprocess.Popen([sys.executable, "-c", OPEN_ON_CUE], **pipes) for _ in range(3)]
    for process in processes:
        process.stdout.readline()
    for process in processes:
        process.stdin.write(b"\n")
        process.stdin.flush()
    for process in processes:
        process.communicate(timeout=60)
    assert [process.returncode for process in processes] == [0, 0, 0]


def test_a_database_of_a_newer_release_is_refused(database):
    with database.write() as db:
        db.execute(sa.text("UPDATE alembic_version SET version_num = 'from_the_future'"))
    with pytest.raises(FootnoteError, match="newer Footnote"):
        open_database(Settings())


@pytest.mark.parametrize(
    "url", ["mysql://ana:hunter2@db/x", "hunter2", "sqlite://", "postgresql://a:hunter2@db:x/y"]
)
def test_a_wrong_address_is_explained_without_repeating_it(url):
    with pytest.raises(FootnoteError, match="must look like") as refusal:
        open_database(Settings(database_url=url))
    assert "hunter2" not in str(refusal.value)


def test_an_unreachable_server_is_named_without_its_password(tmp_path):
    with pytest.raises(FootnoteError, match="Cannot open the database") as refusal:
        open_database(Settings(database_url=f"postgres://ana:hunter2@/footnote?host={tmp_path}"))
    assert "hunter2" not in str(refusal.value)


def test_a_damaged_file_is_reported_and_left_alone(tmp_path):
    damaged = tmp_path / "footnote.db"
    damaged.write_text("not a database " * 100)
    with pytest.raises(FootnoteError, match="not a database"):
        open_database(Settings(data_dir=tmp_path))
    assert damaged.read_text() == "not a database " * 100


def test_a_data_folder_that_is_a_file_names_the_setting(tmp_path):
    (tmp_path / "taken").touch()
    with pytest.raises(FootnoteError, match="FOOTNOTE_DATA_DIR"):
        open_database(Settings(data_dir=tmp_path / "taken"))
