from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from core.schemas.errors import LimitReached
from core.settings import Settings
from core.store import spending


def admitted(database, settings, owner, own_key=False):
    try:
        with database.write() as db:
            spending.admit(db, settings, owner, own_key=own_key)
    except LimitReached:
        return False
    return True


def test_requests_at_once_cannot_pass_a_limit(database):
    settings = Settings(visitor_daily_runs=3, daily_runs=5)
    with ThreadPoolExecutor(8) as threads:
        assert sum(threads.map(lambda _: admitted(database, settings, "ana"), range(16))) == 3
        assert sum(threads.map(lambda n: admitted(database, settings, f"visitor {n}"), range(16))) == 2


def test_cost_limits_bind_the_operators_key_only(database):
    settings = Settings(visitor_daily_cost=1, daily_cost=1.5)
    with database.write() as db:
        spending.add_cost(db, "ana", 1)
    assert not admitted(database, settings, "ana")
    assert admitted(database, settings, "ana", own_key=True)
    assert admitted(database, settings, "ben")
    with database.write() as db:
        spending.add_cost(db, "ben", 0.5)
        with pytest.raises(LimitReached, match="This deployment"):
            spending.check_cost(db, settings, "cho")


def test_limits_reset_the_next_day(database, monkeypatch):
    settings = Settings(daily_runs=1)
    assert [admitted(database, settings, "ana") for _ in range(2)] == [True, False]
    tomorrow = spending._today() + timedelta(days=1)
    monkeypatch.setattr(spending, "_today", lambda: tomorrow)
    assert admitted(database, settings, "ana")
