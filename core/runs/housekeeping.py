"""Deleting: what an owner asks for, what has been kept long enough, and what the cache has no room for."""

from datetime import UTC, datetime, timedelta

from core.settings import Settings
from core.store import cache, conversations
from core.store.database import Database
from core.store.quota import MEGABYTE


def delete_conversation(database: Database, owner: str, conversation_id: str) -> None:
    with database.write() as db:
        conversations.require(db, owner, conversation_id)
        conversations.delete(db, owner, conversation_id)
    database.empty_log()


def tidy(database: Database, settings: Settings) -> None:
    with database.write() as db:
        cache.purge(db, settings.cache_megabytes * MEGABYTE)
    if settings.retention_days is None:
        return
    cutoff, deleted = datetime.now(UTC) - timedelta(days=settings.retention_days), False
    while True:
        # One at a time, so that runs can write in between.
        with database.write() as db:
            if not (idle := conversations.idle_since(db, cutoff)):
                break
            conversations.delete(db, *idle)
            deleted = True
    if deleted:
        database.empty_log()
