"""Searches and pages, shared by all runs and workers until they expire."""

import hashlib
import time
from dataclasses import dataclass

import sqlalchemy as sa

from core.store.database import Database, put
from core.store.redaction import Redactor
from core.store.tables import cache


@dataclass(frozen=True)
class StoredCache:
    database: Database
    redact: Redactor

    @property
    def remote(self) -> bool:
        return not self.database.is_sqlite

    def get(self, key: str) -> str | None:
        fresh = sa.select(cache.c.value).where(cache.c.key == _hashed(key), cache.c.expires > time.time())
        with self.database.read() as db:
            value: str | None = db.scalar(fresh)
        return value

    def put(self, key: str, value: str, seconds: float) -> None:
        entry = {"key": _hashed(key), "value": self.redact(value), "expires": time.time() + seconds}
        with self.database.write() as db:
            put(db, cache, [entry], replace=True)


def purge(db: sa.Connection) -> None:
    db.execute(cache.delete().where(cache.c.expires <= time.time()))


def _hashed(key: str) -> str:
    """An address can be too long for an index, and can hold a service's key."""
    return hashlib.sha256(key.encode(errors="surrogatepass")).hexdigest()
