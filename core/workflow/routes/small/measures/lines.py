"""Finds a line's amount for a year in a document's primary statements."""

import re
from functools import cached_property

from core.checking.figures.periods import periods, year_name
from core.checking.metrics import base_value, candidate_figures
from core.evidence.statement_pages import primary_statements
from core.schemas.claims import Metric
from core.schemas.evidence import Document, Excerpt
from core.workflow.routes.small.measures.expressions import (
    LABELS,
    OUTFLOWS,
    STATEMENT_OF,
    NotUnderstood,
    tokens,
)
from core.workflow.routes.small.measures.idle_words import ROW, row_name

Entry = tuple[Metric, Excerpt]

NET_INCOME, ATTRIBUTABLE = "net income", "net income attributable to shareholders"
BALANCE_SHEET, CASH_FLOWS = "balance sheet", "cash flow statement"
FEW_TABLES = 40
DATE = re.compile(r"[A-Z][a-z]+ \d{1,2}, \d{4}")
_REMARK = re.compile(
    r"\([^)]*\)|[,—–-]\s*(?:net|including|less|excluding current)\b.*|\bnet$|:$", re.IGNORECASE
)
_NOT_OURS = re.compile(r"non-?controlling|minority|per\b|preferred", re.IGNORECASE)


class Statements:
    def __init__(self, document: Document) -> None:
        self.document = document

    @cached_property
    def _rows(self) -> list[tuple[str, int, Entry]]:
        """Each amount with its statement and year. A short document with none has its few tables read."""
        source, passages = self.document.source, self.document.passages
        found = primary_statements(passages)
        tables = [n for n, passage in enumerate(passages) if passage.table and passage.page is None]
        tables = tables if len(tables) <= FEW_TABLES else []
        return [
            (kind, year, (metric, excerpt))
            for kind in dict.fromkeys(STATEMENT_OF.values())
            for excerpt in (Excerpt(passage=passages[n], source=source) for n in found.get(kind, tables))
            for metric in candidate_figures(excerpt)
            if (year := _year(metric.period)) and not metric.basis and "%" not in metric.unit
        ]

    @cached_property
    def _entries(self) -> dict[tuple[str, int], list[Entry]]:
        plain: dict[tuple[str, int], list[Entry]] = {}
        loose: dict[tuple[str, int], list[Entry]] = {}
        for kind, year, entry in self._rows:
            label = entry[0].name
            if STATEMENT_OF.get(line := _line(label)) == kind:
                plain.setdefault((line, year), []).append(entry)
            elif STATEMENT_OF.get(line := _loose_line(label)) == kind:
                loose.setdefault((line, year), []).append(entry)
            else:
                for name in _row_names(_REMARK.sub(" ", label), kind):
                    loose.setdefault((name, year), []).append(entry)
        return loose | plain

    @property
    def year_ends(self) -> dict[str, int]:
        """The fiscal year that ends on each date that the statements print."""
        return {date[0]: year for _, year, (m, _) in self._rows if (date := DATE.search(m.period))}

    def is_balance(self, excerpt: Excerpt) -> bool:
        return {kind for kind, _, (_, held) in self._rows if held == excerpt} == {BALANCE_SHEET}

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
        net = [entry for entry in entries if entry[0].name.lower().endswith(" net")]
        beside_gross, entries = 0 < len(net) < len(entries), net or entries
        if line == ROW or len({base_value(metric) for metric, _ in entries}) != 1:
            raise NotUnderstood(f"{line} for {year}")
        metric, excerpt = entries[0]
        every_year = [held[0][0].value for (name, _), held in self._entries.items() if name == line]
        in_brackets = line in OUTFLOWS and sum(every_year) < 0
        value = -metric.value if in_brackets else metric.value
        name = _REMARK.sub("", metric.name).strip() if line == ATTRIBUTABLE else _in_a_sentence(metric.name)
        name = f"net {name}" if beside_gross else name
        # Some statements print the currency on a few lines only.
        fuller = {m.unit for _, _, (m, _) in self._rows if m.unit.endswith(f" {metric.unit}")}
        unit = fuller.pop() if len(fuller) == 1 and line in STATEMENT_OF else metric.unit
        changes = {"value": value, "name": name, "unit": unit, "period": f"FY{year}"}
        return metric.model_copy(update=changes), excerpt


def _in_a_sentence(label: str) -> str:
    """The label "Earnings per share: Diluted (Note 3)" reads "diluted earnings per share"."""
    label = re.sub(r"^(.+): (\w+)$", r"\2 \1", _REMARK.sub("", label).strip())
    return " ".join(word.lower() if word.istitle() or word[1:].islower() else word for word in label.split())


def _line(label: str) -> str:
    """The line that a row's label names, with no word left over."""
    label = _REMARK.sub(" ", label)
    found = tokens(label)
    if not found or found[0].kind != "name" or _NOT_OURS.search(label):
        return ""
    name = found[0].text
    if name == NET_INCOME and "attributable" in label.lower():
        return ATTRIBUTABLE  # It goes on to name the company.
    return name if len(found) == 1 or name == ATTRIBUTABLE else ""


def _loose_line(label: str) -> str:
    if re.search(r"(?i)liabilities and|continuing operating|discontinued", label):
        return ""
    spellings = (label, _REMARK.sub(" ", label).strip())
    return next((line for line, pattern in LABELS.items() if any(map(pattern.fullmatch, spellings))), "")


def _row_names(label: str, kind: str) -> set[str]:
    if kind == CASH_FLOWS:
        return set()  # There, "Prepaid expenses" is the change in them.
    endings = ("",) if kind == BALANCE_SHEET else ("", " expense", " cost")
    return {row_name(label + ending) for ending in endings}


def _year(text: str) -> int | None:
    found = periods(text)
    return year_name(found[0]) if len(found) == 1 and found[0].length in (None, 12) else None
