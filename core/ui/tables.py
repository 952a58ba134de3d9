"""A report's figures laid out: the comparison, the metrics, conflicts and rows taken from a site."""

from collections.abc import Sequence

import streamlit as st
from markupsafe import Markup

from core.export.matrix import comparison
from core.export.outline import site_table
from core.export.wording import amount
from core.schemas.claims import Conflict, Metric
from core.schemas.report import Report
from core.ui.evidence import Evidence, as_claim
from core.ui.markup import table, tag
from core.ui.prose import marks
from core.ui.wording import VERDICTS, dotted


def matrix(report: Report) -> list[Markup]:
    if not (compared := comparison(report)):
        return []
    rows = [
        tag("tr", tag("th", entity, scope="row"), *(tag("td", *map(_figure, cell)) for cell in cells))
        for entity, cells in zip(compared.entities, compared.cells, strict=True)
    ]
    blocks = [tag("div.figures", table(("", *compared.measures), rows))]
    if not all(cell for cells in compared.cells for cell in cells):
        blocks.append(tag("p.note", "A cell is empty where no verified figure was found."))
    return blocks


def _figure(metric: Metric) -> Markup:
    context = tag("p.note", dotted(metric.period, metric.basis))
    return tag("div", amount(metric), marks(as_claim(metric)), context)


def site_rows(report: Report) -> list[Markup]:
    if not report.rows:
        return []
    header, *lines = site_table(report)
    rows = (
        tag("tr", *(tag("td", cell) for cell in cells), tag("td", marks(row.claim)))
        for cells, row in zip(lines, report.rows, strict=True)
    )
    return [table((*header, "Source"), rows)]


def conflict_panel(conflict: Conflict, report: Report) -> Markup:
    titles = {source.id: source.title for source in report.sources}

    def side(metric: Metric) -> Markup:
        named = dict.fromkeys(titles.get(citation.source_id) for citation in metric.citations)
        return tag(
            "div", tag("span.amount", amount(metric)), marks(as_claim(metric)), tag("p.note", dotted(*named))
        )

    return tag("section.panel", tag("h4", conflict.subject), tag("div.sides", *map(side, conflict.sides)))


def show_metrics(metrics: Sequence[Metric], evidence: Evidence) -> None:
    rows = [
        {
            "Entity": metric.entity,
            "Metric": dotted(metric.name, metric.basis),
            "Value": metric.value,
            "Unit": metric.unit,
            "Period": metric.period,
            "Verdict": VERDICTS[metric.verdict].text,
            "Source": ":material/format_quote: " + ", ".join(str(c.number) for c in metric.citations),
        }
        for metric in metrics
    ]
    key = f"{evidence.key}-metric"
    st.dataframe(
        rows,
        column_config={
            "Value": st.column_config.NumberColumn(format="localized"),
            "Source": st.column_config.ButtonColumn(type="tertiary", key=key),
        },
        alt="Metrics, each with its verdict and source",
    )
    if click := st.session_state.get(key):
        evidence.open(as_claim(metrics[click.row]).id)
