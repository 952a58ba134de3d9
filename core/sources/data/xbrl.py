"""The SEC's "company facts": every figure that a company has tagged, once for each filing that prints it."""

from collections.abc import Iterator, Mapping
from datetime import date

from pydantic import BaseModel, FiniteFloat

STATEMENTS = ("10-K", "10-Q", "20-F", "40-F", "6-K")


class Filed(BaseModel):
    start: date | None = None
    end: date
    val: FiniteFloat
    form: str
    filed: date


class Concept(BaseModel):
    label: str | None = None
    units: dict[str, list[Filed]]


class CompanyFacts(BaseModel):
    facts: dict[str, dict[str, Concept]] = {}

    def concepts(self) -> dict[str, Concept]:
        return self.facts.get("ifrs-full", {}) | self.facts.get("us-gaap", {})


def in_statements(concepts: Mapping[str, Concept], *tags: str) -> Iterator[tuple[str, Filed]]:
    """Each figure that financial statements give under these tags, after its unit."""
    for tag in tags:
        for unit, figures in concepts[tag].units.items() if tag in concepts else ():
            yield from ((unit, figure) for figure in figures if figure.form.startswith(STATEMENTS))
