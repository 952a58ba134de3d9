"""The appearance of the sheets of an Excel 97 workbook."""

from io import StringIO
from itertools import pairwise
from typing import Any

import xlrd  # type: ignore[import-untyped]

from core.schemas.errors import UnreadableFile
from core.sources.reading.number_formats import HIDDEN, NumberFormat, number_format
from core.sources.sheets.appearance import Appearance

_WHITE = (255, 255, 255)
_RAISED = 1


def xls_appearances(name: str, content: bytes) -> dict[str, Appearance]:
    """By the name of the sheet."""
    try:
        book = xlrd.open_workbook(
            file_contents=content,
            formatting_info=True,
            ragged_rows=True,
            logfile=StringIO(),
            ignore_workbook_corruption=True,
        )
        styles = [_style(book, style) for style in book.xf_list]
        return {sheet.name: _appearance(book, sheet, styles) for sheet in book.sheets()}
    except Exception as error:  # The library meets damage with assertions and errors of every kind.
        raise UnreadableFile(
            f"{name} is damaged, locked or not a workbook. Open it and save it again as XLSX."
        ) from error


def _style(book: Any, style: Any) -> NumberFormat:
    font, ground = book.font_list[style.font_index], style.background
    is_blank = not ground.fill_pattern or book.colour_map.get(ground.pattern_colour_index) == _WHITE
    if font.struck_out or (is_blank and book.colour_map.get(font.colour_index) == _WHITE):
        return HIDDEN
    code = book.format_map.get(style.format_key)
    return number_format((code and code.format_str) or "")


def _appearance(book: Any, sheet: Any, styles: list[NumberFormat]) -> Appearance:
    shown = Appearance(
        hidden_rows={n for n, row in sheet.rowinfo_map.items() if row.hidden},
        hidden_columns={n for n, column in sheet.colinfo_map.items() if column.hidden or not column.width},
    )
    for row in range(sheet.nrows):
        for column in range(sheet.row_len(row)):
            shown.set_format(row, column, styles[sheet.cell_xf_index(row, column)])
    for (row, column), runs in sheet.rich_text_runlist_map.items():
        text, first = sheet.cell_value(row, column), book.xf_list[sheet.cell_xf_index(row, column)].font_index
        fonts = pairwise([(0, first), *runs, (len(text), first)])
        pieces = ((text[start:end], book.font_list[font]) for (start, font), (end, _) in fonts)
        shown.respell((piece, font.escapement == _RAISED, bool(font.struck_out)) for piece, font in pieces)
    return shown
