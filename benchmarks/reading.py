"""Measures what reading a file costs, and how well the tables of filings are rebuilt.

python benchmarks/reading.py time --data DIR --release PATH    a 200-page 10-K, here and in another checkout
python benchmarks/reading.py rows                              CSV files of 100,000 and 1,000,000 rows
python benchmarks/reading.py tables --data DIR [--only NAME...]    columns that have a header of their own
"""

import argparse
import random
import re
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from core.schemas.evidence import Grid
from core.sources.files import read_file

HERE = Path(__file__).parent.parent
ANNUAL_REPORTS = ("ACTIVISIONBLIZZARD_2019_10K.pdf", "FEDEX_2023_10K.pdf", "VERIZON_2022_10K.pdf")
# Run in a process of its own, so that it can be another checkout's reader and its peak memory is its own.
READ = """
import resource, sys, time
from pathlib import Path
sys.path.insert(0, sys.argv[1])
from core.sources.files import read_file
path = Path(sys.argv[2])
content, started = path.read_bytes(), time.process_time()
read_file(path.name, content)
print(time.process_time() - started, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)
"""
FIGURE = re.compile(r"\d[,.]\d\d|[$%]")


def cost(checkout: Path, file: Path) -> tuple[float, float]:
    """Seconds of processor time, and megabytes at the peak."""
    seconds, megabytes = subprocess.check_output([sys.executable, "-c", READ, checkout, file]).split()
    return float(seconds), float(megabytes)


def time(data: Path, release: Path) -> None:
    for name in ANNUAL_REPORTS:
        # In turns, so that both meet the same load on the machine.
        turns = [
            [cost(checkout, data / "filings" / name)[0] for checkout in (release, HERE)] for _ in range(3)
        ]
        before, now = map(min, zip(*turns, strict=True))
        print(f"{name}: {now:.2f} s against {before:.2f} s, {now / before:.2f} times; best of 3")


def rows() -> None:
    seconds = []
    for count in 100_000, 1_000_000:
        chance = random.Random(0)
        with tempfile.NamedTemporaryFile("w", suffix=".csv") as file:
            file.write("Order,Date,Region,Product,Units,Price,Discount,Revenue\n")
            for n in range(count):
                day, units, price = chance.randrange(336), chance.randrange(1, 500), chance.uniform(1, 900)
                file.write(
                    f"A{n},2024-{day // 28 + 1:02}-{day % 28 + 1:02},Region {chance.randrange(12)},"
                    f"Pump {chance.randrange(900)},{units},{price:.2f},{n % 30}%,{units * price:.2f}\n"
                )
            file.flush()
            used, megabytes = cost(HERE, Path(file.name))
        seconds.append(used)
        print(f"{count:,} rows of 8 columns: {used:.1f} s, {megabytes:,.0f} MB")
    print(f"Ten times the rows cost {seconds[1] / seconds[0]:.1f} times as much.")


def tables(data: Path, only: Sequence[str]) -> None:
    """Needs no labels: a table of several columns should name each, and a cell should hold one figure."""
    grids: list[Grid] = []
    for path in sorted((data / "filings").glob("*.pdf")):
        if not only or path.name.startswith(tuple(only)):
            grids += (block.grid for block in read_file(path.name, path.read_bytes()).blocks if block.grid)
    wide = [
        grid
        for grid in grids
        if len(grid.columns) > 2
        and sum(bool(FIGURE.search(cell)) for row in grid.rows for cell in row[1:]) > 1
    ]
    named = [grid for grid in wide if all(grid.columns[1:])]
    distinct = [grid for grid in named if len(set(grid.columns[1:])) == len(grid.columns) - 1]
    print(f"{len(wide):,} tables with two or more columns of figures")
    print(
        f"Every column has a header: {len(named) / len(wide):.1%}; "
        f"one of its own: {len(distinct) / len(wide):.1%}"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("measure", choices=("time", "rows", "tables"))
    parser.add_argument("--data", type=Path)
    parser.add_argument("--release", type=Path)
    parser.add_argument("--only", nargs="*", default=())
    arguments = parser.parse_args()
    match arguments.measure:
        case "time":
            time(arguments.data, arguments.release)
        case "rows":
            rows()
        case "tables":
            tables(arguments.data, arguments.only)
