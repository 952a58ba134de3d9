"""Reads filings with their inline XBRL hidden, and compares each table's facts with what the tags say.

python benchmarks/xbrl.py FILING... [--misses]

XBRL's sign is the concept's, so a payment printed as (500) is tagged as positive. The true sign is
therefore the one printed before the tag, taken from the markup by a pattern of this script's own.
"""

import argparse
import gzip
import html
import re
from collections import Counter
from collections.abc import Iterator
from math import isclose
from pathlib import Path

from core.evidence.facts import facts_of
from core.evidence.passages import cut
from core.schemas.evidence import Document, Excerpt, Tag
from core.schemas.facts import Fact
from core.sources.html import read_html

HEADER = re.compile(r"<ix:header>.*?</ix:header>", re.DOTALL)
TAG = re.compile(r"</?ix:[^>]*>")
NUMBER = re.compile(r"(<ix:nonFraction[^>]* name=\")")


def with_printed_signs(markup: str) -> str:
    """The markup, with "-" put before the concept of each number that follows a bracket or a minus."""

    def signed(number: re.Match[str]) -> str:
        before = markup[max(0, number.start() - 1500) : number.start()].rpartition("<tr")[2]
        seen = html.unescape(re.sub(r"<[^>]*>", "", before.partition(">")[2])).rstrip("$ \xa0\n")
        return number[1] + "-" * seen.endswith(("(", "-", "−"))

    return NUMBER.sub(signed, markup)


def pairs(tagged: Document, plain: Document) -> Iterator[tuple[Tag, Fact | None, str]]:
    """The first tag of each cell, the fact read from the same cell without it, and where the cell is."""
    for truth, passage in zip(tagged.passages, plain.passages, strict=True):
        if truth.grid and truth.grid.tags:
            facts = facts_of(Excerpt(passage=passage, source=plain.source))
            read = {fact.at: fact for fact in facts}
            in_words = {fact.label: fact for fact in reversed(facts) if fact.span}
            for tag in truth.grid.tags:
                row, column = truth.grid.rows[tag.at[0]], truth.grid.columns[tag.at[1]]
                yield (
                    tag,
                    read.get(tag.at) or in_words.get(row[tag.at[1]]),
                    f"p. {truth.page} {row[0][:50]} | {column[:60]} | {row[tag.at[1]]}",
                )


def faults(tag: Tag, fact: Fact | None) -> Iterator[str]:
    size = abs(tag.value or 0)
    if fact is None or not isclose(fact.value, -size if tag.concept.startswith("-") else size):
        yield "value"
    period = fact and fact.period
    if not (period and tag.period and (period.end, period.months) == (tag.period.end, tag.period.months)):
        yield "period"
    if tag.scope and fact and fact.scope == "":
        yield "part as whole"
    if tag.scope == "" and fact and fact.scope != "":
        yield "whole not known"


def score(path: Path, show_misses: bool) -> str:
    markup = (gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()).decode()
    tagged = cut(read_html(with_printed_signs(markup), None, path.name))
    plain = cut(read_html(TAG.sub("", HEADER.sub("", markup)), None, path.name))
    counts: Counter[str] = Counter()
    for tag, fact, place in pairs(tagged, plain):
        found = list(faults(tag, fact))
        counts.update([*found, "read", {"": "whole", None: "other"}.get(tag.scope, "part")])
        if show_misses and found:
            read = fact and (
                fact.value,
                fact.period and (str(fact.period.end), fact.period.months),
                fact.scope,
            )
            print(found, place, "| read", read, "| tagged", tag.value, tag.period, tag.scope)
    # Cells of tables that were not read as tables count as misses.
    cells = re.findall(r"(?s)<td\b.*?(?=<td\b|</tr>)", markup)
    total = max(counts["read"], sum("<ix:nonFraction" in cell for cell in cells))
    return (
        f"{path.name}: {total} tagged cells; "
        f"sign and scale {(counts['read'] - counts['value']) / total:.1%}, "
        f"period {(counts['read'] - counts['period']) / total:.1%}; "
        f"{counts['part as whole']} of {counts['part']} parts read as the whole company, "
        f"{counts['whole not known']} of {counts['whole']} of the company's not read as such"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("filings", type=Path, nargs="+")
    parser.add_argument("--misses", action="store_true", help="list each cell that was misread")
    options = parser.parse_args()
    for path in options.filings:
        print(score(path, options.misses))


if __name__ == "__main__":
    main()
