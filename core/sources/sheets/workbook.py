"""XLSX and XLS workbooks, with the values that their formulas had when they were saved."""

import re
import zlib
from collections.abc import Iterator
from datetime import datetime
from io import BytesIO
from zipfile import BadZipFile, ZipFile

from lxml.etree import XMLSyntaxError  # type: ignore[import-untyped]
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, PasswordError, SheetVisibleEnum

from core.schemas.errors import UnreadableFile
from core.sources.sheets.grid import Raw, SavedSheet, check_size, collect, visible
from core.sources.sheets.numbers import is_year
from core.sources.sheets.percentages import Places, as_percentage, column_number, percent_cells

ZIP, OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"

# Cells with a value past column Z, and past row 9,999.
_FAR_RIGHT = re.compile(rb' r="([A-Z]{2,3})\d+"[^>/]*>')
_FAR_DOWN = re.compile(rb' r="[A-Z]+(\d{5,9})"[^>/]*>')
# A formula whose result is an empty text has t="str".
_NO_RESULT = re.compile(rb'<c (?![^>]*t="str")[^>]*><f[^<]*</f>(?:<v ?/>|<v></v>)?</c>')


def workbook_grids(name: str, content: bytes) -> tuple[list[SavedSheet], list[str]]:
    """The visible sheets, and what could not be read."""
    grids, hidden, caveats = [], [], []
    try:
        if content.startswith(ZIP) and _survey(name, content):
            caveats.append(
                "It has formulas with no saved result, which count as blank. "
                "Open it in a spreadsheet program and save it again."
            )
        percentages = percent_cells(content) if content.startswith(ZIP) else {}
        with CalamineWorkbook.from_filelike(BytesIO(content)) as workbook:
            for about in workbook.sheets_metadata:
                sheet = workbook.get_sheet_by_name(about.name)
                if sheet.start is None:
                    continue
                if about.visible == SheetVisibleEnum.Visible:
                    rows = _rows(sheet, percentages.get(about.name, {}))
                    grids.append(SavedSheet(about.name.strip(), collect(name, rows), left=sheet.start[1]))
                else:
                    hidden.append(about.name)
    except PasswordError:
        raise UnreadableFile(f"{name} is locked with a password. Save a copy without one.") from None
    except (CalamineError, BadZipFile, XMLSyntaxError, zlib.error) as error:
        raise UnreadableFile(
            f"{name} is damaged, locked or not a workbook ({error}). Open it and save it again as XLSX."
        ) from None
    if hidden:
        caveats.append(f"Hidden sheets were not read: {', '.join(hidden)}.")
    return grids, caveats


def _survey(name: str, content: bytes) -> bool:
    """Refuses a workbook that is too large, and says whether it has formulas that were never calculated.

    The reader allots memory to every cell up to the last one, and aborts the process if it cannot.
    """
    uncalculated = False
    with ZipFile(BytesIO(content)) as archive:
        for path in archive.namelist():
            if "worksheets/" not in path:
                continue
            width, height = 1, 10_000
            with archive.open(path) as part:
                while chunk := part.read(1 << 22):
                    width = max([width, *map(column_number, set(_FAR_RIGHT.findall(chunk)))])
                    height = max([height, *map(int, _FAR_DOWN.findall(chunk)[-1:])])
                    uncalculated = uncalculated or (b"</f>" in chunk and bool(_NO_RESULT.search(chunk)))
            check_size(name, width * height)
    return uncalculated


def _rows(sheet: CalamineSheet, percentages: Places) -> Iterator[list[Raw]]:
    """A label merged down several rows is saved in the first only, and is repeated here in the others."""
    left = sheet.start[1] if sheet.start else 0
    merged: dict[int, list[tuple[int, int]]] = {}
    for (top, column), (bottom, right) in sheet.merged_cell_ranges or ():
        if column == right >= left:
            merged.setdefault(top, []).append((column - left, bottom))
    carried: list[tuple[int, int, Raw]] = []
    for number, cells in enumerate(sheet.iter_rows()):
        row = list(map(_raw, cells))
        for column in (place - left for place in percentages.get(number, ())):
            if 0 <= column < len(row) and not isinstance(fraction := row[column], str):
                row[column] = as_percentage(fraction)
        carried = [label for label in carried if number <= label[1]]
        for column, _, text in carried:
            row[column] = text
        for column, bottom in merged.get(number, ()):
            if column < len(row) and (isinstance(row[column], str) or is_year(row[column])):
                carried.append((column, bottom, row[column]))
        yield row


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
