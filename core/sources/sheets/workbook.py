"""XLSX and XLS workbooks, with the values that their formulas had when they were saved."""

import re
import zlib
from collections.abc import Iterator
from datetime import datetime
from io import BytesIO
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, PasswordError, SheetVisibleEnum

from core.schemas.errors import UnreadableFile
from core.sources.sheets.grid import Grid, Raw, check_size, collect

ZIP, OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
MAX_UNPACKED_BYTES = 2_000_000_000

# Cells with a value past column Z, and past row 9,999.
_FAR_RIGHT = re.compile(rb' r="([A-Z]{2,3})\d+"[^>/]*>')
_FAR_DOWN = re.compile(rb' r="[A-Z]+(\d{5,9})"[^>/]*>')


def workbook_grids(name: str, content: bytes) -> tuple[list[Grid], list[str]]:
    """The visible sheets, and the names of the hidden ones that hold something."""
    grids, hidden = [], []
    try:
        if content.startswith(ZIP):
            _check_extent(name, content)
        with CalamineWorkbook.from_filelike(BytesIO(content)) as workbook:
            for about in workbook.sheets_metadata:
                sheet = workbook.get_sheet_by_name(about.name)
                if sheet.start is None:
                    continue
                if about.visible == SheetVisibleEnum.Visible:
                    grids.append(Grid(about.name.strip(), collect(name, _rows(sheet))))
                else:
                    hidden.append(about.name)
    except PasswordError:
        raise UnreadableFile(f"{name} is locked with a password. Save a copy without one.") from None
    except (CalamineError, BadZipFile, zlib.error) as error:
        raise UnreadableFile(
            f"{name} is damaged, locked or not a workbook ({error}). Open it and save it again as XLSX."
        ) from None
    return grids, hidden


def _check_extent(name: str, content: bytes) -> None:
    """The reader allots memory to every cell up to the last one, and aborts the process if it cannot."""
    with ZipFile(BytesIO(content)) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise UnreadableFile(f"{name} unpacks to more than 2 GB. Split it, or save one sheet as CSV.")
        for path in archive.namelist():
            if "worksheets/" not in path:
                continue
            width, height = 1, 10_000
            with archive.open(path) as part:
                while chunk := part.read(1 << 22):
                    width = max([width, *map(_column_number, set(_FAR_RIGHT.findall(chunk)))])
                    height = max([height, *map(int, _FAR_DOWN.findall(chunk)[-1:])])
            check_size(name, width * height)


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("@")) * 26**place for place, letter in enumerate(reversed(letters)))


def _rows(sheet: CalamineSheet) -> Iterator[list[Raw]]:
    return (list(map(_raw, row)) for row in sheet.iter_rows())


def _raw(cell: object) -> Raw:
    if isinstance(cell, float):
        return int(cell) if cell.is_integer() and abs(cell) < 2**53 else cell
    if isinstance(cell, bool):
        return "TRUE" if cell else "FALSE"
    if isinstance(cell, int):
        return cell
    if isinstance(cell, datetime):
        return cell.isoformat(" ", "seconds").removesuffix(" 00:00:00")
    return str(cell).strip()
