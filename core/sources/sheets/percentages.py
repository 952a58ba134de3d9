"""Finds the cells that an XLSX workbook shows as percentages. The reader gives 25% as a bare 0.25."""

import posixpath
import re
from collections.abc import Iterator
from decimal import Decimal
from io import BytesIO
from zipfile import ZipFile

from lxml.etree import XMLParser, fromstring  # type: ignore[import-untyped]

_BUILT_IN = {"9", "10"}
# In a format, a sign that is quoted, escaped or only measured for its width does not multiply by 100.
_LITERAL = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]')
_REFERENCE = re.compile(rb' r="([A-Z]{1,3})(\d{1,9})"')

Places = dict[int, list[int]]
"""The columns in each row, both counted from 0."""


def column_number(letters: bytes) -> int:
    return sum((letter - ord("@")) * 26**place for place, letter in enumerate(reversed(letters)))


def percent_cells(content: bytes) -> dict[str, Places]:
    """By the name of the sheet."""
    with ZipFile(BytesIO(content)) as archive:
        if not (styles := _percent_styles(archive)):
            return {}
        cell = re.compile(rb'<(?:\w+:)?c(?= )[^>]* s="(?:%b)"[^>/]*>' % "|".join(styles).encode())
        return {name: _places(archive, path, cell) for name, path in _sheet_paths(archive)}


def as_percentage(fraction: float) -> str:
    """Never with three decimals, which could be taken for thousands."""
    digits = format(Decimal(f"{fraction * 100:.14g}"), "f")
    return f"{digits}0%" if re.search(r"\.\d{3}$", digits) else f"{digits}%"


def _elements(archive: ZipFile, path: str, steps: str) -> list[dict[str, str]]:
    """The attributes of the elements at `steps`, whatever their namespace."""
    if path not in archive.namelist():
        return []
    root = fromstring(archive.read(path), XMLParser(resolve_entities=False))
    found = root.iterfind("/".join(f"{{*}}{step}" for step in steps.split("/")))
    return [{key.rpartition("}")[2]: value for key, value in element.items()} for element in found]


def _percent_styles(archive: ZipFile) -> list[str]:
    formats = _BUILT_IN | {
        custom.get("numFmtId")
        for custom in _elements(archive, "xl/styles.xml", "numFmts/numFmt")
        if "%" in _LITERAL.sub("", custom.get("formatCode", ""))
    }
    styles = _elements(archive, "xl/styles.xml", "cellXfs/xf")
    return [str(number) for number, style in enumerate(styles) if style.get("numFmtId", "") in formats]


def _sheet_paths(archive: ZipFile) -> Iterator[tuple[str, str]]:
    links = _elements(archive, "xl/_rels/workbook.xml.rels", "Relationship")
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    for sheet in _elements(archive, "xl/workbook.xml", "sheets/sheet"):
        path = posixpath.normpath(posixpath.join("/xl", targets.get(sheet.get("id"), ""))).lstrip("/")
        if path in archive.namelist():
            yield sheet.get("name", ""), path


def _places(archive: ZipFile, path: str, cell: re.Pattern[bytes]) -> Places:
    places: Places = {}
    rest = b""
    with archive.open(path) as part:
        while chunk := part.read(1 << 22):
            whole, _, rest = (rest + chunk).rpartition(b">")
            for reference in filter(None, map(_REFERENCE.search, cell.findall(whole + b">"))):
                places.setdefault(int(reference[2]) - 1, []).append(column_number(reference[1]) - 1)
    return places
