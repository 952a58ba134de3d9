"""A small web on loopback: pages, and five search services that find them, each by its own contract."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

from core.settings import Settings
from tests.servers.loopback import Loopback, Reply, Request, html_page, json_reply

KEY = "secret-search-key"
PATHS = {
    "wikipedia": "/w/api.php",
    "searxng": "/search",
    "tavily": "/tavily/search",
    "brave": "/res/v1/web/search",
    "serpapi": "/search.json",
}


@dataclass(frozen=True)
class Article:
    title: str
    text: str
    """One paragraph a line."""
    published: str | None = None
    publisher: str | None = None
    url: str | None = None
    """What search results give as its address, if that is not on this server."""

    @property
    def path(self) -> str:
        return "/pages/" + re.sub(r"\W+", "-", self.title.lower())

    def html(self) -> str:
        facts = {"article:published_time": self.published, "og:site_name": self.publisher}
        head = "".join(f'<meta property="{k}" content="{escape(v)}">' for k, v in facts.items() if v)
        paragraphs = "".join(f"<p>{escape(line)}</p>" for line in self.text.splitlines() if line.strip())
        return html_page(
            escape(self.title), f"<article><h1>{escape(self.title)}</h1>{paragraphs}</article>", head
        )


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w{4,}", text.lower()))


class SearchServer(Loopback):
    """The web services find `articles`, and Wikipedia has `encyclopedia` (by default the same)."""

    def __init__(
        self,
        articles: Sequence[Article] = (),
        encyclopedia: Sequence[Article] | None = None,
        search_seconds: float = 0,
        page_seconds: float = 0,
    ) -> None:
        super().__init__({article.path: Reply(article.html(), delay=page_seconds) for article in articles})
        self.routes |= {path: getattr(self, f"_{name}") for name, path in PATHS.items()}
        self._articles = [(article, _words(f"{article.title} {article.text}")) for article in articles]
        self._encyclopedia = articles if encyclopedia is None else encyclopedia
        self._delay = search_seconds

    def environment(self, *services: str) -> dict[str, str]:
        """Variables that point Footnote here and switch on only the named services (by default SearXNG)."""
        return {
            "FOOTNOTE_WEB": "true",
            "FOOTNOTE_ALLOW_PRIVATE_HOSTS": "true",
            "FOOTNOTE_CONTACT": "tests@example.com",
            "FOOTNOTE_SEARCH_SERVICES": ",".join(services or ["searxng"]),
            "FOOTNOTE_TAVILY_URL": f"{self.url}/tavily",
            **{f"FOOTNOTE_{name}_URL": self.url for name in ("WIKIPEDIA", "SEARXNG", "BRAVE", "SERPAPI")},
            **{f"{name}_API_KEY": KEY for name in ("TAVILY", "BRAVE", "SERPAPI")},
        }

    def settings(self, *services: str, **changes: Any) -> Settings:
        values = {
            name.removeprefix("FOOTNOTE_").lower(): v for name, v in self.environment(*services).items()
        }
        return Settings(**{**values, "retry_seconds": 0.02, **changes})

    def _found(self, query: str, url: str, snippet: str, day: str) -> list[dict[str, str | None]]:
        wanted = _words(re.sub(r"\S*site:\S+", "", query))
        ranked = sorted(self._articles, key=lambda entry: -len(wanted & entry[1]))
        return [
            {"title": a.title, url: a.url or self.url + a.path, snippet: a.text[:100], day: a.published}
            for a, words in ranked[:10]
            if wanted & words
        ]

    def _searxng(self, request: Request) -> Reply:
        if request.query.get("format") != "json":
            return Reply("Forbidden", 403)
        results = self._found(request.query["q"], "url", "content", "publishedDate")
        return json_reply({"results": results, "unresponsive_engines": []}, delay=self._delay)

    def _tavily(self, request: Request) -> Reply:
        if request.headers["Authorization"] != f"Bearer {KEY}":
            return json_reply({"detail": {"error": "Unauthorized: missing or invalid API key."}}, 401)
        asked = json.loads(request.body)
        if len(asked["query"]) >= 400 or asked["max_results"] > 20:
            return json_reply({"detail": {"error": "Query is too long."}}, 400)
        results = self._found(asked["query"], "url", "content", "published_date")
        return json_reply({"results": results[: asked["max_results"]]}, delay=self._delay)

    def _brave(self, request: Request) -> Reply:
        if request.headers["X-Subscription-Token"] != KEY:
            return json_reply({"error": {"detail": "The token is invalid."}}, 401)
        query = request.query["q"]
        if len(query) > 400 or len(query.split()) > 50 or int(request.query["count"]) > 20:
            return json_reply({"error": {"detail": "Unable to validate the request."}}, 422)
        results = self._found(query, "url", "description", "page_age")
        return json_reply(
            {"query": {}} | ({"web": {"results": results}} if results else {}), delay=self._delay
        )

    def _serpapi(self, request: Request) -> Reply:
        if (key := request.query.get("api_key")) != KEY:
            return json_reply({"error": f"Invalid API key {key}."}, 401)
        results = self._found(request.query["q"], "link", "snippet", "date")
        nothing = {"error": "Google hasn't returned any results for this query."}
        return json_reply({"organic_results": results} if results else nothing, delay=self._delay)

    def _wikipedia(self, request: Request) -> Reply:
        if title := request.query.get("titles"):
            pages = [{"title": title, "extract": a.text} for a in self._encyclopedia if a.title == title]
            return json_reply({"query": {"pages": pages or [{"title": title, "missing": True}]}})
        if len(query := request.query["srsearch"]) > 300:
            return json_reply({"error": {"code": "request_too_long", "info": "Search request is too long."}})
        shared = {a: len(_words(query) & _words(f"{a.title} {a.text}")) for a in self._encyclopedia}
        found = [
            {"title": a.title, "snippet": f'<span class="searchmatch">{escape(a.text[:100])}</span>'}
            for a in sorted(shared, key=lambda a: -shared[a])
            if shared[a]
        ]
        return json_reply({"query": {"search": found[: int(request.query["srlimit"])]}}, delay=self._delay)
