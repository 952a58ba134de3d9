"""The two ways in which text from users, sources and models reaches a page, and stays text.

`plain` is for Streamlit's own elements, which read their labels as Markdown. `tag` builds HTML for what
Markdown cannot do: a citation mark that opens its passage, a highlighted cell, a timeline.
"""

import re
from collections.abc import Iterable
from importlib.resources import files
from itertools import pairwise

import streamlit as st
from markupsafe import Markup, escape

from core.export.wording import one_line, web_address

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Streamlit finds emoji codes, arrows and bare addresses after it has removed backslashes. An empty
# directive shows nothing, but splits the text so that those patterns no longer match.
_SEAM = ":small[]"
_FOUND_LATE = re.compile(r":(?=\S)|[-<>~](?=[->=])|@|w(?=w\.)", re.IGNORECASE)


def asset(name: str) -> str:
    return (files("core.ui") / "assets" / name).read_text(encoding="utf-8")


_blocks = st.components.v2.component("footnote_blocks", css=asset("blocks.css"), js=asset("blocks.js"))


def plain(text: str) -> str:
    """Markdown that shows `text` as typed, on one line."""
    text = one_line(text)
    cuts = [0, *(found.end() for found in _FOUND_LATE.finditer(text)), len(text)]
    return _SEAM.join(_PUNCTUATION.sub(r"\\\g<0>", text[start:end]) for start, end in pairwise(cuts))


def plain_lines(text: str) -> str:
    """Like `plain`, with a paragraph for each line."""
    return "\n\n".join(map(plain, text.splitlines()))


def tag(element: str, *children: object, **attributes: object) -> Markup:
    """`tag("p.note", text, data_open=id)`. Children and attributes are escaped unless they are tags."""
    name, *classes = element.split(".")
    attributes = {"class": " ".join(classes) or None, **attributes}
    written = "".join(
        f' {key.replace("_", "-")}="{escape(value)}"'
        for key, value in attributes.items()
        if value is not None
    )
    return Markup(f"<{name}{written}>{''.join(map(escape, children))}</{name}>")


def link(text: str, url: str | None) -> Markup:
    """A link to a web page. Any other kind of address, such as `javascript:`, gives bare text."""
    if address := web_address(url):
        return tag("a", text, href=address, target="_blank", rel="noopener noreferrer")
    return tag("span", text)


def table(header: Iterable[object], rows: Iterable[Markup]) -> Markup:
    head = tag("tr", *(tag("th", cell, scope="col") for cell in header))
    return scrolling(tag("table", tag("thead", head), tag("tbody", *rows)))


def scrolling(wide: Markup, style: str = "rows") -> Markup:
    """A frame that scrolls to what is highlighted in it, and says so when there is more to its right."""
    hint = tag("p.note.hint", "Scroll sideways for more →", aria_hidden="true")
    return tag(f"div.frame.{style}", tag("div.scrolls", wide), hint)


def show(blocks: Iterable[Markup], *, key: str) -> str | None:
    """Draw the blocks. Returns the `data-open` value of an element that was just clicked."""
    data = [str(escape(block)) for block in blocks]
    if not data:
        return None
    opened: str | None = _blocks(key=key, data=data, on_opened_change=lambda: None).opened
    return opened
