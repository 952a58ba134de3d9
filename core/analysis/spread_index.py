"""The spread as a tool for agents: the passages that hold the standard lines, and where each line is."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from core.analysis.companies import Filer, Filing, companies_in
from core.analysis.definitions import DEFINITIONS
from core.analysis.lines import decimals
from core.analysis.measures import is_balance
from core.analysis.rows import in_order
from core.analysis.working import NoAmount, Worked
from core.evidence.units import scale_name
from core.schemas.evidence import Document, Excerpt
from core.schemas.facts import Fact, Period

_Found = dict[str, list[tuple[Period, Worked]]]


@dataclass(frozen=True)
class SpreadIndex:
    excerpts: tuple[Excerpt, ...]
    companies: tuple[tuple[str, _Found], ...]

    def text(self, address: Callable[[Fact], str]) -> str:
        """A line for each key: "net debt: 2022 148,034{P2.r9c1 + P2.r14c1 - P2.r1c1}; ..."."""
        lines = []
        for heading, found in self.companies:
            lines.append(heading)
            for key, cells in found.items():
                listed = (
                    f"{period} {_number(key, worked)}{{{_addressed(worked, address)}}}"
                    for period, worked in cells
                )
                lines.append(f"{DEFINITIONS[key].name}: {'; '.join(listed)}")
        return "\n".join(lines)


def spread_index(documents: Sequence[Document], keys: Collection[str] = ()) -> SpreadIndex:
    """For these lines and measures; with none, for every standard line. Empty if no file has a statement."""
    wanted = [
        key
        for key, entry in DEFINITIONS.items()
        if key in keys or (not keys and entry.shown and entry.statement)
    ]
    excerpts, companies = [], []
    for company in companies_in([Filing(document) for document in documents]):
        found = {key: cells for key in wanted if (cells := list(_cells(company, key)))}
        facts = [fact for cells in found.values() for _, worked in cells for fact in worked.facts]
        excerpts += company.excerpts(facts)
        if found:
            companies.append((f"{company.entity}:", found))
    return SpreadIndex(tuple(excerpts), tuple(companies))


def _cells(company: Filer, key: str) -> Iterator[tuple[Period, Worked]]:
    periods = company.periods
    for when in in_order(
        when for when in periods if (when.months == 0) == is_balance(key) or company.is_summary
    ):
        with suppress(NoAmount):
            yield periods[when], company.standard(key, when)


def _number(key: str, worked: Worked) -> str:
    unit = DEFINITIONS[key].unit
    if unit in ("%", "x", "days"):
        return f"{worked.value:,.{2 if unit == 'x' else 1}f}{unit.replace('days', ' days')}"
    scale = worked.facts[0].scale or 1
    return f"{worked.value / scale:,.{max(map(decimals, worked.facts))}f} {scale_name(scale)}".strip()


def _addressed(worked: Worked, address: Callable[[Fact], str]) -> str:
    return ("{}" if worked.is_printed else worked.expression).format(*map(address, worked.facts))
