"""The route for a whole site: crawl it, scrape its items, and check each row against its passage."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain

from core.agents.crew import Crew
from core.agents.scraper import Scraped, batches, scrape
from core.agents.statements import Cited
from core.agents.writer import Commission, write_summary
from core.checking.figures.quantities import quantities
from core.evidence.library import interleave, into_document, whole
from core.schemas.claims import Citation, Claim
from core.schemas.errors import ModelFailed, NoEvidence, SourceFailed
from core.schemas.evidence import Excerpt
from core.schemas.query import Plan
from core.schemas.record import content_id
from core.schemas.report import Report, Row
from core.workflow.assembly import assemble, blank
from core.workflow.composition import as_cited, check, may_stand
from core.workflow.concurrency import together
from core.workflow.job import Job
from core.workflow.planning import addresses_in


async def site_report(job: Job, crew: Crew, plan: Plan) -> Report:
    columns = plan.measures or ("Item", "Details")
    excerpts, note = await _crawl(job, crew, plan)
    warnings = [note] if note else []

    async def scraped(number: int, lot: Sequence[Excerpt]) -> list[Scraped]:
        try:
            return await scrape(crew, number, plan.question, columns, lot)
        except ModelFailed as error:
            warnings.append(f"Some pages were not scraped. {error}")
            return []

    lots = await together(scraped(number, lot) for number, lot in enumerate(batches(crew, excerpts), 1))
    rows = await _checked_rows(crew, columns, _merged([*chain.from_iterable(lots)]))
    if not rows:
        pages = len({excerpt.source.id for excerpt in excerpts})
        raise NoEvidence(" ".join([f"None of the site's {pages} pages lists what was asked for.", *warnings]))
    kept = [row for row in rows if may_stand(row.claim)]
    material = [as_cited(row.claim) for row in kept]
    commission = Commission(plan.question, job.query.house_style)
    try:
        written = (await write_summary(crew, material, commission, brief_answer=True)).summary
    except ModelFailed as error:
        warnings.append(f"The summary is missing. {error}")
        written = []
    summary = await check(crew, written, "Fact-checker")
    done = tuple(task.model_copy(update={"status": "done"}) for task in plan.tasks)
    report = blank(
        plan.model_copy(update={"measures": columns, "entities": (), "tasks": done}),
        summary=[claim for claim in summary if claim.verdict != "unverified"],
        rows=kept,
        removed=[
            *(c for c in summary if c.verdict == "unverified"),
            *(r.claim for r in rows if r not in kept),
        ],
        warnings=list(dict.fromkeys(warnings)),
    )
    return assemble(report, crew)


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


async def _checked_rows(crew: Crew, columns: Sequence[str], items: Sequence[Scraped]) -> list[Row]:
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
    checked = await check(crew, [Cited(texts[n], items[n].passage_ids) for n in doubtful], "Fact-checker")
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
