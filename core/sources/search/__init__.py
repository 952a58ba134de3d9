"""Searching all configured services at once. A new service is one module and one entry in SERVICES."""

import asyncio
import time

from pydantic import TypeAdapter

from core.schemas.errors import FootnoteError, SourceFailed
from core.schemas.evidence import Failure, Hit
from core.schemas.record import content_id
from core.settings import Settings
from core.sources.http.memory import Memory
from core.sources.http.services import Services
from core.sources.search import brave, ddgs, searxng, serpapi, tavily, wikipedia
from core.sources.search.merge import merge, passes
from core.sources.search.service import Results, SearchRequest, SearchService

SERVICES = (searxng.SERVICE, tavily.SERVICE, brave.SERVICE, serpapi.SERVICE, ddgs.SERVICE, wikipedia.SERVICE)
HITS = TypeAdapter(tuple[Hit, ...])
# How long the others are awaited once a service has found something. Wikipedia alone earns twice this.
GRACE_SECONDS = 3.0
NEWS_SECONDS = 3600


def chosen(settings: Settings) -> list[SearchService]:
    """The services that the settings name, or else all that are configured."""
    if settings.search_services is None:
        return [service for service in SERVICES if service.address(settings)]
    names = {name.lower() for name in settings.search_services}
    known = [service.name.lower() for service in SERVICES]
    if unknown := names.difference(known):
        raise FootnoteError(
            f"FOOTNOTE_SEARCH_SERVICES names {', '.join(sorted(unknown))}. Choose from {', '.join(known)}."
        )
    return [service for service in SERVICES if service.name.lower() in names]


async def search(services: Services, memory: Memory, asked: SearchRequest) -> Results:
    tasks = {
        asyncio.create_task(_ask(service, services, memory, asked)): service
        for service in chosen(services.settings)
    }
    started = time.monotonic()
    deadline = started + services.settings.fetch_seconds
    answers: dict[str, Results] = {}
    waiting = set(tasks)
    try:
        while waiting and (left := deadline - time.monotonic()) > 0:
            done, waiting = await asyncio.wait(waiting, timeout=left, return_when=asyncio.FIRST_COMPLETED)
            for task in done:
                answer = answers[tasks[task].name] = task.result()
                if answer.hits:
                    grace = GRACE_SECONDS * (1 if tasks[task].whole_web else 2)
                    deadline = min(deadline, time.monotonic() + grace)
    finally:
        for task in waiting:
            task.cancel()
    late = f"was too slow or throttled, and was left out after {time.monotonic() - started:.0f} s."
    results = [answers.get(s.name) or _failed(s, f"{s.name} {late}") for s in tasks.values()]
    return Results(
        hits=merge([result.hits for result in results], asked.limit),
        failures=tuple(failure for result in results for failure in result.failures),
    )


async def _ask(service: SearchService, services: Services, memory: Memory, asked: SearchRequest) -> Results:
    if not (address := service.address(services.settings)):
        return _failed(service, f"{service.name} is not configured. Set {service.needs}.")

    async def produce() -> tuple[Hit, ...]:
        try:
            found = await service.search(services, asked)
        except (AttributeError, KeyError, TypeError):
            raise SourceFailed(f"{service.name} answered in a form that is not its documented one.") from None
        hits = [hit for hit in found if hit and passes(hit, asked.filters)]
        return tuple(hit.model_copy(update={"services": (service.name,)}) for hit in hits[: 2 * asked.limit])

    key = content_id(service.name, address, asked.query, asked.limit, asked.filters.model_dump_json())
    seconds = NEWS_SECONDS if asked.filters.recency in ("day", "week") else None
    try:
        return Results(hits=await memory.once(f"search:{key}", HITS, produce, seconds=seconds))
    except SourceFailed as error:
        return _failed(service, str(error))


def _failed(service: SearchService, reason: str) -> Results:
    return Results(failures=(Failure(name=service.name, reason=reason),))
