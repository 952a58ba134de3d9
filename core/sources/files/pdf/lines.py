"""The lines of a PDF page, with the position of every word. The only module that calls PDFium."""

import ctypes
import math
import re
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import pypdfium2  # type: ignore[import-untyped]
from pypdfium2 import raw

from core.schemas.errors import UnreadableFile
from core.sources.files.superscripts import superscript

MAX_PAGES = 5000
MAX_CHARACTERS_ON_A_PAGE = 500_000

# PDFium is not thread-safe, even across documents.
_LOCK = threading.RLock()
# PDFium marks a hyphen at the end of a line with one of two control characters, and drops the line break.
_WORD = re.compile(r"[^\s\x00-\x1f\ufffe\u200b]+[\x02\ufffe]?")
_LAST_DIGIT = re.compile(r"(?<=.)\d(?=[.,;:)]{0,2}$)")
_HYPHEN = str.maketrans("\x02\ufffe", "--")
_BOLD = re.compile(rb"bold|black|heavy|demi|-bd|cmbx|-medi\b", re.IGNORECASE)
_ITALIC = re.compile(rb"ital|oblique|-it\b", re.IGNORECASE)


class Word(NamedTuple):
    text: str
    left: float
    right: float


@dataclass(frozen=True, eq=False)
class Line:
    words: tuple[Word, ...]
    y: float
    """The middle of the line, growing down the page."""
    height: float
    bold: bool = False
    italic: bool = False

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    @property
    def left(self) -> float:
        return self.words[0].left

    @property
    def right(self) -> float:
        return self.words[-1].right


class Page(NamedTuple):
    lines: list[Line]
    """In the order in which the file draws them, which is nearly always the reading order."""
    unread: bool
    """It shows something, but has no text that can be read."""


def pages(name: str, content: bytes) -> Iterator[Page]:
    with _LOCK:
        pdf = _open(name, content)
        count = len(pdf)
    try:
        if count > MAX_PAGES:
            raise UnreadableFile(f"{name} has {count:,} pages, and the limit is {MAX_PAGES:,}. Split it.")
        for number in range(count):
            # Held for one page at a time, so that a long filing does not keep a short one waiting.
            with _LOCK:
                page = _read_page(pdf, number)
            yield page
    finally:
        with _LOCK:
            pdf.close()


def _open(name: str, content: bytes) -> pypdfium2.PdfDocument:
    try:
        return pypdfium2.PdfDocument(content)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise UnreadableFile(f"{name} is locked with a password. Save a copy without it.") from None
        raise UnreadableFile(f"{name} is a damaged or incomplete PDF. Download or export it again.") from None


def _read_page(pdf: pypdfium2.PdfDocument, number: int) -> Page:
    try:
        page = pdf[number]
        characters = page.get_textpage()
    except pypdfium2.PdfiumError:
        return Page([], unread=True)
    try:
        if characters.count_chars() > MAX_CHARACTERS_ON_A_PAGE or _is_garbled(text := _text(characters)):
            return Page([], unread=True)
        # A scan often has a stamp or a page number in real text.
        return Page(_lines(characters.raw, text), unread=len(text.split()) < 8 and _is_pictured(page))
    finally:
        page.close()


def _text(characters: pypdfium2.PdfTextPage) -> str:
    """One character for each of PDFium's, so that an offset in the text finds its position."""
    text: str = characters.get_text_range()
    count = characters.count_chars()
    if len(text) == count:
        return text
    return "".join(chr(min(raw.FPDFText_GetUnicode(characters, i), 0x10FFFF)) for i in range(count))


def _is_garbled(text: str) -> bool:
    """A font with no character map gives control and private-use codes in place of letters."""
    return len(re.findall("[\x00-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]", text)) > max(20, len(text) / 4)


def _is_pictured(page: pypdfium2.PdfPage) -> bool:
    for image in page.get_objects(filter=[raw.FPDF_PAGEOBJ_IMAGE]):
        left, bottom, right, top = image.get_bounds()
        if image.level or (right - left) * (top - bottom) > page.get_width() * page.get_height() / 5:
            return True
    return False


def _lines(characters: object, text: str) -> list[Line]:
    found = list(_WORD.finditer(text))
    turns = _quarter_turns(characters, found)
    box = raw.FS_RECTF()

    def place(index: int) -> tuple[float, float, float, float]:
        """Left, right, top and bottom as a reader sees them, for a page printed sideways too."""
        raw.FPDFText_GetLooseCharBox(characters, index, box)
        if turns == 0:
            return box.left, box.right, -box.top, -box.bottom
        if turns == 1:
            return -box.top, -box.bottom, -box.right, -box.left
        if turns == 2:
            return -box.right, -box.left, box.bottom, box.top
        return box.bottom, box.top, box.left, box.right

    def spelling(word: re.Match[str], top: float, bottom: float) -> str:
        """PDFium joins raised digits to their word."""

        def is_raised(index: int) -> bool:
            _, _, own_top, own_bottom = place(index)
            size = bottom - top
            return own_bottom - own_top < 0.9 * size and own_bottom < bottom - 0.2 * size

        if not (last := _LAST_DIGIT.search(word[0])):
            return word[0]
        start = end = word.start() + last.end()
        while start > word.start() and is_raised(start - 1):
            start -= 1
        if start == end:
            return word[0]
        before = text[max(start - 4, 0) : start]
        return text[word.start() : start] + superscript(before, text[start:end]) + text[end : word.end()]

    lines: list[Line] = []
    words: list[Word] = []
    y = height = 0.0
    first = last = 0

    def end_line() -> None:
        fonts = [_font(characters, first), _font(characters, last)]
        bold, italic = (all(style.search(font) for font in fonts) for style in (_BOLD, _ITALIC))
        lines.append(Line(tuple(words), y, max(height, 1.0), bold, italic))
        words.clear()

    for match in found:
        left, _, top, bottom = place(match.start())
        middle = (top + bottom) / 2
        is_superscript = not 0.85 * height < bottom - top < height / 0.85
        level = abs(middle - y) < (0.5 if is_superscript else 0.3) * max(height, bottom - top)
        if words and (not level or left < words[-1].left - height):
            end_line()
        if not words:
            y, height, first = middle, bottom - top, match.start()
        # Bullets and footnote marks are set in other fonts and sizes than the words of their line.
        if match[0][0].isalpha():
            y, height, last = middle, bottom - top, match.start()
        elif not words:
            last = first
        words.append(Word(_printable(spelling(match, top, bottom)), left, place(match.end() - 1)[1]))
    if words:
        end_line()
    return lines


def _printable(word: str) -> str:
    if word.isascii() and word[-1] != "\x02":
        return word
    # Symbol fonts keep their bullets in the private-use area, and PDFium gives an emoji as two halves.
    word = re.sub("^[\uf000-\uf0ff]", "•", word.translate(_HYPHEN))
    return word.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _quarter_turns(characters: object, words: list[re.Match[str]]) -> int:
    angles = [raw.FPDFText_GetCharAngle(characters, word.start()) for word in words[:: len(words) // 7 + 1]]
    turns = [round(max(angle, 0) / (math.pi / 2)) % 4 for angle in angles]
    return max(range(4), key=turns.count)


def _font(characters: object, index: int) -> bytes:
    name = ctypes.create_string_buffer(128)
    raw.FPDFText_GetFontInfo(characters, index, name, len(name), None)
    return name.value
