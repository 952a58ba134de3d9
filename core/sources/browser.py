"""Draws pages that need JavaScript.

Chromium has no network of its own. Each request that a page makes is handed to the fetcher, so the rules on
private addresses, redirects, sizes and robots.txt hold inside the browser exactly as they do outside it.
"""

import asyncio
import logging
import os
import shutil
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass, replace
from importlib.util import find_spec
from typing import TYPE_CHECKING

import httpx

from core.schemas.errors import SourceFailed
from core.settings import Settings
from core.sources.fetch import Check, Fetcher
from core.sources.http.client import MAX_TEXT_BYTES
from core.sources.http.pacing import Rate, shared_pace

if TYPE_CHECKING:
    from playwright import async_api as playwright

    from core.sources.html import Scope, WebPage

INSTALL = 'Install Chromium and the browser extra: pip install "footnote[browser]".'
NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
FLAGS = [
    # Whatever escapes the routing below (prefetch, a worker's socket, WebRTC) finds no host.
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--no-proxy-server",
    "--disable-quic",
    "--disable-gpu",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
BROWSERS = Rate(at_once=3)
NEEDED = ("document", "script", "xhr", "fetch")
MAX_REQUESTS = 150
SETTLING_ROUNDS = 6
ROUND_MILLISECONDS = 2500
PASSED_ON = ("content-type", "access-control-allow-origin", "access-control-allow-credentials")
NOT_SENT = ("user-agent", "accept-encoding", "host", "content-length", "connection", "cookie")


def chromium(settings: Settings) -> str | None:
    return next(filter(None, map(shutil.which, [settings.chromium] if settings.chromium else NAMES)), None)


def installed() -> bool:
    return find_spec("playwright") is not None


class Browser:
    """Starts Chromium when a page first needs it."""

    def __init__(self, fetcher: Fetcher) -> None:
        self._fetcher = fetcher
        self._stack = AsyncExitStack()
        self._starting: asyncio.Task[playwright.Browser] | None = None

    async def close(self) -> None:
        if self._starting:
            # Cancelling a launch would leave its processes behind.
            await asyncio.gather(self._starting, return_exceptions=True)
        await self._stack.aclose()

    async def draw(self, response: httpx.Response, scope: "Scope", check: Check | None = None) -> "WebPage":
        """The page of a downloaded reply, after its scripts have run."""
        if not installed():
            raise SourceFailed(f"The page needs JavaScript. {INSTALL}")
        from playwright.async_api import Error

        from core.sources.html import read_page

        self._starting = self._starting or asyncio.create_task(self._start())
        browser = await asyncio.shield(self._starting)
        seconds = self._fetcher.settings.fetch_seconds
        try:
            context = await browser.new_context(service_workers="block", accept_downloads=False)
            try:
                async with asyncio.timeout(seconds):
                    markup, url = await _Visit(self._fetcher, response, check).run(context, seconds)
            finally:
                await context.close()
        except TimeoutError:
            raise SourceFailed(f"The page's scripts did not finish within {seconds:g} s.") from None
        except Error:
            raise SourceFailed("The browser could not draw the page.") from None
        page = await asyncio.to_thread(read_page, markup[:MAX_TEXT_BYTES], url, scope=scope)
        return replace(
            page, notice=page.notice or ("The page's scripts drew nothing." if page.waiting else None)
        )

    async def _start(self) -> "playwright.Browser":
        from playwright.async_api import Error, async_playwright

        settings = self._fetcher.settings
        await self._stack.enter_async_context(
            shared_pace("The browser", BROWSERS).turn(settings.fetch_seconds)
        )
        driver = await self._stack.enter_async_context(async_playwright())
        path = chromium(settings) or settings.chromium
        # Chromium's sandbox cannot start as root, or in most containers.
        for sandbox in (False,) if hasattr(os, "geteuid") and os.geteuid() == 0 else (True, False):
            try:
                browser = await driver.chromium.launch(
                    executable_path=path, args=FLAGS, chromium_sandbox=sandbox
                )
            except Error:
                logging.getLogger(__name__).info("Chromium did not start (sandbox: %s)", sandbox)
            else:
                self._stack.push_async_callback(browser.close)
                return browser
        raise SourceFailed(
            "The page needs JavaScript, and Chromium did not start. Install it or set FOOTNOTE_CHROMIUM."
        )


@dataclass
class _Visit:
    fetcher: Fetcher
    first: httpx.Response | None
    check: Check | None
    requests: int = 0
    pending: int = 0
    refusal: SourceFailed | None = None
    landed: str | None = None

    async def run(self, context: "playwright.BrowserContext", seconds: float) -> tuple[str, str]:
        from playwright.async_api import Error

        assert self.first
        patience = asyncio.get_running_loop().time() + seconds / 2
        await context.route("**/*", self._answer)
        await context.route_web_socket("**/*", lambda socket: socket.close())
        await context.clock.install()
        page = await context.new_page()
        await page.goto(str(self.first.url), wait_until="commit", timeout=0)
        text = None
        for _ in range(SETTLING_ROUNDS):
            before, requests = text, self.requests
            # A script may navigate away in the middle of a round.
            with suppress(Error):
                await page.wait_for_load_state("domcontentloaded", timeout=seconds * 500)
                await page.evaluate("window.scrollTo(0, document.documentElement.scrollHeight)")
                # The page's timers are run forward, so a delayed drawing costs no real time.
                await context.clock.run_for(ROUND_MILLISECONDS)
            await asyncio.sleep(0.03)
            while self.pending and asyncio.get_running_loop().time() < patience:
                await asyncio.sleep(0.03)
            if self.refusal:
                raise self.refusal
            with suppress(Error):
                text = await page.evaluate("document.body?.innerText")
            if (text, self.requests) == (before, requests):
                break
        return await page.content(), self.landed or page.url

    async def _answer(self, route: "playwright.Route") -> None:
        from playwright.async_api import Error

        self.requests += 1
        self.pending += 1
        try:
            # The page may have closed while its request was under way.
            with suppress(Error):
                if response := await self._fetch(route.request):
                    headers = {name: response.headers[name] for name in PASSED_ON if name in response.headers}
                    await route.fulfill(status=response.status_code, headers=headers, body=response.content)
                else:
                    await route.abort()
        finally:
            self.pending -= 1

    async def _fetch(self, request: "playwright.Request") -> httpx.Response | None:
        if first := self.first:
            self.first = None
            return first
        if request.resource_type not in NEEDED or self.requests > MAX_REQUESTS:
            return None
        leaves = request.is_navigation_request() and request.frame.parent_frame is None
        leaves = leaves and request.frame.page is request.frame.page.context.pages[0]
        # A frame's text is not part of the page's; its address is among the page's links.
        if request.resource_type == "document" and not leaves:
            return None
        try:
            if leaves:
                response = await self.fetcher.download(request.url, self.check)
                self.landed = str(response.url)
                return response
            headers = {name: value for name, value in request.headers.items() if name not in NOT_SENT}
            return await self.fetcher.request(
                request.url, self.check, method=request.method, headers=headers, body=request.post_data_buffer
            )
        except SourceFailed as error:
            self.refusal = error if leaves else self.refusal
            return None
