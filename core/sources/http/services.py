"""Calls to JSON services at addresses that the operator configured, which may therefore be private."""

import asyncio
from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import dataclass, field
from typing import Any

import httpx
from opentelemetry.instrumentation.utils import suppress_http_instrumentation

from core.schemas.errors import SourceFailed
from core.settings import Settings
from core.sources.http.client import MB, retry_after, send
from core.sources.http.pacing import Rate, shared_pace

ATTEMPTS = 3
LONGEST_WAIT = 8
LONGEST_HOLD = 600
THROTTLING = (202, 429)
PASSING = (500, 502, 503, 504)


@dataclass(frozen=True)
class Endpoint:
    name: str
    url: str
    rate: Rate = field(default_factory=Rate)
    key: str = field(default="", repr=False)
    """Never shown, even if the service quotes it back."""
    if_refused: str = ""
    """The remedy for a 401 or a 403."""
    seconds: float | None = None
    is_json: bool = True


@dataclass(frozen=True)
class Services:
    settings: Settings
    client: httpx.AsyncClient

    async def call(
        self,
        endpoint: Endpoint,
        params: Mapping[str, Any] | None = None,
        headers: Mapping[str, str] | None = None,
        body: Mapping[str, Any] | None = None,
    ) -> Any:
        """The service's JSON reply, or its text. Waits its turn, and retries briefly when throttled."""
        request = self._request(endpoint, params, headers, body)
        pace = shared_pace(endpoint.name, endpoint.rate, _operator(request.url))
        # Not PydanticAI's retrying transport: a pause that one run is asked for must hold for all of them.
        for attempt in range(ATTEMPTS):
            async with pace.turn(LONGEST_WAIT):
                response = await self._send(endpoint, request)
            if response.status_code not in THROTTLING + PASSING:
                break
            wait = retry_after(response) or self.settings.retry_seconds * 2**attempt / 2
            if response.status_code in THROTTLING:
                pace.hold(min(wait, LONGEST_HOLD))
            if wait > LONGEST_WAIT or attempt == ATTEMPTS - 1:
                break
            await asyncio.sleep(wait)
        if response.status_code != 200:
            raise SourceFailed(_refusal(endpoint, response))
        if not endpoint.is_json:
            return response.text
        try:
            return await asyncio.to_thread(response.json) if len(response.content) > MB else response.json()
        except ValueError:
            raise SourceFailed(f"{endpoint.name} answered with something other than JSON.") from None

    def _request(
        self,
        endpoint: Endpoint,
        params: Mapping[str, Any] | None,
        headers: Mapping[str, str] | None,
        body: Mapping[str, Any] | None,
    ) -> httpx.Request:
        given = {name: value for name, value in (params or {}).items() if value is not None}
        try:
            url = httpx.URL(endpoint.url).copy_merge_params(given)
            return self.client.build_request("POST" if body else "GET", url, headers=headers, json=body)
        except (httpx.InvalidURL, ValueError):
            raise SourceFailed(f"The address or key set for {endpoint.name} is malformed.") from None

    async def _send(self, endpoint: Endpoint, request: httpx.Request) -> httpx.Response:
        seconds = endpoint.seconds or self.settings.fetch_seconds
        # HTTP instrumentation records query strings.
        with suppress_http_instrumentation() if "api_key" in request.url.params else nullcontext():
            try:
                response = await send(self.client, request, seconds)
                # A key must not follow a redirect to another host.
                if (moved := response.next_request) and moved.url.host == request.url.host:
                    response = await send(self.client, moved, seconds)
            except SourceFailed as error:
                raise SourceFailed(f"{endpoint.name} failed. {error}") from None
        return response


def _operator(url: httpx.URL) -> str:
    """A service's hosts share one quota: www.sec.gov and data.sec.gov are both sec.gov."""
    return f"{'.'.join(url.host.split('.')[-2:])}:{url.port}"


def _refusal(endpoint: Endpoint, response: httpx.Response) -> str:
    status = response.status_code
    if status in THROTTLING:
        cause, remedy = "is throttling requests or its quota is spent", "Try again later."
    elif status in (401, 403):
        cause, remedy = "refused the request", endpoint.if_refused
    else:
        cause, remedy = "answered with an error", ""
    try:
        said = quoted(endpoint, _message(response.json()))
    except ValueError:
        said = ""
    return f"{endpoint.name} {cause} (HTTP {status}{': ' + said if said else ''}). {remedy}".strip()


def quoted(endpoint: Endpoint, message: str) -> str:
    """A service's own words, short and without the key."""
    return " ".join((message.replace(endpoint.key, "***") if endpoint.key else message).split())[:200]


def _message(reply: object) -> str:
    if isinstance(reply, dict):
        return next(
            filter(None, (_message(reply.get(k)) for k in ("detail", "reason", "message", "error"))), ""
        )
    return reply if isinstance(reply, str) else ""
