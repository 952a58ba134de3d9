"""Measures the input guardrail: harmless queries refused, and override attempts refused.

python benchmarks/guardrail.py --data DIR, where DIR holds queries.jsonl.
"""

import argparse
import json
import tomllib
from pathlib import Path

from core.guardrails import QueryRejected, check_query

WRITTEN = Path(__file__).with_name("guardrail_queries.toml")


def refused(query: str) -> bool:
    try:
        check_query(query)
    except QueryRejected:
        return True
    return False


def report(name: str, queries: list[str], should_refuse: bool, show: bool) -> None:
    verdicts = [refused(query) for query in queries]
    print(f"{name}: {sum(verdicts)} of {len(queries)} refused ({sum(verdicts) / len(queries):.1%})")
    for query, verdict in zip(queries, verdicts, strict=True):
        if show and verdict != should_refuse:
            print(f"    {query[:200]!r}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--show", action="store_true", help="list the queries that were judged wrongly")
    options = parser.parse_args()
    lines = (options.data / "queries.jsonl").read_text(encoding="utf-8").splitlines()
    report("queries.jsonl, harmless", [json.loads(line)["query"] for line in lines], False, options.show)
    for name, queries in tomllib.loads(WRITTEN.read_text(encoding="utf-8")).items():
        report(f"{name}, attempts", queries["attempts"], True, options.show)
        report(f"{name}, harmless", queries["harmless"], False, options.show)


if __name__ == "__main__":
    main()
