"""A report as an Excel workbook: its text, a sheet for each table, its claims and its sources."""

from collections.abc import Iterator, Sequence

from core.export import contents
from core.export.amounts import amount, period
from core.export.live import LiveTable
from core.export.references import rated_source
from core.export.untied import metric_claim
from core.export.wording import standing, tally
from core.export.workbook import Book, Style
from core.schemas.claims import Claim, Tie
from core.schemas.evidence import titled_page
from core.schemas.report import Report, ReportTable, TableCell

_KEY = "Blue: from a source, named in its note. Black: a formula. Shaded: in doubt."


def report_excel(report: Report) -> bytes:
    book = Book(report.title)
    sheet = book.sheet("Report", [120])
    for row, (text, style) in enumerate(_text(report)):
        sheet.text(row, 0, text, style)
    for table in filter(lambda table: table.rows, (*report.tables, _metrics(report), _site_rows(report))):
        sheet = book.sheet(table.title or "Table", _widths([table.columns, *table.rows]), frozen=(4, 1))
        sheet.text(0, 0, table.title, "title")
        sheet.text(1, 0, _KEY, "note")
        LiveTable(sheet, table, {source.id: source for source in report.sources}, top=3).write()
    _add_list(book, "Claims", _claims(report))
    sources = ["".join(span.text for span in rated_source(source)) for source in report.sources]
    _add_list(book, "Sources", [("Source",), *((source,) for source in sources)])
    return book.content()


def _text(report: Report) -> Iterator[tuple[str, Style]]:
    yield report.title or report.plan.question, "title"
    yield tally(report), "note"
    yield from ((f"Warning: {warning}", "wrapped") for warning in report.warnings)
    parts = [
        ("Summary", _said(report.summary)),
        ("Answer (not checked)", report.unchecked_answer.splitlines()),
        *((section.heading, _said(section.claims)) for section in report.sections),
        *((f"Debate: {d.motion}", [f"Ruling: {d.ruling}. {d.reasoning}"]) for d in report.debates),
        ("Insights", _said(report.insights)),
        ("Recommendations", _said(report.recommendations)),
        ("Conclusion", _said(report.conclusion)),
        ("Gaps", report.gaps),
    ]
    for heading, lines in parts:
        if lines:
            yield "", "plain"
            yield heading, "strong"
            yield from ((line, "wrapped") for line in lines)


def _said(claims: Sequence[Claim]) -> list[str]:
    return [c.text if c.verdict == "verified" else f"{c.text} ({standing(c)})" for c in claims]


def _metrics(report: Report) -> ReportTable:
    metrics = [*contents.untabled_metrics(report), *contents.all_metrics(report)[len(report.metrics) :]]
    rows, cells = [], []
    for row, metric in enumerate(metrics):
        claim = metric_claim(metric, report.excerpts)
        if not claim.ties:
            tie = Tie(figure=amount(metric), end=len(claim.text), outcome="tied", formula=metric.formula)
            claim = claim.model_copy(update={"ties": (tie,)})
        name = ", ".join(filter(None, (metric.name, metric.basis)))
        rows.append(
            (
                name,
                metric.entity,
                period(metric, report),
                amount(metric),
                standing(metric),
                _cited(claim, report),
            )
        )
        cells.append(TableCell(at=(row, 3), claim=claim))
    columns = "Metric", "Entity", "Period", "Value", "Verdict", "Source"
    return ReportTable(title="Metrics", columns=columns, rows=tuple(rows), cells=tuple(cells))


def _site_rows(report: Report) -> ReportTable:
    header, *lines = contents.site_table(report)
    pairs = zip(lines, report.rows, strict=True)
    rows = tuple((*cells, standing(row.claim), _cited(row.claim, report)) for cells, row in pairs)
    return ReportTable(title="Found on the site", columns=(*header, "Verdict", "Source"), rows=rows)


def _claims(report: Report) -> list[Sequence[str]]:
    rows = (
        (part, c.text, standing(c), c.reason, _cited(c, report), " | ".join(x.quote for x in c.citations))
        for part, c in contents.placed_claims(report)
    )
    return [("Section", "Claim", "Verdict", "Reason", "Source", "Quotation"), *rows]


def _cited(claim: Claim, report: Report) -> str:
    titles = {source.id: source.title for source in report.sources}
    places = (titled_page(titles.get(c.source_id, ""), c.page) for c in claim.citations)
    return "; ".join(dict.fromkeys(places))


def _add_list(book: Book, name: str, rows: Sequence[Sequence[str]]) -> None:
    sheet = book.sheet(name, _widths(rows, 120 if len(rows[0]) == 1 else 55), frozen=(1, 0))
    for row, texts in enumerate(rows):
        sheet.texts(row, texts, "wrapped" if row else "header")


def _widths(rows: Sequence[Sequence[str]], widest: int = 55) -> list[float]:
    longest = (max(map(len, column)) for column in zip(*rows, strict=False))
    return [min(widest, max(14 if place else 30, length + 4)) for place, length in enumerate(longest)]
