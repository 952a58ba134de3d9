"""From a question and a company's statements to the inputs and formulas that answer it."""

import ast
import re
from collections.abc import Sequence
from dataclasses import dataclass

from core.checking.formulas import Formula
from core.evidence.file_choice import is_named
from core.evidence.terms import terms
from core.schemas.evidence import Document
from core.workflow.routes.small.measures.expressions import STANDARD, Expander, NotUnderstood, Token, years_in
from core.workflow.routes.small.measures.idle_words import ROW
from core.workflow.routes.small.measures.lines import DATE, Entry, Statements
from core.workflow.routes.small.measures.request import Request, read_requests

MOST_YEARS = 10
_PERCENT = Token("symbol", "%")


@dataclass(frozen=True)
class Reckoning:
    inputs: Sequence[Entry]
    formulas: Sequence[Formula]
    """The first one answers the question. With none, the inputs do."""


def reckon(question: str, files: Sequence[Document]) -> list[Reckoning]:
    """One for each measure and company asked about, or none unless all of them can be answered."""
    words = frozenset(terms(question))
    chosen = [file for file in files if is_named(file.source, words)]
    if not chosen and len({file.source.entity for file in files}) == 1:
        chosen = list(files)
    owners = {word for file in chosen for word in _owner_words(file)}
    companies: dict[str, list[Statements]] = {}
    for file in chosen:
        companies.setdefault(next(iter(terms(file.source.entity or "")), ""), []).append(Statements(file))
    try:
        return [
            _from_latest(request, held)
            for listed in zip(
                *(_requests(question, owners, held) for held in companies.values()), strict=True
            )
            for request, held in zip(listed, companies.values(), strict=True)
        ]
    except NotUnderstood:
        return []


def _requests(question: str, owners: set[str], held: Sequence[Statements]) -> list[Request]:
    """A date stands for a fiscal year if the company's year ends on it."""

    def fiscal_year(date: re.Match[str]) -> str:
        years = [statements.year_ends[date[0]] for statements in held if date[0] in statements.year_ends]
        if not years:
            raise NotUnderstood(date[0])
        return f"FY{years[0]}"

    return read_requests(DATE.sub(fiscal_year, question), owners, {line for s in held for line in s.lines})


def _owner_words(file: Document) -> list[str]:
    name = file.source.entity or ""
    return [*terms(name), *terms(name.split(",")[0].replace(" ", ""))]


def _from_latest(request: Request, company: Sequence[Statements]) -> Reckoning:
    """A later report may restate a year, so the report of the year asked for comes first."""
    wanted = max(request.years, default=9999)
    held = sorted(company, key=lambda statements: abs(statements.latest_year - wanted))
    for statements in held[:-1]:
        try:
            return _reckoning(request, statements)
        except NotUnderstood:
            continue
    return _reckoning(request, held[-1])


def _reckoning(request: Request, statements: Statements) -> Reckoning:
    last = max(request.years, default=statements.latest_year)
    first = min(request.years) if len(request.years) > 1 else last - (request.over_time != "level")
    if last - first >= MOST_YEARS:
        raise NotUnderstood("years")
    stated = years_in(token for definition in request.definitions.values() for token in definition)
    expander = Expander(request.definitions, max(stated, default=last), statements.lines)
    years = range(last, first - 1, -1) if request.over_time in ("level", "average") else (last, first)
    by_year = {year: expander.formula(request.expression, year) for year in years}
    if not request.also_named | set(request.definitions) <= expander.used:
        raise NotUnderstood("a line that the formula does not use")
    inputs = [statements.find(line, year) for line, year in expander.inputs]
    if request.flow and all(statements.is_balance(excerpt) for _, excerpt in inputs):
        raise NotUnderstood("a balance")
    subject = inputs[0][0].name if request.name.startswith(ROW) else request.name
    unit = _unit(request, by_year[last], inputs[0][0].unit)
    whose = "as defined in the question" if request.definitions else "a standard definition"
    entity = statements.document.source.entity or ""

    def formula(name: str, text: str, unit: str, period: str) -> Formula:
        places = request.places or (
            1 if "%" in unit or "points" in unit else 2 if unit in ("", "days") else 3
        )
        return Formula(entity, name, _tidy(text), unit, period, whose, places)

    levels = [formula(subject, text, unit, f"FY{year}") for year, text in by_year.items()]
    if re.fullmatch(r"m\d+", by_year[last]) and unit == inputs[0][0].unit:
        levels = []
    later, earlier, span = by_year[last], by_year[first], f"FY{first} to FY{last}"
    later, earlier = (text if text.isalnum() else f"({text})" for text in (later, earlier))
    match request.over_time:
        case "average":
            mean = f"({' + '.join(by_year.values())}) / {len(by_year)}"
            lead = [formula(f"average {subject}", mean, unit, span)]
        case "cagr":
            lead = [
                formula(f"{subject} CAGR", f"({later} / {earlier}) ^ (1 / {last - first}) - 1", "%", span)
            ]
        case "growth" if unit != "%":
            lead = [formula(f"{subject} growth", f"({later} - {earlier}) / abs({earlier})", "%", span)]
        case "growth" | "change":
            points = unit == "%"
            difference = f"({later} - {earlier}) * 100" if points else f"{later} - {earlier}"
            lead = [
                formula(f"change in {subject}", difference, "percentage points" if points else unit, span)
            ]
        case _:
            lead = []
    return Reckoning(inputs, [*lead, *levels])


def _tidy(formula: str) -> str:
    """Without the brackets that change nothing."""
    try:
        return ast.unparse(ast.parse(formula.replace("^", "**"))).replace("**", "^")
    except SyntaxError:
        raise NotUnderstood(formula) from None


def _unit(request: Request, formula: str, money: str) -> str:
    name = request.expression[0].text
    alone = len(request.expression) == 1
    if _PERCENT in request.expression or (alone and STANDARD.get(name, "").endswith("%")):
        return "%"
    if "365" in formula:
        return "days"
    if re.search(r"/(?! 2\))", formula):
        return ""
    currency = re.sub(r"\s*\b(?:thousand|million|billion)\b", "", money)
    return f"{currency} {request.scale}".strip() if request.scale else money
