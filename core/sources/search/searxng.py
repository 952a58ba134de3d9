"""SearXNG, usually the operator's own instance, so no rate limit is assumed."""

import re

from core.schemas.errors import SourceFailed
from core.schemas.evidence import Hit
from core.sources.http.services import Endpoint, Services, quoted
from core.sources.search.service import SearchRequest, SearchService, hit


async def search(services: Services, asked: SearchRequest) -> list[Hit | None]:
    endpoint = Endpoint(
        "SearXNG",
        (services.settings.searxng_url or "").rstrip("/").removesuffix("/search") + "/search",
        if_refused="Add json to search.formats in the instance's settings.yml.",
    )
    # A word that starts with "!" or ":" would choose an engine or a language, or redirect.
    query = re.sub(r"(?<!\S)[!:]+", "", asked.with_sites())
    reply = await services.call(endpoint, {"q": query, "format": "json", "time_range": asked.filters.recency})
    if not reply["results"] and (silent := reply.get("unresponsive_engines")):
        engines = ", ".join(engine if isinstance(engine, str) else ": ".join(engine) for engine in silent)
        raise SourceFailed(f"SearXNG's engines did not answer ({quoted(endpoint, engines)}).")
    return [
        hit(r.get("url"), r.get("title"), r.get("content"), r.get("publishedDate")) for r in reply["results"]
    ]


SERVICE = SearchService("SearXNG", search, lambda settings: settings.searxng_url, "FOOTNOTE_SEARXNG_URL")
