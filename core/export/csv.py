"""Tables for a spreadsheet: accents intact, numbers as numbers, and text never a formula."""

import csv
import re
from collections.abc import Iterable, Sequence
from io import StringIO

from core.export.amounts import amount
from core.export.contents import all_citations, all_metrics, placed_claims, site_table
from core.export.wording import number, one_line, standing, verdict
from core.schemas.claims import Citation, Claim, Metric
from core.schemas.evidence import Cell, Source
from core.schemas.report import DraftCheck, Report

_EVIDENCE = ("source", "page", "url", "quote")
_CHECK = ("verdict", "confidence", "figures", "reason")
_NEGATIVE_NUMBER = re.compile(r"-[$€£]?\d[\d,]*(\.\d+)?%?")
_FORMULA_STARTS = tuple("=+-@＝＋－＠")
# Where Excel splits lines at semicolons, it sees the start of a cell after each one.
_FORMULA_AFTER_SEMICOLON = re.compile(r';(?=[ "]*[=+@-])')


def metrics_csv(report: Report) -> bytes:
    header = (
        "entity",
        "metric",
        "value",
        "unit",
        "period",
        "basis",
        "verdict",
        "figures",
        "reason",
        "formula",
    )
    disputed = [side for conflict in report.conflicts for side in conflict.sides]

    def row(m: Metric) -> Sequence[Cell]:
        conflict = "sources disagree" if m in disputed else ""
        check = verdict(m), m.figures, m.reason, m.formula
        evidence = _evidence(m.citations, report.sources)
        return m.entity, m.name, m.value, m.unit, m.period, m.basis, *check, conflict, *evidence, amount(m)

    return write_csv((*header, "conflict", *_EVIDENCE, "as_written"), map(row, all_metrics(report)))


def claims_csv(report: Report) -> bytes:
    rows = (
        (place, claim.text, *_check(claim), *_evidence(claim.citations, report.sources))
        for place, claim in placed_claims(report)
    )
    return write_csv(("section", "claim", *_CHECK, *_EVIDENCE), rows)


def sources_csv(report: Report) -> bytes:
    citations = all_citations(report)

    def row(source: Source) -> Sequence[Cell]:
        notes = sorted({c.number for c in citations if c.source_id == source.id and c.number})
        dates = (f"{day:%Y-%m-%d}" if day else "" for day in (source.published, source.retrieved))
        rating = source.credibility.rating, "; ".join(source.credibility.reasons)
        marks = " ".join(f"[{note}]" for note in notes)
        return source.title, source.kind, source.publisher, *dates, source.url, *rating, marks

    header = (
        "title",
        "kind",
        "publisher",
        "published",
        "retrieved",
        "url",
        "credibility",
        "reasons",
        "notes",
    )
    return write_csv(header, map(row, report.sources))


def table_csv(report: Report) -> bytes:
    """The rows taken from a site, a column for each field."""
    header, *table = site_table(report)
    rows = (
        (*cells, verdict(row.claim), *_evidence(row.claim.citations, report.sources))
        for cells, row in zip(table, report.rows, strict=True)
    )
    return write_csv((*header, "verdict", *_EVIDENCE), rows)


def tables_csv(report: Report) -> bytes:
    """The report's tables as they are shown, one under another, each below its title."""
    rows: list[Sequence[Cell]] = []
    for table in report.tables:
        doubts = {
            c.at: f" ({standing(c.claim)})" for c in table.cells if c.claim.verdict not in ("verified", None)
        }
        shown = [
            [text + doubts.get((r, c), "") for c, text in enumerate(row)] for r, row in enumerate(table.rows)
        ]
        rows += [
            (),
            (table.title,),
            table.columns,
            *([cell.replace("−", "-") for cell in row] for row in shown),
        ]
    return write_csv(rows[1] if rows else (), rows[2:])


def draft_csv(check: DraftCheck) -> bytes:
    sources = [excerpt.source for excerpt in check.excerpts]
    rows = (
        (claim.reads or claim.text, *_check(claim), *_evidence(claim.citations, sources))
        for claim in check.parts
        if claim.verdict
    )
    return write_csv(("claim", *_CHECK, *_EVIDENCE), rows)


def check_csv(report: Report) -> bytes:
    return draft_csv(DraftCheck(parts=tuple(report.claims), excerpts=tuple(report.excerpts.values())))


def _check(claim: Claim) -> Sequence[Cell]:
    return verdict(claim), claim.confidence if claim.verdict else "", claim.figures, claim.reason


def _evidence(citations: Sequence[Citation], sources: Sequence[Source]) -> Sequence[Cell]:
    """Several citations share a cell, in the same order in each column."""
    by_id = {source.id: source for source in sources}
    cited = [
        (source.title, str(citation.page or ""), source.url or "", citation.quote)
        for citation in citations
        if (source := by_id.get(citation.source_id))
    ]
    columns = [" | ".join(column) if any(column) else "" for column in zip(*cited, strict=True)]
    return columns or [""] * len(_EVIDENCE)


def write_csv(header: Sequence[Cell], rows: Iterable[Sequence[Cell]]) -> bytes:
    file = StringIO()
    csv.writer(file).writerows(map(_cell, row) for row in (header, *rows))
    return file.getvalue().encode("utf-8-sig")  # Without the mark, Excel assumes a legacy code page.


def _cell(value: Cell) -> str:
    if value is None:
        return ""
    if not isinstance(value, str):
        return number(value, grouping="")
    text = _FORMULA_AFTER_SEMICOLON.sub(";'", one_line(value))
    return f"'{text}" if text.startswith(_FORMULA_STARTS) and not _NEGATIVE_NUMBER.fullmatch(text) else text
