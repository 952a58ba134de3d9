"""Tavily."""

from core.schemas.evidence import Hit
from core.sources.http.pacing import Rate
from core.sources.http.services import Endpoint, Services
from core.sources.search.service import SearchRequest, SearchService, hit, revealed


async def search(services: Services, asked: SearchRequest) -> list[Hit | None]:
    key = revealed(services.settings.tavily_api_key)
    url = services.settings.tavily_url.rstrip("/") + "/search"
    filters = {
        "time_range": asked.filters.recency,
        "include_domains": asked.filters.include_domains,
        "exclude_domains": asked.filters.exclude_domains,
    }
    reply = await services.call(
        Endpoint("Tavily", url, Rate(100, 60), key, "Check TAVILY_API_KEY."),
        headers={"Authorization": f"Bearer {key}"},
        body={"query": asked.words(), "max_results": min(asked.limit, 20), "search_depth": "basic"}
        | {name: value for name, value in filters.items() if value},
    )
    return [
        hit(r.get("url"), r.get("title"), r.get("content"), r.get("published_date")) for r in reply["results"]
    ]


SERVICE = SearchService(
    "Tavily", search, lambda s: s.tavily_url if s.tavily_api_key else None, "TAVILY_API_KEY"
)
