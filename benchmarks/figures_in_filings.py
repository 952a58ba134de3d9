"""Checks statement figures, as drafts, against whole filings. docs/figure-check.md gives the method."""

import argparse
import random
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import pypdfium2  # type: ignore[import-untyped]

from core.evidence.passages import cut
from core.runs.drafts import check_by_code
from core.schemas.evidence import Document
from core.sources.files import read_file

PHRASINGS = (
    "{Label} was {amount} in fiscal {year}.",
    "In {year}, {company} reported {label} of {amount}.",
    "{company}'s {label} came to {amount} for FY{year}.",
    "For {year}, {label} totaled {amount}.",
)
FAULTS = ("digit", "year", "scale", "row")

_TITLE = re.compile(
    r"(?im)^\s*(?:consolidated )?(?:statements? of (?:income|operations|earnings|cash flows?)"
    r"|balance sheets?|(?:income|cash flows) statements)\s*$"
)
_SCALE = re.compile(r"(?i)\b(thousand|million)s\b")
_LINE = re.compile(r"([A-Z][A-Za-z,’' -]{4,60}?)((?:\s+\$?\s*\(?\d[\d,]*\s?\)?)+)\s*")
_NEEDS_ITS_SECTION = re.compile(
    r"(?i)other|basic|diluted|total$|products?$|services?$|.*\b(?:shares?|beginning|end)\b"
)


class Line(NamedTuple):
    path: Path
    page: int
    label: str
    values: dict[int, int]
    scale: str


class Sample(NamedTuple):
    line: Line
    claim: str
    fault: str


def statement_lines(path: Path) -> list[Line]:
    """Read from the page's plain text, so that nothing here depends on the product's own table reader."""
    lines: list[Line] = []
    with pypdfium2.PdfDocument(path) as pdf:
        for number, page in enumerate(pdf, 1):
            text = page.get_textpage().get_text_range().replace("\r", "")
            if _TITLE.search(text[:300]) and (scale := _SCALE.search(text[:500])):
                lines += _page_lines(path, number, text, scale[1].lower())
    # A label on two statements, such as "Inventories", means two things.
    labels = Counter(line.label.lower() for line in lines)
    return [line for line in lines if labels[line.label.lower()] == 1 and line.values]


def _page_lines(path: Path, page: int, text: str, scale: str) -> Iterator[Line]:
    years = list(dict.fromkeys(map(int, re.findall(r"\b20[12]\d\b", text[:500]))))
    changes = False
    for line in text.split("\n"):
        changes = (
            changes or bool(re.match(r"(?i).*changes? in .*liabilities", line))
        ) and not line.startswith("Net cash")
        if found := _LINE.fullmatch(line):
            values = [int(value.replace(",", "")) for value in re.findall(r"\d[\d,]*", found[2])]
            plain = len(values) == len(years) > 1 and "(" not in found[2] and min(values) >= 100
            usable = plain and not changes and not _NEEDS_ITS_SECTION.match(found[1])
            yield Line(
                path, page, found[1].strip(), dict(zip(years, values, strict=True)) if usable else {}, scale
            )


def samples(lines: Sequence[Line], count: int, chance: random.Random) -> Iterator[Sample]:
    for n, line in enumerate(chance.sample(lines, 2 * count)):
        fault = FAULTS[n % len(FAULTS)] if n >= count else ""
        year, scale = chance.choice(sorted(line.values)), line.scale
        true = value = line.values[year]
        if fault == "year":
            value = next((other for other in line.values.values() if other != true), true)
        elif fault == "row":
            beside = [other for other in lines if other[:2] == line[:2] and other is not line]
            value = chance.choice(beside).values[year] if beside else true
        elif fault == "scale":
            scale = {"thousand": "million", "million": "billion"}[scale]
        if fault and fault != "scale" and value == true:
            value += chance.choice((1, 2, 3)) * 10 ** (len(str(true)) - 2)
        larger = {"thousand": "million", "million": "billion"}.get(scale)
        rounded = (
            larger and value > 10_000 and chance.random() < 0.4 and (not fault or abs(value - true) > 100)
        )
        amount = f"${value / 1000:,.1f} {larger}" if rounded else f"${value:,} {scale}"
        company = _company(line.path)
        words = {"Label": line.label, "label": line.label.lower(), "company": company}
        yield Sample(line, chance.choice(PHRASINGS).format(amount=amount, year=year, **words), fault)


def _company(path: Path) -> str:
    name = path.name.partition("_")[0]
    return {"ACTIVISIONBLIZZARD": "Activision Blizzard", "LOCKHEEDMARTIN": "Lockheed Martin"}.get(
        name, name.title()
    )


def document(path: Path) -> Document:
    return cut(read_file(path.name, path.read_bytes()))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="folder with filings/")
    parser.add_argument("--count", type=int, default=30, help="true figures, and as many altered ones")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    lines = [
        line for path in sorted(options.data.glob("filings/*_10K.pdf")) for line in statement_lines(path)
    ]
    if not 0 < 2 * options.count <= len(lines):
        parser.error(
            f"--count needs 1 to {len(lines) // 2}: {options.data}/filings has {len(lines)} statement lines"
        )
    drafts: dict[Path, list[Sample]] = defaultdict(list)
    for sample in samples(lines, options.count, random.Random(options.seed)):
        drafts[sample.line.path].append(sample)
    counts: Counter[tuple[bool, str]] = Counter()
    for path, drafted in sorted(drafts.items()):
        draft = read_file("draft.md", "\n\n".join(sample.claim for sample in drafted).encode())
        for sample, claim in zip(drafted, check_by_code(draft, [document(path)]).parts, strict=True):
            counts[not sample.fault, claim.figures] += 1
            if (claim.figures == "match") == bool(sample.fault):
                print(f"{path.name} p. {sample.line.page} [{sample.fault or 'true'}] {sample.claim}")
                print(f"    {claim.reason}")
    for true, name in ((True, "true"), (False, "altered")):
        statuses = (f"{status} {counts[true, status]}" for status in ("match", "mismatch", "unconfirmed"))
        print(f"{options.count} {name}: {', '.join(statuses)}")
    met = counts[True, "match"] >= options.count * 0.8 and counts[False, "match"] <= options.count / 30
    print("Targets met." if met else "A target was missed.")
    return not met


if __name__ == "__main__":
    sys.exit(main())
