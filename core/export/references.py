"""What a report cites: its footnotes and its list of sources."""

from collections.abc import Iterable

from core.evidence.facts import grid_of
from core.export.contents import all_citations, placed_claims
from core.export.layout import Line, Span
from core.export.wording import one_line, web_address
from core.schemas.claims import Citation, Claim
from core.schemas.evidence import Passage, Source, page_name, titled_page
from core.schemas.facts import Fact
from core.schemas.report import Report


def _reference(source: Source, page: int | None = None) -> Line:
    details = [
        source.publisher,
        source.published and source.published.isoformat(),
        page_name(source.title, page),
        "computed" if source.kind == "computed" and "computed" not in source.title.lower() else None,
    ]
    url = web_address(source.url)
    link = (Span(" "), Span(url, "link")) if url else ()
    return Span(source.title, "aside"), Span("".join(f", {part}" for part in details if part) + "."), *link


def rated_source(source: Source) -> Line:
    rating = source.credibility
    why = f": {', '.join(rating.reasons)}" if rating.reasons else ""
    read = f"; read on {source.retrieved:%Y-%m-%d}" if source.retrieved else ""
    caveats = "".join(f" {caveat}" for caveat in source.caveats)
    return *_reference(source), Span(f" ({rating.rating} credibility{why}{read}){caveats}")


def place(fact: Fact, source: Source) -> str:
    """Where a fact is printed: "annual-report.pdf, page 41", or "costs.xlsx, cell B7"."""
    return titled_page(source.title, fact.page) + (f", cell {fact.cell}" if fact.cell else "")


def _table_context(passage: Passage | None) -> list[str]:
    """A quoted row means little without its table's title, scale, notes or query, and its header."""
    if not (grid := passage and grid_of(passage)):
        return []
    names = list(filter(None, grid.columns))
    return [*grid.caption, f"Columns: {'; '.join(names)}" if len(names) > 1 else ""]


def _rows(claim: Claim, passage: Passage | None) -> list[str]:
    """The rows of a passage's table that hold the claim's facts. They say more than the nearest text does."""
    if not passage or not (grid := grid_of(passage)):
        return []
    cells = (fact.at for tie in claim.ties for fact in tie.facts if fact.passage_id == passage.id)
    return [" ".join(filter(None, grid.rows[at[0]])) for at in cells if at]


def footnotes(report: Report) -> tuple[tuple[int, Line], ...]:
    """One note for each passage, with every quotation that was taken from it."""
    sources = {source.id: source for source in report.sources}
    passages = {passage.id: passage for passage in report.passages}
    claims = [claim for _, claim in placed_claims(report)]
    facts = [fact for claim in claims for tie in claim.ties for fact in tie.facts]
    rows = {
        c: said
        for claim in claims
        for c in claim.citations
        if (said := _rows(claim, passages.get(c.passage_id)))
    }
    cited: dict[int, list[Citation]] = {}
    for citation in all_citations(report):
        if citation.number:
            cited.setdefault(citation.number, []).append(citation)

    def note(citations: list[Citation]) -> Line:
        first = citations[0]
        said = _quoted(words for c in citations for words in rows.get(c, [c.quote]))
        if (source := sources.get(first.source_id)) is None:
            return (said,)
        lines = [*_table_context(passages.get(first.passage_id)), _cells(facts, first.passage_id)]
        context = "".join(f" {line.rstrip('.:')}." for line in lines if line and line != source.title)
        return said, *_reference(source, first.page), Span(context)

    return tuple((n, note(cited[n])) for n in sorted(cited))


def _quoted(quotations: Iterable[str]) -> Span:
    """Without those that are part of another."""
    quotes = dict.fromkeys(map(one_line, quotations))
    longest = [quote for quote in quotes if not any(quote in other for other in quotes if other != quote)]
    return Span("".join(f"“{quote}” " for quote in longest if quote))


def _cells(facts: Iterable[Fact], passage_id: str) -> str:
    """The addresses of a spreadsheet passage's cited cells, or ""."""
    cells = dict.fromkeys(fact.cell for fact in facts if fact.cell and fact.passage_id == passage_id)
    return f"{'Cells' if len(cells) > 1 else 'Cell'} {', '.join(cells)}" if cells else ""
