"""Which part of a page is its content: the article, without menus, teasers and comments, or all of it."""

import re
from collections.abc import Mapping
from copy import deepcopy

import trafilatura
from lxml.etree import strip_elements
from lxml.html import HtmlElement
from trafilatura.settings import Document

from core.schemas.evidence import Grid, Tag
from core.sources.html.blocks import HtmlPart, read_parts, text_of
from core.sources.html.tables import grid_text, has_figures, read_grid

PARAGRAPH = 150
ARTICLE_PROSE = 400
SMALL_PAGE_ELEMENTS = 400
MARK = re.compile(r"FootnoteTable(\d+)x+")
MARK_LENGTH = 400
POINTER = re.compile(r"^\W*(?:[\w']+ ){0,3}[\w']+ ?[:|»] ?| \[\w+\]$")
SHORTEST_TEASER = 20
MOST_TEASERS = 0.25

CARDS = "//*[count(*[h2|h3|h4|h5]) > 2][not(ancestor-or-self::aside|ancestor-or-self::footer)]"
# A card may have a header or a footer too. The site's own footer is the only one outside the content.
FURNITURE = (
    "//nav|//*[@role='navigation' or @role='contentinfo']|//body/footer"
    "|//footer[count(//footer) = 1][not(ancestor::main|ancestor::article|ancestor::section|ancestor::li)]"
)
OWN_LINKS = "//a[starts-with(@href, '/') or ($home and contains(@href, $home))]"


def main_parts(tree: HtmlElement, is_article: bool) -> list[HtmlPart]:
    """Article extraction drops cards and short lists, which on a page that is no article are the content."""
    article = _article(deepcopy(tree))
    prose = sum(len(p.text) for p in article if not p.grid and len(p.text) >= PARAGRAPH)
    if is_article or tree.xpath("count(//body//*)") > SMALL_PAGE_ELEMENTS:
        found = prose > 0 or len(text_of(article)) >= ARTICLE_PROSE
    else:
        found = prose >= ARTICLE_PROSE and not tree.xpath(CARDS)
    return article if found else all_parts(tree, furniture=False) or article


def all_parts(
    tree: HtmlElement, *, furniture: bool, tags: Mapping[HtmlElement, Tag] | None = None
) -> list[HtmlPart]:
    """Prunes the tree. Hidden panels stay, marked, because tabs and accordions hold content."""
    strip_elements(tree, "head", "title", "noscript", "script", "template", "textarea", with_tail=False)
    for element in [] if furniture else tree.xpath(FURNITURE):
        element.clear(keep_tail=True)
    return read_parts(tree, _grids(tree, tags or {}))


def _grids(tree: HtmlElement, tags: Mapping[HtmlElement, Tag]) -> dict[HtmlElement, Grid]:
    return {table: grid for table in list(tree.iter("table")) if (grid := read_grid(table, tags))}


def _article(tree: HtmlElement) -> list[HtmlPart]:
    home = re.search(r"//([^/]+)", tree.xpath("string(//link[@rel='canonical']/@href)"))
    headlines = {
        " ".join(a.text_content().split()) for a in tree.xpath(OWN_LINKS, home=home[1] if home else "")
    }
    for panel in tree.xpath("//*[@data-unseen]"):
        panel.clear(keep_tail=True)
    grids = _grids(tree, {})
    waiting = {number: HtmlPart(grid_text(grid), grid=grid) for number, grid in enumerate(grids.values())}
    # Figures in the main column are wanted even where trafilatura passes over them.
    wanted = {
        number
        for number, (table, grid) in enumerate(grids.items())
        if has_figures(grid) and table.xpath("(ancestor::main|ancestor::article) and not(ancestor::aside)")
    }
    # trafilatura flattens spanning cells, so each table waits behind a mark of about its weight.
    for number, table in enumerate(grids):
        weight = min(len(table.text_content()), MARK_LENGTH)
        table.clear(keep_tail=True)
        table.tag, table.text = "p", f"FootnoteTable{number}x" + "x" * weight
    found = trafilatura.bare_extraction(tree, fast=True, include_comments=False)
    parts: list[HtmlPart] = []
    for part in read_parts(found.body, {}) if isinstance(found, Document) else []:
        parts += _with_tables(part, waiting)
    return _without_teasers(parts, headlines) + [grid for number, grid in waiting.items() if number in wanted]


def _with_tables(part: HtmlPart, waiting: dict[int, HtmlPart]) -> list[HtmlPart]:
    if not MARK.search(part.text):
        return [part]
    parts: list[HtmlPart] = []
    for at, piece in enumerate(MARK.split(part.text)):
        if at % 2 and int(piece) in waiting:
            parts.append(waiting.pop(int(piece)))
        elif not at % 2 and piece.strip():
            parts.append(HtmlPart(piece.strip()))
    return parts


def _without_teasers(parts: list[HtmlPart], headlines: set[str]) -> list[HtmlPart]:
    """Other articles' headlines, set among the paragraphs, would be cited as if this page said them."""

    def teases(part: HtmlPart) -> bool:
        forms = () if part.grid else (part.text, POINTER.sub("", part.text))
        return any(len(form) >= SHORTEST_TEASER and form in headlines for form in forms)

    kept = [part for part in parts if not teases(part)]
    # Where links are much of the text, they are the article: a list of reports, say.
    if len(text_of(kept)) < (1 - MOST_TEASERS) * len(text_of(parts)):
        return parts
    while len(kept) > 1 and kept[-1].level:
        kept.pop()
    return kept
