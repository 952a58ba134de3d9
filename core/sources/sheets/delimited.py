"""CSV and TSV, with whichever separator the file uses."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from io import BytesIO, TextIOWrapper
from itertools import chain, islice
from pathlib import PurePath

from charset_normalizer import from_bytes

from core.schemas.errors import UnreadableFile
from core.sources.sheets.grid import Grid, collect

# Commas come last because they are also decimal marks, so they lose a tie.
_SEPARATORS = "\t;|,"
_DECLARED = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)


def delimited_grid(name: str, content: bytes) -> Grid:
    match = from_bytes(content).best()
    if match is None:
        raise UnreadableFile(f"{name} is neither a workbook nor text. Save it as XLSX or as UTF-8 CSV.")
    lines = iter(TextIOWrapper(BytesIO(content), match.encoding, errors="replace", newline=None))
    head = list(islice(lines, 200)) or [""]
    head[0] = head[0].removeprefix("\ufeff")
    if declared := _DECLARED.fullmatch(head[0]):
        separator, head[0] = declared[1], ""
    else:
        separator = max(_SEPARATORS, key=lambda candidate: _agreeing_rows(head, candidate))
    rows = collect(name, _records(name, chain(head, lines), separator))
    return Grid(PurePath(name).stem.strip() or "Table", rows, separator)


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
        yield list(map(str.strip, cells))
