"""Everything a run can read: the uploads, earlier turns' evidence and the web."""

import asyncio
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest

from core.evidence.file_choice import is_named
from core.evidence.passages import cut
from core.evidence.ranking import Index
from core.evidence.terms import terms
from core.schemas.errors import SourceFailed
from core.schemas.evidence import Document, Excerpt, Failure, Hit, Passage, Reading
from core.sources.copies import Fingerprint, near_copies
from core.sources.web import Web
from core.threads import in_thread

PAGES_A_SEARCH = 3
PASSAGES_A_SEARCH = 8
PASSAGES_A_FILE = 5
FEW_FILES = 4
SPREADSHEETS = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls", ".ods", ".eml")


@dataclass(frozen=True)
class Found:
    excerpts: Sequence[Excerpt] = ()
    unread: Sequence[Hit] = ()


class Library:
    def __init__(
        self,
        files: Sequence[Document] = (),
        earlier: Iterable[Excerpt] = (),
        web: Web | None = None,
        on_failure: Callable[[Failure], None] = lambda _: None,
    ) -> None:
        self.files, self.web = files, web
        self.searches: list[str] = []
        self.failures: list[Failure] = []
        self.results: dict[str, Document] = {}
        """Of this run's spreadsheet queries, whole, by source id."""
        self._on_failure = on_failure
        uploaded = {file.source.id for file in files}
        self._held = [*files, *_documents(e for e in earlier if e.source.id not in uploaded)]
        self._index: asyncio.Future[Index] | None = None
        self._pages: dict[str, Document] = {}

    @property
    def spreadsheets(self) -> list[Document]:
        """A report's tables are read as passages; a spreadsheet's are too long for that, and are queried."""
        return [
            file for file in self.files if file.tables and file.source.title.lower().endswith(SPREADSHEETS)
        ]

    @property
    def searched(self) -> str:
        """What was searched for and what failed, for the message of a run that found nothing."""
        searches = "; ".join(f"“{search[:100]}”" for search in list(dict.fromkeys(self.searches))[:8])
        return f"{searches}." + "".join(f" {f.name} failed: {f.reason}" for f in self.failures[:5])

    def fail(self, failure: Failure) -> None:
        if failure not in self.failures:
            self.failures.append(failure)
            self._on_failure(failure)

    def hold(self, documents: Sequence[Document]) -> None:
        """Treat pages that the user named like uploads: every search looks in them."""
        if documents:
            self._held, self._index = [*self._held, *documents], None

    def beginnings(self) -> list[Excerpt]:
        """For a request such as "summarise this", whose words say nothing about what to look for."""
        return interleave(*(whole(document)[:PASSAGES_A_SEARCH] for document in self._held))[
            :PASSAGES_A_SEARCH
        ]

    async def search_held(self, query: str, within: Document | None = None) -> list[Excerpt]:
        self.searches.append(query)
        if not self._held:
            return []
        self._index = self._index or asyncio.ensure_future(in_thread(Index, self._held))
        index = await asyncio.shield(self._index)

        def search(only: Document | None, top: int) -> list[Excerpt]:
            return index.search(
                query, top, [held.source.id for held in self._held if only and held is not only]
            )

        def from_each() -> list[Excerpt]:
            """Ranking favours one file, though a question about a few needs passages from each."""
            reports = [file for file in self.files if file.source.entity and not within]
            named = [file for file in reports if is_named(file.source, frozenset(terms(query)))] or reports
            each = named if 1 < len(named) <= FEW_FILES else []
            return interleave(
                [*search(within, PASSAGES_A_SEARCH), *chain(*(search(f, PASSAGES_A_FILE) for f in each))]
            )

        return await in_thread(from_each)

    def file(self, name: str) -> Document:
        """The upload that a name, or a part of one, picks out. Raises SourceFailed unless there is one."""
        wanted = name.strip().casefold()
        titles = {file.source.title.casefold(): file for file in self.files}
        found = (
            [titles[wanted]] if wanted in titles else [f for title, f in titles.items() if wanted in title]
        )
        if len(found) != 1:
            raise SourceFailed(f"Name one of the files: {', '.join(f.source.title for f in self.files)}.")
        return found[0]

    async def search_web(self, keywords: str, question: str = "") -> Found:
        """Search, read the best pages, and rank their passages against the question."""
        if self.web is None:
            return Found()
        self.searches.append(keywords)
        results = await self.web.search(keywords)
        for failure in results.failures:
            self.fail(failure)
        hits: Sequence[Hit] = results.hits
        pages: list[Document] = []
        while hits and not pages:
            batch, hits = hits[:PAGES_A_SEARCH], hits[PAGES_A_SEARCH:]
            pages = await self.read_all(hit.url for hit in batch)
        return Found(await rank(await in_thread(_without_copies, pages), f"{question} {keywords}"), hits)

    async def prefetch(self, keywords: str) -> None:
        """Download what `search_web` will ask for. Failures are left for it to meet and name."""
        if self.web:
            hits = (await self.web.search(keywords)).hits[:PAGES_A_SEARCH]
            await asyncio.gather(*(self.web.read(hit.url) for hit in hits), return_exceptions=True)

    async def read(self, url: str) -> Document:
        if self.web is None:
            raise SourceFailed("The web is switched off for this run.")
        if url not in self._pages:
            try:
                self._pages[url] = await into_document(await self.web.read(url))
            except SourceFailed as error:
                self.fail(Failure(name=url, reason=str(error)))
                raise
        return self._pages[url]

    async def read_all(self, urls: Iterable[str]) -> list[Document]:
        """The pages that could be read. The others are noted as failures."""

        async def attempt(url: str) -> Document | None:
            try:
                return await self.read(url)
            except SourceFailed:
                return None

        return [page for page in await asyncio.gather(*map(attempt, urls)) if page]


async def into_document(reading: Reading) -> Document:
    return await in_thread(cut, reading)


async def rank(documents: Sequence[Document], query: str) -> list[Excerpt]:
    if not documents:
        return []
    return await in_thread(lambda: Index(documents).search(query, PASSAGES_A_SEARCH))


def _without_copies(pages: Sequence[Document]) -> list[Document]:
    prints = [Fingerprint(" ".join(passage.text for passage in page.passages)) for page in pages]
    return [
        page for n, page in enumerate(pages) if not any(near_copies(prints[n], other) for other in prints[:n])
    ]


def whole(document: Document) -> list[Excerpt]:
    return [Excerpt(passage=passage, source=document.source) for passage in document.passages]


def interleave(*rankings: Sequence[Excerpt]) -> list[Excerpt]:
    """Merge by rank, since scores from different indexes do not compare. Copies of a text count once."""
    merged: dict[str, Excerpt] = {}
    for excerpt in chain.from_iterable(zip_longest(*rankings)):
        if excerpt:
            merged.setdefault(f"{excerpt.source.entity}{excerpt.passage.content}", excerpt)
    return list(merged.values())


def _documents(excerpts: Iterable[Excerpt]) -> list[Document]:
    passages: dict[str, dict[str, Passage]] = {}
    sources = {}
    for excerpt in excerpts:
        sources[excerpt.source.id] = excerpt.source
        passages.setdefault(excerpt.source.id, {})[excerpt.passage.id] = excerpt.passage
    return [Document(source=sources[id_], passages=tuple(held.values())) for id_, held in passages.items()]
