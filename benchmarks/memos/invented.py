"""Short invented reports with plain claims about them, so that the scorer is sure where nothing is subtle."""

import random
from collections.abc import Iterator
from typing import NamedTuple

from core.evidence.passages import cut
from core.schemas.evidence import Document
from core.sources.files import read_file

LINES = (
    "revenue",
    "net sales",
    "operating income",
    "net income",
    "gross profit",
    "capex",
    "interest expense",
    "backlog",
    "total debt",
    "the monthly fee",
    "rent",
    "marketing spending",
    "order intake",
    "free cash flow",
    "the grant",
    "cost of sales",
    "payroll",
)
COMPANIES = ("Harlow Pumps", "Tessel", "Orrin Foods", "Vantor Rail")
PROSE = (
    "{Line} was {now} in {year}.",
    "{Line} is {now}.",
    "{Line} was {now} in {year} and {then} in {before}.",
    "As we told you on the call, {line} for {year} came to {now}.",
    "{company} reported {line} of {now} for {year}, compared with {then} in {before}.",
    "{Line} reached {now}, against {then} a year earlier.",
    "The firm in Dover put {line} at {now} after a review.",
)
CLAIMS = (
    "{Line} was {now} in {year}.",
    "{Line} was {now} in {year}.",
    "{Line} was {now}.",
    "{Line} is {now}.",
    "{company} reported {line} of {now} in {year}.",
    "{company}'s {line} came to {now} in {year}.",
    "In {year}, {line} stood at {now}.",
    "The firm put {line} at {now} after a dispute.",
)


class Invented(NamedTuple):
    claim: str
    right: str
    """The figure that would make it true. Empty if the report does not give one."""
    true: bool


def invented(chance: random.Random) -> tuple[Document, list[Invented]]:
    company, year = chance.choice(COMPANIES), chance.randrange(2019, 2026)
    *names, absent = chance.sample([*chance.sample(LINES[:2], 1), *LINES[2:]], chance.randrange(2, 8))
    values = {name: [round(chance.uniform(20, 900) * 1.1**n, 1) for n in range(3)] for name in names}
    in_a_table = chance.random() < 0.5
    body = _tables(values, year, chance) if in_a_table else _prose(values, company, year, chance)
    text = chance.choice((f"# {company}", f"{company} is a family firm.")) + f"\n\n{body}"
    reading = read_file("report.md", text.encode())
    source = reading.source.model_copy(update={"entity": chance.choice((company, None))})
    claims = list(_claims(values, absent, {"company": company, "year": year}, chance))
    return cut(reading.model_copy(update={"source": source})), claims


def _fields(name: str, now: float, then: float = 0) -> dict[str, str]:
    return {"line": name, "Line": name.capitalize(), "now": f"${now} million", "then": f"${then} million"}


def _prose(values: dict[str, list[float]], company: str, year: int, chance: random.Random) -> str:
    about = {"company": company, "year": year, "before": year - 1}
    return " ".join(chance.choice(PROSE).format(**_fields(n, *its[:2]), **about) for n, its in values.items())


def _tables(values: dict[str, list[float]], year: int, chance: random.Random) -> str:
    """The third value of each line is a segment's."""
    header = f"(in millions of dollars)\n\n| | {year} | {year - 1} |\n|---|---|---|\n"
    whole = "".join(f"| {name.capitalize()} | {now} | {then} |\n" for name, (now, then, _) in values.items())
    part = "".join(f"| {name.capitalize()} | {its[2]} | {its[2] / 2:.1f} |\n" for name, its in values.items())
    title = chance.choice(("Consolidated Statements of Income", "Results"))
    return f"## {title}\n\n{header}{whole}\n" + chance.choice(("", f"## Marine segment\n\n{header}{part}"))


def _claims(
    values: dict[str, list[float]], absent: str, about: dict[str, object], chance: random.Random
) -> Iterator[Invented]:
    def claim(name: str, value: float) -> str:
        return chance.choice(CLAIMS).format(**_fields(name, value), **about)

    for name in chance.sample(list(values), min(len(values), 3)):
        now, *others = values[name]
        wrong = chance.choice([*others, round(now * 10 ** chance.uniform(-1.2, 1.2), 1)])
        yield Invented(claim(name, now), "", True)
        yield Invented(claim(name, wrong), f"${now} million", wrong == now)
    yield Invented(claim(absent, now), "", False)
