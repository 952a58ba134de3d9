import logging
import os
import shutil

import pytest
from hypothesis import settings

from tests.simulator import Simulator

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")

KEPT = ("FOOTNOTE_TEST_", "FOOTNOTE_CHROMIUM")


@pytest.fixture(autouse=True)
def own_environment(tmp_path, monkeypatch):
    """Each test has its own data folder, and none sees the developer's keys or settings."""
    for name in list(os.environ):
        ours = name.startswith("FOOTNOTE_") and not name.startswith(KEPT)
        if ours or name.endswith(("_API_KEY", "_BASE_URL")) or name == "LOGFIRE_TOKEN":
            monkeypatch.delenv(name)
    monkeypatch.setenv("FOOTNOTE_DATA_DIR", str(tmp_path / "data"))
    # No test may reach a real search service by default.
    monkeypatch.setenv("FOOTNOTE_WEB", "false")
    yield
    # DBOS keeps the first standard error that it sees, which pytest closes after the test.
    logging.getLogger("dbos").handlers.clear()


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
def model(monkeypatch):
    """A simulated hosted model, which the real OpenAI client reaches on loopback."""
    with Simulator() as simulator:
        for name, value in (simulator.environment() | {"FOOTNOTE_RETRY_SECONDS": "0.01"}).items():
            monkeypatch.setenv(name, value)
        yield simulator


def missing(reason):
    """Skip on a developer's machine; fail in CI, where everything must be there."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def chromium():
    names = (os.environ.get("FOOTNOTE_CHROMIUM", ""), "chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None) or missing("Chromium is not installed")


@pytest.fixture(scope="session")
def postgres_url():
    return os.environ.get("FOOTNOTE_TEST_POSTGRES_URL") or missing("FOOTNOTE_TEST_POSTGRES_URL is not set")
