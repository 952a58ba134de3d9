"""HTTP clients, and one request with a bounded reply."""

import asyncio
import logging
import re
import ssl
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import cache

import httpx

from core.schemas.errors import SourceFailed
from core.settings import Settings
from core.sources.http.addresses import public_addresses

AGENT = "Footnote"
MB = 1024 * 1024
MAX_TEXT_BYTES = 30 * MB
MAX_FILE_BYTES = 100 * MB
CONNECT_SECONDS = 8


def _hide_keys(record: logging.LogRecord) -> bool:
    """httpx logs each address in full, and SerpAPI takes its key in the address."""
    if isinstance(record.args, tuple):
        record.args = tuple(
            arg.copy_with(userinfo=b"").copy_remove_param("api_key") if isinstance(arg, httpx.URL) else arg
            for arg in record.args
        )
    return True


logging.getLogger("httpx").addFilter(_hide_keys)


@cache
def _tls() -> ssl.SSLContext:
    """Loading the root certificates takes tens of milliseconds, so all clients share one context."""
    return httpx.create_ssl_context()


class PublicOnly(httpx.AsyncBaseTransport):
    """Connects to the very address that was checked, so a second DNS answer cannot swap in a private one.

    PydanticAI's `safe_download` does this for a GET, but follows redirects itself. The crawler must put
    each hop to robots.txt, and the browser's requests include POSTs.
    """

    def __init__(self) -> None:
        # Connections are pooled by IP address, and one verified for a host must not serve its neighbour.
        limits = httpx.Limits(max_keepalive_connections=0)
        self._network = httpx.AsyncHTTPTransport(verify=_tls(), limits=limits)

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        *addresses, last = await public_addresses(request.url.raw_host.decode())
        for address in addresses:
            try:
                return await self._send(request, address)
            except (httpx.ConnectError, httpx.ConnectTimeout):
                continue
        return await self._send(request, last)

    async def _send(self, request: httpx.Request, address: str) -> httpx.Response:
        pinned = httpx.Request(
            request.method,
            request.url.copy_with(host=address),
            headers=request.headers,
            stream=request.stream,
            extensions={**request.extensions, "sni_hostname": request.url.raw_host.decode()},
        )
        return await self._network.handle_async_request(pinned)

    async def aclose(self) -> None:
        await self._network.aclose()


def new_client(settings: Settings, *, public_only: bool) -> httpx.AsyncClient:
    contact = " ".join((settings.contact or "research assistant").split())
    return httpx.AsyncClient(
        verify=_tls(),
        transport=PublicOnly() if public_only else None,
        headers={b"User-Agent": f"{AGENT}/0.1 ({contact})".encode(), b"Accept-Encoding": b"gzip"},
        timeout=httpx.Timeout(None, connect=CONNECT_SECONDS),
    )


async def send(client: httpx.AsyncClient, request: httpx.Request, seconds: float) -> httpx.Response:
    """The whole reply, whatever its status. Errors never quote the request, which may hold a key."""
    try:
        async with asyncio.timeout(seconds):
            response = await client.send(request, stream=True)
            try:
                body = await _body(response)
            finally:
                await response.aclose()
    except (TimeoutError, httpx.TimeoutException):
        raise SourceFailed(f"No complete answer came within {seconds:g} s.") from None
    except httpx.ConnectError as error:
        cause = "its certificate is not valid" if "CERTIFICATE" in str(error) else "it could not be reached"
        raise SourceFailed(f"No connection to {request.url.host}: {cause}.") from None
    except (httpx.HTTPError, httpx.InvalidURL, ssl.SSLError, UnicodeError) as error:
        raise SourceFailed(f"The reply was cut off or malformed ({type(error).__name__}).") from None
    response.headers.pop("content-encoding", None)
    whole = httpx.Response(response.status_code, headers=response.headers, content=body, request=request)
    whole.next_request = response.next_request
    return whole


async def _body(response: httpx.Response) -> bytes:
    textual = re.search("html|json|xml|javascript", response.headers.get("content-type", "").split(".")[0])
    limit = MAX_TEXT_BYTES if textual else MAX_FILE_BYTES
    too_large = SourceFailed(f"The reply is larger than the limit of {limit // MB} MB.")
    declared = response.headers.get("content-length", "")
    # Compression applied twice lets one small chunk unpack to gigabytes before it can be counted.
    if (declared.isdecimal() and int(declared) > limit) or "," in response.headers.get(
        "content-encoding", ""
    ):
        raise too_large
    body = bytearray()
    async for chunk in response.aiter_bytes():
        body += chunk
        if len(body) > limit:
            raise too_large
    return bytes(body)


def retry_after(response: httpx.Response) -> float | None:
    """The seconds that a throttling server asks for, if it says."""
    # Brave lists one figure for each of its windows, shortest first.
    asked = response.headers.get("retry-after") or response.headers.get("x-ratelimit-reset", "").split(",")[0]
    if re.fullmatch(r"\d{1,8}(\.\d+)?", asked):
        return float(asked)
    try:
        return max(
            0.0, (parsedate_to_datetime(asked).replace(tzinfo=UTC) - datetime.now(UTC)).total_seconds()
        )
    except ValueError:
        return None
