"""The main text of a page, without its menus, teasers and comments."""

import re
from collections.abc import Mapping

import trafilatura
from lxml.html import HtmlElement

from core.schemas.evidence import Block
from core.sources.html.blocks import Part, read_parts
from core.sources.html.tables import Grid

MARK = re.compile(r"FootnoteTable(\d+)x+")
MARK_LENGTH = 400


def article_parts(tree: HtmlElement, grids: Mapping[HtmlElement, Grid]) -> list[Part]:
    """Changes the tree: trafilatura flattens spanning cells, so each table is swapped for a mark."""
    waiting = dict(enumerate(grids.values()))
    wanted = {
        number
        for number, (element, grid) in enumerate(grids.items())
        if grid.has_figures and element.xpath("ancestor::main|ancestor::article")
    }
    for number, element in enumerate(grids):
        weight = min(len(element.text_content()), MARK_LENGTH)
        element.clear(keep_tail=True)
        element.tag, element.text = "p", f"FootnoteTable{number}x" + "x" * weight
    found = trafilatura.bare_extraction(tree, fast=True, include_comments=False)
    parts: list[Part] = []
    for part in read_parts(found.body, {}) if isinstance(found, trafilatura.settings.Document) else []:
        if isinstance(part, Block) and MARK.search(part.text):
            for at, piece in enumerate(MARK.split(part.text)):
                if at % 2 and int(piece) in waiting:
                    parts.append(waiting.pop(int(piece)))
                elif not at % 2 and piece.strip():
                    parts.append(Block(text=piece.strip()))
        else:
            parts.append(part)
    return parts + [grid for number, grid in waiting.items() if number in wanted]
