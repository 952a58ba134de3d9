import sqlalchemy as sa

from core.store import cache, tables
from core.store.redaction import Redactor


def test_entries_are_replaced_expire_and_are_purged(database, new_run):
    stored = cache.StoredCache(database, Redactor(("sk-secret-1",)), new_run()[0])
    long_key = "page:" + "".join(map(str, range(5000)))
    stored.put(long_key, "first", 60)
    stored.put(long_key, "second sk-secret-1", 60)
    stored.put("old", "stale", -1)
    assert [stored.get(key) for key in (long_key, "old", "absent")] == ["second [redacted]", None, None]
    with database.write() as db:
        cache.purge(db, 1000)
        assert list(db.scalars(sa.select(tables.cache.c.value))) == ["second [redacted]"]


def test_the_oldest_entries_make_room(database, new_run):
    stored = cache.StoredCache(database, Redactor(), new_run()[0])
    for number in range(5):
        stored.put(str(number), "x" * 100, 60 + number)
    with database.write() as db:
        cache.purge(db, 250)
    assert [number for number in range(5) if stored.get(str(number))] == [3, 4]
