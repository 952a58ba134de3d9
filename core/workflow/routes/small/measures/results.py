"""From a request and a company's accounts to the figures that answer it."""

import re
from dataclasses import dataclass, replace

from core.analysis.definitions import DEFINITIONS
from core.analysis.measures import MEASURES, keys_in
from core.analysis.working import Worked, Working, combine, constant, mean, parsed, printed
from core.schemas.facts import Fact
from core.workflow.routes.small.measures.accounts import Accounts
from core.workflow.routes.small.measures.expansion import formula_of
from core.workflow.routes.small.measures.idle_words import ROW
from core.workflow.routes.small.measures.requests import FigureRequest
from core.workflow.routes.small.measures.tokens import NotUnderstood, Token, years_in

MOST_YEARS = 10


@dataclass(frozen=True)
class Result:
    subject: str
    worked: Worked
    """A percentage is a fraction."""
    unit: str
    """As the table of measures names it, or "pp"."""
    period: str
    movement: str = ""
    """For a movement of its subject: "growth" or "change"."""


def results(request: FigureRequest, accounts: Accounts) -> list[Result]:
    """The one that answers, then the levels and the inputs behind it. Raises NotUnderstood or NoAmount."""
    last = max(request.years, default=max(accounts.years, default=0))
    first = min(request.years) if len(request.years) > 1 else last - (request.over_time != "level")
    if last - first >= MOST_YEARS or last not in accounts.years:
        raise NotUnderstood("years")
    formula, own = _formulas(request)
    working = Working(lambda key, back: accounts.amount(key, accounts.years[last].back(back)), own=own)
    years = range(last, first - 1, -1) if request.over_time in ("level", "average") else (last, first)
    by_year = {year: working.of(parsed(formula), last - year) for year in years}
    facts = list(dict.fromkeys(fact for worked in by_year.values() for fact in worked.facts))
    if not facts or (request.flow and all(_is_balance(fact, accounts) for fact in facts)):
        raise NotUnderstood("a balance")
    is_row = request.name.startswith(ROW) or (by_year[last].is_printed and formula not in MEASURES)
    subject = _in_a_sentence(facts[0], formula) if is_row else request.name
    unit = _unit(request, by_year[last], formula)
    levels = [Result(subject, worked, unit, f"FY{year}") for year, worked in by_year.items()]
    inputs = [] if is_row else _inputs(by_year[last])
    return [*_over_time(request, levels, f"FY{first} to FY{last}", last - first), *levels, *inputs]


def _formulas(request: FigureRequest) -> tuple[str, dict[str, str]]:
    """The request's formula and its own definitions, which it has to use, like any line that it names."""
    stated = years_in(token for definition in request.definitions.values() for token in definition)
    own = {key: formula_of(words, max(stated, default=0)) for key, words in request.definitions.items()}
    formula = formula_of(request.expression)
    used = keys_in(formula, own)
    if not request.also_named | own.keys() <= used | (
        {"group_net_income"} if "net_income" in used else set()
    ):
        raise NotUnderstood("a line that the formula does not use")
    return formula, own


def _over_time(request: FigureRequest, levels: list[Result], span: str, years: int) -> list[Result]:
    latest = replace(levels[0], period=span)
    later, earlier, one = latest.worked, levels[-1].worked, constant(1)
    match request.over_time:
        case "average":
            worked = mean([level.worked for level in levels])
            return [replace(latest, subject=f"average {latest.subject}", worked=worked)]
        case "cagr":
            grown = combine(combine(later, "/", earlier), "^", combine(one, "/", constant(years)))
            return [Result(f"{latest.subject} CAGR", combine(grown, "-", one), "%", span)]
        case "growth" if latest.unit != "%":
            worked = combine(combine(later, "/", earlier), "-", one)
            return [replace(latest, worked=worked, unit="%", movement="growth")]
        case "growth" | "change":
            unit = "pp" if latest.unit == "%" else latest.unit
            return [replace(latest, worked=combine(later, "-", earlier), unit=unit, movement="change")]
    return []


def _inputs(worked: Worked) -> list[Result]:
    signs = [-1 if place.startswith("-") else 1 for place in re.findall(r"-?\{\}", worked.expression)]
    return [
        Result(_in_a_sentence(fact), printed(fact, sign), "money", f"FY{fact.period.year}")
        for fact, sign in dict(zip(worked.facts, signs, strict=True)).items()
        if fact.period and fact.period.year
    ]


def _is_balance(fact: Fact, accounts: Accounts) -> bool:
    sheets = (
        footed.statement for footed in accounts.company.statements if footed.statement.kind == "balance"
    )
    return any(fact in row.cells.values() for sheet in sheets for row in sheet.rows)


def _unit(request: FigureRequest, worked: Worked, formula: str) -> str:
    standard = DEFINITIONS[formula].unit if formula in DEFINITIONS else "money"
    if Token("symbol", "%") in request.expression or standard == "%":
        return "%"
    if "365" in worked.expression:
        return "days"
    if re.search(r"/(?! 2\b)", worked.expression):
        return "x"
    return "per share" if standard == "per share" else "money"


def _in_a_sentence(fact: Fact, key: str = "") -> str:
    """A row's label without its remarks and capitals. A bare "Diluted" or "Total" takes its line's name."""
    label = re.sub(
        r"(?i)\s*\([^)]*\)|[,—–-]\s*(?:net|including|less)\b.*|^adjustments .* activities:? ", "", fact.label
    )
    if key in ("eps_diluted", "ppe") or (key in DEFINITIONS and label.lower() in ("total", "debt")):
        return f"{'net ' * (key == 'ppe')}{DEFINITIONS[key].name}"
    own, joint, owner = label.strip(": ").partition(" attributable to ")
    words = (word.lower() if word.istitle() or len(word) > 4 else word for word in own.split())
    return f"{' '.join(words)}{joint}{owner}"
