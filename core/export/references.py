"""What a report cites: its footnotes and its list of sources."""

from collections.abc import Sequence

from core.export.layout import Line, Span
from core.export.wording import one_line, web_address
from core.schemas.claims import Citation
from core.schemas.evidence import Source
from core.schemas.report import Report
from core.sources.files.markdown import table_cells


def _reference(source: Source, page: int | None = None) -> Line:
    details = [
        source.publisher,
        source.published and source.published.isoformat(),
        page and f"page {page}",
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


def _table_context(table: str) -> list[str]:
    """A quoted row means little without its table's title, scale, notes or query, and its header."""
    caption, _, grid = table.rpartition("\n\n")
    names = list(filter(None, table_cells(grid.partition("\n")[0])))
    return [*caption.splitlines(), f"Columns: {'; '.join(names)}" if len(names) > 1 else ""]


def footnotes(report: Report, every_citation: Sequence[Citation]) -> tuple[tuple[int, Line], ...]:
    """One note for each passage, with every quotation that was taken from it."""
    sources = {source.id: source for source in report.sources}
    tables = {passage.id: passage.table for passage in report.passages}
    cited: dict[int, list[Citation]] = {}
    for citation in every_citation:
        if citation.number:
            cited.setdefault(citation.number, []).append(citation)

    def note(citations: list[Citation]) -> Line:
        quotes = dict.fromkeys(one_line(citation.quote) for citation in citations)
        longest = [quote for quote in quotes if not any(quote in other for other in quotes if other != quote)]
        said = Span("".join(f"“{quote}” " for quote in longest if quote))
        first = citations[0]
        if (source := sources.get(first.source_id)) is None:
            return (said,)
        lines = _table_context(tables.get(first.passage_id) or "")
        context = "".join(f" {line.rstrip('.:')}." for line in lines if line and line != source.title)
        return said, *_reference(source, first.page), Span(context)

    return tuple((n, note(cited[n])) for n in sorted(cited))
