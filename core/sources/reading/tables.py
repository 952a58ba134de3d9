"""Makes a table's block from its grid. The Markdown is a rendering for models, and nothing parses it."""

from collections.abc import Iterable, Sequence

from core.schemas.evidence import Block, Grid, Tag


def table_grid(
    header: Sequence[str],
    rows: Iterable[Sequence[str]],
    caption: Iterable[str] = (),
    tags: Iterable[Tag] = (),
) -> Grid:
    """A grid whose rows are all as wide as the widest, with each cell and caption on one line."""
    lines = [header, *rows]
    width = max(map(len, lines))
    columns, *body = ((*map(_one_line, line), *[""] * (width - len(line))) for line in lines)
    return Grid(
        caption=tuple(filter(None, map(_one_line, caption))),
        columns=columns,
        rows=tuple(body),
        tags=tuple(tags),
    )


def table_block(grid: Grid, text: str | None = None, page: int | None = None) -> Block:
    """`text` is the table in the source's own words, and ends with one line for each of the grid's rows."""
    if text is None:
        text = markdown_table([grid.columns, *grid.rows])
    return Block(kind="table", text=text, page=page, table=grid_markdown(grid), grid=grid)


def grid_markdown(grid: Grid) -> str:
    return markdown_table([grid.columns, *grid.rows], grid.caption)


def markdown_table(rows: Sequence[Sequence[str]], caption: Iterable[str] = ()) -> str:
    """The caption's lines, then a table whose header is the first row."""
    width = max(map(len, rows))
    lines = [_row([*row, *[""] * (width - len(row))]) for row in rows]
    lines.insert(1, _row(["---"] * width))
    above = "\n".join(caption)
    return (f"{above}\n\n" if above else "") + "\n".join(lines)


def _row(cells: Iterable[str]) -> str:
    return "| " + " | ".join(_one_line(cell).replace("|", "\\|") for cell in cells) + " |"


def _one_line(text: str) -> str:
    return " ".join(text.split())
