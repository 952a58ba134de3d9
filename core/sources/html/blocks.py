"""Every heading, paragraph and table under an element, in reading order."""

from collections.abc import Mapping

from lxml.etree import iterwalk  # type: ignore[import-untyped]
from lxml.html import HtmlElement  # type: ignore[import-untyped]

from core.schemas.evidence import Block
from core.sources.html.tables import Grid

Part = Block | Grid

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


def read_parts(root: HtmlElement, grids: Mapping[HtmlElement, Grid]) -> list[Part]:
    parts: list[Part] = []
    words: list[str] = []
    level = in_row = 0

    def finish() -> None:
        if text := " ".join("".join(words).replace("\u200b", "").replace("\xad", "").split()):
            parts.append(Block(kind="heading", text=text, level=level) if level else Block(text=text))
        words.clear()

    walk = iterwalk(root, events=("start", "end"))
    for event, element in walk:
        tag, opening = element.tag, event == "start"
        heading = HEADINGS.get(element.get("rend", "h2") if tag == "head" else tag, 0)
        if tag == "tr" and len(element) > 1 and len(element[0].text_content().strip()) in range(1, 4):
            # A bullet or a footnote mark in one cell belongs with the text in the next.
            in_row += 1 if opening else -1
            finish()
        elif tag in BREAKS and not in_row and (heading or not level):
            finish()
        elif tag in SPACED or tag in BREAKS or (opening and _starts_field(element)):
            words.append(" ")
        if heading:
            level = heading if opening else 0
        if not opening:
            words.append(element.tail or "")
        elif element in grids:
            finish()
            parts.append(grids[element])
            walk.skip_subtree()
        else:
            words.append(element.text or "")
    finish()
    return parts


def _starts_field(element: HtmlElement) -> bool:
    """Cards set a name and a price side by side and part them by style alone."""
    before = element.getprevious() if element.tag in SIDE_BY_SIDE else None
    if before is None or before.tail or before.tag not in SIDE_BY_SIDE:
        return False
    # Word processors split words and figures between spans too, and give those a style of their own.
    return not (element.get("style") or before.get("style")) and len(before.text_content()) > 1


def text_of(parts: list[Part]) -> str:
    return "\n".join(part.text if isinstance(part, Block) else part.block().text for part in parts)
