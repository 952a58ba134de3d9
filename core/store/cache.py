"""Searches and pages, shared by all runs until they expire or the conversation that fetched them goes."""

import hashlib
import time
from contextlib import suppress
from dataclasses import dataclass

import sqlalchemy as sa

from core.schemas.errors import StorageFailed
from core.store.database import Database, put
from core.store.redaction import Redactor
from core.store.tables import cache, conversations


@dataclass(frozen=True)
class StoredCache:
    """A run does without it while the database is away."""

    database: Database
    redact: Redactor
    conversation_id: str

    @property
    def remote(self) -> bool:
        return not self.database.is_sqlite

    def get(self, key: str) -> str | None:
        fresh = sa.select(cache.c.value).where(cache.c.key == _hashed(key), cache.c.expires > time.time())
        with suppress(StorageFailed), self.database.read() as db:
            value: str | None = db.scalar(fresh)
            return value
        return None

    def put(self, key: str, value: str, seconds: float) -> None:
        entry = {"key": _hashed(key), "value": self.redact(value), "expires": time.time() + seconds}
        fetcher = sa.select(conversations.c.id).where(conversations.c.id == self.conversation_id)
        with suppress(StorageFailed), self.database.write() as db:
            if db.scalar(fetcher.with_for_update(read=True, key_share=True)):
                details = {"size": len(value), "conversation_id": self.conversation_id}
                put(db, cache, [entry | details], replace=True)


def forget(db: sa.Connection, conversation_id: str) -> None:
    """Also the entries that name no conversation, since any of them may be this one's."""
    db.execute(
        cache.delete().where((cache.c.conversation_id == conversation_id) | cache.c.conversation_id.is_(None))
    )


def purge(db: sa.Connection, most_bytes: float) -> None:
    """Drops what has expired, and then what expires soonest until the rest fits."""
    db.execute(cache.delete().where(cache.c.expires <= time.time()))
    total = sa.func.sum(cache.c.size).over(order_by=(cache.c.expires.desc(), cache.c.key))
    running = sa.select(cache.c.key, total.label("total")).subquery()
    db.execute(
        cache.delete().where(cache.c.key.in_(sa.select(running.c.key).where(running.c.total > most_bytes)))
    )


def _hashed(key: str) -> str:
    """An address can be too long for an index, and can hold a service's key."""
    return hashlib.sha256(key.encode(errors="surrogatepass")).hexdigest()
