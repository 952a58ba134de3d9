"""Asks public questions from end to end through `footnote ask`, with whatever model is configured.

python benchmarks/answers.py encyclopedia --data DIR    each question is asked of all the articles
python benchmarks/answers.py filings --data DIR         questions with numeric answers, each of its filing
"""

import argparse
import json
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import Any

SCALES = {"thousand": 1e3, "million": 1e6, "billion": 1e9}
NUMBER = re.compile(r"\d[\d,]*(?:\.\d+)?")
NUMERIC_ANSWER = re.compile(r"-?\$?-?[\d,.]+%?")


def ask(question: str, files: list[Path]) -> tuple[dict[str, Any], float]:
    """A new process and a new store each time, so the time includes loading the model and reading files."""
    command = [
        str(Path(sys.executable).with_name("footnote")),
        "ask",
        question,
        "--depth",
        "quick",
        "--no-web",
    ]
    command += ["--json", *(part for file in files for part in ("--file", str(file)))]
    with tempfile.TemporaryDirectory() as folder:
        started = time.monotonic()
        done = subprocess.run(command, capture_output=True, env=os.environ | {"FOOTNOTE_DATA_DIR": folder})
    return json.loads(done.stdout or "{}"), time.monotonic() - started


def normalised(text: str) -> str:
    words = re.findall(r"\w+", text.casefold().replace(",", ""))
    return f" {' '.join(word for word in words if word not in ('a', 'an', 'the'))} "


def states_number(claim: dict[str, Any], question: str, answer: str) -> bool:
    """Whether the claim's first figure is the answer, within the answer's rounding or 1%.

    An amount is in the scale that the question asks for, and a ratio may be given as a percentage.
    """
    expected = float(re.sub(r"[$,%]", "", answer))
    decimals = len(NUMBER.findall(answer)[0].rstrip("0").partition(".")[2])
    if not claim["ties"] or (value := claim["ties"][0]["value"]) is None:
        return False
    if answer.startswith("$") and (asked := re.search(r"USD (thousand|million|billion)", question)):
        value /= SCALES[asked[1]]
    elif "%" in claim["ties"][0]["figure"] and "%" not in answer and "percent" not in question:
        value /= 100
    # Statements print outflows in brackets, and the words of a sentence carry a fall.
    return bool(abs(abs(value) - abs(expected)) <= max(0.01 * abs(expected), 0.5 * 10**-decimals))


def outcome(report: dict[str, Any], row: dict[str, str], numeric: bool) -> str:
    """Judged on the sentence that the summary opens with."""
    if not report.get("summary"):
        return "declined"
    first, answer = report["summary"][0], row["answer"].strip()
    if (
        states_number(first, row["question"], answer)
        if numeric
        else normalised(answer) in normalised(first["text"])
    ):
        return "right"
    return "wrong but marked verified" if first["verdict"] == "verified" else "wrong"


def misquoted(report: dict[str, Any], files: list[Path]) -> int:
    texts = [file.read_text(encoding="utf-8") for file in files]
    quotes = [citation["quote"] for claim in report.get("claims", ()) for citation in claim["citations"]]
    return sum(not any(quote in text for text in texts) for quote in quotes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("set", choices=["encyclopedia", "filings"])
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--count", type=int, default=12)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--keep", type=Path, help="a folder for the reports")
    options = parser.parse_args()
    folder, numeric = options.data / options.set, options.set == "filings"
    rows = [
        json.loads(line) for line in (folder / "questions.jsonl").read_text(encoding="utf-8").splitlines()
    ]
    rows = [row for row in rows if not numeric or NUMERIC_ANSWER.fullmatch(row["answer"].strip())]
    counts: Counter[str] = Counter()
    seconds, misquotes = [], 0
    for number, row in enumerate(random.Random(options.seed).sample(rows, min(options.count, len(rows))), 1):
        files = [folder / row["file"]] if numeric else sorted(folder.glob("*.md"))
        report, took = ask(row["question"], files)
        counts[result := outcome(report, row, numeric)] += 1
        seconds.append(took)
        misquotes += 0 if numeric else misquoted(report, files)
        opening = report["summary"][0]["text"] if report.get("summary") else report.get("message", "")
        print(f"{number}. {result}, {took:.0f} s, {report.get('usage')}", flush=True)
        print(f"   {row['question']}\n   expected: {row['answer']}\n   got: {opening}", flush=True)
        if options.keep:
            options.keep.mkdir(parents=True, exist_ok=True)
            (options.keep / f"{options.set}-{number}.json").write_text(json.dumps(report, indent=1))
    totals = {name: counts[name] for name in ("right", "declined", "wrong", "wrong but marked verified")}
    quotations = {} if numeric else {"quotations not verbatim": misquotes}
    print(json.dumps({**totals, **quotations, "median seconds": round(statistics.median(seconds))}))


if __name__ == "__main__":
    main()
