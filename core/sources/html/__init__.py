"""Reads HTML: the main text of an article, or all of a listing or a filing."""

import re
from copy import deepcopy
from dataclasses import dataclass
from datetime import UTC, date, datetime
from typing import Literal

import trafilatura
from lxml.etree import strip_elements
from lxml.html import HtmlElement

from core.schemas.errors import UnreadableFile
from core.schemas.evidence import Block, Link, Reading, Source, SourceKind, Table
from core.schemas.record import content_id
from core.sources.credibility import rated
from core.sources.html.article import article_parts
from core.sources.html.blocks import Part, read_parts, text_of
from core.sources.html.notices import notice
from core.sources.html.tables import SCALE, Grid, read_grid
from core.sources.http.addresses import absolute, site_of, within

Scope = Literal["main", "content", "everything"]
"""The article if there is one; all but the site's menus and footer; or those too."""

MAX_LINKS = 1000
PARAGRAPH = 150
ARTICLE_PROSE = 400
LEAD_IN = 250
SHELL = 200
LONG_DOCUMENT = 2_000_000
UNSEEN = ("script", "style", "template", "svg", "iframe", "select", "textarea", "ix:header")
FURNITURE = (
    "//nav|//body/footer|//body/div/footer[not(../preceding-sibling::div/footer|../following-sibling::div/footer)]"
    "|//*[@role='navigation' or @role='contentinfo']"
)
DRAWS = re.compile(
    r"innerHTML|innerText|textContent|insertAdjacent|createElement|\.append|document\.write|fetch\(|"
    r"XMLHttpRequest|\.html\(|\.render\(|\.mount\(|\bimport\b|location(\.href)?\s*=|location\.replace"
)
PLACEHOLDER = re.compile(r"^loading\b.{0,30}$|(enable|requires?|turn on|needs?) javascript", re.I | re.M)
FILING = re.compile(r"securities and exchange commission\s+washington", re.I)


@dataclass(frozen=True)
class Page:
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


def read_html(content: bytes, url: str | None, name: str = "") -> Reading:
    reading = read_page(content, url, name).reading
    if not reading.blocks:
        raise UnreadableFile(f"{name or url} has no text. If JavaScript draws it, give its address instead.")
    return reading


def read_page(content: bytes | str, url: str | None, name: str = "", scope: Scope = "main") -> Page:
    tree = _parse(content)
    base = absolute(tree.xpath("string(//base/@href)"), url or "") or url or ""
    links, moved_to = _links(tree, base), _refresh(tree, base)
    scripted = any(s.get("src") or DRAWS.search(s.text or "") for s in tree.iter("script") if _runs(s))
    title = " ".join(tree.xpath("string(//title)").split())
    asks_password = bool(tree.xpath("//input[@type='password']"))
    source = _source(tree, url, title) if url else Source(id="", title=name or title, kind="file")
    empty_mount = tree.xpath(
        "//main[not(*)][not(normalize-space())]|//*[@id][not(*)][not(normalize-space())]"
    )
    filing = "xmlns:ix" in tree.attrib

    parts = _parts(tree, "content" if scope == "main" and (filing or len(content) > LONG_DOCUMENT) else scope)
    text = text_of(parts)
    kind: SourceKind = "filing" if filing or FILING.search(text[:2000]) else source.kind
    source = source.model_copy(update={"id": content_id(url or name, text), "kind": kind})
    blocks, tables = _assemble(parts)
    brief = len(text) < 8 * SHELL
    return Page(
        Reading(source=rated(source) if url else source, blocks=blocks, tables=tables, links=links),
        notice=notice(title, text, asks_password=asks_password),
        scripted=scripted,
        unfinished=scripted
        and (len(text) < SHELL or (brief and bool(empty_mount or PLACEHOLDER.search(text)))),
        moved_to=moved_to if brief else None,
    )


def _parse(content: bytes | str) -> HtmlElement:
    # trafilatura turns away a fragment, so every input is given the opening of a document.
    text = trafilatura.utils.decode_file(content)
    tree = trafilatura.load_html(text if re.search("<html", text[:5000], re.I) else f"<html>{text}")
    return trafilatura.load_html("<html><body><p></p></body></html>") if tree is None else tree


def _runs(script: HtmlElement) -> bool:
    return bool(re.search("^$|script|module", script.get("type", "")))


def _links(tree: HtmlElement, base: str) -> tuple[Link, ...]:
    texts: dict[str, str] = {}
    for anchor in tree.xpath("//a[@href]|//area[@href]|//frame[@src]|//iframe[@src]")[: 3 * MAX_LINKS]:
        href = anchor.get("href") or anchor.get("src") or ""
        if not texts.get(href):
            texts[href] = " ".join(anchor.text_content().split())[:120]
    links: dict[str, Link] = {}
    for href, text in texts.items():
        if (url := absolute(href, base)) and url != base and len(links) < MAX_LINKS:
            links.setdefault(url, Link(url=url, text=text))
    return tuple(links.values())


def _refresh(tree: HtmlElement, base: str) -> str | None:
    for meta in tree.xpath("//meta[@http-equiv][not(ancestor::noscript)]"):
        target = re.fullmatch(r"\s*\d\s*;\s*url\s*=\s*['\"]?([^'\"]+)['\"]?", meta.get("content", ""), re.I)
        if target and meta.get("http-equiv").lower() == "refresh":
            return absolute(target[1], base)
    return None


def _source(tree: HtmlElement, url: str, title: str) -> Source:
    facts = trafilatura.extract_metadata(tree, default_url=url, extensive=False)
    return Source(
        id="",
        title=(facts.title or title or url)[:300],
        kind="encyclopedia" if within(url, ["wikipedia.org"]) else "page",
        url=url,
        publisher=(facts.sitename or site_of(url))[:100],
        published=date.fromisoformat(facts.date) if facts.date else None,
        retrieved=datetime.now(UTC),
    )


def _parts(tree: HtmlElement, scope: Scope) -> list[Part]:
    for_article = deepcopy(tree) if scope == "main" else None
    strip_elements(tree, "head", "title", "noscript", *UNSEEN, with_tail=False)
    if scope != "everything":
        for element in tree.xpath(FURNITURE):
            element.drop_tree()
    if for_article is None or FILING.search(" ".join(tree.text_content()[:5000].split())):
        return read_parts(tree, _grids(tree))
    strip_elements(for_article, "style", "svg", with_tail=False)
    article = article_parts(for_article, _grids(for_article))
    prose = sum(len(p.text) for p in article if isinstance(p, Block) and len(p.text) >= PARAGRAPH)
    return article if prose >= ARTICLE_PROSE else read_parts(tree, _grids(tree)) or article


def _grids(tree: HtmlElement) -> dict[HtmlElement, Grid]:
    return {table: grid for table in list(tree.iter("table")) if (grid := read_grid(table))}


def _assemble(parts: list[Part]) -> tuple[tuple[Block, ...], tuple[Table, ...]]:
    blocks: list[Block] = []
    tables: list[Table] = []
    for part in parts:
        if isinstance(part, Grid):
            lead_in = _lead_in(blocks, titled=bool(part.caption))
            tables.append(part.table(f"table_{len(tables) + 1}", lead_in))
            blocks.append(part.block(lead_in))
        else:
            blocks.append(part)
    return tuple(blocks), tuple(tables)


def _lead_in(blocks: list[Block], *, titled: bool) -> tuple[str, ...]:
    """The lines above a table that name it and give its scale."""
    lines: list[str] = []
    for block in reversed(blocks[-3:]):
        last = block.text[-2 * LEAD_IN :].rsplit(". ", 1)[-1]
        scale = SCALE.search(last)
        if block.kind == "table" or len(last) > LEAD_IN or (not scale and (titled or last.endswith("."))):
            break
        lines.insert(0, last)
        if block.kind == "heading" or last != block.text or last.endswith(":"):
            break
    return tuple(lines)
