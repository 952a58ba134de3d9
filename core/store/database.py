"""Connecting, transactions and migrations."""

import errno
import shutil
import sqlite3
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from functools import cache
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from filelock import FileLock
from sqlalchemy.dialects import postgresql, sqlite

from core.schemas.errors import FootnoteError, StorageFailed
from core.settings import Settings

_MIGRATION_LOCK = 0x466F6F74
_WAIT_SECONDS = 30
_LEAST_FREE_BYTES = 2**20


class Database:
    def __init__(self, engine: sa.Engine) -> None:
        self.engine = engine
        self.is_sqlite = engine.dialect.name == "sqlite"
        # SQLite has one writer and makes the others sleep and try again; a lock hands over at once.
        self._turn: AbstractContextManager[object] = threading.Lock() if self.is_sqlite else nullcontext()
        self.trouble = ""
        """Why a call has failed, until a write succeeds."""

    @contextmanager
    def read(self) -> Iterator[sa.Connection]:
        with self._explained(), self.engine.connect() as db:
            yield db

    @contextmanager
    def write(self) -> Iterator[sa.Connection]:
        with self._explained(), self._turn, self.engine.begin() as db:
            if self.is_sqlite:
                db.exec_driver_sql("BEGIN IMMEDIATE")
            yield db
        self.trouble = ""

    def empty_log(self) -> None:
        """SQLite's write-ahead log holds copies of deleted rows until it is cut back."""
        if self.is_sqlite:
            with self._turn, self.read() as db:
                db.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sa.exc.OperationalError, sa.exc.InterfaceError) as error:
            url = self.engine.url
            self.trouble = (
                _full_disk(url, error) or f"Cannot reach the database {_place(url)}: {_cause(error)}."
            )
            raise StorageFailed(self.trouble) from error

    def close(self) -> None:
        self.engine.dispose()


def open_database(settings: Settings) -> Database:
    """Connect, and bring the tables up to date. Several processes may do so at once."""
    url = database_url(settings)
    with opening(url):
        settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        database = Database(connect(url))
        _migrate(database)
    return database


@contextmanager
def opening(url: sa.URL) -> Iterator[None]:
    """Turns whatever keeps a database from opening into a message that names the cause."""
    try:
        yield
    except OSError as error:
        remedy = (
            "Free some space" if error.errno == errno.ENOSPC else "Set FOOTNOTE_DATA_DIR to a writable folder"
        )
        raise FootnoteError(f"Cannot write to {error.filename}: {error.strerror}. {remedy}.") from None
    except (StorageFailed, sa.exc.DBAPIError, sqlite3.Error) as error:
        first = error.__cause__ if isinstance(error, StorageFailed) else error
        advice = "Check FOOTNOTE_DATABASE_URL and FOOTNOTE_DATA_DIR."
        unopened = f"Cannot open the database {_place(url)}: {_cause(first)}. {advice}"
        raise FootnoteError(_full_disk(url, first) or unopened) from None
    except CommandError:
        raise FootnoteError(
            f"The database {_place(url)} was written by a newer Footnote. "
            "Upgrade, or restore an earlier backup."
        ) from None


def _full_disk(url: sa.URL, error: BaseException | None) -> str:
    """The message for an error that comes of a full disk, and none for any other."""
    cause = getattr(error, "orig", error)
    name = getattr(cause, "sqlite_errorname", "")
    folder = Path(str(url.database)).parent
    # SQLite calls it an I/O error when it is its shared-memory file or its log that cannot grow.
    no_room = name.startswith("SQLITE_IOERR") and shutil.disk_usage(folder).free < _LEAST_FREE_BYTES
    if no_room or name == "SQLITE_FULL" or getattr(cause, "sqlstate", None) == "53100":
        return f"The disk that holds {_place(url)} is full. Free some space."
    return ""


def _place(url: sa.URL) -> str | None:
    return url.database if url.drivername == "sqlite" else url.set(query={}).render_as_string()


def _cause(error: BaseException | None) -> str:
    return str(getattr(error, "orig", error)).partition("\n")[0]


def database_url(settings: Settings) -> sa.URL:
    if settings.database_url is None:
        return sa.URL.create("sqlite", database=str(settings.data_dir.resolve() / "footnote.db"))
    wrong = FootnoteError(
        "FOOTNOTE_DATABASE_URL must look like postgresql://user:password@host/name or sqlite:///path/to/file.db."
    )
    try:
        url = sa.make_url(settings.database_url.get_secret_value())
    except (sa.exc.ArgumentError, ValueError):
        raise wrong from None
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() == "sqlite" and url.database and url.database != ":memory:":
        return sa.URL.create("sqlite", database=str(Path(url.database).expanduser().resolve()))
    raise wrong


def connect(url: sa.URL) -> sa.Engine:
    # Parameters hold questions and documents, which do not belong in an error log.
    options: dict[str, Any] = {"hide_parameters": True, "pool_size": 5, "max_overflow": 10}
    if url.drivername != "sqlite":
        # A prepared statement would not survive a pooler that hands each transaction another connection.
        arguments = {"connect_timeout": 10, "prepare_threshold": None}
        engine = sa.create_engine(url, pool_pre_ping=True, connect_args=arguments, **options)
        sa.event.listen(engine, "connect", _prepare_postgresql)
        return engine
    # Changing the journal mode fails at once, without waiting, while another process does the same.
    with FileLock(f"{url.database}.lock"), closing(sqlite3.connect(str(url.database), _WAIT_SECONDS)) as file:
        file.execute("PRAGMA journal_mode=WAL")
    engine = sa.create_engine(
        url, connect_args={"timeout": _WAIT_SECONDS, "isolation_level": "IMMEDIATE"}, **options
    )
    sa.event.listen(engine, "connect", _prepare_sqlite)
    return engine


def _prepare_sqlite(connection: sqlite3.Connection, _: object) -> None:
    connection.executescript("PRAGMA foreign_keys=ON; PRAGMA synchronous=NORMAL; PRAGMA secure_delete=ON")


def _prepare_postgresql(connection: Any, _: object) -> None:
    # A frozen worker must not keep the row lock of a run that another worker is taking over.
    connection.execute(f"SET idle_in_transaction_session_timeout = '{_WAIT_SECONDS}s'")
    connection.commit()


def _migrate(database: Database) -> None:
    config = Config()
    config.set_main_option("script_location", "core.store:migrations")
    with database.write() as db:
        if not database.is_sqlite:
            db.execute(sa.select(sa.func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
        config.attributes["connection"] = db
        command.upgrade(config, "head")


def upsert(db: sa.Connection, table: sa.Table) -> sqlite.Insert | postgresql.Insert:
    """An INSERT that takes an ON CONFLICT clause, which both databases spell alike."""
    return _insert(db.dialect.name, table)


def put(db: sa.Connection, table: sa.Table, rows: Sequence[Mapping[str, object]], *, replace: bool) -> None:
    """Insert whole rows. One whose primary key is taken replaces the stored one, or else is dropped."""
    db.execute(_put(db.dialect.name, table, replace), rows)


def _insert(dialect: str, table: sa.Table) -> sqlite.Insert | postgresql.Insert:
    return sqlite.insert(table) if dialect == "sqlite" else postgresql.insert(table)


@cache
def _put(dialect: str, table: sa.Table, replace: bool) -> sa.Insert:
    """Built once, because building takes longer than running."""
    insert = _insert(dialect, table)
    if not replace:
        return insert.on_conflict_do_nothing()
    values = {column.name: insert.excluded[column.name] for column in table.c if not column.primary_key}
    return insert.on_conflict_do_update(index_elements=table.primary_key, set_=values)
