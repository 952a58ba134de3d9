"""Brave Search."""

from core.schemas.evidence import Hit
from core.sources.http.pacing import Rate
from core.sources.http.services import Endpoint, Services
from core.sources.search.service import SearchRequest, SearchService, hit, revealed


async def search(services: Services, asked: SearchRequest) -> list[Hit | None]:
    key = revealed(services.settings.brave_api_key)
    url = services.settings.brave_url.rstrip("/") + "/res/v1/web/search"
    recency = asked.filters.recency
    reply = await services.call(
        Endpoint("Brave", url, Rate(1, 1), key, "Check BRAVE_API_KEY."),
        params={
            "q": asked.with_sites(),
            "count": min(asked.limit, 20),
            "freshness": f"p{recency[0]}" if recency else None,
            "text_decorations": "false",
        },
        headers={"X-Subscription-Token": key, "Accept": "application/json"},
    )
    results = (reply.get("web") or {}).get("results", [])
    return [hit(r.get("url"), r.get("title"), r.get("description"), r.get("page_age")) for r in results]


SERVICE = SearchService("Brave", search, lambda s: s.brave_url if s.brave_api_key else None, "BRAVE_API_KEY")
