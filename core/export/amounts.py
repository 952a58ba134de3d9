"""Metrics as an analyst writes them: "$1.50", "31.0%", "−€18.2 million", at the source's precision."""

import re
from collections.abc import Iterable, Iterator
from decimal import Decimal

from core.evidence.units import CURRENCIES, SCALE_WORDS
from core.export.wording import number
from core.schemas.claims import Claim, Metric
from core.schemas.report import Report

_SIGNS = {"$": "$", "USD": "$", "EUR": "€", "€": "€", "GBP": "£", "£": "£", "JPY": "¥", "INR": "₹"}
_NUMBER = re.compile(r"\d[\d,]*(?:\.\d+)?")
_YEAR = r"(?:FY ?|fiscal (?:year )?)?"


def digits(metric: Metric) -> str:
    """The value without its sign: as its source prints it, or if it is derived, as the report rounds it."""
    exact = Decimal(number(abs(metric.value), grouping=""))
    if metric.formula:
        written = _numbers([*(tie.figure for tie in metric.ties), *metric.formula.split("=")[1:]])
        short = round(exact, 2).normalize() if 1 <= exact < 10**15 else exact
        return f"{next((value for value in written if _rounds_to(exact, value)), short):,f}"
    printed = [fact.printed for tie in metric.ties for fact in tie.facts]
    sourced = _numbers([*printed, *(citation.quote for citation in metric.citations)])
    return f"{next((value for value in sourced if value == exact), exact):,f}"


def _numbers(texts: Iterable[str]) -> Iterator[Decimal]:
    return (Decimal(found.replace(",", "")) for text in texts for found in _NUMBER.findall(text))


def _rounds_to(exact: Decimal, value: Decimal) -> bool:
    return 2 * abs(exact - value) <= Decimal(10) ** int(value.as_tuple().exponent)


def amount(metric: Metric) -> str:
    words, shown = metric.unit.split(), digits(metric)
    currency = next((word for word in words if word in _SIGNS or word in CURRENCIES), "")
    rest = [SCALE_WORDS.get(word.lower(), word) for word in words if word != currency]
    if currency and not set(rest) & set(SCALE_WORDS) and re.search(r"\.\d$", shown):
        shown += "0"  # cents come in pairs
    before = _SIGNS.get(currency, f"{currency} ") if currency else ""
    after = " ".join(rest)
    space = "" if after in ("", "%", "x") else " "
    return f"{'−' if metric.value < 0 else ''}{before}{shown}{space}{after}"


def period(metric: Metric, report: Report) -> str:
    """A year is spelt as the report's own text spells it for that source."""
    if year := re.fullmatch(rf"{_YEAR}(\d{{4}})", metric.period, re.IGNORECASE):
        spelling = re.compile(rf"\b{_YEAR}{year[1]}\b", re.IGNORECASE)
        sources = {citation.source_id for citation in metric.citations}
        own = (c for c in report.claims if sources.intersection(cited.source_id for cited in c.citations))
        return next((found[0] for c in own if (found := spelling.search(c.text))), metric.period)
    return metric.period


def as_claim(metric: Metric) -> Claim:
    """So that a metric is cited, opened and challenged like any claim. Its text ends with its amount."""
    subject = ", ".join(filter(None, (metric.entity, metric.name, metric.basis, metric.period)))
    shown = amount(metric)
    text = f"{subject}: {shown}"
    place = {"figure": shown, "start": len(text) - len(shown), "end": len(text)}
    return Claim(
        id=metric.id,
        text=text,
        citations=metric.citations,
        verdict=metric.verdict,
        confidence="high" if metric.figures in ("match", "mismatch") else "low",
        figures=metric.figures,
        reason=" ".join(filter(None, (metric.reason, "" if metric.ties else metric.formula))),
        ties=tuple(tie.model_copy(update=place) for tie in metric.ties[-1:]),
        challenge=metric.challenge,
    )
