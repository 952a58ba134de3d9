"""Saves rows as the files that people upload."""

import csv
from datetime import date
from io import BytesIO, StringIO

import openpyxl
import xlwt


def as_csv(rows, separator=",", encoding="utf-8", newline="\n"):
    file = StringIO()
    csv.writer(file, delimiter=separator, lineterminator=newline).writerows(rows)
    return file.getvalue().encode(encoding)


def as_xlsx(sheets, hidden=(), merged=(), formats=()):
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for row in rows:
            sheet.append(row)
        for cell, shown_as in dict(formats).items():
            sheet[cell].number_format = shown_as
        for cells in merged:
            sheet.merge_cells(cells)
    workbook.save(file := BytesIO())
    return file.getvalue()


def as_xls(sheets):
    workbook, day = xlwt.Workbook(), xlwt.easyxf(num_format_str="D-MMM-YY")
    for name, rows in sheets.items():
        sheet = workbook.add_sheet(name)
        for down, row in enumerate(rows):
            for across, cell in enumerate(row):
                sheet.write(down, across, cell, *([day] if isinstance(cell, date) else []))
    workbook.save(file := BytesIO())
    return file.getvalue()


def price_workbook():
    """Invented prices under the same headers in nominal and in real dollars, with a sheet of notes."""
    header = [
        (),
        (None, "Oil, North Sea", "Poultry **", "Logs, Gabon"),
        (None, "($/bbl)", "($/kg)", "($/m3)"),
    ]
    nominal = [(2010, 70.5, 1.9, "…"), (2020, 40.0, 1.6, 400), (2023, 78.5, 1.5, 380)]
    real = [(2010, 70.5, 1.9, "…"), (2020, 41.0, 1.7, 410), (2023, 68.0, 1.3, 330)]
    notes = [
        ("About the series",),
        ("**", "Poultry changed from Canada to Chile in 2021"),
        (None, "Logs (Africa), okoume, free on board, Libreville, Gabon"),
        (None, "Logs (Asia), meranti, sale price charged by importers"),
    ]
    return as_xlsx(
        {
            "Nominal": [("Annual prices, nominal US dollars",), *header, *nominal],
            "Real": [("Annual prices, real 2010 US dollars",), *header, *real],
            "Notes": notes,
        }
    )
