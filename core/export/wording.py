"""How every export spells verdicts, numbers and untrusted text."""

import re
from collections import Counter
from collections.abc import Iterable
from decimal import Decimal
from urllib.parse import quote

from core.schemas.claims import Citation, Claim, Metric, Ruling
from core.schemas.evidence import Source
from core.schemas.report import Report

MOST_MARKS = 3
RULED: dict[Ruling, str] = {
    "upheld": "upheld in debate",
    "open": "left open in debate",
    "rejected": "rejected in debate",
}

# XML cannot hold the first three ranges. The last two reverse the direction of what follows them.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """On one line, without control characters. A space at either end stays."""
    return re.sub(r"\s+", " ", _UNPRINTABLE.sub(" ", text))


def one_line(text: str) -> str:
    return printable(text).strip()


def web_address(url: str | None) -> str | None:
    """The address in a form that is safe to link, or None if it is not a web address."""
    if url is None or not re.match("https?://", url, re.IGNORECASE):
        return None
    return quote(one_line(url), safe="%/:?#@!&'()*+,;=")


def number(value: float, grouping: str = ",") -> str:
    """Without an exponent or the noise of binary fractions, to the 15 digits that Excel keeps."""
    return format(Decimal(f"{value:.15g}"), f"{grouping}f")


def verdict(checked: Claim | Metric) -> str:
    return checked.verdict.replace("_", " ") if checked.verdict else "judgement"


def standing(checked: Claim | Metric) -> str:
    """The verdict, or a debate's ruling where that decided it."""
    ruling = checked.challenge and checked.challenge.ruling
    return (
        RULED[ruling]
        if ruling and (ruling != "upheld" or checked.verdict == "verified")
        else verdict(checked)
    )


def cited_once(citations: Iterable[Citation]) -> list[Citation]:
    """The first citation of each numbered passage, by number."""
    first = {citation.number: citation for citation in reversed(list(citations)) if citation.number}
    return [first[number] for number in sorted(first)]


def for_others(report: Report) -> Report:
    """The report as a colleague should read it: they supplied none of its files."""

    def reworded(source: Source) -> Source:
        reasons = tuple(r.replace("by you", "by the report's author") for r in source.credibility.reasons)
        credibility = source.credibility.model_copy(update={"reasons": reasons})
        return source.model_copy(update={"credibility": credibility})

    return report.model_copy(update={"sources": tuple(map(reworded, report.sources))})


def tally(report: Report) -> str:
    quality = report.quality
    total = len(report.claims)
    if not total:
        return "No claims were checked"
    counted = f"{quality.verified} of {total} {'claim' if total == 1 else 'claims'} verified"
    return ", ".join([counted, *(f"{count} {RULED[ruling]}" for ruling, count in rulings(report).items())])


def rulings(report: Report) -> Counter[Ruling]:
    """How many of the report's claims and metrics debates have ruled on, each way."""
    checked: list[Claim | Metric] = [*report.claims, *report.metrics]
    ruled = {item.ties or item.id: item.challenge.ruling for item in checked if item.challenge}
    return Counter(ruled.values())
