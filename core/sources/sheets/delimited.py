"""CSV and TSV, with whichever separator the file uses."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import PurePath

from core.schemas.errors import UnreadableFile
from core.sources.sheets.grid import SavedSheet, collect, visible
from core.sources.sheets.numbers import is_number

# Commas come last because they are also decimal marks, so they lose a tie.
_SEPARATORS = "\t;|,"
_LINE = re.compile(r"([^\r\n]*)(?:\r*\n|\r|\Z)")
# How exports stop Excel from dropping a code's leading zeros.
_KEPT_AS_TEXT = re.compile(r'^="([^"]*)"$')
_DECLARED = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)


def delimited_grid(name: str, text: str) -> SavedSheet:
    lines = (line[1] + "\n" for line in _LINE.finditer(visible(text)))
    head = list(islice(lines, 200))
    if declared := _DECLARED.fullmatch(head[0]):
        separator, head[0] = declared[1], ""
    elif all(is_number(line.strip()) for line in head[1:] if line.strip()) and "," not in head[0]:
        separator = ";"  # One column, so any commas are inside its numbers.
    else:
        separator = max(_SEPARATORS, key=lambda candidate: _agreeing_rows(head, candidate))
    rows = collect(name, _records(name, chain(head, lines), separator))
    return SavedSheet(PurePath(name).stem.strip() or "Table", rows, separator)


def _agreeing_rows(lines: list[str], separator: str) -> int:
    """How many rows this separator cuts into the same number of cells."""
    widths: Counter[int] = Counter()
    with suppress(csv.Error):  # The full reading reports it, with the row's number.
        widths.update(len(row) for row in csv.reader(lines, delimiter=separator) if len(row) > 1)
    return max(widths.values(), default=0)


def _records(name: str, lines: Iterator[str], separator: str) -> Iterator[list[str]]:
    for number, line in enumerate(lines, 1):
        if '"' not in line:
            cells = line.split(separator)
        else:
            # A quote left open would swallow the rows below it, so a cell of several lines must be exact.
            strict = line.count('"') % 2 == 1
            reader = csv.reader(
                chain([line], lines), delimiter=separator, skipinitialspace=True, strict=strict
            )
            try:
                cells = next(reader)
            except csv.Error:
                raise UnreadableFile(
                    f"{name}, row {number}: a quotation mark opens a cell that is never closed, or the cell "
                    'is longer than 131,072 characters. Close it, or double it ("") if it is text.'
                ) from None
            if '="' in line:
                cells = [_KEPT_AS_TEXT.sub(r"\1", cell) for cell in cells]
        yield list(map(str.strip, cells))
