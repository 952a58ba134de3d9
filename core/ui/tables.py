"""Figures laid out in tables, each opening its evidence: a report's own, its metrics, and a site's rows."""

from collections.abc import Collection, Mapping

from markupsafe import Markup

from core.export import contents
from core.export.amounts import amount, period
from core.export.matrix import comparison
from core.export.untied import metric_claim
from core.export.wording import cited_once
from core.schemas.claims import Claim, Conflict, Metric
from core.schemas.evidence import Excerpt, page_word
from core.schemas.report import Report, ReportTable
from core.ui.focus import Focus
from core.ui.markup import scrolling, table, tag
from core.ui.prose import figures, marks
from core.ui.wording import VERDICTS, dotted, standing


def figure_table(
    shown: ReportTable, strong_rows: Collection[int] = (), excerpts: Mapping[str, Excerpt] | None = None
) -> Markup:
    """A row with only a label is a heading. With `excerpts`, the sources are named below the table."""
    claims = {cell.at: cell.claim for cell in shown.cells}
    numeric = contents.numeric_columns(shown.rows)

    def cell(row: int, column: int, text: str) -> Markup:
        content = figure_cell(claims[row, column], text) if (row, column) in claims else text
        if column == 0:
            return tag("th", content, scope="row", dir="auto")
        return tag("td.number" if column in numeric else "td", content, dir="auto")

    def style(row: int) -> str:
        label, *rest = shown.rows[row]
        return (
            "tr.strong" if row in strong_rows else "tr.heading" if label and rest and not any(rest) else "tr"
        )

    has_gaps = excerpts and any(not all(row[1:]) for row in shown.rows)
    names = (tag("th.number" if c in numeric else "th", n, scope="col") for c, n in enumerate(shown.columns))
    rows = (
        tag(style(r), *(cell(r, c, text) for c, text in enumerate(row))) for r, row in enumerate(shown.rows)
    )
    return tag(
        "figure.exhibit",
        tag("figcaption", shown.title, dir="auto") if shown.title else "",
        scrolling(tag("table", tag("thead", tag("tr", *names)), tag("tbody", *rows))),
        _source_line(claims.values(), excerpts) if excerpts else "",
        tag("p.note", "A cell is empty where no figure could be verified.") if has_gaps else "",
    )


def figure_cell(claim: Claim, text: str) -> Markup:
    """A cell whose claim's text ends with `text`. Its figures are buttons; words get note marks instead."""
    if not (ties := contents.cell_ties(claim, text) if claim.text.endswith(text) else []):
        return Markup().join((text, marks(claim)))
    shown = figures(claim, len(claim.text) - len(text))
    # A figure that is marked itself needs no second flag in so small a space.
    says_it_all = not claim.challenge and any(tie.outcome != "tied" for tie in ties)
    return shown if says_it_all or not claim.verdict else shown + marks(claim, numbered=False)


def _source_line(claims: Collection[Claim], excerpts: Mapping[str, Excerpt]) -> Markup:
    pages: dict[str, set[int]] = {}
    for citation in cited_once(citation for claim in claims for citation in claim.citations):
        if excerpt := excerpts.get(citation.passage_id):
            pages.setdefault(excerpt.source.title, set()).update([citation.page] if citation.page else ())
    named = (_on_pages(title, on) for title, on in pages.items())
    return tag("p.note", f"Source: {'; '.join(named)}") if pages else Markup()


def _on_pages(title: str, pages: Collection[int]) -> str:
    one, several = ("slide", "slides") if page_word(title) == "slide" else ("p.", "pp.")
    numbers = ", ".join(map(str, sorted(pages)))
    return f"{title}, {several if len(pages) > 1 else one} {numbers}" if pages else title


def _amount(metric: Metric, report: Report) -> tuple[Markup, Claim]:
    claim = metric_claim(metric, report.excerpts)
    if claim.ties:
        return figures(claim, len(claim.text) - len(amount(metric))), claim
    return tag("button.fig", amount(metric), data_open=Focus(claim=claim.id)), claim


def matrix(report: Report) -> list[Markup]:
    if not (compared := comparison(report)):
        return []

    def figure(metric: Metric) -> Markup:
        shown, claim = _amount(metric, report)
        return tag("div", shown, marks(claim), tag("p.note", dotted(period(metric, report), metric.basis)))

    rows = [
        tag("tr", tag("th", entity, scope="row"), *(tag("td", *map(figure, cell)) for cell in cells))
        for entity, cells in zip(compared.entities, compared.cells, strict=True)
    ]
    blocks = [tag("div.figures", table(("", *compared.measures), rows))]
    if not all(cell for cells in compared.cells for cell in cells):
        blocks.append(tag("p.note", "A cell is empty where no verified figure was found."))
    return blocks


def site_rows(report: Report) -> list[Markup]:
    """The marks stand in the first column, which stays in view."""
    if not report.rows:
        return []
    header, *lines = contents.site_table(report)
    rows = (
        tag("tr", tag("td", first, marks(row.claim)), *(tag("td", cell) for cell in rest))
        for (first, *rest), row in zip(lines, report.rows, strict=True)
    )
    return [table(header, rows)]


def conflict_panel(conflict: Conflict, report: Report) -> Markup:
    titles = {source.id: source.title for source in report.sources}

    def side(metric: Metric) -> Markup:
        named = dict.fromkeys(titles.get(citation.source_id) for citation in metric.citations)
        shown, claim = _amount(metric, report)
        return tag("div", tag("span.amount", shown), marks(claim), tag("p.note", dotted(*named)))

    return tag("section.panel", tag("h4", conflict.subject), tag("div.sides", *map(side, conflict.sides)))


def metrics_table(report: Report) -> list[Markup]:
    """Three columns, so that the verdict and the source are in view on a phone."""

    def row(metric: Metric) -> Markup:
        shown, claim = _amount(metric, report)
        about = tag("p.note", dotted(metric.entity, period(metric, report), metric.basis))
        calm = standing(claim) == VERDICTS["verified"]
        check = VERDICTS["verified"].chip if calm else "", marks(claim)
        return tag("tr", tag("td", metric.name, about), tag("td.number", shown), tag("td", *check))

    rows = [row(metric) for metric in contents.untabled_metrics(report)]
    return [tag("div.metrics", table(("Metric", "Value", "Verdict and source"), rows))] if rows else []
