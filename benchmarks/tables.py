"""Checks spreadsheets and queries against pandas, and measures a large file.

python benchmarks/tables.py --data DIR, where DIR/tables holds the three public files.
python benchmarks/tables.py --megabytes 10 100 makes CSV files of these sizes, reads them and queries them.
"""

import argparse
import math
import random
import resource
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import pandas as pd

from core.evidence.passages import cut
from core.schemas.evidence import Document, Table
from core.sources import sql
from core.sources.files import read_file

COMPANIES, GDP, PRICES = "constituents-financials.csv", "gdp.csv", "commodity-prices-annual.xlsx"
Check = tuple[str, bool]


def same(ours: object, theirs: object) -> bool:
    if isinstance(theirs, float) and math.isnan(theirs):
        return ours is None
    if isinstance(ours, int | float) and isinstance(theirs, int | float):
        return math.isclose(ours, theirs, rel_tol=1e-12)
    return ours == (theirs.strip() if isinstance(theirs, str) else theirs)


def against_pandas(table: Table, frame: pd.DataFrame, names: Sequence[str]) -> Check:
    ours = [cell for row in table.rows for cell in row]
    theirs = [cell for row in frame.astype(object).to_numpy().tolist() for cell in row]
    equal = sum(map(same, ours, theirs))
    numeric = sum(
        not any(isinstance(cell, str) for cell in column) for column in zip(*table.rows, strict=True)
    )
    said = (
        f"{table.name}: {len(names)} headers, {numeric} numeric columns, {equal:,} of {len(theirs):,} cells"
    )
    return said, list(table.columns) == list(names) and equal == len(ours) == len(theirs)


def loading(folder: Path, files: dict[str, Document]) -> Iterator[Check]:
    for name in (COMPANIES, GDP):
        frame = pd.read_csv(folder / name)
        yield against_pandas(files[name].tables[0], frame, list(frame.columns))
    for table in files[PRICES].tables:
        if not table.name.startswith("Annual"):
            continue
        # pandas is told where the data starts; Footnote has to find out.
        sheet = pd.read_excel(folder / PRICES, table.name, header=None, engine="calamine")
        years = pd.to_numeric(sheet[0], errors="coerce").notna()
        head = (
            sheet.iloc[4 : int(years.argmax()), 1:]
            .replace(r"^\s*$", None, regex=True)
            .dropna(axis=1, how="all")
        )
        names = ["Year", *(" ".join(head[column].dropna().iloc[0].split()) for column in head)]
        body = sheet[years].iloc[:, : len(names)].apply(pd.to_numeric, errors="coerce")
        yield against_pandas(table, body, names)


def median_by_sector(folder: Path, documents: Sequence[Document]) -> Iterator[Check]:
    """The table and the columns are the ones that code ranks first for the question."""
    best = sql.choices(documents, "What is the median price/earnings ratio by sector?")[0]
    result = sql.run_form(
        documents, sql.Form(best.table, "median", best.values[0], best.labels[0], best.filters)
    )
    ours = {row[0]: row[1] for row in result.tables[0].rows}
    frame = pd.read_csv(folder / COMPANIES)
    theirs = frame.groupby("Sector")["Price/Earnings"].median().to_dict()
    equal = sum(sector in ours and same(ours[str(sector)], median) for sector, median in theirs.items())
    yield f"Median price/earnings: {equal} of {len(theirs)} sectors", equal == len(theirs) == len(ours)
    blanks = f"Blanks skipped: {frame['Price/Earnings'].isna().sum()} in Price/Earnings"
    yield blanks, all(blanks in passage.content for passage in cut(result).passages)


def travelling_notes(documents: Sequence[Document]) -> Iterator[Check]:
    for basis, rose in (("nominal", True), ("real", False)):
        query = f'SELECT "Crude oil, Brent" FROM "Annual Prices ({basis})" WHERE Year IN (2010, 2023)'
        [table] = sql.run_query(documents, query).tables
        before, after = (float(row[0] or 0) for row in table.rows)
        titled = f"1960 to present, {basis}" in table.title
        yield f"Brent, {basis}, under its title: {before} to {after}", titled and (after > before) == rose
    [table] = sql.run_query(documents, 'SELECT avg(Chicken) FROM "Annual Prices (Nominal)"').tables
    yield "Chicken carries its change of country", "to Brazil from September 2021" in table.title


def large_file(megabytes: int) -> str:
    chance = random.Random(0)
    lines = "".join(
        f"2024-{chance.randint(1, 12):02}-{chance.randint(1, 28):02},Region {chance.randrange(40)},"
        f"Product {chance.randrange(9000)},{chance.randrange(500)},{chance.uniform(0, 9999):.2f}\n"
        for _ in range(100_000)
    ).encode()
    body = (lines * (megabytes * 2**20 // len(lines) + 1))[: megabytes * 2**20].rpartition(b"\n")[0]
    started = time.process_time()
    document = cut(read_file("orders.csv", b"Date,Region,Product,Units,Revenue\n" + body))
    reading, started = time.process_time() - started, time.perf_counter()
    sql.run_form([document], sql.Form("orders", "median", "Revenue", "Region"))
    query, peak = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    size = f"{megabytes} MB, {len(document.tables[0].rows):,} rows"
    return f"{size}: read in {reading:.1f} s of CPU, query {query:.1f} s, peak {peak:,.0f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path)
    parser.add_argument("--megabytes", type=int, nargs="*", default=[])
    options = parser.parse_args()
    checks: list[Check] = []
    if options.data:
        folder = options.data / "tables"
        files = {
            name: cut(read_file(name, (folder / name).read_bytes())) for name in (COMPANIES, GDP, PRICES)
        }
        documents = list(files.values())
        checks = [*loading(folder, files), *median_by_sector(folder, documents), *travelling_notes(documents)]
    for said, passed in checks:
        print("ok   " if passed else "WRONG", said)
    for megabytes in sorted(options.megabytes):
        print(large_file(megabytes))
    raise SystemExit(not all(passed for _, passed in checks))


if __name__ == "__main__":
    main()
