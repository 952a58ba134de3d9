"""Reads one whole site, within limits on pages and time, obeying robots.txt."""

import asyncio
import heapq
import html
import re
from typing import TYPE_CHECKING
from urllib.parse import urljoin, urlsplit

from core.schemas.errors import SourceFailed
from core.schemas.evidence import Failure, Link, Reading
from core.schemas.record import Record, content_id
from core.sources.browser import Browser
from core.sources.fetch import Fetcher, evidence
from core.sources.http.addresses import absolute, canonical, site_of
from core.sources.http.client import AGENT
from core.sources.http.pacing import Rate, shared_pace
from core.sources.robots import Barred, Robots

if TYPE_CHECKING:
    from core.sources.html import Scope

DOWNLOADS = 4
DRAWINGS = 3
MAX_SITEMAPS = 3
SITEMAP_DEPTH = 3
NO_TEXT = re.compile(
    r"\.(jpe?g|png|gif|svg|webp|avif|ico|css|js|mp[34]|mov|webm|zip|gz|dmg|exe|woff2?|xml|rss|ics)$", re.I
)


class Crawl(Record):
    readings: tuple[Reading, ...] = ()
    failures: tuple[Failure, ...] = ()
    note: str = ""
    """Says when a limit cut the crawl short. Empty when the whole site was read."""
    barred: tuple[str, ...] = ()
    """Linked pages that robots.txt does not allow. They were not requested."""


class OffSite(SourceFailed):
    """A page redirects to another site."""


def _site(url: str) -> tuple[str, int | None]:
    port = urlsplit(url).port
    return site_of(url), None if port in (80, 443) else port


class Crawler:
    def __init__(self, fetcher: Fetcher, start: str, about: str = "") -> None:
        self._fetcher = fetcher
        self._robots = Robots(fetcher)
        self._browser = Browser(fetcher)
        self._start = start
        self._site: tuple[str, int | None] | None = None
        self._topics = {word[:5] for word in re.findall(r"\w{4,}", about.lower())}
        self._seen = {canonical(start)}
        self._queue: list[tuple[int, int, int, str]] = [(0, 0, 0, start)]
        self._readings: dict[int, Reading] = {}
        self._failures: list[Failure] = []
        self._barred: list[str] = []
        self._requested = 0
        self._downloads = asyncio.Semaphore(DOWNLOADS)
        self._drawings = asyncio.Semaphore(DRAWINGS)

    async def run(self) -> Crawl:
        settings = self._fetcher.settings
        visits: set[asyncio.Task[None]] = set()
        try:
            async with asyncio.timeout(settings.crawl_seconds):
                await self._explore(visits)
            limit = f"{settings.crawl_pages} pages (FOOTNOTE_CRAWL_PAGES)" if self._queue else ""
        except TimeoutError:
            limit = f"{settings.crawl_seconds:g} s (FOOTNOTE_CRAWL_SECONDS)"
        finally:
            for visit in visits:
                visit.cancel()
            await asyncio.gather(*visits, return_exceptions=True)
            await self._browser.close()
        # One page is often served under several addresses.
        distinct: dict[str, Reading] = {}
        for _, reading in sorted(self._readings.items()):
            distinct.setdefault(content_id(*(block.text for block in reading.blocks)), reading)
        left = len(self._queue) + len(visits)
        note = f"The crawl stopped at its limit of {limit} with {left} pages unread, so items may be missing."
        return Crawl(
            readings=tuple(distinct.values()),
            failures=tuple(self._failures),
            note=note if limit else "",
            barred=tuple(self._barred),
        )

    async def _explore(self, visits: set[asyncio.Task[None]]) -> None:
        most = self._fetcher.settings.crawl_pages
        while True:
            while self._queue and self._requested < most and len(visits) < DOWNLOADS + DRAWINGS:
                _, order, depth, url = heapq.heappop(self._queue)
                self._requested += 1
                visits.add(asyncio.create_task(self._visit(url, order, depth)))
            if not visits:
                return
            done, _ = await asyncio.wait(visits, return_when=asyncio.FIRST_COMPLETED)
            visits -= done
            for visit in done:
                visit.result()

    async def _visit(self, url: str, order: int, depth: int) -> None:
        try:
            await self._read(url, order, depth)
        except OffSite:
            return
        except SourceFailed as error:
            if isinstance(error, Barred) and depth:
                self._barred.append(url)
            else:
                self._failures.append(Failure(name=url, reason=str(error)))

    async def _read(self, url: str, order: int, depth: int) -> None:
        # Menus and the footer repeat on every page, so only the first keeps them.
        scope: Scope = "content" if depth else "everything"
        async with self._downloads:
            page, response = await self._fetcher.page(url, scope, self._may_open)
        landed = str(response.url)
        self._seen.add(canonical(landed))
        if not depth:
            self._site = _site(landed)
            await self._follow_sitemaps(landed)
        if page.scripted and not page.notice:
            # What was served is kept meanwhile, in case time runs out or there is no browser.
            await self._follow(page.reading.links, depth + 1)
            if page.reading.blocks and not page.waiting:
                self._readings[order] = page.reading
            async with self._drawings:
                page = await self._browser.draw(response, scope, self._may_load)
        await self._follow(page.reading.links, depth + 1)
        if page.reading.blocks or page.notice or not page.reading.links:
            self._readings[order] = evidence(page)

    async def _may_open(self, url: str) -> None:
        # The first address may redirect anywhere: where it lands is the site.
        if self._site and _site(url) != self._site:
            raise OffSite("The page leads to another site.")
        await self._robots.check(url)
        if delay := (await self._robots.rules(url)).crawl_delay(AGENT):
            async with shared_pace(site_of(url), Rate(1, delay), urlsplit(url).netloc).turn(float("inf")):
                pass

    async def _may_load(self, url: str) -> None:
        if _site(url) == self._site:
            await self._robots.check(url)

    async def _follow(self, links: tuple[Link, ...], depth: int) -> None:
        for link in links:
            path = urlsplit(link.url).path
            if _site(link.url) != self._site or NO_TEXT.search(path) or canonical(link.url) in self._seen:
                continue
            self._seen.add(canonical(link.url))
            try:
                await self._robots.check(link.url)
            except Barred:
                self._barred.append(link.url)
            except SourceFailed as error:
                self._failures.append(Failure(name=link.url, reason=str(error)))
            else:
                heapq.heappush(self._queue, (depth - self._promise(link), len(self._seen), depth, link.url))

    def _promise(self, link: Link) -> int:
        """How many levels a link moves up the queue, so that a limit cuts off the least likely pages."""
        path, section = urlsplit(link.url).path, urlsplit(self._start).path.rstrip("/")
        words = {word[:5] for word in re.findall(r"\w{4,}", f"{path} {link.text}".lower())}
        return 2 * bool(self._topics & words) + 2 * bool(section and path.startswith(section))

    async def _follow_sitemaps(self, home: str) -> None:
        """Sitemaps list pages that no link leads to. A site is whole without one, so failures pass."""
        sitemaps = list((await self._robots.rules(home)).sitemaps) or [urljoin(home, "/sitemap.xml")]
        for _ in range(MAX_SITEMAPS):
            if not sitemaps:
                return
            try:
                listing = (await self._fetcher.request(urljoin(home, sitemaps.pop(0)), self._may_open)).text
            except SourceFailed:
                continue
            found = re.findall(r"<loc>([^<]+)</loc>", listing[:500_000])
            urls = [url for place in found if (url := absolute(html.unescape(place)))]
            if "<sitemapindex" in listing[:2000]:
                sitemaps += urls
            else:
                await self._follow(tuple(Link(url=url) for url in urls[:1000]), SITEMAP_DEPTH)
