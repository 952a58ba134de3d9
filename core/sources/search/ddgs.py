"""ddgs, a library that reads the result pages of several engines without a key."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from core.schemas.errors import SourceFailed
from core.schemas.evidence import Hit
from core.sources.http.pacing import Rate, shared_pace
from core.sources.http.services import LONGEST_WAIT, Services
from core.sources.search.service import SearchRequest, SearchService, hit

RATE = Rate(4, 2, at_once=4)
# Left to choose, the library first asks Wikipedia and Grokipedia. They and Mojeek ignore recency.
ENGINES = "brave,duckduckgo,startpage,yahoo"
# The library blocks for seconds, which would starve the threads that read pages and the cache.
_threads = ThreadPoolExecutor(4, thread_name_prefix="ddgs")


async def search(services: Services, asked: SearchRequest) -> list[Hit | None]:
    pace = shared_pace("ddgs", RATE)
    for _ in range(2):
        async with pace.turn(LONGEST_WAIT):
            results = await asyncio.get_running_loop().run_in_executor(_threads, _ask, asked)
        if results:
            return [hit(r.get("href"), r.get("title"), r.get("body")) for r in results]
        pace.hold(services.settings.retry_seconds)
    # The library reports an engine's 202 or 429 as "No results found", so silence proves nothing.
    raise SourceFailed("ddgs returned nothing twice: its engines are throttling requests or have no match.")


def _ask(asked: SearchRequest) -> list[dict[str, Any]]:
    from ddgs import DDGS
    from ddgs.exceptions import DDGSException, RatelimitException, TimeoutException

    period = asked.filters.recency[0] if asked.filters.recency else None
    try:
        return list(
            DDGS().text(
                asked.with_sites(),
                timelimit=period,
                backend=ENGINES if period else f"{ENGINES},mojeek",
                max_results=asked.limit,
            )
        )
    except RatelimitException:
        return []
    except TimeoutException:
        raise SourceFailed("ddgs timed out.") from None
    except DDGSException as error:
        if "no results" in str(error).lower():
            return []
        raise SourceFailed("ddgs could not reach its engines. Check the network.") from None


SERVICE = SearchService("ddgs", search, lambda settings: "ddgs")
