"""The tables that a query can name, and their description for a model."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import PurePath

from core.schemas.evidence import Cell, Document, Source, Table
from core.sources.sheets.blocks import cell_text
from core.sources.sheets.header import distinct

MOST_CATEGORIES = 1000
DETAILED_COLUMNS = 14
LONGEST_QUESTION = 2000
_FILLER = "a an and are by did do does each for from how in is it of on or per the to was were what which"
_ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d(?: \d\d:\d\d:\d\d)?")


@dataclass(frozen=True)
class SqlTable:
    name: str
    """What a query calls it. Unique among the uploads."""
    source: Source
    table: Table

    @property
    def columns(self) -> list[str]:
        return distinct(name or "Column" for name in self.table.columns)

    def unit(self, index: int) -> str:
        return self.table.units[index] if self.table.units else ""

    def note(self, index: int) -> str:
        return self.table.notes[index] if self.table.notes else ""

    def cells(self, index: int) -> Iterator[Cell]:
        """Those that are not blank."""
        return (row[index] for row in self.table.rows if index < len(row) and row[index] is not None)

    def kind(self, index: int) -> str:
        sample = list(islice(self.cells(index), 200))
        if sample and not any(isinstance(cell, str) for cell in sample):
            return "number"
        return "date" if sample and all(_ISO_DAY.fullmatch(str(cell)) for cell in sample) else "text"

    def categories(self, index: int) -> list[str]:
        """The column's different values, as far as MOST_CATEGORIES."""
        seen: dict[Cell, None] = {}
        for cell in self.cells(index):
            seen[cell] = None
            if len(seen) == MOST_CATEGORIES:
                break
        return list(map(str, seen))


def sheets(documents: Sequence[Document]) -> list[SqlTable]:
    unique = {document.source.id: document for document in documents}.values()
    found = [(document.source, table) for document in unique for table in document.tables if table.rows]
    taken = [table.name.lower() for _, table in found]
    names = distinct(
        f"{PurePath(source.title).stem} {table.name}"
        if taken.count(table.name.lower()) > 1 and table.name != PurePath(source.title).stem
        else table.name or "Table"
        for source, table in found
    )
    return [SqlTable(name, *pair) for name, pair in zip(names, found, strict=True)]


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def literal(value: str | float) -> str:
    return "'" + value.replace("'", "''") + "'" if isinstance(value, str) else repr(value)


def words(text: str) -> set[str]:
    found = set(re.findall(r"[^\W_]+", text.casefold())) - set(_FILLER.split())
    return {re.sub(r"ies$", "y", word).removesuffix("s") if len(word) > 3 else word for word in found}


def fit(name: str, asked: set[str]) -> float:
    """The question's words in a name, and a fraction for how much of the name they are."""
    own = words(name)
    return len(own & asked) * (1 + 1 / (len(own) + 1))


def named_in(question: str, values: Sequence[str]) -> list[str]:
    """The values that a question spells out. Short ones must match in case, or "ALL" and "IT" would."""
    question = question[:LONGEST_QUESTION]
    spans = [
        (match.span(), value)
        for value in values
        if len(value) > 1 and value.lower() in question.lower()
        for match in re.finditer(
            rf"(?<!\w){re.escape(value)}(?!\w)", question, re.I if len(value) > 4 or value.istitle() else 0
        )
    ]
    # "South Africa" does not name Africa.
    inside = {a for a, _ in spans for b, _ in spans if a != b and b[0] <= a[0] and a[1] <= b[1]}
    return list(dict.fromkeys(value for span, value in spans if span not in inside))


def by_relevance(found: Sequence[SqlTable], question: str) -> list[SqlTable]:
    # A year says little: the 2010 in "real 2010 dollars" is not the one in "from 2010 to 2023".
    asked = {word for word in words(question) if not word.isdecimal()}

    def score(sheet: SqlTable) -> float:
        labels = [index for index in range(min(4, len(sheet.columns))) if sheet.kind(index) == "text"]
        named = [value for index in labels for value in named_in(question, sheet.categories(index))]
        in_columns = len(asked & words(" ".join([*sheet.columns, *named])))
        about = f"{sheet.name} {sheet.source.title} {sheet.table.title}"
        return 2 * in_columns + len(asked & words(about)) + len(asked & words(sheet.name))

    return sorted(found, key=score, reverse=True) if len(found) > 1 else list(found)


def describe(documents: Sequence[Document], question: str = "", budget: int = 6000) -> str:
    """The tables in at most `budget` characters. What the question mentions is the last to be left out."""
    ranked = by_relevance(sheets(documents), question)
    if not ranked:
        return "There are no tables."
    shown = ranked[: max(1, budget // 400)]
    others = ", ".join(quoted(sheet.name) for sheet in ranked[len(shown) :])
    ending = f"Other tables: {others}"[: budget // 8] if others else ""
    parts: list[str] = []
    room = budget - len(ending)
    for left in range(len(shown), 0, -1):
        # The more relevant tables get more than an equal share.
        parts.append(_describe(shown[-left], question, int(room * min(1, 1.4 / left)) - 2))
        room -= len(parts[-1]) + 2
    return "\n\n".join([*parts, ending]).strip()[:budget]


def _describe(sheet: SqlTable, question: str, room: int) -> str:
    columns, asked = sheet.columns, words(question)
    text = f"Table {quoted(sheet.name)} in {sheet.source.title}, {len(sheet.table.rows):,} rows"
    if sheet.table.title:
        text += "\nTitle: " + " / ".join(sheet.table.title.splitlines())[: room // 4]
    order = sorted(range(len(columns)), key=lambda index: (index > 0, -fit(columns[index], asked)))
    wide = len(columns) > DETAILED_COLUMNS
    rest = []
    for place, index in enumerate(order):
        wanted = not wide or place < 4 or (place < DETAILED_COLUMNS and fit(columns[index], asked) > 0)
        line = _column(sheet, index, question) if wanted else ""
        if line and len(text) + len(line) < room * 0.8:
            text += "\n" + line
        else:
            rest.append(quoted(columns[index]))
    if rest:
        listed = f"{text}\n{len(rest)} more columns: {', '.join(rest)}"
        text = listed if len(listed) <= room else listed[: max(room - 3, 0)].rpartition('", ')[0] + '", …'
    return text


def _column(sheet: SqlTable, index: int, question: str) -> str:
    kind, unit, note = sheet.kind(index), sheet.unit(index), sheet.note(index)
    if kind == "text":
        values = sheet.categories(index)
        shown = (
            values if len(values) <= 12 else list(dict.fromkeys([*named_in(question, values), *values[:3]]))
        )
        content = ", ".join(literal(value[:40]) for value in shown) + ", …" * (len(shown) < len(values))
    else:
        cells = [cell for cell in sheet.cells(index) if isinstance(cell, str) == (kind == "date")]
        content = f"{cell_text(min(cells))} to {cell_text(max(cells))}"  # type: ignore[type-var]
    line = f"- {quoted(sheet.columns[index])} {kind}{f' in {unit}' if unit else ''}: {content or 'empty'}"
    return f"{line}. Note: {note[:300]}" if note else line
