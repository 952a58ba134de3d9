"""Which workers were seen lately."""

import time

import sqlalchemy as sa

from core.store.attempts import CHECKPOINT_VERSION
from core.store.database import upsert
from core.store.tables import workers


def beat(db: sa.Connection, worker_id: str) -> None:
    insert = upsert(db, workers).values(id=worker_id, checkpoint_version=CHECKPOINT_VERSION, seen=_now(db))
    db.execute(insert.on_conflict_do_update(index_elements=workers.primary_key, set_={"seen": _now(db)}))


def retire(db: sa.Connection, worker_id: str) -> None:
    db.execute(workers.delete().where(workers.c.id == worker_id))


def retire_silent(db: sa.Connection, seconds: float) -> list[str]:
    return list(
        db.scalars(workers.delete().where(workers.c.seen < _now(db) - seconds).returning(workers.c.id))
    )


def living(db: sa.Connection) -> dict[str, int]:
    """Each worker's id, and the checkpoint version that it can resume."""
    return {row.id: row.checkpoint_version for row in db.execute(sa.select(workers))}


def _now(db: sa.Connection) -> sa.ColumnElement[float]:
    """The database's clock, since the clocks of several machines need not agree."""
    if db.dialect.name == "sqlite":
        return sa.literal(time.time())
    return sa.cast(sa.extract("epoch", sa.func.clock_timestamp()), sa.Double)
