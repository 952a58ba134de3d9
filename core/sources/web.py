"""The web as one run sees it: searches, pages, whole sites and data services."""

import json
import re
from collections.abc import Callable, Mapping
from typing import Any, Self

from pydantic import TypeAdapter

from core.schemas.errors import SourceFailed
from core.schemas.evidence import Reading
from core.schemas.journal import Cache
from core.schemas.query import SearchFilters
from core.schemas.record import content_id
from core.schemas.runs import Readiness
from core.settings import Settings
from core.sources import browser, search
from core.sources.crawl import Crawl, Crawler
from core.sources.fetch import Fetcher, evidence
from core.sources.http.addresses import absolute, domain_name
from core.sources.http.client import new_client
from core.sources.http.memory import Memory
from core.sources.http.pacing import Rate, Throttled
from core.sources.http.services import Endpoint, Services
from core.sources.search import wikipedia
from core.sources.search.service import Results, Search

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
        return await search.search(self._services, self._memory, Search(query, limit, self._filters))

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

    async def get_json(
        self,
        service_name: str,
        url: str,
        params: Mapping[str, Any] | None = None,
        headers: Mapping[str, str] | None = None,
        per_second: float = 5,
        *,
        seconds: float | None = None,
        cache_seconds: float | None = None,
        keep: Callable[[Any], bool] = bool,
    ) -> Any:
        """A data service's reply. `seconds` is the time allowed; `keep` says whether to cache a reply."""
        endpoint = Endpoint(service_name, url, Rate(1, 1 / per_second), seconds=seconds)
        key = content_id(url, json.dumps(dict(params or {}), sort_keys=True, default=str))
        return await self._memory.once(
            f"data:{key}",
            JSON,
            lambda: self._services.call(endpoint, params, headers),
            seconds=cache_seconds,
            keep=keep,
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
