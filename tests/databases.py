"""An empty database of either kind, for tests and benchmarks."""

import os
import secrets
from contextlib import contextmanager

import psycopg
import pytest
import sqlalchemy as sa


@contextmanager
def scratch_postgres():
    """Creates a database on the test server, gives its address, and drops it afterwards."""
    name = f"footnote_{secrets.token_hex(6)}"
    server = sa.make_url(os.environ["FOOTNOTE_TEST_POSTGRES_URL"]).set(drivername="postgresql")
    with psycopg.connect(server.render_as_string(hide_password=False), autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name}")
        try:
            yield server.set(database=name).render_as_string(hide_password=False)
        finally:
            admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture(params=["sqlite", "postgresql"])
def either_database(request, monkeypatch, tmp_path, own_environment):
    """Runs the test twice, with FOOTNOTE_DATABASE_URL naming each kind in turn."""
    if request.param == "sqlite":
        monkeypatch.setenv("FOOTNOTE_DATABASE_URL", f"sqlite:///{tmp_path}/footnote.db")
        yield request.param
        return
    request.getfixturevalue("postgres_url")
    with scratch_postgres() as url:
        monkeypatch.setenv("FOOTNOTE_DATABASE_URL", url)
        yield request.param
