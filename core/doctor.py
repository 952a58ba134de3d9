"""Tries each part of the setup with one small call, and says what to fix."""

import asyncio
import time
from collections.abc import AsyncIterable, Awaitable, Callable
from contextlib import closing
from functools import partial

import httpx
from pydantic import BaseModel
from pydantic_ai import Agent, UsageLimits

from core.models import choice, gemini
from core.models.faults import MODEL_ERRORS, diagnose
from core.models.local import machine
from core.schemas.errors import FootnoteError
from core.schemas.runs import Readiness
from core.settings import Settings, unknown_names
from core.sources import browser, mcp_servers, search
from core.sources.fetch import Fetcher
from core.sources.web import Web
from core.store.database import open_database
from core.store.redaction import Redactor

SECONDS = 20
LEAST_MEMORY, LEAST_DISK = 1e9, 2e8
SCRIPTED_PAGE = (
    b"<html><body><script>document.write('<p>' + 'Drawn by a script. '.repeat(30))</script></body></html>"
)

Trial = Callable[[], Awaitable[str]]
"""Returns what it found. Raises FootnoteError with what to fix."""


class Greeting(BaseModel):
    word: str


async def examine(settings: Settings) -> list[Readiness]:
    """A line for each part of the deployment, all tried at once."""
    lines = [Readiness(name="Settings", ready=False, detail=warning) for warning in unknown_names()]
    trials: dict[str, Trial] = {}
    for name, trials_of in (("Model", _models), ("Search", _searches), ("MCP servers", _servers)):
        try:
            trials |= trials_of(settings)
        except FootnoteError as error:
            lines.append(Readiness(name=name, ready=False, detail=str(error)))
    trials |= {
        "Database": lambda: asyncio.to_thread(_try_database, settings),
        "Browser": partial(_try_browser, settings),
        "Memory and disk": lambda: asyncio.to_thread(_try_machine, settings),
    }
    redact = Redactor.of(settings)
    return [*lines, *await asyncio.gather(*(_outcome(*trial, redact) for trial in trials.items()))]


async def examine_key(settings: Settings, api_key: str, model: str) -> Readiness:
    """The line for a visitor's own key and model."""
    return await _outcome(
        model, partial(_try_model, settings, model, api_key), Redactor.of(settings, api_key)
    )


async def _outcome(name: str, trial: Trial, redact: Redactor) -> Readiness:
    try:
        async with asyncio.timeout(SECONDS):
            return Readiness(name=name, ready=True, detail=redact(await trial()))
    except TimeoutError:
        detail = f"No answer came within {SECONDS} s. Check its address and the network, and try again."
    except FootnoteError as error:
        detail = redact(str(error))
    return Readiness(name=name, ready=False, detail=detail)


def _models(settings: Settings) -> dict[str, Trial]:
    return {name: partial(_try_model, settings, name) for name in choice.names_in_use(settings)}


def _searches(settings: Settings) -> dict[str, Trial]:
    services = search.chosen(settings) if settings.web else []
    return {service.name: partial(_try_search, settings, service.name) for service in services}


def _servers(settings: Settings) -> dict[str, Trial]:
    async def list_tools(name: str, server: mcp_servers.McpServer) -> str:
        tools = await mcp_servers.tools_of(name, server, settings.fetch_seconds)
        return f"Researchers may call {', '.join(tool.name for tool in tools)}."

    servers = mcp_servers.configured(settings) if settings.web else {}
    return {f"MCP server {name}": partial(list_tools, name, server) for name, server in servers.items()}


async def _try_model(settings: Settings, name: str, api_key: str | None = None) -> str:
    """The local model is not tried, since that could start a download of gigabytes."""
    if name.startswith("local:"):
        if not (state := choice.state_of(name)).ready:
            raise FootnoteError(state.detail)
        return state.detail
    async with choice.Models(settings, api_key, name) as models:
        # An SDK takes a second to import, which would count against the other trials.
        chosen = await asyncio.to_thread(models.named, name)
        started = time.monotonic()
        await _greet(chosen)
    found = f"Answered in {time.monotonic() - started:.1f} s."
    if chosen.small:
        found += f" Its window of {chosen.context_tokens:,} tokens allows only basic reports."
        found += " If the server's is larger, set FOOTNOTE_CONTEXT_TOKENS."
    free = name.startswith("google:") and not (api_key or settings.gemini_paid)
    return f"{found} {gemini.FREE_TIER_NOTICE}" if free else found


async def _greet(chosen: choice.Choice) -> None:
    """Asks as a researcher does, streamed and typed and with a tool on offer, since servers refuse each."""

    def search_files(keywords: str) -> str:
        """Not needed for a greeting."""
        return "Nothing."

    async def drain(_: object, events: AsyncIterable[object]) -> None:
        async for _ in events:
            pass

    agent = Agent(
        chosen.model,
        output_type=chosen.output(Greeting, chosen.tools),
        tools=[search_files] if chosen.tools else [],
        model_settings=chosen.settings | {"max_tokens": 2000 if chosen.thinks else 100},
    )
    try:
        await agent.run("Say hello.", usage_limits=UsageLimits(request_limit=3), event_stream_handler=drain)
    except MODEL_ERRORS as error:
        fault = diagnose(error)
        raise FootnoteError(f"It {fault.cause}. {fault.remedy}") from None


async def _try_search(settings: Settings, name: str) -> str:
    async with Web(settings.model_copy(update={"search_services": (name,)})) as web:
        results = await web.search("inflation", limit=3)
    if results.failures:
        raise FootnoteError(f"{results.failures[0].reason} FOOTNOTE_SEARCH_SERVICES can leave it out.")
    return f"Answered, with {len(results.hits)} hits."


def _try_database(settings: Settings) -> str:
    with closing(open_database(settings)) as database, database.write():
        return f"{'SQLite' if database.is_sqlite else 'PostgreSQL'} is up to date and can be written."


async def _try_browser(settings: Settings) -> str:
    if not (settings.chromium or (browser.installed() and browser.chromium(settings))):
        return f"None, so pages that need JavaScript are left out. {browser.INSTALL}"
    # The page is handed to the browser, and asks for nothing.
    request = httpx.Request("GET", "https://doctor.invalid/")
    page = httpx.Response(200, headers={"content-type": "text/html"}, content=SCRIPTED_PAGE, request=request)
    async with httpx.AsyncClient() as client:
        chromium = browser.Browser(Fetcher(settings, client))
        try:
            drawn = await chromium.draw(page, "main")
        finally:
            await chromium.close()
    if not drawn.reading.blocks:
        raise FootnoteError("Chromium started, but ran no script. Name another in FOOTNOTE_CHROMIUM.")
    return "Chromium drew a page."


def _try_machine(settings: Settings) -> str:
    memory, disk = machine.memory(), machine.free_disk(settings.data_dir)
    held = machine.size(memory) if memory else "An unknown amount"
    found = f"{held} of memory, and {machine.size(disk)} of free disk."
    if memory and memory < LEAST_MEMORY:
        raise FootnoteError(f"{found} Long filings need {machine.size(LEAST_MEMORY)} of memory.")
    if disk < LEAST_DISK:
        raise FootnoteError(f"{found} Free some space, or move FOOTNOTE_DATA_DIR.")
    return found
