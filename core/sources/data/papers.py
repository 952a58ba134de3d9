"""Scholarly papers from OpenAlex and arXiv. Each abstract is a source of its own."""

import asyncio
import re
from collections.abc import Awaitable
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime
from itertools import chain, zip_longest
from xml.etree import ElementTree

from pydantic import BaseModel

from core.schemas.errors import SourceFailed
from core.schemas.evidence import Block, Credibility, Failure, Hit, Reading, Source
from core.schemas.record import content_id
from core.settings import Settings
from core.sources.data.replies import parsed, plain_words
from core.sources.http.addresses import absolute
from core.sources.http.pacing import Rate
from core.sources.http.services import Endpoint
from core.sources.search.service import revealed
from core.sources.web import Web

PAPERS_A_SERVICE = 5
MOST_WORDS = 12
ARXIV_RATE = Rate(1, 3)
ATOM = {"atom": "http://www.w3.org/2005/Atom", "arxiv": "http://arxiv.org/schemas/atom"}
# arXiv has no field for it. Authors say so in the comment, and older papers in place of the abstract.
WITHDRAWN = re.compile(r"^\W*withdrawn\b|\b(been|is|was) withdrawn\b", re.I)

PUBLISHED = Credibility(score=0.8, reasons=("A scholarly paper",))
PREPRINT = Credibility(score=0.55, reasons=("A preprint, which may not have been peer reviewed",))
RETRACTED = Credibility(score=0.05, reasons=("Retracted or withdrawn",))


@dataclass(frozen=True)
class Paper:
    title: str
    url: str
    abstract: str
    venue: str
    published: date | None
    preprint: bool
    retracted: bool


class _Venue(BaseModel):
    display_name: str | None = None


class _Location(BaseModel):
    landing_page_url: str | None = None
    source: _Venue | None = None


class _Work(BaseModel):
    id: str
    doi: str | None = None
    display_name: str | None = None
    publication_date: date | None = None
    type: str | None = None
    is_retracted: bool | None = None
    primary_location: _Location | None = None
    abstract_inverted_index: dict[str, list[int]] | None = None


class _Works(BaseModel):
    results: list[_Work]


async def search_papers(web: Web, settings: Settings, keywords: str) -> tuple[list[Reading], list[Failure]]:
    """The best papers of both services, each once, and the services that failed."""
    # Both have a query language, which punctuation and capitals would set off.
    if not (words := plain_words(keywords)[:MOST_WORDS]):
        raise SourceFailed("Give some words to search for.")
    failures = []

    async def attempt(service: str, search: Awaitable[list[Paper]]) -> list[Paper]:
        try:
            return await search
        except SourceFailed as error:
            failures.append(Failure(name=service, reason=str(error)))
            return []

    rankings = await asyncio.gather(
        attempt("OpenAlex", _openalex(web, settings, words)), attempt("arXiv", _arxiv(web, settings, words))
    )
    by_title: dict[str, Paper] = {}
    for paper in filter(None, chain.from_iterable(zip_longest(*rankings))):
        title = " ".join(plain_words(re.sub(r"(?i)^retracted( article)?:", "", paper.title)))
        first = by_title.get(title, paper)
        # The preprint of a retracted paper says nothing of the retraction.
        by_title[title] = replace(
            first, abstract=first.abstract or paper.abstract, retracted=first.retracted or paper.retracted
        )
    allowed = (
        p for p in by_title.values() if web.allows(Hit(url=p.url, title=p.title, published=p.published))
    )
    return [_reading(paper) for paper in allowed], failures


async def _openalex(web: Web, settings: Settings, words: list[str]) -> list[Paper]:
    key = revealed(settings.openalex_api_key)
    url = settings.openalex_url.rstrip("/") + "/works"
    endpoint = Endpoint("OpenAlex", url, Rate(5, 1), key, "Set or check OPENALEX_API_KEY, which is free.")
    asked = {"search": " ".join(words), "per_page": PAPERS_A_SERVICE, "api_key": key or None}
    papers = []
    for work in parsed("OpenAlex", _Works, await web.get(endpoint, asked)).results:
        location = work.primary_location or _Location()
        places = {at: word for word, ats in (work.abstract_inverted_index or {}).items() for at in ats}
        if work.display_name and (address := absolute(work.doi or location.landing_page_url or work.id)):
            papers.append(
                Paper(
                    title=work.display_name,
                    url=address,
                    abstract=" ".join(places[at] for at in sorted(places)),
                    venue=(location.source and location.source.display_name) or "OpenAlex",
                    published=work.publication_date,
                    preprint=work.type == "preprint",
                    retracted=bool(work.is_retracted),
                )
            )
    return papers


async def _arxiv(web: Web, settings: Settings, words: list[str]) -> list[Paper]:
    endpoint = Endpoint("arXiv", settings.arxiv_url.rstrip("/") + "/api/query", ARXIV_RATE, is_json=False)
    asked = {"search_query": " AND ".join(f"all:{word}" for word in words), "max_results": PAPERS_A_SERVICE}
    reply: str = await web.get(endpoint, asked, keep=lambda text: "/abs/" in text)
    try:
        feed = ElementTree.fromstring(reply)
        if feed.tag == f"{{{ATOM['atom']}}}feed":
            return [_preprint(entry) for entry in feed.findall("atom:entry", ATOM)]
    except (ElementTree.ParseError, ValueError):
        pass
    raise SourceFailed("arXiv answered in a form that Footnote does not know.")


def _preprint(entry: ElementTree.Element) -> Paper:
    url, title, abstract, day, comment = (
        " ".join(entry.findtext(name, "", ATOM).split())
        for name in ("atom:id", "atom:title", "atom:summary", "atom:published", "arxiv:comment")
    )
    if "/abs/" not in url or not absolute(url):  # An error comes as an entry too.
        raise SourceFailed(f"arXiv answered with an error ({abstract[:200]}).")
    withdrawn = bool(WITHDRAWN.search(comment) or WITHDRAWN.search(abstract[:60]))
    return Paper(title, url, abstract, "arXiv", date.fromisoformat(day[:10]), True, withdrawn)


def _reading(paper: Paper) -> Reading:
    """A retraction stands in the title, which goes wherever the paper is cited, to agents and to readers."""
    unmarked = paper.retracted and not paper.title.lower().startswith("retracted")
    title = f"RETRACTED: {paper.title}" if unmarked else paper.title
    source = Source(
        id=content_id(paper.url, title, paper.abstract),
        title=title,
        kind="page",
        url=paper.url,
        publisher=paper.venue,
        published=paper.published,
        retrieved=datetime.now(UTC),
        credibility=RETRACTED if paper.retracted else PREPRINT if paper.preprint else PUBLISHED,
        caveats=("This paper was retracted or withdrawn. Do not rely on it.",) if paper.retracted else (),
    )
    blocks = (Block(kind="heading", text=title, level=1), Block(text=paper.abstract or paper.title))
    return Reading(source=source, blocks=blocks)
