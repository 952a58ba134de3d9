"""Reads HTML: the main text of an article, or all of a listing or a filing."""

import re
from dataclasses import dataclass
from typing import Literal

from lxml.etree import strip_elements
from lxml.html import Element, HtmlElement
from trafilatura.utils import load_html
from w3lib.encoding import html_to_unicode

from core.schemas.errors import UnreadableFile
from core.schemas.evidence import Block, Reading, Source, Table
from core.schemas.record import content_id
from core.sources.credibility import rated
from core.sources.html import metadata, xbrl
from core.sources.html.blocks import HtmlPart
from core.sources.html.content import all_parts, main_parts
from core.sources.html.notices import notice
from core.sources.html.outline import outlined
from core.sources.html.styles import apply_styles
from core.sources.html.tables import data_table
from core.sources.reading.issuer import with_issuer
from core.sources.reading.statements import SCALE
from core.sources.reading.tables import table_block

Scope = Literal["main", "content", "everything"]
"""The article if there is one; all but the site's menus and footer; or those too."""

LEAD_IN = 250
SHELL = 200
BRIEF = 1600
UNSEEN = ("iframe", "svg", "select", "ix:header")
PLACEHOLDER = re.compile(r"^loading\b.{0,30}$|(enable|requires?|turn on|needs?) javascript", re.I | re.M)


@dataclass(frozen=True)
class WebPage:
    reading: Reading
    notice: str | None = None
    """Why this is not the content that was asked for."""
    scripted: bool = False
    """Scripts may add to the page."""
    unfinished: bool = False
    """The page shows signs of waiting for its scripts."""
    moved_to: str | None = None

    @property
    def shell(self) -> bool:
        """Too little was served to stand for the page."""
        return sum(len(block.text) for block in self.reading.blocks) < SHELL

    @property
    def waiting(self) -> bool:
        """All that the page says is that it is loading, or needs JavaScript."""
        text = "\n".join(block.text for block in self.reading.blocks)
        return self.shell and not self.reading.tables and bool(PLACEHOLDER.search(text))


def read_html(content: bytes | str, url: str | None, name: str = "") -> Reading:
    reading = read_page(content, url, name).reading
    if not reading.blocks:
        raise UnreadableFile(f"{name or url} has no text. If JavaScript draws it, give its address instead.")
    return reading


def read_page(
    content: bytes | str,
    url: str | None,
    name: str = "",
    scope: Scope = "main",
    content_type: str | None = None,
) -> WebPage:
    tree = _parse(content if isinstance(content, str) else html_to_unicode(content_type, content)[1])
    base, title = metadata.base_address(tree, url), metadata.title(tree)
    source = metadata.source(tree, url) if url else Source(id="", title=name or title, kind="file")
    links, moved_to = metadata.links(tree, base), metadata.refresh_target(tree, base)
    scripted, article, filing = (
        metadata.is_scripted(tree),
        metadata.is_article(tree),
        metadata.is_filing(tree),
    )

    tags = xbrl.tagged_numbers(tree)
    strip_elements(tree, *UNSEEN, with_tail=False)
    for envelope in tree.xpath("//document/type/descendant-or-self::*[not(ancestor-or-self::text)]"):
        envelope.text = None
    apply_styles(tree)
    strip_elements(tree, "style", with_tail=False)
    if filing:
        parts = outlined(all_parts(tree, furniture=True, tags=tags))
    elif scope == "main" and not metadata.has_accounts(tree):
        parts = main_parts(tree, article)
    else:
        parts = all_parts(tree, furniture=scope == "everything")
    blocks, tables = _assemble(parts, paged=filing and any(part.page > 1 for part in parts))
    source = with_issuer(source, blocks) if filing or not url else source

    text = "\n".join(block.text for block in blocks)
    kind = "filing" if filing else source.kind
    source = source.model_copy(update={"id": content_id(url or name, text), "kind": kind})
    brief = len(text) < BRIEF
    gaps = brief and (
        len(text) < SHELL or PLACEHOLDER.search(text) or (not article and metadata.has_empty_mount(tree))
    )
    return WebPage(
        Reading(source=rated(source) if url else source, blocks=blocks, tables=tables, links=links),
        notice=notice(title, text, asks_password=brief and metadata.asks_password(tree)),
        scripted=scripted,
        unfinished=scripted and bool(gaps),
        moved_to=moved_to if brief else None,
    )


def _parse(markup: str) -> HtmlElement:
    # trafilatura turns away a fragment, so every input is given the opening of a document.
    tree = load_html(f"<!DOCTYPE html>{markup}")
    return Element("html") if tree is None else tree


def _assemble(parts: list[HtmlPart], *, paged: bool) -> tuple[tuple[Block, ...], tuple[Table, ...]]:
    blocks: list[Block] = []
    tables: list[Table] = []
    for part in parts:
        place = {"page": part.page if paged else None, "hidden": part.hidden}
        if part.grid:
            caption = (*_lead_in(blocks, titled=bool(part.grid.caption)), *part.grid.caption)
            grid = part.grid.model_copy(update={"caption": caption})
            tables += [] if part.hidden else [data_table(grid, f"table_{len(tables) + 1}")]
            block = table_block(grid, part.text)
        else:
            block = Block(kind="heading" if part.level else "text", text=part.text, level=part.level)
        blocks.append(block.model_copy(update=place))
    return tuple(blocks), tuple(tables)


def _lead_in(blocks: list[Block], *, titled: bool) -> tuple[str, ...]:
    """The lines above a table that name it and give its scale."""
    lines: list[str] = []
    for block in (block for block in reversed(blocks[-3:]) if not block.hidden):
        last = block.text[-2 * LEAD_IN :].rsplit(". ", 1)[-1]
        scale = SCALE.search(last)
        if block.kind == "table" or len(last) > LEAD_IN or (not scale and (titled or last.endswith("."))):
            break
        lines.insert(0, last)
        if block.kind == "heading" or last != block.text or last.endswith(":"):
            break
    return tuple(lines)
