"""XLSX, XLS and ODS workbooks as they are shown, with the values that their formulas had when saved."""

import zlib
from collections.abc import Iterator
from datetime import datetime
from io import BytesIO
from itertools import islice
from zipfile import BadZipFile, ZipFile

from lxml.etree import XMLSyntaxError
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, PasswordError, SheetVisibleEnum

from core.schemas.errors import UnreadableFile
from core.sources.reading.statements import SCALE
from core.sources.sheets.appearance import Appearance, as_shown
from core.sources.sheets.grid import Raw, SavedSheet, collect, visible
from core.sources.sheets.numbers import is_year
from core.sources.sheets.ods import ods_appearances
from core.sources.sheets.xls import xls_appearances
from core.sources.sheets.xlsx import survey, xlsx_appearances

ZIP, OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"

_ROWS_WITH_TITLES = 2000


def workbook_grids(name: str, content: bytes) -> tuple[list[SavedSheet], list[str]]:
    """The visible sheets, and what could not be read."""
    grids, hidden, partly = [], [], []
    try:
        appearances, caveats = _appearances(name, content)
        with CalamineWorkbook.from_filelike(BytesIO(content)) as workbook:
            for about in workbook.sheets_metadata:
                sheet = workbook.get_sheet_by_name(about.name)
                if sheet.start is None:
                    continue
                if about.visible != SheetVisibleEnum.Visible:
                    hidden.append(about.name)
                    continue
                reader = _SheetReader(sheet, appearances.get(about.name, Appearance()))
                grids.append(reader.saved(name))
                partly += [about.name] * reader.left_out
    except PasswordError:
        raise UnreadableFile(f"{name} is locked with a password. Save a copy without one.") from None
    except (CalamineError, BadZipFile, ValueError, XMLSyntaxError, zlib.error) as error:
        raise UnreadableFile(
            f"{name} is damaged, locked or not a workbook ({error}). Open it and save it again as XLSX."
        ) from None
    if hidden:
        caveats.append(f"Hidden sheets were not read: {', '.join(hidden)}.")
    if partly:
        caveats.append(
            f"Cells that are hidden, filtered out or struck out were not read in: {', '.join(partly)}."
        )
    return grids, caveats


def _appearances(name: str, content: bytes) -> tuple[dict[str, Appearance], list[str]]:
    """Each sheet's by its name, and the caveats so far."""
    if content.startswith(OLE):
        return xls_appearances(name, content), []
    with ZipFile(BytesIO(content)) as archive:
        if "content.xml" in archive.namelist():
            return ods_appearances(name, content), []
    uncalculated = (
        "It has formulas with no saved result, which count as blank. "
        "Open it in a spreadsheet program and save it again."
    )
    caveats = [uncalculated] if survey(name, content) else []
    return xlsx_appearances(content), caveats


class _SheetReader:
    def __init__(self, sheet: CalamineSheet, appearance: Appearance) -> None:
        self._sheet, self._appearance = sheet, appearance
        self._left = sheet.start[1] if sheet.start else 0
        self.left_out = False
        """Whether a cell with a value was hidden."""
        shown = (one for row in appearance.formats.values() for one in row.values())
        self._is_scaled = any(one.shift or one.power for one in shown) and self._names_a_scale()

    def saved(self, file: str) -> SavedSheet:
        rows = collect(file, self._rows())
        formats = self._appearance.formats
        if not self._is_scaled:  # The values were turned into whole units.
            formats = {
                number: units
                for number, row in formats.items()
                if (units := {column: one._replace(power=0) for column, one in row.items() if one.unit})
            }
        name, boxes = self._sheet.name.strip(), self._appearance.text_boxes
        return SavedSheet(name, rows, left=self._left, formats=formats, text_boxes=boxes)

    def _names_a_scale(self) -> bool:
        cells = (cell for row in islice(self._sheet.iter_rows(), _ROWS_WITH_TITLES) for cell in row)
        return any(isinstance(cell, str) and SCALE.search(cell) for cell in cells)

    def _rows(self) -> Iterator[list[Raw]]:
        """A label merged down several rows is saved in the first only, and is repeated here in the others."""
        merged: dict[int, list[tuple[int, int, int]]] = {}
        for (top, column), (bottom, right) in self._sheet.merged_cell_ranges or ():
            if column >= self._left:
                merged.setdefault(top, []).append((column - self._left, right - self._left, bottom))
        folded = {column - self._left for column in self._appearance.hidden_columns}
        folded &= set(range(self._sheet.width))
        carried: list[tuple[int, int, Raw]] = []
        for number, cells in enumerate(self._sheet.iter_rows()):
            row = self._as_shown(number, list(map(_raw, cells)))
            carried = [label for label in carried if number <= label[1]]
            for column, _, text in carried:
                row[column] = text
            for column, right, bottom in merged.get(number, ()):
                if column == right < len(row) and (isinstance(row[column], str) or is_year(row[column])):
                    carried.append((column, bottom, row[column]))
                # A heading merged across still shows when its first column is hidden.
                showing = next((n for n in range(column, min(right + 1, len(row))) if n not in folded), None)
                if showing is not None and showing != column:
                    row[showing], row[column] = row[column], ""
            for column in range(len(row)) if number in self._appearance.hidden_rows else folded:
                self.left_out |= row[column] != ""
                row[column] = ""
            yield row

    def _as_shown(self, number: int, row: list[Raw]) -> list[Raw]:
        for place, shown in self._appearance.formats.get(number, {}).items():
            if 0 <= (column := place - self._left) < len(row):
                self.left_out |= shown.hidden and row[column] != ""
                row[column] = as_shown(row[column], shown, self._is_scaled)
        if respelled := self._appearance.respelled:
            return [respelled.get(cell, cell) if isinstance(cell, str) else cell for cell in row]
        return row


def _raw(cell: object) -> Raw:
    if cell == "":
        return ""
    if isinstance(cell, float):
        return int(cell) if cell.is_integer() and abs(cell) < 2**53 else cell
    if isinstance(cell, bool):
        return "TRUE" if cell else "FALSE"
    if isinstance(cell, int):
        return cell
    if isinstance(cell, datetime):
        return cell.isoformat(" ", "seconds").removesuffix(" 00:00:00")
    return visible(str(cell)).strip()
