"""A company's spread as a question sees it: by fiscal year, and with rows that are no standard line."""

import re
from dataclasses import dataclass
from functools import cached_property

from core.analysis.companies import Filer
from core.analysis.definitions import DEFINITIONS
from core.analysis.lines import plain
from core.analysis.rows import When
from core.analysis.working import NoAmount, Worked, printed
from core.schemas.facts import Fact
from core.workflow.routes.small.measures.expansion import identifier
from core.workflow.routes.small.measures.idle_words import ROW, row_name


@dataclass(frozen=True)
class Accounts:
    company: Filer

    @cached_property
    def years(self) -> dict[int, When]:
        periods = self.company.periods.items()
        return {period.year: when for when, period in periods if when.months == 12 and period.year}

    @cached_property
    def year_ends(self) -> dict[str, int]:
        """The fiscal year that ends on each date, as in "June 30, 2024"."""
        years = {when.month: year for year, when in self.years.items()}
        ends = ((period.end, years.get(when.month)) for when, period in self.company.periods.items())
        return {f"{end:%B} {end.day}, {end.year}": year for end, year in ends if end and year}

    @cached_property
    def rows(self) -> dict[str, dict[int, list[Fact]]]:
        """By name and closing month. A cash flow statement's are left out: they are changes."""
        found: dict[str, dict[int, list[Fact]]] = {}
        for (kind, when), footed in self.company.columns.items():
            endings = {"cash flow": (), "balance": ("",)}.get(kind or "", ("", " expense", " cost"))
            for row in footed.statement.rows if when.months in (0, 12) else ():
                names = {row_name(plain(row.label) + ending) for ending in endings if when in row.cells}
                for name in names - {ROW}:
                    found.setdefault(name, {}).setdefault(when.month, []).append(row.cells[when])
        return found

    def amount(self, key: str, when: When) -> Worked | None:
        """A standard line or another row. Raises NoAmount if it stands twice with different amounts."""
        if key in DEFINITIONS:
            return self.company.amount(key, when)
        months = next((held for name, held in self.rows.items() if identifier(name) == key), {})
        facts = months.get(when.month, [])
        facts = [fact for fact in facts if re.match(r"(?i)total\b", fact.label)] or facts
        if len({fact.value for fact in facts}) != 1:
            raise NoAmount(key)
        return printed(facts[0])
