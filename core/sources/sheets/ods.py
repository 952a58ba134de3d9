"""The appearance of an OpenDocument spreadsheet's sheets."""

import math
from collections.abc import Iterator
from io import BytesIO
from itertools import product
from zipfile import ZipFile

from core.sources.reading.number_formats import HIDDEN, NumberFormat, number_format
from core.sources.reading.office import Element, parsed
from core.sources.sheets.appearance import Appearance
from core.sources.sheets.grid import check_size

_LAST_ROW, _LAST_COLUMN = 2**20, 2**14


def ods_appearances(name: str, content: bytes) -> dict[str, Appearance]:
    """By the name of the sheet. Refuses a sheet whose repeated cells make it too large."""
    with ZipFile(BytesIO(content)) as archive:
        parts = [
            parsed(archive.read(path)) for path in ("content.xml", "styles.xml") if path in archive.namelist()
        ]
    kinds = ("{*}style", "{*}number-style", "{*}currency-style", "{*}percentage-style")
    styles = {_get(style, "name"): style for part in parts for style in part.iter(*kinds)}
    sheets = (table for part in parts[:1] for table in part.iter("{*}table"))
    return {_get(sheet, "name"): _appearance(name, sheet, styles) for sheet in sheets}


def _get(element: Element | None, attribute: str) -> str:
    """Whatever its namespace."""
    pairs = () if element is None else element.items()
    return next((str(value) for key, value in pairs if key.endswith(f"}}{attribute}")), "")


def _placed(elements: Iterator[Element], kind: str, last: int) -> Iterator[tuple[Element, range]]:
    """One element may stand for many rows or columns that are alike."""
    start = 0
    for element in elements:
        end = start + int(_get(element, f"number-{kind}-repeated") or 1)
        yield element, range(start, end if len(element) else min(end, last))
        start = end


def _appearance(name: str, sheet: Element, styles: dict[str, Element]) -> Appearance:
    shown, width = Appearance(), 0
    usual: dict[int, str] = {}
    for column, places in _placed(sheet.iter("{*}table-column"), "columns", _LAST_COLUMN):
        usual |= dict.fromkeys(places, _get(column, "default-cell-style-name"))
        shown.hidden_columns.update(places if _get(column, "visibility") not in ("", "visible") else ())
    for row, downs in _placed(sheet.iter("{*}table-row"), "rows", _LAST_ROW):
        for cell, acrosses in _placed(row.iterchildren("{*}*"), "columns", _LAST_COLUMN):
            if not _get(cell, "value-type") or not acrosses:
                continue
            width = max(width, acrosses.stop)
            check_size(name, width * downs.stop)
            style = _format(cell, _get(cell, "style-name") or usual.get(acrosses[0], ""), styles)
            for down, across in product(downs, acrosses):
                shown.set_format(down, across, style)
            shown.hidden_rows.update(downs if _get(row, "visibility") not in ("", "visible") else ())
            if cell.find("{*}p/{*}span") is not None:
                shown.respell(_runs(cell.find("{*}p"), styles))
    return shown


def _format(cell: Element, style_name: str, styles: dict[str, Element]) -> NumberFormat:
    style = styles.get(style_name)
    font, ground = (
        None if style is None else style.find(f"{{*}}{kind}-properties") for kind in ("text", "table-cell")
    )
    is_blank = _get(ground, "background-color").lower() in ("", "transparent", "#ffffff")
    if _is_struck(font) or (is_blank and _get(font, "color").lower() == "#ffffff"):
        return HIDDEN
    if _get(cell, "value-type") == "percentage":
        return NumberFormat(percent=True)
    numbers = styles.get(_get(style, "data-style-name"))
    factor = float(_get(None if numbers is None else numbers.find("{*}number"), "display-factor") or 1)
    words = "".join(() if numbers is None else numbers.itertext()).replace('"', "").strip() or _get(
        cell, "currency"
    )
    return number_format(f'0{"," * round(math.log10(max(factor, 1)) / 3)}"{words}"')


def _is_struck(font: Element | None) -> bool:
    return _get(font, "text-line-through-style") not in ("", "none")


def _runs(paragraph: Element, styles: dict[str, Element]) -> Iterator[tuple[str, bool, bool]]:
    yield paragraph.text or "", False, False
    for span in paragraph:
        style = styles.get(_get(span, "style-name"))
        font = None if style is None else style.find("{*}text-properties")
        is_raised = not _get(font, "text-position").startswith(("sub", "-", "0")) and bool(
            _get(font, "text-position")
        )
        yield "".join(span.itertext()), is_raised, _is_struck(font)
        yield span.tail or "", False, False
