"""The route for a whole site: crawl it, scrape its items, and check each row against its passage."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from core.agents.crew import Crew
from core.agents.scraper import Scraped, batches, scrape
from core.checking.claims import pointing_at
from core.checking.references import Cited
from core.checking.ties import ties_for
from core.evidence.library import interleave, into_document, whole
from core.evidence.quantities import quantities
from core.schemas.errors import FootnoteError, ModelFailed, NoEvidence, SourceFailed
from core.schemas.evidence import Excerpt
from core.schemas.query import Plan
from core.workflow.assembly import blank
from core.workflow.concurrency import together
from core.workflow.job import Job
from core.workflow.manuscript import Corrections, Manuscript, Version
from core.workflow.planning import addresses_in


class SiteRoute:
    def __init__(self, job: Job, crew: Crew, plan: Plan) -> None:
        self._job, self._crew = job, crew
        self._plan = plan.model_copy(
            update={"measures": plan.measures or ("Item", "Details"), "entities": ()}
        )
        self._lots: dict[int, list[Scraped]] = {}
        self._pages = 0
        self._setbacks: list[str] = []

    async def draft(self, corrections: Corrections, latest: Version | None) -> Manuscript:
        """Rows are copied from the site, so a revision changes only the summary."""
        if latest is None:
            excerpts, note = await _crawl(self._job, self._crew, self._plan)
            self._pages = len({excerpt.source.id for excerpt in excerpts})
            self._setbacks += [note] if note else []
            await together(self._scrape(n, lot) for n, lot in enumerate(batches(self._crew, excerpts), 1))
            done = tuple(task.model_copy(update={"status": "done"}) for task in self._plan.tasks)
            self._plan = self._plan.model_copy(update={"tasks": done})
        return self.so_far()

    def so_far(self) -> Manuscript:
        items = _merged([item for number in sorted(self._lots) for item in self._lots[number]])
        names = [item.cells[0] for item in items]
        rows = [(item.cells, self._statement(item, names)) for item in items]
        return Manuscript(blank(self._plan), rows=rows, setbacks=self._setbacks)

    def nothing_found(self) -> FootnoteError:
        nothing = f"None of the site's {self._pages} pages lists what was asked for."
        return NoEvidence(" ".join([nothing, *self._setbacks]))

    async def _scrape(self, number: int, lot: Sequence[Excerpt]) -> None:
        try:
            self._lots[number] = await scrape(
                self._crew, number, self._plan.question, self._plan.measures, lot
            )
        except ModelFailed as error:
            self._setbacks.append(f"Some pages were not scraped. {error}")

    def _statement(self, item: Scraped, names: Sequence[str]) -> Cited:
        """One that was copied word for word needs no judge."""
        cells = zip(self._plan.measures, item.cells, strict=True)
        cited = Cited("; ".join(f"{column}: {cell}" for column, cell in cells if cell), item.passage_ids)
        excerpts = self._crew.ledger.get(item.passage_ids)
        if not any(_is_copied(item.cells, excerpt.passage.text, names) for excerpt in excerpts):
            return cited
        # A number in the item's name is no figure.
        ties = ties_for(pointing_at(cited), excerpts)
        return replace(cited, ties=tuple(tie for tie in ties if tie.outcome == "tied"))


async def _crawl(job: Job, crew: Crew, plan: Plan) -> tuple[list[Excerpt], str]:
    """The site is one that the user named, or else the best search result: never one that a model wrote."""
    web = crew.library.web
    if web is None:
        raise SourceFailed("A site can only be read with the web switched on.")
    said = (
        job.query.text,
        job.query.clarification,
        *(report.plan.question for report in reversed(job.earlier)),
    )
    known = {source.url for report in job.earlier for source in report.sources}
    # An earlier turn's question may have been reworded by a model, so its address must be one that was read.
    urls = [url for n, text in enumerate(said) for url in addresses_in(text) if n < 2 or url in known]
    urls = urls or [hit.url for hit in (await web.search(plan.tasks[0].search or plan.question)).hits]
    if not urls:
        raise NoEvidence("The site could not be found. Put its address in the question.")
    lane = crew.lane("Scraper", "crawl")
    lane.emit("tool_call", "crawl", arguments={"site": urls[0]})
    crawl = await web.crawl(urls[0], plan.question)
    for failure in crawl.failures:
        crew.library.fail(failure)
    lane.emit("tool_result", "crawl", result=f"Read {len(crawl.readings)} pages. {crawl.note}")
    pages = await together(map(into_document, crawl.readings))
    # Menus and footers repeat on every page, and are read once.
    return interleave([excerpt for page in pages for excerpt in whole(page)]), crawl.note


def _merged(items: Sequence[Scraped]) -> list[Scraped]:
    """An item often shows in a list and on its own page. Its fullest row wins."""
    best: dict[str, Scraped] = {}
    for item in items:
        name = item.cells[0].casefold()
        held = best.get(name)
        if held is None or _fills(item, held):
            best[name] = item
        elif not _fills(held, item):
            best.setdefault("\0".join(item.cells).casefold(), item)
    return [item for item in best.values() if any(item.cells)]


def _fills(fuller: Scraped, other: Scraped) -> bool:
    return all(
        cell.casefold() in full.casefold() for full, cell in zip(fuller.cells, other.cells, strict=True)
    )


def _is_copied(cells: Sequence[str], text: str, names: Sequence[str]) -> bool:
    """Whether every cell stands word for word between this item's name and the next item's."""
    name = _find(cells[0], text)
    if name is None:
        return False
    rest = text[name.end() :]
    starts = (found.start() for other in names if other != cells[0] and (found := _find(other, rest)))
    entry = name[0] + rest[: min(starts, default=None)]
    # Of an item's two prices, only the full check can tell which one belongs in a column.
    amounts = Counter(unit for unit, _ in {(q.unit, q.value) for q in quantities(entry) if q.unit})
    in_doubt = any(amounts[q.unit] > 1 for cell in cells[1:] for q in quantities(cell))
    return not in_doubt and all(_find(cell, entry) for cell in cells if cell)


def _find(value: str, text: str) -> re.Match[str] | None:
    words = r"\s+".join(map(re.escape, value.split()))
    return re.search(rf"(?<!\w)(?<!\d[.,]){words}(?![.,]?\d|\w)", text, re.IGNORECASE) if words else None
