"""Runs and dollars for each day (UTC), by visitor and overall."""

from datetime import UTC, date, datetime

import sqlalchemy as sa

from core.schemas.errors import LimitReached
from core.settings import Settings
from core.store.database import upsert
from core.store.tables import spending

_EVERYONE = ""
_RESET = "The limit resets at midnight UTC."


def admit(db: sa.Connection, settings: Settings, owner: str, *, own_key: bool) -> None:
    """Count a run, or refuse it. Counting comes first, so two at once cannot both take the last place.

    A run on the visitor's own key counts too, since it uses the operator's machine and search keys.
    """
    if not own_key:
        check_cost(db, settings, owner)
    overall, own = _add(db, _EVERYONE, runs=1), _add(db, owner, runs=1)
    if settings.visitor_daily_runs is not None and own > settings.visitor_daily_runs:
        raise LimitReached(
            f"You have reached the daily limit on runs ({settings.visitor_daily_runs}). {_RESET}"
        )
    if settings.daily_runs is not None and overall > settings.daily_runs:
        raise LimitReached(
            f"This deployment has reached its daily limit on runs ({settings.daily_runs}). {_RESET}"
        )


def add_cost(db: sa.Connection, owner: str, cost: float) -> None:
    _add(db, _EVERYONE, cost=cost)
    _add(db, owner, cost=cost)


def check_cost(db: sa.Connection, settings: Settings, owner: str) -> None:
    limits = (
        (owner, settings.visitor_daily_cost, "You have reached the"),
        (_EVERYONE, settings.daily_cost, "This deployment has reached its"),
    )
    for who, limit, reached in limits:
        today = sa.select(spending.c.cost).where(spending.c.day == _today(), spending.c.owner == who)
        if limit is not None and (db.scalar(today) or 0) >= limit:
            raise LimitReached(
                f"{reached} daily limit on cost (${limit:g}). {_RESET} Your own key is exempt."
            )


def _add(db: sa.Connection, owner: str, runs: int = 0, cost: float = 0) -> int:
    insert = upsert(db, spending).values(day=_today(), owner=owner, runs=runs, cost=cost)
    totals = {"runs": spending.c.runs + runs, "cost": spending.c.cost + cost}
    add = insert.on_conflict_do_update(index_elements=spending.primary_key, set_=totals)
    total: int = db.execute(add.returning(spending.c.runs)).scalar_one()
    return total


def _today() -> date:
    return datetime.now(UTC).date()
