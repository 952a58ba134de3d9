"""Downloads an address and reads it with the reader that its content calls for."""

import asyncio
import mimetypes
import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from email.message import Message
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

import httpx

from core.schemas.errors import SourceFailed, UnreadableFile
from core.schemas.evidence import Reading
from core.schemas.record import content_id
from core.settings import Settings
from core.sources.credibility import rated
from core.sources.http.addresses import absolute, site_of, within
from core.sources.http.client import retry_after, send
from core.sources.http.pacing import Rate, shared_pace
from core.threads import in_thread

if TYPE_CHECKING:
    from core.sources.html import Scope, WebPage

Check = Callable[[str], Awaitable[None]]
"""Called with every address before it is requested. Raises SourceFailed to forbid it."""

MAX_REDIRECTS = 8
LONGEST_WAIT = 3
SEC_RATE = Rate(5, 1)
MARKUP = re.compile(
    rb"(\xef\xbb\xbf)?\s*<(!doctype html|!--|\?xml[^>]*>\s*<(!|html)|html|head|body|document>)", re.I
)
NOT_MARKUP = (b"%PDF-", b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x1f\x8b", b"\x89PNG", b"\xff\xd8\xff", b"GIF8")
REFUSALS = {
    202: "The site answered with a bot check or is throttling requests",
    401: "The page needs a login",
    402: "The page is behind a paywall",
    403: "The site refused the request",
    404: "The page does not exist",
    410: "The page no longer exists",
    429: "The site is throttling requests",
}


@dataclass(frozen=True)
class Fetcher:
    settings: Settings
    client: httpx.AsyncClient

    async def request(
        self,
        url: str,
        check: Check | None = None,
        *,
        method: str = "GET",
        headers: dict[str, str] | None = None,
        body: bytes | None = None,
    ) -> httpx.Response:
        """The reply at the end of the redirects, whatever its status. Each hop is checked like the first."""
        try:
            request = self.client.build_request(method, url, headers=headers, content=body)
        except (httpx.InvalidURL, UnicodeError):
            raise SourceFailed(f"{url[:200]} is not a valid address.") from None
        seconds = self.settings.fetch_seconds
        for _ in range(MAX_REDIRECTS + 1):
            if not (address := absolute(str(request.url))):
                raise SourceFailed("Only http and https addresses can be read.")
            if check:
                await check(address)
            response = await self._send(request, seconds)
            if response.next_request is None:
                return response
            request = response.next_request
        raise SourceFailed("The address redirects in a loop.")

    async def _send(self, request: httpx.Request, seconds: float) -> httpx.Response:
        if not within(str(request.url), ["sec.gov"]):
            return await send(self.client, request, seconds)
        # The SEC blocks for ten minutes at ten requests a second. The rest is for its data service.
        async with shared_pace("sec.gov", SEC_RATE).turn(seconds):
            return await send(self.client, request, seconds)

    async def download(self, url: str, check: Check | None = None) -> httpx.Response:
        response = await self.request(url, check)
        if response.status_code in (202, 429, 502, 503):
            wait = retry_after(response) or self.settings.retry_seconds / 2
            if wait <= LONGEST_WAIT:
                await asyncio.sleep(wait)
                response = await self.request(url, check)
        if (status := response.status_code) not in (200, 203):
            raise SourceFailed(f"{REFUSALS.get(status, 'The site answered with an error')} (HTTP {status}).")
        return response

    async def page(
        self, url: str, scope: "Scope", check: Check | None = None
    ) -> tuple["WebPage", httpx.Response]:
        """The page as served, before any script has run, and the reply that it came in."""
        for _ in range(3):
            response = await self.download(url, check)
            page = await in_thread(_read, response, scope)
            if page.moved_to in (None, str(response.url)):
                return page, response
            url = str(page.moved_to)
        raise SourceFailed("The address redirects in a loop.")


def evidence(page: "WebPage") -> Reading:
    """The page's reading, unless it is a notice or empty."""
    if page.notice:
        raise SourceFailed(page.notice)
    if not page.reading.blocks:
        raise SourceFailed("The page has no text.")
    return page.reading


def _read(response: httpx.Response, scope: "Scope") -> "WebPage":
    # Imported here, in a thread, because loading the readers would hold up the event loop.
    from core.sources.files import read_file
    from core.sources.html import WebPage, read_page
    from core.sources.html.notices import notice

    url, content = str(response.url), response.content
    media_type = response.headers.get("content-type", "").split(";")[0].strip().lower()
    labelled = "html" in media_type and b"<" in content[:1024] and not content.lstrip().startswith(NOT_MARKUP)
    if labelled or MARKUP.match(content) or not content.strip():
        return read_page(content, url, scope=scope, content_type=response.headers.get("content-type"))
    name = _file_name(response, media_type)
    try:
        reading = read_file(name, content)
    except UnreadableFile as error:
        raise SourceFailed(str(error)) from None
    source = reading.source.model_copy(
        update={
            "id": content_id(url, content),
            "url": url,
            "kind": "page" if reading.source.kind == "file" else reading.source.kind,
            "publisher": reading.source.publisher or site_of(url),
            "retrieved": datetime.now(UTC),
        }
    )
    text = "\n".join(block.text for block in reading.blocks)
    return WebPage(reading.model_copy(update={"source": rated(source)}), notice=notice("", text))


def _file_name(response: httpx.Response, media_type: str) -> str:
    """Names the source, and tells CSV from plain text, which their content cannot."""
    header = Message()
    header["content-disposition"] = response.headers.get("content-disposition", "")
    name = PurePosixPath(header.get_filename() or response.url.path).name or response.url.host
    suffix = mimetypes.guess_extension(media_type) if media_type.startswith("text/") else None
    return name + suffix if suffix in (".csv", ".tsv") and not name.lower().endswith(suffix) else name
