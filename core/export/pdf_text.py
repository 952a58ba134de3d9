"""Type for the PDF: the app's two typefaces, and lines of text that can never become markup."""

import unicodedata
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from xml.sax.saxutils import escape, quoteattr

from reportlab.lib.colors import HexColor
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.platypus import Paragraph

from core.export.layout import Span
from core.export.wording import printable

INK, MUTED, RULE = map(HexColor, ("#22262a", "#666d72", "#dddfdb"))
MISSING = "□"

BODY = ParagraphStyle("body", fontName="Serif", fontSize=10.5, leading=15.5, textColor=INK, spaceAfter=7)
SMALL = ParagraphStyle("small", BODY, fontName="Sans", fontSize=9, leading=12, spaceAfter=4)


@cache
def load_fonts() -> dict[str, frozenset[int]]:
    """Registers the fonts, and returns the characters that each has."""
    known = {}
    for family in ("Serif", "Sans"):
        folder = files(f"font_source_{family.lower()}_pro") / "files"
        for suffix, cut in {"": "Regular", "-strong": "Semibold", "-aside": "It"}.items():
            font = TTFont(family + suffix, str(folder / f"Source{family}Pro-{cut}.ttf"))
            pdfmetrics.registerFont(font)
            known[family + suffix] = frozenset(font.face.charToGlyph)
    return known


def drawable(text: str) -> str:
    """On one line, with a box for each character that no font here has."""
    known = load_fonts()["Sans"]
    text = unicodedata.normalize("NFC", printable(text))
    nearest = (c if ord(c) in known else unicodedata.normalize("NFKC", c).replace("‐", "-") for c in text)
    visible = (c for c in "".join(nearest) if unicodedata.category(c) != "Cf")
    return "".join(c if ord(c) in known else MISSING for c in visible)


def paragraph(
    line: Iterable[Span], style: ParagraphStyle, lead: str = "", bullet: str | None = None
) -> Paragraph:
    """`lead` is markup of our own."""
    return Paragraph(lead + "".join(_span(span, style.fontName) for span in line), style, bullet)


def _span(span: Span, font: str) -> str:
    text = drawable(span.text)
    if span.style == "note":
        mark = f'<font name="Sans-strong" color="#0f6b6b">[{text}]</font>'
        return f'<a href="#note{text}"><super size="6.5" rise="3">{mark}</super></a>'
    if span.style == "link":
        return f'<a href={quoteattr(span.text)} color="#0f6b6b">{escape(text)}</a>'
    if span.style in ("strong", "aside"):
        font = f"{font.partition('-')[0]}-{span.style}"
    if not load_fonts()[font].issuperset(map(ord, text)):
        font = "Sans"  # It has the most characters: Greek and Cyrillic too.
    shade = ' backColor="#fdf0d5"' if span.style == "flag" else ""
    return f'<font name="{font}"{shade}>{escape(text)}</font>'
