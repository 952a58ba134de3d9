"""Finds the header of a table that is made of cells, as in Word, PowerPoint and Markdown."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from core.schemas.evidence import Block
from core.sources.reading.tables import table_block, table_grid

_DEEPEST_HEADER = 5
_YEAR = r"(?:19|20)\d\d"
_FIGURE = re.compile(
    rf"(?!{_YEAR}(?: ?\(\w\)|\*+)?$)[-−–(+$€£¥ ]*\d[\d.,\s]*(?:[%)kmbnxMB* ]|\(\w\)|[mb]illion)*"
)
_OPEN_PERIOD = re.compile(r"(?i)\b(?:ended|ending|as (?:of|at))(?: \w+ \w+,?)?$")
_OPENS = re.compile(r"[(−]?(?:[A-Z]{0,2}\$|[€£¥])\(?|[(−]")
_CLOSES = re.compile(r"\)?%\)?|\)")


class MergedCell(NamedTuple):
    text: str
    across: int = 1
    continues: bool = False
    """It is the lower part of the cell above."""


def merged_table(rows: Sequence[Sequence[MergedCell]], text: str | None = None) -> Block:
    """A cell that spans others names each column under it, and labels each row beside it.

    `text` is the table as its author typed it. Without it, a merged cell's words stand once in the text.
    """
    rows = [row for row in rows if text or any(cell.text for cell in row)]
    width = max((sum(cell.across for cell in row) for row in rows), default=0)
    lines = [" | ".join(cell.text for cell in row if cell.text) for row in rows]
    if width < 2 and not text:
        return Block(text="\n\n".join(lines))
    titles = next((n for n, row in enumerate(rows) if text or not _is_title(row, width)), 0)
    depth = max(_header_depth(rows[titles:]), bool(text))
    titles = titles if depth else 0
    tiers = [_spread(row, width, repeat=True) for row in rows[titles : titles + depth]]
    body = _body(rows[titles + depth :], width)
    for tier in tiers[:-1] if text else ():
        _fill_right(tier, tiers[-1])
    header = [
        " ".join(dict.fromkeys(filter(None, parts))) for parts in zip(*tiers, [""] * width, strict=True)
    ]
    header, *body = _without_sign_columns(header, body)
    return table_block(table_grid(header, body, lines[:titles]), text or "\n".join(lines))


def _is_title(row: Sequence[MergedCell], width: int) -> bool:
    return row[0].across == width


def _header_depth(rows: Sequence[Sequence[MergedCell]]) -> int:
    for depth, row in enumerate(rows[:_DEEPEST_HEADER]):
        names = [cell.text for cell in row[1:] if cell.text]
        if any(map(_FIGURE.fullmatch, names)) or (depth and not names):
            return depth
        above = rows[depth - 1]
        is_open = any(cell.across > 1 or not cell.text for cell in above[1:]) or _repeats(above)
        is_lower = is_open or not row[0].text or row[0].continues or _OPEN_PERIOD.search(above[-1].text)
        # In a table of words, only a merged cell shows that the header goes on.
        has_figures = any(_FIGURE.fullmatch(cell.text) for lower in rows[depth:][:9] for cell in lower[1:])
        if depth and not (is_lower if has_figures else any(cell.across > 1 for cell in above)):
            return depth
    return min(len(rows), 1)


def _repeats(row: Sequence[MergedCell]) -> bool:
    return len({cell.text for cell in row}) < len(row)


def _spread(row: Sequence[MergedCell], width: int, repeat: bool) -> list[str]:
    cells: list[str] = []
    for cell in row:
        cells += [cell.text, *[cell.text if repeat and cells else ""] * (cell.across - 1)]
    return cells + [""] * (width - len(cells))


def _fill_right(tier: list[str], lowest: Sequence[str]) -> None:
    """Text cannot merge cells, so a spanning heading is typed over the first of its columns."""
    for n in range(2, len(tier)):
        if not tier[n] and lowest[n] and lowest[n - 1]:
            tier[n] = tier[n - 1]


def _body(rows: Sequence[Sequence[MergedCell]], width: int) -> list[list[str]]:
    body: list[list[str]] = []
    for row in rows:
        cells, place = _spread(row, width, repeat=False), 0
        for cell in row:
            if cell.continues and body and not _FIGURE.fullmatch(body[-1][place]):
                cells[place] = body[-1][place]
            place += cell.across
        body.append(cells)
    return body


def _without_sign_columns(header: list[str], body: list[list[str]]) -> list[list[str]]:
    """Accounts give "$", "(" and ")" cells of their own, to align the digits. Each joins its figure."""
    emptied = set()
    for row in body:
        for n in range(1, len(row) - 1):
            if _OPENS.fullmatch(row[n]) and (_FIGURE.fullmatch(row[n + 1]) or row[n + 1] in ("—", "–", "-")):
                row[n : n + 2] = "", row[n] + row[n + 1]
                emptied.add(n)
            elif _CLOSES.fullmatch(row[n + 1]) and _FIGURE.fullmatch(row[n]):
                row[n : n + 2] = row[n] + row[n + 1], ""
                emptied.add(n + 1)
    for n in sorted(emptied, reverse=True):
        # A figure with no sign may span the sign's cell too.
        if (
            n + 1 < len(header)
            and header[n + 1] in ("", header[n])
            and not any(row[n] and row[n + 1] for row in body)
        ):
            for row in header, *body:
                row[n : n + 2] = [row[n + 1] or row[n]]
        elif not any(row[n] for row in body):
            header[n - 1] = header[n - 1] or header[n]
            for row in header, *body:
                del row[n]
    return [header, *body]
