"""Markdown and plain text, as blocks that keep the author's own characters."""

import html
import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from markdown_it import MarkdownIt

from core.schemas.evidence import Block
from core.sources.files.merged import MergedCell, merged_table
from core.sources.reading.superscripts import superscript

# Indented text in a memo is a quotation or a pasted paragraph far more often than it is code.
_PARSER = MarkdownIt("commonmark").enable("table").disable(["code", "inline", "html_block", "reference"])
_ROW = re.compile(r"(?!(?:\W|\(?\w{1,2}[.)]|\w+:)?\t[^\t]*[^\W\d]{2}[^\t]*$)[^\t]*\t")

_FRONT_MATTER = re.compile(
    r"\A---[ \t]*\n((?:[\w-]+:.*\n)(?:.+\n){0,50}?)(?:---|\.\.\.)[ \t]*$", re.MULTILINE
)
# What no reader sees: comments, and the pictures that Google Docs and Pandoc embed as text.
_UNSEEN = re.compile(
    r"<!--(?:(?!<!--).)*?-->|(?:^\[[^\]\n]{1,80}\]: )?<?data:image/[\w+.-]+;base64,[\w+/=]+>?",
    re.DOTALL | re.MULTILINE,
)
_WITHDRAWN = re.compile(
    r"(?<!~)~~(?![\s~])(?:[^~\n]|~(?!~)|\n(?!\n)){1,2000}(?<!\s)~~(?!~)"
    r"|<(del|s|strike)>.{0,2000}?</\1>"
    r"|<(span|div|p)\b[^<>]{0,200}(?:display: ?none|visibility: ?hidden|line-through| hidden\b)"
    r"[^<>]{0,200}>.{0,2000}?</\2>",
    re.DOTALL | re.IGNORECASE,
)
_RAISED = re.compile(r"<sup>([\w, −-]{1,12})</sup>|(?<=[\w%)])\^([\w,]{1,5})\^")
_SIGN = re.compile(r"&(?:minus|ndash|euro|pound|nbsp|#8722|#x2212);|\\[-$](?=[\d$])")
_EMPHASIS = re.compile(r"^(\*\*|__)(\w.*|[$€£(−-]\$?\d.*)\1$")


def markdown_blocks(text: str) -> list[Block]:
    """Headings, tables, and a block for each paragraph or list item."""
    text = _FRONT_MATTER.sub(r"\1", text.replace("\r\n", "\n").replace("\r", "\n"))
    lines = _as_seen(_UNSEEN.sub("", text)).split("\n")
    tokens = _PARSER.parse("\n".join(lines).replace("\xa0", " "))
    blocks: list[Block] = []
    for position, token in enumerate(tokens):
        if token.map is None:
            continue
        written = "\n".join(lines[token.map[0] : token.map[1]]).strip()
        if token.type == "heading_open" and token.map[1] - token.map[0] > 2:
            # Several lines over a rule are a paragraph before a signature or a new part.
            blocks += _paragraph(lines[token.map[0] : token.map[1] - 1])
        elif token.type == "heading_open":
            blocks.append(Block(kind="heading", text=tokens[position + 1].content, level=int(token.tag[1])))
        elif token.type == "table_open":
            rows = [table_cells(line.lstrip("> ")) for line in written.split("\n")]
            blocks.append(_table([rows[0], *rows[2:]], written))
        elif token.type == "paragraph_open":
            blocks += _html_table(written) or _paragraph(lines[token.map[0] : token.map[1]])
        elif token.type == "fence":
            blocks.append(Block(text=written))
    return [block for block in blocks if block.text]


def _as_seen(text: str) -> str:
    """Without what is hidden or struck out, and with raised marks set apart from their figures."""
    kept = _WITHDRAWN.sub(lambda found: "\n" * found[0].count("\n"), text)

    def mark(found: re.Match[str]) -> str:
        return superscript(kept[max(found.start() - 4, 0) : found.start()], found[1] or found[2])

    return _SIGN.sub(lambda found: html.unescape(found[0]).removeprefix("\\"), _RAISED.sub(mark, kept))


def _table(rows: Sequence[Sequence[str]], written: str) -> Block:
    cells = [[MergedCell(_EMPHASIS.sub(r"\2", cell.strip())) for cell in row] for row in rows]
    return merged_table(cells, written)


def _html_table(written: str) -> Sequence[Block]:
    """Converters from PDF and Word write a table in HTML if it has merged cells."""
    if not (written.lower().startswith("<table") and written.lower().endswith("</table>")):
        return ()
    from core.sources.html import read_page

    return read_page(written, None, scope="everything").reading.blocks


def _paragraph(lines: Sequence[str]) -> Iterator[Block]:
    """A table pasted from a spreadsheet or from Word arrives as lines with the same number of tabs."""
    for tabs, group in (
        groupby(lines, key=lambda line: line.count("\t")) if _has_rows(lines) else [(0, lines)]
    ):
        run = list(group)
        written = "\n".join(run).strip()
        if tabs and len(run) > 1:
            yield _table([line.split("\t") for line in run], written)
        else:
            yield Block(text=written)


def _has_rows(lines: Sequence[str]) -> bool:
    """A tab after a list's number or a letterhead's "To:" does not part columns."""
    return sum(bool(_ROW.match(line)) for line in lines) > 1


def table_cells(line: str) -> list[str]:
    """The cells of one row of a Markdown table."""
    inner = line.strip().replace("\\|", "\0").removeprefix("|").removesuffix("|")
    return [cell.strip().replace("\0", "|") for cell in inner.split("|")]
