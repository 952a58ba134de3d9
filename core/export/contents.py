"""What a report holds and where, for the page and every download alike."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from core.schemas.claims import Citation, Claim, Metric, Tie
from core.schemas.report import Correction, Report, ReportTable

_CLAIMS_A_PARAGRAPH = 5
_OPENS_WITH_A_FIGURE = re.compile(r"\W*(?:[A-Z]{1,3}\W+)?\d")


class Stretch(NamedTuple):
    """A paragraph, or a list with a claim for each item."""

    claims: Sequence[Claim]
    is_list: bool = False


def stretches(claims: Sequence[Claim]) -> list[Stretch]:
    """As the writer laid them out. Where it did not, in paragraphs of even length."""
    if all(claim.layout == "sentence" for claim in claims):
        count = -(-len(claims) // _CLAIMS_A_PARAGRAPH)
        return [
            Stretch(claims[i * len(claims) // count : (i + 1) * len(claims) // count]) for i in range(count)
        ]
    found: list[Stretch] = []
    for claim in claims:
        goes_on = claim.layout == "sentence" or (claim.layout == "item" and found and found[-1].is_list)
        if found and goes_on:
            found[-1] = found[-1]._replace(claims=[*found[-1].claims, claim])
        else:
            found.append(Stretch([claim], claim.layout == "item"))
    return found


def items(claims: Sequence[Claim]) -> list[list[Claim]]:
    """A list's items. One may run to several sentences."""
    found: list[list[Claim]] = []
    for claim in claims:
        if claim.layout == "item" or not found:
            found.append([])
        found[-1].append(claim)
    return found


def with_tables(claims: Sequence[Claim], tables: Sequence[ReportTable]) -> list[Stretch | ReportTable]:
    """A section's tables stand after its first paragraph, and after the list that this may lead into."""
    text = stretches(claims)
    lead = 2 if len(text) > 1 and text[1].is_list else 1
    return [*text[:lead], *tables, *text[lead:]]


def tables_under(report: Report, heading: str | None) -> list[ReportTable]:
    """With no heading, the tables that follow the summary. Those whose section is gone are among them."""
    headings = {section.heading for section in report.sections}
    return [t for t in report.tables if (t.section if t.section in headings else None) == heading]


def numeric_columns(rows: Sequence[Sequence[str]]) -> tuple[int, ...]:
    """The columns, after the first, whose cells are mostly short figures. They are aligned right."""

    def is_numeric(cells: Sequence[str]) -> bool:
        figures = [cell for cell in cells if _OPENS_WITH_A_FIGURE.match(cell) and len(cell.split()) < 4]
        return 2 * len(figures) >= sum(any(map(str.isalnum, cell)) for cell in cells)

    return tuple(i for i, cells in enumerate(zip(*rows, strict=False)) if i and is_numeric(cells))


def cell_ties(claim: Claim, cell: str) -> list[Tie]:
    """The ties of a table cell's own text, without any in its row's or column's label."""
    return [tie for tie in claim.ties if tie.end > len(claim.text) - len(cell)]


def untabled_metrics(report: Report) -> list[Metric]:
    """The metrics that no table of the report already shows."""
    tabled = {tie for table in report.tables for cell in table.cells for tie in cell.claim.ties}
    return [metric for metric in report.metrics if not tabled.intersection(metric.ties)]


def all_metrics(report: Report) -> list[Metric]:
    disputed = (side for conflict in report.conflicts for side in conflict.sides)
    return [*report.metrics, *(side for side in disputed if side not in report.metrics)]


def site_table(report: Report) -> list[tuple[str, ...]]:
    """The header and the rows, all of one width."""
    rows = [report.plan.measures, *(row.cells for row in report.rows)]
    width = max(map(len, rows))
    return [(*row, *[""] * (width - len(row))) for row in rows]


def all_citations(report: Report) -> list[Citation]:
    citing: list[Claim | Metric] = [claim for _, claim in placed_claims(report)]
    return [citation for item in (*citing, *all_metrics(report)) for citation in item.citations]


def as_first_written(correction: Correction) -> Claim:
    """With an id of its own, since the mended claim may have kept the first one's."""
    return correction.first.model_copy(update={"id": f"first-{correction.first.id}"})


def placed_claims(report: Report) -> list[tuple[str, Claim]]:
    """Every claim and judgement, removed and corrected ones too, with the part that holds it."""
    parts: list[tuple[str, Sequence[Claim]]] = [
        ("Summary", report.summary),
        *((section.heading, section.claims) for section in report.sections),
        *((f"Table: {table.title}", [cell.claim for cell in table.cells]) for table in report.tables),
        ("Found on the site", [row.claim for row in report.rows]),
        *((f"For: {debate.motion}", debate.case_for) for debate in report.debates),
        *((f"Against: {debate.motion}", debate.case_against) for debate in report.debates),
        ("Insights", report.insights),
        ("Recommendations", report.recommendations),
        ("Conclusion", report.conclusion),
        ("Draft", report.check.parts if report.check else ()),
        ("Grid", report.grid.claims if report.grid else ()),
        ("Removed", report.removed),
        ("Corrected", [as_first_written(correction) for correction in report.corrections]),
    ]
    return [(place, claim) for place, claims in parts for claim in claims]
