"""Finds a line's amount for a year in a document's primary statements."""

import re
from collections.abc import Sequence
from functools import cached_property

from core.checking.figures.periods import periods, year_name
from core.checking.measures.expressions import OUTFLOWS, STATEMENT_OF, NotUnderstood, tokens
from core.checking.metrics import base_value, candidate_figures
from core.evidence.statement_pages import primary_statements
from core.schemas.claims import Metric
from core.schemas.evidence import Document, Excerpt

Entry = tuple[Metric, Excerpt]

NET_INCOME, ATTRIBUTABLE = "net income", "net income attributable to shareholders"
_REMARK = re.compile(
    r"\([^)]*\)|[,—–-]\s*(?:net|including|less|excluding current)\b.*|\bnet$|:$", re.IGNORECASE
)
_NOT_OURS = re.compile(r"non-?controlling|minority|per\b|preferred", re.IGNORECASE)


class Statements:
    def __init__(self, document: Document) -> None:
        self.document = document

    @cached_property
    def _entries(self) -> dict[tuple[str, int], list[Entry]]:
        """A short document with no statements has its few tables read instead."""
        source, passages = self.document.source, self.document.passages
        found: dict[str, Sequence[int]] = {
            kind: list(at) for kind, at in primary_statements(passages).items()
        }
        tables = [n for n, passage in enumerate(passages) if passage.table and passage.page is None]
        entries: dict[tuple[str, int], list[Entry]] = {}
        for kind in set(STATEMENT_OF.values()):
            for excerpt in (Excerpt(passage=passages[n], source=source) for n in found.get(kind, tables)):
                for metric in candidate_figures(excerpt):
                    line, year = _line(metric.name), _year(metric.period)
                    if (
                        STATEMENT_OF.get(line) == kind
                        and year
                        and not metric.basis
                        and "%" not in metric.unit
                    ):
                        entries.setdefault((line, year), []).append((metric, excerpt))
        return entries

    @property
    def lines(self) -> set[str]:
        return {line for line, _ in self._entries}

    @property
    def latest_year(self) -> int:
        return max((year for _, year in self._entries), default=0)

    def find(self, line: str, year: int) -> Entry:
        """Raises NotUnderstood if the line is missing, or stands twice with different amounts."""
        entries = self._entries.get((line, year), [])
        if not entries and line == ATTRIBUTABLE:
            return self.find(NET_INCOME, year)
        entries = [entry for entry in entries if entry[0].name.lower().startswith("total")] or entries
        if len({base_value(metric) for metric, _ in entries}) != 1:
            raise NotUnderstood(f"{line} for {year}")
        metric, excerpt = entries[0]
        every_year = [held[0][0].value for (name, _), held in self._entries.items() if name == line]
        in_brackets = line in OUTFLOWS and sum(every_year) < 0
        value = -metric.value if in_brackets else metric.value
        words = _REMARK.sub("", metric.name).split()
        name = " ".join(word.lower() if word.istitle() and line != ATTRIBUTABLE else word for word in words)
        # Some statements print the currency on a few lines only.
        units = {held[0][0].unit for held in self._entries.values()} - {metric.unit}
        unit = units.pop() if len(units) == 1 and min(units).endswith(f" {metric.unit}") else metric.unit
        changes = {"value": value, "name": name, "unit": unit, "period": f"FY{year}"}
        return metric.model_copy(update=changes), excerpt


def _line(label: str) -> str:
    """The line that a row's label names, with no word left over."""
    label = _REMARK.sub(" ", label)
    found = tokens(label)
    if not found or found[0].kind != "name" or _NOT_OURS.search(label):
        return ""
    name = found[0].text
    if name == NET_INCOME and "attributable" in label.lower():
        name = ATTRIBUTABLE
    # These go on to name the company, or the assets concerned.
    open_ended = name == ATTRIBUTABLE or (
        name == "depreciation and amortization" and "propert" in label.lower()
    )
    return name if len(found) == 1 or open_ended else ""


def _year(text: str) -> int | None:
    found = periods(text)
    return year_name(found[0]) if len(found) == 1 and found[0].length in (None, 12) else None
