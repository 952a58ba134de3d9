import asyncio
import json
from datetime import date
from itertools import pairwise

import pytest
from ddgs.engines import ENGINES
from ddgs.exceptions import DDGSException, RatelimitException
from hypothesis import given
from hypothesis import strategies as st

from core.schemas.errors import FootnoteError, SourceFailed
from core.schemas.query import SearchFilters
from core.sources import search as searching
from core.sources.http import pacing
from core.sources.search.service import SearchRequest
from core.sources.web import Web
from tests.servers.loopback import Reply, json_reply
from tests.servers.search import KEY, PATHS, Article, SearchServer

pytestmark = pytest.mark.anyio
every_service = pytest.mark.parametrize("service", PATHS)
TIDES = Article(
    "Tidal power", "Tidal turbines made 40 GWh in 2024.\n== Costs ==\nThey are dear.", "2024-05-01"
)


class Shelf(dict):
    remote = False

    def put(self, key, value, seconds):
        self[key], self.seconds = value, seconds


@pytest.fixture(autouse=True)
def brisk_paces(monkeypatch):
    """Each test has its own rate limits, with windows a tenth as long."""
    monkeypatch.setattr(pacing, "_paces", {})
    monkeypatch.setattr(pacing, "MARGIN", 0.1)


@pytest.fixture
def server():
    with SearchServer([TIDES]) as running:
        yield running


async def search(settings, query="tidal turbines", **options):
    async with Web(settings, **options) as web:
        return await web.search(query)


@every_service
async def test_a_hit_has_plain_text_and_names_its_service(server, service):
    (hit,) = (await search(server.settings(service))).hits
    assert (hit.title, hit.services[0].lower()) == ("Tidal power", service)
    assert hit.snippet.startswith("Tidal turbines made")


@every_service
async def test_finding_nothing_is_not_a_failure(server, service):
    results = await search(server.settings(service), "zeppelins")
    assert (results.hits, results.failures, len(server.requests)) == ((), (), 1)


@every_service
async def test_a_long_query_is_cut_to_what_the_service_takes(server, service):
    assert (await search(server.settings(service), "tidal turbines " * 200)).hits


@every_service
@pytest.mark.parametrize("status", [202, 429])
async def test_throttling_once_is_waited_out(server, service, status):
    server.fail(PATHS[service], Reply(status=status))
    results = await search(server.settings(service))
    assert (len(results.hits), results.failures) == (1, ())


@every_service
@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Reply("<h1>Slow down</h1>", 429, headers={"Retry-After": "120"}), "throttling"),
        (json_reply({"error": f"Bad key {KEY}"}, 401), "refused"),
        (Reply("Oops", 400), "HTTP 400"),
        (Reply("<html>Maintenance</html>"), "other than JSON"),
        (json_reply([1]), "documented"),
    ],
)
async def test_a_failed_service_is_named_with_its_cause(server, service, reply, cause):
    server.routes[PATHS[service]] = reply
    (failure,) = (await search(server.settings(service))).failures
    assert failure.name.lower() == service
    assert cause in failure.reason
    assert KEY not in failure.reason or service in ("wikipedia", "searxng")


@pytest.mark.parametrize(
    ("service", "body"),
    [
        ("searxng", {"results": [], "unresponsive_engines": [["google", "CAPTCHA"]]}),
        ("serpapi", {"error": "Your account has run out of searches."}),
        ("wikipedia", {"error": {"info": "Search is too busy."}}),
    ],
)
async def test_an_error_sent_with_status_200_is_a_failure(server, service, body):
    server.routes[PATHS[service]] = json_reply(body)
    assert (await search(server.settings(service))).failures


async def test_services_are_merged_and_a_stalled_one_is_left_out(server, monkeypatch):
    monkeypatch.setattr(searching, "GRACE_SECONDS", 0.5)
    server.routes[PATHS["serpapi"]] = Reply(delay=60)
    results = await search(server.settings("searxng", "tavily", "serpapi"))
    assert [hit.services for hit in results.hits] == [("SearXNG", "Tavily")]
    assert [failure.name for failure in results.failures] == ["SerpAPI"]


async def test_the_rate_limit_holds_across_runs_in_different_threads(server, monkeypatch):
    monkeypatch.setattr(pacing, "MARGIN", 0.3)
    runs = [asyncio.to_thread(asyncio.run, search(server.settings("brave"), f"tidal {n}")) for n in range(3)]
    assert all(results.hits for results in await asyncio.gather(*runs))
    assert all(later.at - earlier.at > 0.1 for earlier, later in pairwise(server.requests))


async def test_a_pause_asked_of_one_run_holds_for_the_next(server):
    server.fail(PATHS["tavily"], Reply(status=429, headers={"Retry-After": "120"}))
    await search(server.settings("tavily"))
    assert "rate limit" in (await search(server.settings("tavily"))).failures[0].reason
    assert len(server.requests) == 1


async def test_hits_are_cached_with_an_expiry_unless_the_run_is_fresh(server):
    cache, settings = Shelf(), server.settings(cache_hours=2)
    assert await search(settings, cache=cache) == await search(settings, cache=cache)
    assert (len(server.requests), cache.seconds) == (1, 7200)
    await search(settings, cache=cache, fresh=True)
    assert len(server.requests) == 2


async def test_failures_and_empty_results_are_not_cached(server):
    cache = Shelf()
    server.fail(PATHS["searxng"], Reply(status=403))
    await search(server.settings(), cache=cache)
    await search(server.settings(), "zeppelins", cache=cache)
    assert not cache


async def test_recency_is_sent_in_each_services_own_terms(server):
    await search(server.settings(*PATHS), filters=SearchFilters(recency="week"))
    sent = {name: server.asked(path)[0] for name, path in PATHS.items()}
    assert sent["searxng"].query["time_range"] == json.loads(sent["tavily"].body)["time_range"] == "week"
    assert (sent["brave"].query["freshness"], sent["serpapi"].query["tbs"]) == ("pw", "qdr:w")


@pytest.mark.parametrize(
    ("filters", "titles"),
    [
        (SearchFilters(include_domains=("https://www.A.example/news",)), ["Tidal old"]),
        (SearchFilters(exclude_domains=("a.example",)), ["Tidal new"]),
        (SearchFilters(recency="month"), ["Tidal new"]),
    ],
)
async def test_filters_hold_when_a_service_ignores_them(filters, titles):
    old = Article("Tidal old", "One", "2001-01-01", url="https://news.a.example/1")
    new = Article("Tidal new", "Two", date.today().isoformat(), url="https://data.example/2")
    with SearchServer([old, new]) as server:
        assert [hit.title for hit in (await search(server.settings(), filters=filters)).hits] == titles


async def test_a_wikipedia_article_is_read_through_the_api(server):
    async with Web(server.settings("wikipedia")) as web:
        reading = await web.read((await web.search("tidal")).hits[0].url)
        with pytest.raises(SourceFailed, match="no article"):
            await web.read(f"{server.url}/wiki/Nothing")
    assert (reading.source.kind, reading.blocks[1].text) == ("encyclopedia", "Costs")
    assert "tests@example.com" in server.requests[0].headers["User-Agent"]


@pytest.mark.parametrize(
    ("outcome", "cause"),
    [
        ([{"href": "https://a.example/", "title": "Tides", "body": "Text"}], None),
        (RatelimitException("202"), "throttling"),
        (DDGSException("No results found."), "throttling"),
        (DDGSException("ConnectError"), "could not reach"),
    ],
)
async def test_ddgs_gives_hits_or_a_named_failure(server, monkeypatch, outcome, cause):
    class Engines:
        def text(self, *_, **__):
            if isinstance(outcome, Exception):
                raise outcome
            return outcome

    monkeypatch.setattr("ddgs.DDGS", Engines)
    results = await search(server.settings("ddgs"))
    assert cause in results.failures[0].reason if cause else results.hits[0].title == "Tides"


async def test_ddgs_asks_only_engines_that_obey_recency(server, monkeypatch):
    asked = set()

    def note(engine, *_, **__):
        asked.add(engine.name)
        return []

    for engine in ENGINES["text"].values():
        monkeypatch.setattr(engine, "search", note)
    async with Web(server.settings("ddgs"), filters=SearchFilters(recency="week")) as web:
        await web.search("tides")
    assert asked == {"brave", "duckduckgo", "startpage", "yahoo"}


async def test_an_unknown_service_is_named(server):
    with pytest.raises(FootnoteError, match="names bing"):
        await search(server.settings("bing"))


@given(st.text(max_size=900), st.lists(st.text("abc.", min_size=1, max_size=60), max_size=8).map(tuple))
def test_a_query_with_its_operators_always_fits(query, domains):
    sent = SearchRequest(
        query, 5, SearchFilters(include_domains=domains, exclude_domains=domains)
    ).with_sites()
    assert len(sent) < 400
    assert len(sent.split()) <= 50
