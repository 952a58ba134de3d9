"""A stored spread's downloads."""

from core.export.csv import write_csv
from core.export.json import json_file
from core.export.spread import spread_rows
from core.export.spread_workbook import spread_workbook
from core.schemas.report import Report
from core.schemas.spread import Spread


def workbook(report: Report) -> bytes:
    return spread_workbook(*_spread(report))


def csv(report: Report) -> bytes:
    rows = spread_rows(*_spread(report))
    return write_csv(list(rows[0]), (list(row.values()) for row in rows))


def json(report: Report) -> bytes:
    return json_file(spread_rows(*_spread(report)))


def _spread(report: Report) -> tuple[Spread, dict[str, str]]:
    assert report.spread
    return report.spread, {source.id: source.title for source in report.sources}
