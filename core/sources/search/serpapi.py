"""Google's results through SerpAPI."""

from core.schemas.errors import SourceFailed
from core.schemas.evidence import Hit
from core.sources.http.pacing import Rate
from core.sources.http.services import Endpoint, Services, quoted
from core.sources.search.service import SearchRequest, SearchService, hit, revealed


async def search(services: Services, asked: SearchRequest) -> list[Hit | None]:
    key = revealed(services.settings.serpapi_api_key)
    url = services.settings.serpapi_url.rstrip("/") + "/search.json"
    endpoint = Endpoint("SerpAPI", url, Rate(5, 1), key, "Check SERPAPI_API_KEY.")
    period = f"qdr:{asked.filters.recency[0]}" if asked.filters.recency else None
    reply = await services.call(
        endpoint, {"engine": "google", "q": asked.with_sites(), "tbs": period, "api_key": key}
    )
    # Finding nothing is reported as an error too: "Google hasn't returned any results for this query."
    if (error := reply.get("error")) and not ("any results" in error or "no results" in error.lower()):
        raise SourceFailed(f"SerpAPI answered with an error ({quoted(endpoint, error)}).")
    return [hit(r.get("link"), r.get("title"), r.get("snippet")) for r in reply.get("organic_results", [])]


SERVICE = SearchService(
    "SerpAPI", search, lambda s: s.serpapi_url if s.serpapi_api_key else None, "SERPAPI_API_KEY"
)
