"""Small filings of invented companies, written as Markdown."""

from core.analysis.spread import spread_of
from core.evidence.passages import cut
from core.export.spread import spread_rows
from core.sources.files import read_file

INCOME = "Consolidated Statements of Income"
BALANCE = "Consolidated Balance Sheets"
CASH_FLOWS = "Consolidated Statements of Cash Flows"


def table(title, columns, rows, scale="In millions of US dollars, except per share amounts"):
    """`rows` has one row on each line, with "|" between its cells."""
    width = len(columns) + 1
    lines = [["", *columns], ["---"] * width, *(row.strip().split("|") for row in rows.strip().splitlines())]
    body = "\n".join(f"| {' | '.join([*cells, *[''] * width][:width])} |" for cells in lines)
    return f"## {title}\n\n{scale}\n\n{body}\n\n"


def years(*numbers):
    return [f"Year ended December 31, {year}" for year in numbers]


def dates(*numbers):
    return [f"December 31, {year}" for year in numbers]


def filing(*tables, entity="Brindle Tools, Inc.", name="brindle.md"):
    document = cut(read_file(name, "".join(tables).encode()))
    return document.model_copy(update={"source": document.source.model_copy(update={"entity": entity})})


def rows(*documents):
    return spread_rows(spread_of(documents), {d.source.id: d.source.title for d in documents})


def standard(*documents, end="2024-12-31", months=(0, 12)):
    """The standard lines and measures of one period, with money in millions."""
    wanted = (
        row for row in rows(*documents) if row["key"] and row["period_end"] == end and row["months"] in months
    )
    return {
        row["key"]: round(row["value"] / (1e6 if row["unit"] in ("$", "USD", "EUR") else 1), 2)
        for row in wanted
    }


MAKER_INCOME = """
    Net sales|1,040|815
    Cost of goods sold|(610)|(527)
    Gross profit|430|288
    Selling, general and administrative|(277)|(184)
    Operating profit|153|104
    Interest expense|(18)|(13)
    Income before income taxes|135|91
    Income taxes|(34)|22
    Net earnings|101|113
    Net earnings attributable to noncontrolling interests|6|4
    Net earnings attributable to Brindle|95|109
    Earnings per share:
    Basic|1.93|2.21
    Diluted|1.90|2.18
    Weighted average shares outstanding:
    Diluted|50.0|50.0
"""
MAKER_ASSETS = """
    Current assets:
    Cash and cash equivalents|143|121
    Inventories|131|112
    Total current assets|274|233
    Property and equipment|905|851
    Accumulated depreciation|(301)|(268)
    Property and equipment, net|604|583
    Total assets|878|816
"""
MAKER_LIABILITIES = """
    Current liabilities:
    Commercial paper|25|14
    Debt|41|37
    Accounts payable|73|56
    Total current liabilities|139|107
    Long-term liabilities:
    Debt|312|333
    Total liabilities|451|440
    Total Brindle shareholders' equity|404|359
    Noncontrolling interests|23|17
    Total equity|427|376
    Total liabilities and equity|878|816
"""
MAKER_CASH = """
    Net earnings|101|113
    Depreciation|33|29
    Amortization of intangibles|7|6
    Inventories|(19)|(5)
    Net cash provided by operating activities|122|143
    Purchases of property and equipment|(54)|(48)
    Dividends paid|(46)|(39)
    Increase in cash|22|56
    Cash at beginning of year|121|65
    Cash at end of year|143|121
"""


def maker(income=MAKER_INCOME, liabilities=MAKER_LIABILITIES, before="", after="", **named):
    return filing(
        before,
        table(INCOME, years(2024, 2023), income),
        table(BALANCE, dates(2024, 2023), MAKER_ASSETS),
        table(f"{BALANCE} (continued)", dates(2024, 2023), liabilities),
        table(CASH_FLOWS, years(2024, 2023), MAKER_CASH),
        after,
        **named,
    )
