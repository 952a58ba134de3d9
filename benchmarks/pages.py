"""Measures the main text that `footnote read` takes from saved news pages.

python benchmarks/pages.py --data DIR, where DIR/pages holds the pages and truth.jsonl.
"""

import argparse
import json
import re
import time
from collections import Counter
from pathlib import Path
from statistics import mean

from core.evidence.passages import cut
from core.sources.files import read_file


def shingles(text: str) -> Counter[tuple[str, ...]]:
    words = re.findall(r"\w+", text)
    return Counter(tuple(words[at : at + 4]) for at in range(max(1, len(words) - 3)))


def precision_and_recall(found: str, truth: str) -> tuple[float, float]:
    got, wanted = shingles(found), shingles(truth)
    right = (got & wanted).total()
    return right / got.total(), right / wanted.total()


def summary(scores: list[tuple[float, float]]) -> str:
    """Precision and recall are averaged over pages, as in the benchmark that the pages come from."""
    precision, recall = (mean(column) for column in zip(*scores, strict=True))
    f1 = 2 * precision * recall / (precision + recall)
    return f"{len(scores)} pages: F1 {f1:.3f}, precision {precision:.3f}, recall {recall:.3f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--worst", type=int, default=0, help="list this many of the worst pages")
    options = parser.parse_args()
    folder = options.data / "pages"
    scores, seconds = {}, 0.0
    for line in (folder / "truth.jsonl").read_text(encoding="utf-8").splitlines():
        page = json.loads(line)
        content = (folder / page["file"]).read_bytes()
        started = time.process_time()
        document = cut(read_file(page["file"], content))
        seconds += time.process_time() - started
        text = "\n".join(passage.text for passage in document.passages)
        scores[page["file"]] = precision_and_recall(text, page["text"])
    for name in sorted(scores, key=lambda name: min(scores[name]))[: options.worst]:
        print(f"{name}: precision {scores[name][0]:.2f}, recall {scores[name][1]:.2f}")
    print(f"{summary(list(scores.values()))}; {1000 * seconds / len(scores):.0f} ms of CPU a page")


if __name__ == "__main__":
    main()
