"""A passage, with the words or table cells that support a claim highlighted."""

import re
from collections.abc import Sequence
from itertools import groupby

from markupsafe import Markup

from core.schemas.claims import Figure
from core.schemas.evidence import Passage
from core.sources.files.markdown import table_cells
from core.ui.markup import table, tag

_RULE = re.compile(r"[|:\s-]+")
_QUOTED, _FIGURE = 1, 2


def highlighted(passage: Passage, quotes: Sequence[str], figures: Sequence[Figure]) -> Markup:
    figures = [figure for figure in figures if figure.passage_id == passage.id and figure.support]
    parts = []
    for is_table, lines in groupby(passage.content.split("\n"), lambda line: line.lstrip().startswith("|")):
        if is_table:
            parts.append(_table(list(lines), quotes, figures))
        elif text := "\n".join(lines).strip():
            parts.append(
                tag("p.note.typed" if passage.table else "p.prose", _text(text, quotes, figures), dir="auto")
            )
    return tag("div.passage", *parts)


def _text(text: str, quotes: Sequence[str], figures: Sequence[Figure]) -> Markup:
    levels = [0] * len(text)
    for words in (*quotes, *(figure.support for figure in figures)):
        start, end = _find(words, text)
        levels[start:end] = [_QUOTED] * (end - start)
    for figure in figures:
        start, end = _find(figure.support, text)
        if found := _printed(figure, text[start:end]):
            levels[start + found.start() : start + found.end()] = [_FIGURE] * len(found[0])
    pieces: list[str] = []
    for level, run in groupby(zip(levels, text, strict=True), lambda pair: pair[0]):
        piece = "".join(character for _, character in run)
        pieces.append(tag("mark.figure" if level == _FIGURE else "mark", piece) if level else piece)
    return Markup().join(pieces)


def _find(words: str, text: str) -> tuple[int, int]:
    """Where the words stand, however their lines were broken."""
    found = re.search(r"\s+".join(map(re.escape, words.split())), text)
    return found.span() if found else (0, 0)


def _printed(figure: Figure, text: str) -> re.Match[str] | None:
    """The figure as a whole number: 5 is not found in 2015, nor in 5.2."""
    if not figure.printed:
        return None
    return re.search(rf"(?<!\d)(?<!\d[.,]){re.escape(figure.printed)}(?![.,]?\d)", text)


def _table(lines: list[str], quotes: Sequence[str], figures: Sequence[Figure]) -> Markup:
    header, *body = [line for line in lines if not _RULE.fullmatch(line)] or lines
    quoted = " ".join(" ".join(quotes).split())
    rows = []
    for line in body:
        cells = table_cells(line)
        bound = [f for f in figures if line.strip() in f.support or f.support.strip() in line]
        # A bound figure names its row exactly; the quotation is only the nearest text.
        supports = bool(bound) if figures else any(cells) and all(cell in quoted for cell in cells)
        marked = (tag("mark.figure", c) if any(_printed(f, c) for f in bound) else c for c in cells)
        rows.append(tag("tr.supports" if supports else "tr", *(tag("td", cell) for cell in marked)))
    return tag("div.figures", table(table_cells(header), rows))
