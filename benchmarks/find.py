"""Measures what `footnote find` does: reading, cutting and ranking. docs/benchmarks.md has the results.

python benchmarks/find.py filings --data DIR         is an evidence page among the first passages?
python benchmarks/find.py encyclopedia --data DIR    is the answer in them, searching all the articles?
python benchmarks/find.py speed --data DIR           the whole command, on 200 and on 2,000 pages
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from itertools import cycle
from pathlib import Path
from typing import Any

import pypdfium2  # type: ignore[import-untyped]

from core.evidence.passages import cut
from core.evidence.ranking import Index
from core.schemas.evidence import Document, Excerpt
from core.sources.files import read_file

Question = dict[str, Any]


def questions_in(path: Path) -> list[Question]:
    lines = path.read_text(encoding="utf-8").splitlines()
    return [json.loads(line) for line in lines if line.strip()]


def documents(paths: Iterable[Path]) -> dict[str, Document]:
    return {path.name: cut(read_file(path.name, path.read_bytes())) for path in sorted(paths)}


def show_hits(
    title: str,
    questions: Sequence[Question],
    index_for: Callable[[Question], Index],
    answers: Callable[[Question, Excerpt], bool],
) -> None:
    hits = [
        [
            found.source.title == question["file"] and answers(question, found)
            for found in index_for(question).search(question["question"], 5)
        ]
        for question in questions
    ]
    counts = {top: sum(any(row[:top]) for row in hits) for top in (1, 3, 5)}
    shares = ", ".join(f"top {top}: {n} ({n / len(hits):.1%})" for top, n in counts.items())
    print(f"{title}, {len(hits)} questions. {shares}")


def filings(data: Path) -> None:
    def on_evidence_page(question: Question, found: Excerpt) -> bool:
        return found.passage.page in question["pages"]

    questions = questions_in(data / "filings" / "questions.jsonl")
    read = documents((data / "filings").glob("*.pdf"))
    own = {name: Index([document]) for name, document in read.items()}
    together = Index(read.values())
    show_hits("Each in its own filing", questions, lambda q: own[q["file"]], on_evidence_page)
    show_hits(f"In all {len(read)} filings at once", questions, lambda _: together, on_evidence_page)
    further = [q for q in questions_in(Path(__file__).with_name("find_questions.jsonl")) if q["file"] in own]
    if further:
        show_hits(
            "Model-labelled, on notes and discussion", further, lambda q: own[q["file"]], on_evidence_page
        )


def encyclopedia(data: Path) -> None:
    read = documents((data / "encyclopedia").glob("*.md"))
    index = Index(read.values())
    show_hits(
        f"In all {len(read)} articles at once",
        questions_in(data / "encyclopedia" / "questions.jsonl"),
        lambda _: index,
        lambda question, found: question["answer"] in found.passage.text,
    )


def speed(data: Path) -> None:
    """The long file repeats the short one, so that the two differ only in length."""
    with tempfile.TemporaryDirectory() as folder:
        short, long = Path(folder, "short.pdf"), Path(folder, "long.pdf")
        join(sorted((data / "filings").glob("*10K.pdf")), 200, short)
        join([short], 2000, long)
        seconds = []
        for pages, path in ((200, short), (2000, long)):
            wall, cpu, megabytes = min(timed_find(path) for _ in range(3))
            seconds.append(wall)
            print(f"{pages:,} pages: {wall:.1f} s ({cpu:.1f} s of CPU), {megabytes} MB; best of 3")
        print(f"Ten times the pages took {seconds[1] / seconds[0]:.1f} times as long.")


def join(paths: Sequence[Path], pages: int, target: Path) -> None:
    joined = pypdfium2.PdfDocument.new()
    sources = map(pypdfium2.PdfDocument, cycle(paths))
    while len(joined) < pages:
        source = next(sources)
        joined.import_pages(source, list(range(min(len(source), pages - len(joined)))))
    joined.save(target)


def timed_find(path: Path) -> tuple[float, float, int]:
    footnote = Path(sys.executable).with_name("footnote")
    started = time.monotonic()
    process = subprocess.Popen(
        [footnote, "find", "What was capex?", "--file", path, "--json"], stdout=subprocess.DEVNULL
    )
    _, status, used = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"footnote find failed on {path.name}")
    return time.monotonic() - started, used.ru_utime + used.ru_stime, used.ru_maxrss // 1024


if __name__ == "__main__":
    measures = {measure.__name__: measure for measure in (filings, encyclopedia, speed)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("--data", type=Path, required=True)
    arguments = parser.parse_args()
    measures[arguments.measure](arguments.data)
