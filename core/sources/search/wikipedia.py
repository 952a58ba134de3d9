"""Wikipedia: searching it, and reading its articles through the API."""

import re
from datetime import UTC, datetime
from urllib.parse import quote, unquote, urlsplit

from core.schemas.errors import SourceFailed
from core.schemas.evidence import Block, Hit, Reading, Source
from core.schemas.record import content_id
from core.settings import Settings
from core.sources.credibility import rated
from core.sources.http.addresses import within
from core.sources.http.pacing import Rate
from core.sources.http.services import Endpoint, Services
from core.sources.search.service import SearchRequest, SearchService, hit

QUERY = {"action": "query", "format": "json", "formatversion": 2}
APPENDICES = {"see also", "references", "external links", "further reading", "notes", "bibliography"}


def _endpoint(settings: Settings) -> Endpoint:
    rate = Rate(200 if settings.contact else 10, 60, at_once=3)
    url = settings.wikipedia_url.rstrip("/") + "/w/api.php"
    return Endpoint("Wikipedia", url, rate, if_refused="Set FOOTNOTE_CONTACT to your email address.")


def _articles(settings: Settings) -> str:
    return settings.wikipedia_url.rstrip("/") + "/wiki/"


async def search(services: Services, asked: SearchRequest) -> list[Hit | None]:
    articles, filters = _articles(services.settings), asked.filters
    if within(articles, filters.exclude_domains) or (
        filters.include_domains and not within(articles, filters.include_domains)
    ):
        return []
    # "?" and "*" are wildcards, and a leading "-" or "!" negates.
    words = " ".join(re.sub(r"[?*~\\]|(?<!\S)[-!]+", " ", asked.words(characters=290)).split())
    if not words:
        return []
    reply = await services.call(
        _endpoint(services.settings), QUERY | {"list": "search", "srsearch": words, "srlimit": asked.limit}
    )
    if "error" in reply:
        raise SourceFailed(f"Wikipedia answered with an error ({reply['error'].get('info', 'no reason')}).")
    return [
        hit(
            articles + quote(r["title"].replace(" ", "_"), safe="/:(),'!"),
            r["title"],
            r.get("snippet"),
            r.get("timestamp"),
        )
        for r in reply["query"]["search"]
    ]


def article_title(settings: Settings, url: str) -> str | None:
    """The title, if the address is an article of the configured Wikipedia."""
    if not url.startswith(articles := _articles(settings)) or urlsplit(url).query:
        return None
    return unquote(url.removeprefix(articles)).replace("_", " ") or None


async def read_article(services: Services, url: str, title: str) -> Reading:
    asked = {"prop": "extracts", "explaintext": 1, "redirects": 1, "titles": title}
    match await services.call(_endpoint(services.settings), QUERY | asked):
        case {"query": {"pages": [{"extract": str(extract)} as page, *_]}} if blocks := _blocks(extract):
            source = Source(
                id=content_id(url, extract),
                title=page.get("title", title),
                kind="encyclopedia",
                url=url,
                publisher="Wikipedia",
                retrieved=datetime.now(UTC),
            )
            return Reading(source=rated(source), blocks=blocks)
    raise SourceFailed(f"Wikipedia has no article called {title}.")


def _blocks(extract: str) -> tuple[Block, ...]:
    blocks, appendix = [], False
    for line in filter(None, map(str.strip, extract.splitlines())):
        level = len(line) - len(line.lstrip("=")) if line.endswith("==") else 0
        if level == 2:
            appendix = line.strip("= ").lower() in APPENDICES
        if not appendix:
            blocks.append(
                Block(kind="heading", text=line.strip("= "), level=level) if level else Block(text=line)
            )
    return tuple(blocks)


SERVICE = SearchService("Wikipedia", search, lambda settings: settings.wikipedia_url, whole_web=False)
