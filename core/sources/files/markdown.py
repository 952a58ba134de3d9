"""Markdown and plain text, as blocks that keep the author's own characters."""

from collections.abc import Iterable, Sequence

from markdown_it import MarkdownIt

from core.schemas.evidence import Block

# Indented text in a memo is a quotation or a pasted paragraph far more often than it is code.
_PARSER = MarkdownIt("commonmark").enable("table").disable(["code", "inline", "html_block", "reference"])


def markdown_blocks(text: str) -> list[Block]:
    """Headings, tables, and a block for each paragraph or list item."""
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    tokens = _PARSER.parse("\n".join(lines))
    blocks: list[Block] = []
    for position, token in enumerate(tokens):
        if token.map is None:
            continue
        written = "\n".join(lines[token.map[0] : token.map[1]]).strip()
        if token.type == "heading_open":
            blocks.append(Block(kind="heading", text=tokens[position + 1].content, level=int(token.tag[1])))
        elif token.type == "table_open":
            rows = [table_cells(line) for line in written.split("\n")]
            blocks.append(Block(kind="table", text=written, table=markdown_table([rows[0], *rows[2:]])))
        elif token.type in ("paragraph_open", "fence"):
            blocks.append(Block(text=written))
    return [block for block in blocks if block.text]


def table_cells(line: str) -> list[str]:
    """The cells of one row of a Markdown table."""
    inner = line.strip().replace("\\|", "\0").removeprefix("|").removesuffix("|")
    return [cell.strip().replace("\0", "|") for cell in inner.split("|")]


def markdown_table(rows: Sequence[Sequence[str]], caption: Iterable[str] = ()) -> str:
    """The caption's lines, then a table whose header is the first row."""
    width = max(map(len, rows))
    lines = [_row([*row, *[""] * (width - len(row))]) for row in rows]
    lines.insert(1, _row(["---"] * width))
    above = "\n".join(caption)
    return (f"{above}\n\n" if above else "") + "\n".join(lines)


def _row(cells: Iterable[str]) -> str:
    return "| " + " | ".join(" ".join(cell.split()).replace("|", "\\|") for cell in cells) + " |"
