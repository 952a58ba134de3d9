"""The route for a whole site: crawl it, scrape its items, and check each row against its passage."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from core.agents.crew import Crew
from core.agents.scraper import Scraped, batches, scrape
from core.agents.statements import Cited
from core.agents.style_editor import as_draft, required_fixes
from core.agents.writer import Commission, write_summary
from core.evidence.library import interleave, into_document, whole
from core.evidence.quantities import quantities
from core.guardrails.report import check_report
from core.schemas.claims import Citation, Claim
from core.schemas.errors import ModelFailed, NoEvidence, SourceFailed
from core.schemas.evidence import Excerpt
from core.schemas.query import Plan
from core.schemas.record import content_id
from core.schemas.report import Report, Row
from core.settings import Settings
from core.workflow import reflexion
from core.workflow.assembly import assemble, blank
from core.workflow.composition import SUMMARY, Corrections, Version, as_cited, check, may_stand
from core.workflow.concurrency import together
from core.workflow.job import Job
from core.workflow.planning import addresses_in


class SiteWork:
    def __init__(self, job: Job, crew: Crew, plan: Plan, revisions: reflexion.Revisions) -> None:
        self._job, self._crew, self._revisions = job, crew, revisions
        self._plan = plan.model_copy(
            update={"measures": plan.measures or ("Item", "Details"), "entities": ()}
        )
        self._lots: dict[int, list[Scraped]] = {}
        self._rows: list[Row] = []
        self._warnings: list[str] = []

    async def run(self) -> Version:
        excerpts, note = await _crawl(self._job, self._crew, self._plan)
        self._warnings += [note] if note else []
        await together(self._scrape(n, lot) for n, lot in enumerate(batches(self._crew, excerpts), 1))
        self._rows = await self._rows_so_far(with_model=True)
        if not self._rows:
            pages = len({excerpt.source.id for excerpt in excerpts})
            nothing = f"None of the site's {pages} pages lists what was asked for."
            raise NoEvidence(" ".join([nothing, *self._warnings]))
        done = tuple(task.model_copy(update={"status": "done"}) for task in self._plan.tasks)
        self._plan = self._plan.model_copy(update={"tasks": done})
        first = await self._summarised({})
        best = await self._revisions.improve(first, lambda _, notes: self._summarised(notes), {}, _faults)
        return replace(best, setbacks=[*self._warnings, *best.setbacks])

    def shortcomings(self, version: Version) -> list[str]:
        return [*check_report(version.report), *reflexion.style_faults(version)]

    async def salvage(self) -> Report | None:
        """The rows scraped so far, with no further request to a model."""
        if self._revisions.best:
            return self._revisions.best.report
        report = self._report(self._rows or await self._rows_so_far(with_model=False), ())
        return report if report.rows else None

    async def _scrape(self, number: int, lot: Sequence[Excerpt]) -> None:
        try:
            self._lots[number] = await scrape(
                self._crew, number, self._plan.question, self._plan.measures, lot
            )
        except ModelFailed as error:
            self._warnings.append(f"Some pages were not scraped. {error}")

    async def _rows_so_far(self, *, with_model: bool) -> list[Row]:
        items = _merged([item for number in sorted(self._lots) for item in self._lots[number]])
        return await _checked_rows(self._crew, self._plan.measures, items, with_model)

    async def _summarised(self, corrections: Corrections) -> Version:
        crew, style = self._crew, self._job.query.house_style
        material = [as_cited(row.claim) for row in self._rows if may_stand(row.claim)]
        commission = Commission(self._plan.question, style, corrections.get(SUMMARY, ()))
        try:
            written = (await write_summary(crew, material, commission, brief_answer=True)).summary
        except ModelFailed as error:
            return Version(self._report(self._rows, ()), {}, setbacks=[f"The summary is missing. {error}"])
        summary = await check(crew, written, "Fact-checker")
        faulty = [claim for claim in summary if claim.verdict == "unverified"]
        version = Version(self._report(self._rows, summary), {SUMMARY: faulty})
        if not (style and written):
            return version
        try:
            draft = as_draft({SUMMARY: [cited.text for cited in written]})
            return replace(version, fixes=await required_fixes(crew, style, draft))
        except ModelFailed as error:
            return replace(version, setbacks=[f"The house style was not checked. {error}"])

    def _report(self, rows: Sequence[Row], summary: Sequence[Claim]) -> Report:
        report = blank(
            self._plan,
            summary=[claim for claim in summary if claim.verdict != "unverified"],
            rows=[row for row in rows if may_stand(row.claim)],
            removed=[
                *(claim for claim in summary if claim.verdict == "unverified"),
                *(row.claim for row in rows if not may_stand(row.claim)),
            ],
        )
        return assemble(report, self._crew)


def _faults(version: Version, _: Settings) -> list[str]:
    """Rows are copied from the site, so only the summary can be written again."""
    failed = ["The summary failed the check."] if version.faulty.get(SUMMARY) else []
    return [*failed, *reflexion.style_faults(version)]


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


async def _checked_rows(
    crew: Crew, columns: Sequence[str], items: Sequence[Scraped], with_model: bool
) -> list[Row]:
    names = [item.cells[0] for item in items]
    texts = [
        "; ".join(f"{c}: {cell}" for c, cell in zip(columns, i.cells, strict=True) if cell) for i in items
    ]
    claims = {
        n: _copied(texts[n], item.cells, excerpt, names)
        for n, item in enumerate(items)
        for excerpt in crew.ledger.get(item.passage_ids)
    }
    doubtful = [n for n in range(len(items)) if claims.get(n) is None]
    statements = [Cited(texts[n], items[n].passage_ids) for n in doubtful]
    checked = await check(crew, statements, "Fact-checker", with_model=with_model)
    judged = dict(zip(doubtful, checked, strict=True))
    return [Row(cells=item.cells, claim=claims.get(n) or judged[n]) for n, item in enumerate(items)]


def _copied(text: str, cells: Sequence[str], excerpt: Excerpt, names: Sequence[str]) -> Claim | None:
    """Verified by code, if every cell stands word for word between this item's name and the next item's."""
    passage = excerpt.passage
    name = _find(cells[0], passage.text)
    if name is None:
        return None
    rest = passage.text[name.end() :]
    end = min(
        (found.start() for other in names if other != cells[0] and (found := _find(other, rest))),
        default=None,
    )
    quote = name[0] + rest[:end]
    places = [_find(cell, quote) for cell in cells if cell]
    # Of an item's two prices, only the full check can tell which one belongs in a column.
    amounts = Counter(unit for unit, _ in {(q.unit, q.value) for q in quantities(quote) if q.unit})
    if not all(places) or any(amounts[q.unit] > 1 for cell in cells[1:] for q in quantities(cell)):
        return None
    quote = quote[: max(place.end() for place in places if place)]
    return Claim(
        id=content_id(text, passage.id),
        text=text,
        citations=(
            Citation(passage_id=passage.id, source_id=passage.source_id, quote=quote, page=passage.page),
        ),
        verdict="verified",
        confidence="high",
        reason="Every value stands word for word in the passage, beside the item's name.",
        figures="match" if re.search(r"\d", " ".join(cells[1:])) else "none",
    )


def _find(value: str, text: str) -> re.Match[str] | None:
    words = r"\s+".join(map(re.escape, value.split()))
    return re.search(rf"(?<!\w)(?<!\d[.,]){words}(?![.,]?\d|\w)", text, re.IGNORECASE) if words else None
