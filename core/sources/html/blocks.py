"""Every heading, paragraph and table under an element, in reading order."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from lxml.etree import iterwalk
from lxml.html import HtmlElement

from core.schemas.evidence import Grid
from core.sources.html.styles import Font, breaks_page, font_in
from core.sources.html.tables import grid_text, tidy

HEADINGS = {f"h{level}": level for level in range(1, 7)}
# The last line holds the names that trafilatura uses in its output.
BREAK_NAMES = (
    "address article aside blockquote body br button caption center dd details div dl dt fieldset figcaption "
    "figure footer form header hr li main nav ol p pre section summary table tr ul h1 h2 h3 h4 h5 h6 "
    "head item lb list quote row"
)
BREAKS = set(BREAK_NAMES.split())
SPACED = {"td", "th", "cell", "label"}
SIDE_BY_SIDE = {"a", "span", "b", "strong", "small", "time"}
LONGEST_MARKER = len("Item 1A.")


class HtmlPart(NamedTuple):
    """A heading, which has a level; a table, which has a grid; or a paragraph."""

    text: str
    level: int = 0
    grid: Grid | None = None
    page: int = 1
    hidden: bool = False
    font: Font = Font()
    """The plainest in it."""


@dataclass
class _Reader:
    grids: Mapping[HtmlElement, Grid]
    parts: list[HtmlPart] = field(default_factory=list)
    words: list[str] = field(default_factory=list)
    fonts: list[Font] = field(default_factory=lambda: [Font()])
    used: set[Font] = field(default_factory=set)
    level: int = 0
    in_row: int = 0
    unseen: int = 0
    page: int = 1

    def open(self, element: HtmlElement) -> None:
        self.part_at(element, 1)
        if breaks_page(element, "before"):
            self.turn_page()
        self.fonts.append(font_in(element, self.fonts[-1]))
        if grid := self.grids.get(element):
            self.finish()
            self.parts.append(HtmlPart(grid_text(grid), grid=grid, page=self.page, hidden=bool(self.unseen)))
        else:
            self.write(element.text)

    def close(self, element: HtmlElement) -> None:
        self.part_at(element, -1)
        if breaks_page(element, "after"):
            self.turn_page()
        self.fonts.pop()
        self.write(element.tail)

    def part_at(self, element: HtmlElement, step: int) -> None:
        """Ends the paragraph, or parts two words, where an element opens (1) or closes (-1)."""
        tag = element.tag
        heading = HEADINGS.get(element.get("rend", "h2") if tag == "head" else tag, 0)
        if element.get("data-unseen") is not None:
            self.finish()
            self.unseen += step
        elif tag == "tr" and len(element) > 1 and 0 < len(tidy(element[0].text_content())) <= LONGEST_MARKER:
            # A bullet, a footnote mark or an item's number in one cell belongs with the text in the next.
            self.in_row += step
            self.finish()
        elif tag in BREAKS and not self.in_row and (heading or not self.level):
            self.finish()
        elif tag in SPACED or tag in BREAKS or (step > 0 and _starts_field(element)):
            self.words.append(" ")
        if heading:
            self.level = heading if step > 0 else 0

    def write(self, text: str | None) -> None:
        if text:
            self.words.append(text)
            if any(map(str.isalpha, text)):
                self.used.add(self.fonts[-1])

    def finish(self) -> None:
        if self.words and (text := tidy("".join(self.words))):
            font = min(self.used, key=lambda font: (font[1:], font.size), default=Font())
            self.parts.append(HtmlPart(text, self.level, None, self.page, bool(self.unseen), font))
        self.words.clear()
        self.used.clear()

    def turn_page(self) -> None:
        self.finish()
        # One break is often marked twice: after a page and before the next.
        self.page = self.parts[-1].page + 1 if self.parts else 1


def read_parts(root: HtmlElement, grids: Mapping[HtmlElement, Grid]) -> list[HtmlPart]:
    reader = _Reader(grids)
    walk = iterwalk(root, events=("start", "end"))
    for event, element in walk:
        if event == "end":
            reader.close(element)
            continue
        reader.open(element)
        if element in grids:
            walk.skip_subtree()
    reader.finish()
    return reader.parts


def _starts_field(element: HtmlElement) -> bool:
    """Cards set a name and a price side by side and part them by style alone."""
    before = element.getprevious() if element.tag in SIDE_BY_SIDE else None
    if before is None or before.tail or before.tag not in SIDE_BY_SIDE:
        return False
    # Word processors split words and figures between spans too, and give those a style of their own.
    styled = any(one.tag == "span" and one.get("style") for one in (element, before))
    return not styled and len(before.text_content()) > 1


def text_of(parts: list[HtmlPart]) -> str:
    return "\n".join(part.text for part in parts)
