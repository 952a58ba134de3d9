"""The downloads of a report. A new format is one module and one line in `FORMATS`."""

from collections.abc import Callable
from dataclasses import dataclass

from core.export import spread_files
from core.export.csv import check_csv, claims_csv, metrics_csv, sources_csv, table_csv, tables_csv
from core.export.excel import report_excel
from core.export.grid import grid_json, grid_workbook
from core.export.json import report_json
from core.export.markdown import report_markdown
from core.export.pdf import report_pdf
from core.export.redline import redline_csv, redline_json, redline_word
from core.export.word import report_word
from core.export.workbook import XLSX
from core.schemas.report import Report


@dataclass(frozen=True)
class Format:
    label: str
    suffix: str
    """Ends the file's name."""
    mime: str
    render: Callable[[Report], bytes]


WORD = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"

FORMATS = {
    "pdf": Format("PDF", ".pdf", "application/pdf", report_pdf),
    "word": Format("Word", ".docx", WORD, report_word),
    "excel": Format("Excel", ".xlsx", XLSX, report_excel),
    "markdown": Format("Markdown", ".md", "text/markdown", report_markdown),
    "metrics": Format("Metrics (CSV)", "-metrics.csv", "text/csv", metrics_csv),
    "claims": Format("Claims (CSV)", "-claims.csv", "text/csv", claims_csv),
    "sources": Format("Sources (CSV)", "-sources.csv", "text/csv", sources_csv),
    "json": Format("JSON", ".json", "application/json", report_json),
}

_TABLES = Format("Tables (CSV)", "-tables.csv", "text/csv", tables_csv)
SITE_TABLE = Format("Table (CSV)", "-table.csv", "text/csv", table_csv)
_OF_A_SPREAD = [
    Format("Excel", "-spread.xlsx", XLSX, spread_files.workbook),
    Format("CSV", "-spread.csv", "text/csv", spread_files.csv),
    Format("JSON", "-spread.json", "application/json", spread_files.json),
]
_OF_A_REDLINE = [
    Format("Word", ".docx", WORD, redline_word),
    Format("CSV", ".csv", "text/csv", redline_csv),
    Format("JSON", ".json", "application/json", redline_json),
]
_OF_A_GRID = [
    Format("Excel", "-grid.xlsx", XLSX, grid_workbook),
    Format("JSON", "-grid.json", "application/json", grid_json),
]
_OF_A_CHECK = [Format("CSV", ".csv", "text/csv", check_csv), FORMATS["json"]]


def formats_for(report: Report) -> list[Format]:
    """The downloads worth offering for this report."""
    if report.check:
        return _OF_A_CHECK
    if report.spread:
        return _OF_A_SPREAD
    if report.redline:
        return _OF_A_REDLINE
    if report.grid:
        return _OF_A_GRID
    return [*FORMATS.values(), *[_TABLES] * bool(report.tables), *[SITE_TABLE] * bool(report.rows)]
