"""How much an owner has stored."""

import sqlalchemy as sa

from core.schemas.errors import LimitReached
from core.store.tables import conversations, files, runs

MEGABYTE = 2**20


def used(db: sa.Connection, owner: str) -> int:
    """In bytes: files, what was read from them, reports and traces."""
    in_files = sa.select(sa.func.sum(files.c.size)).where(files.c.owner == owner)
    in_runs = sa.select(sa.func.sum(runs.c.size)).join(conversations).where(conversations.c.owner == owner)
    return sum(int(db.scalar(total) or 0) for total in (in_files, in_runs))


def check(db: sa.Connection, owner: str, megabytes: float | None, adding: int = 0) -> None:
    if megabytes and (needed := used(db, owner) + adding) > megabytes * MEGABYTE:
        raise LimitReached(
            f"This needs {needed / MEGABYTE:,.1f} MB of storage in all, and you have {megabytes:,g} MB. "
            "Delete conversations in History or files in the Library, or ask for a larger "
            "FOOTNOTE_VISITOR_MEGABYTES."
        )
