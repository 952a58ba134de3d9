"""Excel workbooks as analysts expect them: inputs blue and sourced, formulas black and live, text inert."""

import re
from collections.abc import Sequence
from io import BytesIO
from typing import Any, Literal

import xlsxwriter
from xlsxwriter.utility import xl_rowcol_to_cell

from core.export.wording import one_line, printable

XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"

Style = Literal["plain", "title", "strong", "header", "header_right", "note", "wrapped", "right"]
_RULED = {"bold": True, "bottom": 1, "bg_color": "#F1F3F0", "text_wrap": True, "valign": "bottom"}
_STYLES: dict[Style, dict[str, object]] = {
    "plain": {},
    "title": {"bold": True, "font_size": 14},
    "strong": {"bold": True},
    "header": _RULED,
    "header_right": _RULED | {"align": "right"},
    "note": {"italic": True, "font_color": "#666666"},
    "wrapped": {"text_wrap": True},
    "right": {"align": "right"},
}
_INPUT_BLUE = "#0000FF"
_DOUBT_AMBER = "#FDF0D5"
_LONGEST_NAME = 31
_LONGEST_TEXT = 32_767


def number_format(decimals: int = 0, unit: str = "", currency: str = "") -> str:
    """Excel's code for a number, negatives in brackets. With the unit "%", the cell holds a fraction."""
    digits = "#,##0" + "." * (decimals > 0) + "0" * decimals
    before, after = (_quoted(currency), "%" if unit == "%" else _quoted(unit))
    return f"{before}{digits}{after}_);({before}{digits}{after})"


def _quoted(text: str) -> str:
    return f'"{text}"' if (text := printable(text).replace('"', "")) else ""


class Book:
    """Add sheets, fill them, and take `content()` once."""

    def __init__(self, title: str) -> None:
        self._file = BytesIO()
        self._book = xlsxwriter.Workbook(self._file, {"in_memory": True, "nan_inf_to_errors": True})
        self._book.set_properties({"title": one_line(title)[:255], "author": "Footnote"})
        self._names = {"history"}  # Excel keeps this name for itself.
        self._formats: dict[frozenset[tuple[str, object]], Any] = {}

    def sheet(
        self, name: str, widths: Sequence[float] = (), frozen: tuple[int, int] | None = None
    ) -> "Sheet":
        """Any name will do. `frozen` counts the rows and columns that stay in view."""
        sheet = self._book.add_worksheet(self._free_name(name))
        sheet.hide_gridlines(2)
        sheet.set_landscape()
        sheet.fit_to_pages(1, 0)
        for column, width in enumerate(widths):
            sheet.set_column(column, column, width)
        if frozen:
            sheet.freeze_panes(*frozen)
        return Sheet(self, sheet)

    def format(self, **properties: object) -> Any:
        key = frozenset(properties.items())
        if key not in self._formats:
            self._formats[key] = self._book.add_format({"valign": "top", **properties})
        return self._formats[key]

    def content(self) -> bytes:
        self._book.close()
        return self._file.getvalue()

    def _free_name(self, wanted: str) -> str:
        stem = one_line(re.sub(r"[\[\]:*?/\\']", " ", wanted)) or "Sheet"
        name, copy = stem[:_LONGEST_NAME].strip(), 1
        while name.lower() in self._names:
            copy += 1
            name = f"{stem[: _LONGEST_NAME - len(str(copy)) - 1].strip()} {copy}"
        self._names.add(name.lower())
        return name


class Sheet:
    """Rows and columns count from 0."""

    def __init__(self, book: Book, sheet: Any) -> None:
        self._book, self._sheet = book, sheet

    def address(self, row: int, column: int, seen_from: "Sheet | None" = None) -> str:
        """How a formula names the cell: "B7", or from another sheet "'Inputs'!B7"."""
        prefix = "" if seen_from in (None, self) else f"'{self._sheet.name}'!"
        return f"{prefix}{xl_rowcol_to_cell(row, column)}"

    def text(self, row: int, column: int, text: str, style: Style = "plain", note: str = "") -> None:
        """Never a formula, a number or a link, whatever it starts with."""
        form = self._book.format(num_format="@" if len(text) < 256 else "General", **_STYLES[style])
        self._sheet.write_string(row, column, one_line(text)[:_LONGEST_TEXT], form)
        self._note(row, column, note)

    def texts(self, row: int, texts: Sequence[str], style: Style = "plain", column: int = 0) -> None:
        for offset, text in enumerate(texts):
            self.text(row, column + offset, text, style)

    def input(
        self, row: int, column: int, value: float, code: str, source: str, *, doubtful: bool = False
    ) -> None:
        """A number from a source, in blue. `code` is a `number_format`, and `source` becomes its note."""
        form = self._number(code, doubtful, font_color=_INPUT_BLUE)
        self._sheet.write_number(row, column, value, form)
        self._note(row, column, source)

    def formula(
        self,
        row: int,
        column: int,
        formula: str,
        value: float,
        code: str,
        note: str = "",
        *,
        total: bool = False,
        doubtful: bool = False,
    ) -> None:
        """A formula that code built from addresses, never from a source's text, with its cached value."""
        form = self._number(code, doubtful, **({"bold": True, "top": 1} if total else {}))
        self._sheet.write_formula(row, column, formula, form, value)
        self._note(row, column, note)

    def _number(self, code: str, doubtful: bool, **properties: object) -> Any:
        shade = {"bg_color": _DOUBT_AMBER} if doubtful else {}
        return self._book.format(num_format=code, **shade, **properties)

    def _note(self, row: int, column: int, note: str) -> None:
        if note := one_line(note)[:_LONGEST_TEXT]:
            size = {"width": 320, "height": min(400, 24 + 18 * (len(note) // 48 + 1))}
            self._sheet.write_comment(row, column, note, {"author": "Footnote", **size})
