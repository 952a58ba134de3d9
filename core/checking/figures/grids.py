"""Finds the tables in a passage, whether Markdown, HTML or the text lines of a PDF page."""

import re
from dataclasses import dataclass
from itertools import groupby, pairwise

from core.checking.figures.periods import periods
from core.evidence.quantities import cell_quantity

LONGEST_CELL = 300
UNPLACED = "\0"
"""Marks a number whose column is unknown, because blank cells beside it vanished from the text."""


@dataclass(frozen=True)
class Row:
    cells: tuple[str, ...]
    text: str
    """As it stands in the passage."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "cells", tuple(cell[:LONGEST_CELL] for cell in self.cells))


@dataclass(frozen=True)
class Grid:
    rows: tuple[Row, ...]


_HTML_TABLE = re.compile(r"<table\b(?:(?!<table\b).)*?</table>", re.IGNORECASE | re.DOTALL)
_HTML_ROW = re.compile(r"<tr\b(?:(?!<tr\b).)*?</tr>", re.IGNORECASE | re.DOTALL)
_RULE = re.compile(r"[\s|:+=-]*")
_VALUE = re.compile(
    r"(?:[$€£¥]\s*)?(?:\(\s?[$€£]?\d[\d,.]*\s?%?\s?\)|[-−–]?\d(?:[\d,.]*\d)?|[—–-]+"
    r"|n/?[am])(?:\s?%)?(?=\s|$)",
    re.IGNORECASE,
)
_MAX_SPAN = 50


def split(content: str) -> list[Grid | str]:
    """The passage in order: each table as a grid, and the prose between them."""
    parts: list[Grid | str] = []
    position = 0
    for table in _HTML_TABLE.finditer(content):
        parts += [*_split_text(content[position : table.start()]), *_html(table[0])]
        position = table.end()
    return [*parts, *_split_text(content[position:])]


def _split_text(text: str) -> list[Grid | str]:
    parts: list[Grid | str] = []
    for is_table, group in groupby(text.split("\n"), key=lambda line: "|" in line or "\t" in line.strip()):
        lines = list(group)
        if is_table and len(lines) > 1:
            parts.append(Grid(tuple(_delimited(line) for line in lines if not _RULE.fullmatch(line))))
        else:
            parts += _plain(lines)
    return [part for part in parts if isinstance(part, Grid) or part.strip()]


def _delimited(line: str) -> Row:
    inner = line.strip().removeprefix("|").removesuffix("|")
    cells = re.split(r"(?<!\\)\|", inner) if "|" in line else line.split("\t")
    return Row(
        tuple(" ".join(re.sub(r"\*\*|<br\s*/?>|\\(?=\W)", " ", cell).split()) for cell in cells), line.strip()
    )


def _html(table: str) -> list[Grid | str]:
    from lxml import html  # type: ignore[import-untyped]

    root = html.fromstring(table)
    printed = _HTML_ROW.findall(table)
    rows: list[Row] = []
    hanging: dict[tuple[int, int], str] = {}
    for number, element in enumerate(root.iter("tr")):
        cells: list[str] = []
        for cell in element.iterchildren("td", "th"):
            while (number, len(cells)) in hanging:
                cells.append(hanging[number, len(cells)])
            for mark in cell.iter("sup"):
                mark.text = ""
            text = " ".join(" ".join(cell.itertext()).split())
            for _ in range(_span(cell.get("colspan"))):
                hanging |= {
                    (number + down, len(cells)): text for down in range(1, _span(cell.get("rowspan")))
                }
                cells.append(text)
        rows.append(Row(_rejoined(cells), printed[number] if number < len(printed) else table))
    return [*(caption.text_content() for caption in root.iter("caption")), Grid(tuple(rows))]


def _span(attribute: str | None) -> int:
    return min(int(attribute), _MAX_SPAN) if attribute and re.fullmatch("[1-9][0-9]?", attribute) else 1


def _rejoined(cells: list[str]) -> tuple[str, ...]:
    """Filings put "$", the digits and ")" in cells of their own."""
    for index in range(1, len(cells)):
        if cells[index - 1] in ("$", "€", "£"):
            cells[index - 1 : index + 1] = ["", cells[index - 1] + cells[index]]
        elif cells[index] in (")", "%", ")%") and cells[index - 1]:
            cells[index - 1 : index + 1] = [cells[index - 1] + cells[index], ""]
    return tuple(cells)


@dataclass(frozen=True)
class _Line:
    text: str
    label: str
    values: tuple[tuple[str, int], ...]
    """Each with the offset at which it ends."""
    is_header: bool = False


def _line(text: str) -> _Line:
    dates = [period for period in periods(text) if period.year]
    if len(dates) > 1:
        rest = re.sub(r"(?i)\(\w\)|%|\$|\b(?:change|percent|vs\.?)", " ", text[dates[0].start :])
        for period in dates:
            rest = rest.replace(period.text, " ", 1)
        if not rest.strip():
            columns = [(dates[0].text, dates[0].end)]
            for first, second in pairwise(dates):
                versus = text[first.end : second.start].strip() in ("vs", "vs.")
                start = first.start if versus else second.start
                columns[len(columns) - versus :] = [(text[start : second.end], second.end)]
            extra = re.finditer(r"(?i)(?:[%$]\s?|percent\s)?change", text[dates[-1].end :])
            columns += [(found[0], dates[-1].end + found.end()) for found in extra]
            return _Line(text, text[: dates[0].start].strip(), tuple(columns), is_header=True)
    values: list[tuple[str, int]] = []
    end = len(text.rstrip())
    last_date = max((period.end for period in dates if period.month), default=0)
    for found in reversed([m for m in _VALUE.finditer(text) if not text[m.start() - 1 : m.start()].strip()]):
        if text[found.end() : end].strip() or found.start() < last_date:
            break
        values.insert(0, (found[0], found.end()))
        end = found.start()
    return _Line(text, text[:end].strip(" ."), tuple(values))


def _plain(lines: list[str]) -> list[Grid | str]:
    """A table in plain text starts at a line of periods and runs to its last line of numbers."""
    if len(lines) < 2:
        return list(lines)
    read = [_line(line) if len(line) < 400 else _Line(line, line, ()) for line in lines]
    parts: list[Grid | str] = []
    done = 0
    for start, header in enumerate(read):
        if not header.is_header or start < done or (end := _table_end(read, start)) == start:
            continue
        top = start
        while top > max(done, start - 3) and _continues_header(read[top - 1].text):
            top -= 1
        above = [_spanning(line.text, len(header.values)) for line in read[top:start]]
        rows = [_placed(line, header) for line in read[start + 1 : end + 1]]
        years = [text for text, _ in header.values if periods(text)]
        # "2024 2023 2024 2023" needs a line above that tells the pairs apart.
        if len(set(years)) < len(years) and not any(any(row.cells[1:]) for row in above):
            rows = [_unplaced(row) for row in rows]
        parts += ["\n".join(lines[done:top]), Grid((*above, _placed(header, header), *rows))]
        done = end + 1
    return [*parts, "\n".join(lines[done:])]


def _table_end(read: list[_Line], start: int) -> int:
    end = start
    for index in range(start + 1, len(read)):
        line = read[index]
        if line.is_header or index - end > 4 or (not line.values and line.text.rstrip().endswith(".")):
            break
        if any(cell_quantity(value) for value, _ in line.values):
            end = index
    return end


def _continues_header(text: str) -> bool:
    return (
        len(text) < 120
        and any(not period.year for period in periods(text))
        and not text.rstrip().endswith((".", ":"))
    )


def _spanning(text: str, columns: int) -> Row:
    found = periods(text)
    if len(found) < 2 or columns % len(found):
        return Row((text.strip(), *[""] * columns), text)
    return Row(("", *(period.text for period in found for _ in range(columns // len(found)))), text)


def _unplaced(row: Row) -> Row:
    return Row(
        (row.cells[0], *(UNPLACED + cell.lstrip(UNPLACED) for cell in row.cells[1:] if cell)), row.text
    )


def _placed(line: _Line, header: _Line) -> Row:
    columns = len(header.values)
    values, label = list(line.values), line.label
    if len(values) == columns + 1 and re.fullmatch(r"\(?\d{1,2}\)?", values[0][0]):
        del values[0]  # a reference to a note
    cells = [value for value, _ in values]
    if values and len(values) != columns:
        places = [min(range(columns), key=lambda c: abs(header.values[c][1] - end)) for _, end in values]
        aligned = "   " in line.text and "   " in header.text and len(set(places)) == len(places)
        by_place = dict(zip(places, cells, strict=True))
        cells = (
            [by_place.get(c, "") for c in range(columns)] if aligned else [UNPLACED + cell for cell in cells]
        )
    return Row((label, *cells), line.text.strip())
