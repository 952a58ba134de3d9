"""The web as one run sees it: searches, pages, whole sites and data services."""

import asyncio
import json
import re
from collections.abc import Callable, Mapping
from typing import Any, Self

from pydantic import TypeAdapter

from core.schemas.errors import SourceFailed
from core.schemas.evidence import Failure, Hit, Reading
from core.schemas.journal import Cache
from core.schemas.query import SearchFilters
from core.schemas.record import content_id
from core.schemas.runs import Readiness
from core.settings import Settings
from core.sources import browser, mcp_servers, search
from core.sources.crawl import Crawl, Crawler
from core.sources.fetch import Fetcher, evidence
from core.sources.http.addresses import absolute, domain_name
from core.sources.http.client import new_client
from core.sources.http.memory import Memory
from core.sources.http.pacing import Throttled
from core.sources.http.services import Endpoint, Services
from core.sources.mcp_servers import ServerTool
from core.sources.search import wikipedia
from core.sources.search.merge import passes
from core.sources.search.service import Results, SearchRequest

__all__ = ["Crawl", "Results", "Web", "readiness"]

NO_FILTERS = SearchFilters()
READING = TypeAdapter(Reading)
CRAWL = TypeAdapter(Crawl)
JSON: TypeAdapter[Any] = TypeAdapter(Any)
BARE_ADDRESS = re.compile(r"[\w-]+(\.[\w-]+)+(:\d+)?([/?#]\S*)?")


class Web:
    def __init__(
        self,
        settings: Settings,
        cache: Cache | None = None,
        fresh: bool = False,
        filters: SearchFilters = NO_FILTERS,
    ) -> None:
        self._settings = settings
        self.server_tools: tuple[ServerTool, ...] = ()
        self._memory = Memory(cache, settings.cache_hours, fresh)
        self._filters = SearchFilters(
            recency=filters.recency,
            include_domains=tuple(filter(None, map(domain_name, filters.include_domains))),
            exclude_domains=tuple(filter(None, map(domain_name, filters.exclude_domains))),
        )

    async def __aenter__(self) -> Self:
        settings = self._settings
        self._services = Services(settings, new_client(settings, public_only=False))
        self._fetcher = Fetcher(settings, new_client(settings, public_only=not settings.allow_private_hosts))
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._memory.close()
        await self._services.client.aclose()
        await self._fetcher.client.aclose()

    async def search(self, query: str, limit: int = 6) -> Results:
        """The best hits of all services, and the services that failed."""
        if not (query := " ".join(query.encode(errors="ignore").decode().split())):
            return Results()
        return await search.search(self._services, self._memory, SearchRequest(query, limit, self._filters))

    async def read(self, url: str) -> Reading:
        """A page or a file. Raises SourceFailed. A run fetches an address once, even if that fails."""
        url = _address(url)
        return await self._memory.once(self._key("page", url), READING, lambda: self._read(url), retry=False)

    async def crawl(self, url: str, about: str = "") -> Crawl:
        """A whole site. If it is larger than the limits, links that mention a word of `about` come first."""
        url = _address(url)
        key = self._key("site", url, about, self._settings.crawl_pages)
        crawler = Crawler(self._fetcher, url, about)
        return await self._memory.once(key, CRAWL, crawler.run, keep=lambda c: not (c.failures or c.note))

    async def get(
        self,
        endpoint: Endpoint,
        params: Mapping[str, Any] | None = None,
        *,
        cache_seconds: float | None = None,
        keep: Callable[[Any], bool] = bool,
    ) -> Any:
        """A data service's reply. `keep` says whether to cache it."""
        key = content_id(endpoint.url, json.dumps(dict(params or {}), sort_keys=True, default=str))
        return await self._memory.once(
            f"data:{key}",
            JSON,
            lambda: self._services.call(endpoint, params),
            seconds=cache_seconds,
            keep=keep,
        )

    def allows(self, hit: Hit) -> bool:
        """Whether the run's filters on domains and recency let it through."""
        return passes(hit, self._filters)

    async def open_servers(self) -> list[Failure]:
        """Fills `server_tools` from the operator's MCP servers, and returns those that failed."""
        self._servers = mcp_servers.configured(self._settings)
        failures = []

        async def list_tools(name: str) -> tuple[ServerTool, ...]:
            try:
                return await mcp_servers.tools_of(name, self._servers[name], self._settings.fetch_seconds)
            except SourceFailed as error:
                failures.append(Failure(name=name, reason=str(error)))
                return ()

        listed = await asyncio.gather(*map(list_tools, self._servers))
        self.server_tools = tuple({tool.full_name: tool for tools in listed for tool in tools}.values())
        return failures

    async def call(self, tool: ServerTool, arguments: Mapping[str, Any]) -> Reading:
        """What one of `server_tools` returns. It may be private, so it is not cached."""
        return await mcp_servers.call(
            tool, self._servers[tool.server], arguments, self._settings.fetch_seconds
        )

    def _key(self, kind: str, *parts: str | int) -> str:
        # What was read while private hosts were allowed must not be served once they are not.
        return f"{kind}:{content_id(self._settings.allow_private_hosts, *parts)}"

    async def _read(self, url: str) -> Reading:
        if title := wikipedia.article_title(self._settings, url):
            try:
                return await wikipedia.read_article(self._services, url, title)
            except Throttled:
                # Without a contact the API allows ten calls a minute. The article is an ordinary page too.
                if self._settings.contact:
                    raise
        page, response = await self._fetcher.page(url, "main")
        if page.unfinished and not page.notice:
            chromium = browser.Browser(self._fetcher)
            try:
                page = await chromium.draw(response, "main")
            except SourceFailed:
                if page.shell:
                    raise
            finally:
                await chromium.close()
        return evidence(page)


def _address(typed: str) -> str:
    typed = typed.strip()
    if url := absolute(f"https://{typed}" if BARE_ADDRESS.fullmatch(typed) else typed):
        return url
    raise SourceFailed(f"{typed[:200]} is not a web address. Only http and https addresses can be read.")


def readiness(settings: Settings) -> list[Readiness]:
    """What is configured. Nothing is contacted."""
    if not settings.web:
        return [
            Readiness(name="Web", ready=False, detail="Switched off. Set FOOTNOTE_WEB=true to search it.")
        ]
    used = search.chosen(settings)
    rows = []
    for service in search.SERVICES:
        if not service.address(settings):
            ready, detail = False, f"Set {service.needs}."
        elif service not in used:
            ready, detail = False, "Not named in FOOTNOTE_SEARCH_SERVICES."
        elif service is wikipedia.SERVICE and not settings.contact:
            ready, detail = True, "10 requests a minute. Set FOOTNOTE_CONTACT to your email address for 200."
        else:
            ready, detail = True, "Configured." if service.needs else "Needs no key."
        rows.append(Readiness(name=service.name, ready=ready, detail=detail))
    path = browser.chromium(settings) if browser.installed() else None
    detail = "Drawn with Chromium." if path else browser.INSTALL
    return [*rows, Readiness(name="JavaScript pages", ready=bool(path), detail=detail)]
