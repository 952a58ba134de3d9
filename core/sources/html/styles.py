"""What a page's styles do to its text: hide it, strike it out, raise it, or make it stand out."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from lxml.html import HtmlElement

from core.sources.reading.superscripts import superscript

# A hidden element of these kinds may be a tab or a folded answer, and is kept apart. Any other is dropped.
_PANELS = {"div", "section", "article", "aside", "main", "p", "ul", "ol", "li", "dl", "dd", "table", "form"}
WHOLE_PAGE = 1500
"""Characters of prose."""
_RULE = re.compile(r"(?:^|(?<=\}))([^{}@]+)\{([^{}]*)\}")
_CONDITIONAL = re.compile(
    r"/\*.*?(?:\*/|\Z)|@[^{};]{0,300}(?:;|\{(?:[^{}]|\{[^{}]*\})*\})|<!--|-->", re.DOTALL
)
_PLAIN_SELECTOR = re.compile(r"\w*(\.[\w-]+)")
_STYLE_OF_TAG = {
    "b": "font-weight:bold",
    "strong": "font-weight:bold",
    "i": "font-style:italic",
    "em": "font-style:italic",
    "u": "text-decoration:underline",
    "center": "text-align:center",
    "sup": "vertical-align:super",
    **dict.fromkeys(("s", "del", "strike"), "text-decoration:line-through"),
}
_HIDDEN = re.compile(
    r"(?:^|;)(?:display:none|visibility:hidden|opacity:0(?![.\d])|(?:left|top|text-indent):-\d{4})"
)
_WHITE = re.compile(r"(?:^|;)color:(?:#fff(?:fff)?|white|transparent)(?:;|$)")
_GROUND = re.compile(r"background[\w-]*:(?!#fff(?:fff)?\b|white|transparent)")
_NO_SIZE = re.compile(r"font-size:0(?![.\d])")
_RAISED = re.compile(r"vertical-align:(?:super|text-top|top)|(?:^|;)(?:top:-|bottom:)[\d.]*[1-9]")
_SIZE = re.compile(r"font(?:-size)?:[^;]*?(\d+(?:\.\d+)?)(pt|px)")


class Font(NamedTuple):
    """Ordered by how much it stands out."""

    size: float = 0
    bold: bool = False
    centred: bool = False
    underlined: bool = False
    italic: bool = False


def apply_styles(tree: HtmlElement) -> None:
    """Drops what is struck out, sets note marks apart, and marks hidden panels with `data-unseen`."""
    sheet = _class_rules(tree)
    whole_page = max(WHOLE_PAGE, _prose(tree) // 2)
    for element in list(tree.iter("*")):
        if style := _style(element, sheet):
            element.set("style", style)
            _apply(element, style, whole_page)


def font_in(element: HtmlElement, around: Font) -> Font:
    """The font of an element's text, once styles are applied."""
    style = element.get("style")
    return _font(style, around) if style else around


def breaks_page(element: HtmlElement, side: str) -> bool:
    """`side` is "before" or "after"."""
    style = element.get("style", "")
    return f"break-{side}:always" in style or f"break-{side}:page" in style


def _class_rules(tree: HtmlElement) -> dict[str, str]:
    """Only rules for one class that always apply. Anything more would take a browser."""
    sheet: dict[str, str] = {}
    for element in tree.xpath(
        "//style[not(@media) or @media='all' or @media='screen'][not(ancestor::noscript)]"
    ):
        for selectors, style in _RULE.findall(_CONDITIONAL.sub("", element.text or "")):
            for selector in selectors.split(","):
                if plain := _PLAIN_SELECTOR.fullmatch(selector.strip()):
                    sheet[plain[1][1:]] = f"{sheet.get(plain[1][1:], '')};{style}"
    return sheet


def _style(element: HtmlElement, sheet: Mapping[str, str]) -> str:
    get = element.get
    styles = [
        _STYLE_OF_TAG.get(element.tag),
        "display:none" if get("hidden") is not None else None,
        "text-align:center" if get("align") == "center" else None,
        *(map(sheet.get, get("class", "").split()) if sheet else ()),
        get("style"),
    ]
    return _settled(";".join(filter(None, styles)))


@lru_cache(maxsize=2048)
def _settled(style: str) -> str:
    """Without spaces, and with only the last value of each property."""
    declared = (line.partition(":") for line in "".join(style.lower().split()).split(";"))
    return ";".join(
        f"{name}:{value}" for name, value in {name: value for name, _, value in declared if value}.items()
    )


@lru_cache(maxsize=2048)
def _effect(style: str) -> str:
    if "line-through" in style:
        return "struck"
    if _HIDDEN.search(style):
        return "hidden"
    if _WHITE.search(style):
        return "white"
    return "tiny" if _NO_SIZE.search(style) else "raised" if _RAISED.search(style) else ""


def _apply(element: HtmlElement, style: str, whole_page: int) -> None:
    effect = _effect(style)
    if not effect or element.getparent() is None or element.tag == "body":
        return
    hidden = _is_hidden(element, effect, whole_page)
    if hidden and element.tag in _PANELS:
        element.set("data-unseen", "")
    elif hidden and effect == "hidden" and element.tag in ("td", "th"):
        element.drop_tree()
    elif hidden or effect == "struck":
        # Emptied, not removed: a cell keeps its place in the row.
        element.text = None
        del element[:]
    elif effect == "raised" and element.tag in ("sup", "span", "font", "a"):
        _set_apart(element)


def _is_hidden(element: HtmlElement, effect: str, whole_page: int) -> bool:
    if effect == "tiny":
        # Size 0 on a container only closes the gaps between its children.
        return not len(element)
    if effect == "white":
        # A class may paint a ground that is not known here.
        around = (element, *element.iterancestors())
        painted = any(
            one.get("class") or one.get("bgcolor") or _GROUND.search(one.get("style", "")) for one in around
        )
        return not painted and not element.xpath(".//*[@style or @class or @bgcolor]")
    # Some sites serve the whole page hidden, and a script shows it.
    return effect == "hidden" and _prose(element) < whole_page


def _prose(element: HtmlElement) -> int:
    return sum(len(paragraph.text_content()) for paragraph in element.iter("p"))


def _set_apart(raised: HtmlElement) -> None:
    text = raised.text_content()
    if len(text) >= 20 or raised.xpath(".//*[@contextref]"):
        return
    if not re.search("vertical-align:(?:text-)?top", raised.get("style")):
        raised.set("data-raised", "")
    before = raised.xpath("string(preceding::text()[1])")
    # A whole cell may be set at the top of its row, and is no mark.
    follows = (
        raised.tag == "sup" or raised.getprevious() is not None or (raised.getparent().text or "").strip()
    )
    if follows and (apart := superscript(before, text)) != text:
        del raised[:]
        raised.text = apart


@lru_cache(maxsize=2048)
def _font(style: str, around: Font) -> Font:
    size = _SIZE.search(style)
    weight = re.search(r"font-weight:(\w+)|font:[^;]*?(bold)", style)
    return Font(
        float(size[1]) * (0.75 if size[2] == "px" else 1) if size else around.size,
        (weight[1] or weight[2]) in ("bold", "bolder", "600", "700", "800", "900") if weight else around.bold,
        "text-align:center" in style or (around.centred and "text-align" not in style),
        "underline" in style or around.underlined,
        "italic" in style or (around.italic and "font-style:normal" not in style),
    )
