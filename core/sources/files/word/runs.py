"""The text of a Word paragraph as a reader sees it, whether a run is set directly or through its styles."""

from collections.abc import Iterator
from functools import cache
from itertools import groupby

from docx.oxml.ns import qn

from core.sources.files.symbols import from_symbol_font, symbol
from core.sources.reading.office import Element
from core.sources.reading.superscripts import superscript

PARAGRAPH, TABLE, CELL, TEXT_BOX = map(qn, ("w:p", "w:tbl", "w:tc", "w:txbxContent"))

_SYMBOL, _VALUE = qn("w:sym"), qn("w:val")
_TEXTS = qn("w:t"), qn("m:t")
_MARKS = {qn("w:tab"): " ", qn("w:ptab"): " ", qn("w:br"): "\n", qn("w:cr"): "\n", qn("w:noBreakHyphen"): "-"}
# Text that tracked changes removed, a paragraph's tab stops, and Word's second copy of a text box.
_SKIPPED = {
    *map(qn, ("w:del", "w:moveFrom", "w:pPr")),
    "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback",
}
_ON = ("", "1", "true", "on")
_WHITE = ("ffffff", "auto", "none", "")

Settings = dict[str, str]
"""By the setting's name, such as "vertAlign". Empty where it is present with no value."""


def within(parent: Element, *tags: str) -> Iterator[Element]:
    """Looks inside content controls and tracked insertions, but not inside text boxes."""
    for child in parent:
        if child.tag in tags:
            yield child
        elif child.tag not in _SKIPPED and child.tag != TEXT_BOX:
            yield from within(child, *tags)


@cache
def _path(steps: str) -> str:
    return "/".join(qn(f"w:{step}") for step in steps.split("/"))


def setting(element: Element, path: str) -> str | None:
    """None where the setting is absent, and empty where it is present with no value."""
    found = element.find(_path(path))
    return None if found is None else str(found.get(_VALUE, ""))


def _settings(element: Element, path: str) -> Settings:
    found = element.find(_path(path))
    children = () if found is None else found.iterchildren("{*}*")
    return {
        child.tag.rpartition("}")[2]: child.get(qn("w:fill")) or child.get(_VALUE, "") for child in children
    }


class Styles:
    def __init__(self, styles: Element) -> None:
        self._by_id = {style.get(qn("w:styleId")): style for style in styles.iter(qn("w:style"))}
        self._inherited = cache(self._inherit)

    def name(self, paragraph: Element) -> str:
        style = self._by_id.get(setting(paragraph, "pPr/pStyle"))
        return "" if style is None else (setting(style, "name") or "").lower()

    def of_paragraph(self, paragraph: Element) -> Settings:
        return self._inherited(setting(paragraph, "pPr/pStyle"), "pPr") | _settings(paragraph, "pPr")

    def text(self, paragraph: Element) -> str:
        text = ""
        for raised, parts in groupby(self._seen(paragraph), key=lambda part: _is_raised(part[1])):
            written = "".join(piece for piece, _ in parts)
            text += superscript(text, written) if raised else written
        return text.strip()

    def is_bold(self, paragraph: Element) -> bool:
        return all(run.get("b") in _ON for piece, run in self._seen(paragraph) if piece.strip())

    def _inherit(self, style_id: str | None, path: str) -> Settings:
        chain: list[Element] = []
        while (style := self._by_id.get(style_id)) is not None and style not in chain:
            chain.insert(0, style)
            style_id = setting(style, "basedOn")
        return {name: value for style in chain for name, value in _settings(style, path).items()}

    def _seen(self, paragraph: Element) -> Iterator[tuple[str, Settings]]:
        usual = self._inherited(setting(paragraph, "pPr/pStyle"), "rPr")
        for part in within(paragraph, *_TEXTS, _SYMBOL, *_MARKS):
            own = _settings(part.getparent(), "rPr")
            run = usual | self._inherited(own.get("rStyle"), "rPr") | own
            if not (_is_withdrawn(run) or self._is_white_on_white(run, paragraph)):
                yield _characters(part), run

    def _is_white_on_white(self, run: Settings, paragraph: Element) -> bool:
        if run.get("color", "").lower() != "ffffff":
            return False
        grounds = [run.get("shd", ""), run.get("highlight", ""), self.of_paragraph(paragraph).get("shd", "")]
        for outer in paragraph.iterancestors(CELL, TABLE, TEXT_BOX):
            style = self._by_id.get(setting(outer, "tblPr/tblStyle"))
            if outer.tag == TEXT_BOX or (style is not None and style.find(f".//{qn('w:shd')}") is not None):
                return False
            grounds += (_settings(outer, path).get("shd", "") for path in ("tcPr", "tblPr"))
        has_backdrop = paragraph.getroottree().find(qn("w:background")) is not None
        return not has_backdrop and all(ground.lower() in _WHITE for ground in grounds)


def _characters(part: Element) -> str:
    if part.tag == _SYMBOL:
        is_symbol = part.get(qn("w:font"), "").lower() == "symbol"
        code = int(part.get(qn("w:char"), "20"), 16)
        return symbol(code) if is_symbol else chr(code) if 0x2000 < code < 0x2300 else "•"
    return _MARKS.get(part.tag) or from_symbol_font(part.text or "")


def _is_withdrawn(run: Settings) -> bool:
    """Hidden, minute, or struck out by hand: "$9" struck out before "7 million" is not $97 million."""
    return any(run.get(name) in _ON for name in ("vanish", "strike", "dstrike")) or run.get("sz") in (
        "1",
        "2",
        "3",
        "4",
    )


def _is_raised(run: Settings) -> bool:
    """A position is in half-points."""
    position = run.get("position", "").removesuffix("pt")
    return run.get("vertAlign") == "superscript" or (position.isdecimal() and int(position) > 2)
