"""How every export spells verdicts, numbers and untrusted text."""

import re
from decimal import Decimal
from urllib.parse import quote

from core.schemas.claims import Claim, Metric
from core.schemas.report import Report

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


def amount(metric: Metric) -> str:
    space = "" if metric.unit == "%" else " "
    return f"{number(metric.value)}{space}{metric.unit}".strip()


def verdict(checked: Claim | Metric) -> str:
    return checked.verdict.replace("_", " ") if checked.verdict else "judgement"


def tally(report: Report) -> str:
    quality = report.quality
    total = len(report.claims)
    if not total:
        return "No claims were checked"
    return f"{quality.verified} of {total} {'claim' if total == 1 else 'claims'} verified"
