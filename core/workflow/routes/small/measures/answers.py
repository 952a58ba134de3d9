"""Answers a plain question about the financial statements by code, in sentences whose figures are tied."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest

from core.analysis.companies import Filing, companies_in
from core.analysis.working import NoAmount
from core.evidence.file_choice import is_named
from core.evidence.terms import terms
from core.evidence.units import SCALES, scale_name
from core.schemas.claims import Metric, Tie
from core.schemas.evidence import Document, Excerpt
from core.workflow.routes.small.measures.accounts import Accounts
from core.workflow.routes.small.measures.requests import FigureRequest, read_requests
from core.workflow.routes.small.measures.results import Result, results
from core.workflow.routes.small.measures.tokens import NotUnderstood

_DATE = re.compile(r"[A-Z][a-z]+ \d{1,2}, \d{4}")
_LEGAL_FORM = re.compile(r"(?i),? (?:inc|incorporated|corp|corporation|ltd|limited|plc|llc)\.?$")
_PLURAL = re.compile(r"(?!.* (?:of|in|to|per|as|less|plus|by|on) ).*[^su]s")
_PLAIN_UNITS = {"%": ("%", 1), "pp": ("percentage points", 1), "x": ("", 2), "days": ("days", 2)}


@dataclass(frozen=True)
class Answer:
    sentence: str
    ties: tuple[Tie, ...]
    excerpts: tuple[Excerpt, ...]
    metric: Metric
    """Verified, with the same ties, and no citations yet."""
    leads: bool
    """It answers the question. The others give the levels and inputs behind it."""


def answer(question: str, files: Sequence[Document]) -> list[Answer]:
    """Those that lead come first. Empty unless every measure and company asked about can be answered."""
    words = frozenset(terms(question))
    chosen = [file for file in files if is_named(file.source, words)]
    companies = [Accounts(company) for company in companies_in([Filing(file) for file in chosen or files])]
    if not chosen and len(companies) > 1:
        return []
    owners = {word for file in chosen for word in _owner_words(file.source.entity or "")}
    try:
        asked = [_requests(question, owners, accounts) for accounts in companies]
        parts = [
            [_answer(result, request, accounts, not n) for n, result in enumerate(results(request, accounts))]
            for listed in zip(*asked, strict=False)
            for request, accounts in zip(listed, companies, strict=True)
        ]
    except (NotUnderstood, NoAmount):
        return []
    found: dict[str, Answer] = {}
    for each in filter(None, chain(*zip_longest(*parts))):
        found.setdefault(each.sentence, each)
    return list(found.values())


def _owner_words(name: str) -> list[str]:
    return [*terms(name), *terms(name.split(",", maxsplit=1)[0].replace(" ", ""))]


def _requests(question: str, owners: set[str], accounts: Accounts) -> list[FigureRequest]:
    """A date stands for a fiscal year if the company's year ends on it."""

    def fiscal_year(date: re.Match[str]) -> str:
        if date[0] not in accounts.year_ends:
            raise NotUnderstood(date[0])
        return f"FY{accounts.year_ends[date[0]]}"

    return read_requests(_DATE.sub(fiscal_year, question), owners, accounts.rows)


def _answer(result: Result, request: FigureRequest, accounts: Accounts, leads: bool) -> Answer:
    worked, filings = result.worked, accounts.company.filings
    entity = next(filter(None, (filing.document.source.entity for filing in filings)), "")
    number, unit = _shown(result, request, accounts)
    sentence, figure = _sentence(result, entity, number, unit)
    name = {"growth": "{} growth", "change": "change in {}"}.get(result.movement, "{}").format(result.subject)
    formula = "" if worked.is_printed else worked.formula
    whose = "as defined in the question" if request.definitions else "a standard definition"
    tie = Tie(
        figure=figure,
        start=sentence.rindex(figure),
        end=sentence.rindex(figure) + len(figure),
        outcome="tied",
        reason=f"Calculated from the statements, {whose}." if formula else "It is a line of the statements.",
        value=worked.value * (100 if result.unit in ("%", "pp") else 1),
        label=name if formula else worked.facts[0].label,
        period=result.period,
        formula=formula,
        source_id=worked.facts[0].source_id,
        page=worked.facts[0].page,
        facts=worked.facts,
    )
    metric = Metric(
        entity=entity,
        name=name,
        value=number,
        unit=unit.replace("$", "USD"),
        period=result.period,
        formula=formula and f"{formula} ({whose})",
        verdict="verified",
        figures="match",
        reason=tie.reason,
        ties=(tie,),
    )
    return Answer(sentence, (tie,), tuple(accounts.company.excerpts(worked.facts)), metric, leads)


def _shown(result: Result, request: FigureRequest, accounts: Accounts) -> tuple[float, str]:
    """The number as it is written, and its unit with any scale."""
    value, fact = result.worked.value, result.worked.facts[0]
    if result.unit in _PLAIN_UNITS:
        unit, places = _PLAIN_UNITS[result.unit]
        return round(value * (100 if result.unit in ("%", "pp") else 1), request.places or places), unit
    scale = fact.scale or 1
    if request.scale and scale > 1:
        scale = SCALES[request.scale]
    currency = fact.unit or accounts.company.currency
    return round(value / scale, request.places or 3), f"{currency} {scale_name(scale)}".strip()


def _sentence(result: Result, entity: str, number: float, unit: str) -> tuple[str, str]:
    """The sentence, and its figure."""
    moved = bool(result.movement and number)
    digits = f"{abs(number):,.4f}".rstrip("0").rstrip(".")
    if result.unit == "per share":
        digits = f"{abs(number):,.2f}"
    currency, _, scale = unit.partition(" ")
    if result.unit in _PLAIN_UNITS or currency in SCALES:
        figure = f"{digits}{'' if unit == '%' else ' '}{unit}".strip()
    else:
        figure = f"{currency}{' ' * currency.isalpha()}{digits} {scale}".strip()
    figure = f"-{figure}" if number < 0 and not moved else figure
    verb = "were" if _PLURAL.fullmatch(result.subject) else "was"
    if result.movement:
        verb = "changed by" if not number else "rose by" if number > 0 else "fell by"
    owner = _LEGAL_FORM.sub("", entity)
    owner = owner and f"{owner}'{'' if owner.endswith('s') else 's'} "
    joint = "from" if " to " in result.period else "in"
    sentence = f"{owner}{result.subject} {verb} {figure} {joint} {result.period}."
    return sentence[0].upper() + sentence[1:], figure
