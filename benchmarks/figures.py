"""How often the figure check passes true and false claims. docs/figure-check.md gives the method."""

import argparse
import json
import random
import re
import sys
import time
import tomllib
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from core.checking.figures import check_figures
from core.evidence.passages import text_excerpt
from core.evidence.sentences import sentences

PHRASINGS = tomllib.loads(Path(__file__).with_name("figures_phrasings.toml").read_text(encoding="utf-8"))
SCALES = {"thousand": 1e3, "million": 1e6, "billion": 1e9}
ROWS_PER_PHRASING = 20

_AMOUNT = r"\$([\d,.]+) (\w+) in (\d{4})"
_TWO_PERIODS = re.compile(rf"(.+) \w+ from {_AMOUNT} to {_AMOUNT}\.")
_NUMBER = re.compile(r"(?<![\w.,-])\d[\d,]*(?:\.\d+)?(?![\w-]|[.,]\d)")


class Pair(NamedTuple):
    claim: str
    evidence: str
    true: bool
    kind: str


class Row(NamedTuple):
    """A table's line in two years, as the data set's own true claim gives it."""

    label: str
    old: float
    new: float
    scale: float
    year: int
    evidence: str


def published(data: Path) -> list[Pair]:
    lines = (data / "figures.jsonl").read_text(encoding="utf-8").splitlines()
    return [Pair(**json.loads(line)) for line in lines]


def reworded(pairs: Sequence[Pair], part: str, chance: random.Random) -> Iterator[Pair]:
    """Each phrasing on several rows, once true and once with one fault."""
    rows = [
        Row(found[1], _number(found[2]), _number(found[5]), SCALES[found[3]], int(found[7]), pair.evidence)
        for pair in pairs
        if pair.true and (found := _TWO_PERIODS.fullmatch(pair.claim)) and int(found[7]) == int(found[4]) + 1
    ]
    for phrasing in (phrasing for group in PHRASINGS[part].values() for phrasing in group):
        for row in chance.sample(rows, ROWS_PER_PHRASING):
            style, lower = chance.randrange(4), chance.random() < 0.6
            claim = _worded(phrasing, row, style, lower)
            faulty = {fault: _worded(phrasing, wrong, style, lower, fault) for fault, wrong in _faults(row)}
            fault = chance.choice([fault for fault, text in faulty.items() if text != claim])
            yield Pair(claim, row.evidence, True, phrasing)
            yield Pair(faulty[fault], row.evidence, False, fault)


def _number(text: str) -> float:
    return float(text.replace(",", ""))


def _faults(row: Row) -> Iterator[tuple[str, Row]]:
    yield "value", row._replace(old=row.old * 1.23, new=row.new * 0.87)
    yield "scale", row._replace(scale=row.scale * 1000 if row.scale < 1e6 else row.scale / 1000)
    yield "direction", row
    if abs(row.new / row.old - 1) > 0.1:
        yield "years swapped", row._replace(old=row.new, new=row.old)
    lines = [line.split("|")[1:] for line in row.evidence.splitlines() if line.startswith("|")]
    for label, *cells in lines:
        values = [_number(number) for number in _NUMBER.findall(" ".join(cells))]
        apart = all(abs(value / mine - 1) > 0.1 for value in values for mine in (row.old, row.new))
        if len(values) > 1 and apart and label.strip() not in row.label and max(values) != row.year:
            yield "row", row._replace(label=label.strip())
            return


def _worded(phrasing: str, row: Row, style: int, lower: bool, fault: str = "") -> str:
    rose = (row.new > row.old) != (fault == "direction")
    label = re.sub(r"\b[A-Z][a-z]+", lambda word: word[0].lower(), row.label) if lower else row.label
    return re.sub(r"\[(.*?)\|(.*?)\]", r"\1" if rose else r"\2", phrasing).format(
        x=label,
        X=label[0].upper() + label[1:],
        a=_money(row.old, row.scale, style),
        b=_money(row.new, row.scale, style),
        d=_money(abs(row.new - row.old), row.scale, style),
        p=f"{abs(row.new / row.old - 1) * 100:.1f}{' percent' if style == 3 else '%'}",
        ya=row.year - 1,
        yb=row.year,
        yy=row.year % 100,
    )


def _money(number: float, scale: float, style: int) -> str:
    """As printed, in full, or rounded in one of two notations."""
    value = number * scale
    if style == 0:
        return f"${number:,.10g} {next(name for name, size in SCALES.items() if size == scale)}"
    if style == 1 or value < 1000:
        return f"${value:,.0f}"
    name = [name for name, size in SCALES.items() if size <= value][-1]
    short = {"thousand": "k", "million": "M", "billion": "bn"}[name]
    return f"${value / SCALES[name]:.2f}{short}" if style == 2 else f"USD {value / SCALES[name]:.2f} {name}"


def prose(data: Path, chance: random.Random) -> Iterator[Pair]:
    """An encyclopedia's sentences against their paragraphs, as they are and with one number changed."""
    for path in sorted((data / "encyclopedia").glob("*.md")):
        for paragraph in path.read_text(encoding="utf-8").split("\n\n"):
            for sentence in sentences(paragraph) if not paragraph.startswith("#") else ():
                if numbers := list(_NUMBER.finditer(sentence)):
                    found = chance.choice(numbers)
                    is_year = re.fullmatch(r"1\d{3}|20\d\d", found[0])
                    wrong = f"{int(found[0]) + 3}" if is_year else f"{_number(found[0]) * 2 + 1:,.10g}"
                    yield Pair(sentence, paragraph, True, "unchanged")
                    altered = sentence[: found.start()] + wrong + sentence[found.end() :]
                    yield Pair(altered, paragraph, False, "year" if is_year else "number")


def measure(name: str, pairs: Sequence[Pair], show: bool) -> tuple[float, float, float]:
    """The shares of true and of false claims that match, and claims a second."""
    counts: Counter[tuple[bool, str]] = Counter()
    started = time.process_time()
    for pair in pairs:
        check = check_figures(pair.claim, [text_excerpt(pair.evidence)])
        counts[pair.true, check.status] += 1
        if show and (check.status == "match") != pair.true:
            print(f"  {pair.true} [{pair.kind}] {check.status}: {pair.claim}\n      {check.reason}")
    speed = len(pairs) / (time.process_time() - started)
    totals = Counter(pair.true for pair in pairs)
    print(f"{name}: {speed:.0f} claims a second of processor time")
    for true in (True, False):
        statuses = ("match", "mismatch", "unconfirmed", "none")
        shares = (
            f"{status} {counts[true, status]} ({counts[true, status] / totals[true]:.1%})"
            for status in statuses
        )
        print(f"  {totals[true]} {str(true).lower()}: {', '.join(shares)}")
    return counts[True, "match"] / totals[True], counts[False, "match"] / totals[False], speed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--data", type=Path, required=True, help="folder with figures.jsonl and encyclopedia/"
    )
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--show", choices=["published", "tuning", "held_out", "prose"], help="list a set's errors"
    )
    options = parser.parse_args()
    if not (options.data / "figures.jsonl").is_file():
        parser.error(f"{options.data} has no figures.jsonl")
    pairs = published(options.data)
    true, false, speed = measure("published", pairs, options.show == "published")
    met = true >= 0.95 and false <= 0.01 and speed >= 200
    for part in PHRASINGS:
        true, false, _ = measure(
            part, list(reworded(pairs, part, random.Random(options.seed))), options.show == part
        )
        met = met and true >= 0.9 and false <= 0.02
    if sample := list(prose(options.data, random.Random(options.seed))):
        measure("prose", sample, options.show == "prose")
    print("Targets met." if met else "A target was missed.")
    return not met


if __name__ == "__main__":
    sys.exit(main())
