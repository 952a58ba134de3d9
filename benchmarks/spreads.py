"""Scores spreads against values read from the filings' pages, and times them, reading included.

python benchmarks/spreads.py --data DIR --truth FILE [--only NAME...] [--without NAME...]

Each line of the truth file is {"filing", "key", "period_end", "value", "also"}.
`also` lists other readings that are right.
"""

import argparse
import json
import math
import time
from collections import Counter
from pathlib import Path
from typing import Any

from core.analysis.spread import spread_of
from core.evidence.passages import cut
from core.export.spread import spread_rows
from core.sources.files import read_file


def outcome(truth: dict[str, Any], rows: list[dict[str, Any]]) -> tuple[str, list[float]]:
    """One of "right", "empty" or "wrong", with the values that the spread gave."""
    wanted = (truth["key"], truth["period_end"])
    given = [
        row["value"] for row in rows if (row["key"], row["period_end"]) == wanted and row["months"] in (0, 12)
    ]
    right = [value for value in (truth["value"], *truth["also"]) if value is not None]
    if not given:
        return "empty" if truth["value"] is not None else "right", given
    agrees = all(any(math.isclose(value, each, rel_tol=1e-6) for each in right) for value in given)
    return "right" if agrees else "wrong", given


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--truth", type=Path, required=True)
    parser.add_argument("--only", nargs="+", default=[""], help="filings whose names start so")
    parser.add_argument("--without", nargs="+", default=[])
    options = parser.parse_args()
    truths = [json.loads(line) for line in options.truth.read_text(encoding="utf-8").splitlines()]
    counts: Counter[str] = Counter()
    for name in sorted({truth["filing"] for truth in truths}):
        if not name.startswith(tuple(options.only)) or name.startswith(tuple(options.without)):
            continue
        started = time.process_time()
        document = cut(read_file(f"{name}.pdf", (options.data / "filings" / f"{name}.pdf").read_bytes()))
        rows = spread_rows(spread_of([document]), {document.source.id: name})
        pages = max(passage.page or 0 for passage in document.passages)
        print(f"{name}: {pages} pages, {time.process_time() - started:.1f} s of processor time", flush=True)
        for truth in (truth for truth in truths if truth["filing"] == name):
            result, given = outcome(truth, rows)
            counts[result] += 1
            if result != "right":
                print(f"  {result}: {truth['key']} at {truth['period_end']} is {truth['value']}, got {given}")
    print(json.dumps({name: counts[name] for name in ("right", "empty", "wrong")}))


if __name__ == "__main__":
    main()
