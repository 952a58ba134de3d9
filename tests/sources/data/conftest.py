import asyncio

import pytest

from core.settings import Settings
from core.sources.data import sec
from core.sources.web import Web
from tests.servers.data import DataServices


@pytest.fixture
def services(monkeypatch):
    monkeypatch.setattr(sec, "REQUESTS_A_SECOND", 1000)
    with DataServices() as server:
        yield server


@pytest.fixture
def ask(services):
    """Calls a data tool against the loopback services."""

    def call(tool, *arguments, settings=None, cache=None, **named):
        chosen = Settings(**services.settings() | (settings or {}))

        async def run():
            async with Web(chosen, cache) as web:
                return await tool(web, chosen, *arguments, **named)

        return asyncio.run(run())

    return call
