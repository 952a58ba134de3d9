"""Scores a redline against labelled sentences of the newer file.

    python -m benchmarks.redline OLD NEW LABELS

LABELS has a line `{"text", "label"}` for each sentence, labelled "new", "reworded" or "unchanged".
"""

import json
import re
import sys
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from core.analysis.redline import redline_of
from core.commands.inputs import documents
from core.schemas.redline import Change

SHORTEST_OVERLAP = 40


def main(old: Path, new: Path, labels: Path) -> None:
    before, after = documents([old, new])
    started = time.process_time()
    changes = redline_of(before, after).changes
    print(f"{len(changes)} changes in {time.process_time() - started:.1f} s of processor time, after reading")
    print(f"The newer file against itself: {len(redline_of(after, after).changes)} changes")
    reported = [(_letters(change.new.text), change) for change in changes if change.new]
    called: dict[str, Counter[str]] = {}
    for row in map(json.loads, labels.read_text(encoding="utf-8").splitlines()):
        called.setdefault(row["label"], Counter())[_called(_letters(row["text"]), reported)] += 1
    for label, counts in sorted(called.items()):
        shares = (f"{n} {kind} ({n / counts.total():.1%})" for kind, n in counts.most_common())
        print(f"{counts.total()} {label}: {', '.join(shares)}")


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text.casefold())


def _called(sentence: str, reported: Sequence[tuple[str, Change]]) -> str:
    """The labeller may have cut sentences elsewhere, so one that holds the other will do."""
    same = (change for text, change in reported if text == sentence)
    overlapping = (
        change
        for text, change in reported
        if min(len(text), len(sentence)) >= SHORTEST_OVERLAP and (text in sentence or sentence in text)
    )
    found = next(same, None) or next(overlapping, None)
    return found.kind if found else "not reported"


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:4]))
