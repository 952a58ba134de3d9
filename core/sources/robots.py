"""A site's robots.txt, as RFC 9309 reads it."""

import asyncio

import httpx
from protego import Protego

from core.schemas.errors import SourceFailed
from core.sources.fetch import Fetcher
from core.sources.http.client import AGENT

MAX_CHARACTERS = 500 * 1024


class Barred(SourceFailed):
    """robots.txt does not allow the address."""


class Robots:
    """Fetches each host's rules once."""

    def __init__(self, fetcher: Fetcher) -> None:
        self._fetcher = fetcher
        self._rules: dict[str, Protego | SourceFailed] = {}
        self._lock = asyncio.Lock()

    async def check(self, url: str) -> None:
        if not (await self.rules(url)).can_fetch(url, AGENT):
            raise Barred("The site's robots.txt does not allow this page to be crawled.")

    async def rules(self, url: str) -> Protego:
        address = str(httpx.URL(url).join("/robots.txt"))
        async with self._lock:
            if address not in self._rules:
                self._rules[address] = await self._load(address)
        if isinstance(rules := self._rules[address], SourceFailed):
            raise rules
        return rules

    async def _load(self, address: str) -> Protego | SourceFailed:
        """No file allows everything. A file that cannot be had allows nothing."""
        try:
            response = await self._fetcher.request(address)
        except SourceFailed as error:
            return error
        if (status := response.status_code) >= 500 or status == 429:
            return SourceFailed(
                f"The site's robots.txt could not be read (HTTP {status}), so it was not crawled."
            )
        rules = response.content[:MAX_CHARACTERS].decode("utf-8-sig", "replace")
        return Protego.parse(rules if response.is_success else "")
