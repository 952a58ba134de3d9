"""An empty database of either kind, for tests and benchmarks."""

import secrets
from contextlib import contextmanager

import psycopg
import pytest
import sqlalchemy as sa


@contextmanager
def scratch_postgres(server_url):
    """Creates a database on the server, gives its address, and drops it afterwards."""
    name = f"footnote_{secrets.token_hex(6)}"
    server = sa.make_url(server_url).set(drivername="postgresql")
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
    with scratch_postgres(request.getfixturevalue("postgres_url")) as url:
        monkeypatch.setenv("FOOTNOTE_DATABASE_URL", url)
        yield request.param
