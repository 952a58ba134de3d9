"""A page of a PDF as a picture, with the places on it where a cell or a sentence is printed."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import closing
from difflib import SequenceMatcher
from io import BytesIO
from typing import NamedTuple

import pypdfium2  # type: ignore[import-untyped]
from PIL import Image, ImageOps

from core.schemas.runs import Upload
from core.sources.files.formats import unpacked
from core.sources.files.pdf.document import PDFIUM_LOCK

_LONGER_SIDE = 1900
_MARGIN = 40
_SHORTEST_MATCH = 16
_MOST_CHARACTERS = 50_000


class Box(NamedTuple):
    """In pixels, from the top left."""

    left: int
    top: int
    right: int
    bottom: int

    def is_level_with(self, other: "Box") -> bool:
        return self.top <= (other.top + other.bottom) / 2 <= self.bottom


class Sought(NamedTuple):
    """A sentence or a table's row, and a number in it."""

    words: Sequence[str]
    """The sentence alone, or the row's cells."""
    number: str = ""
    earlier: int = 0
    """How often the same number stands before it there."""


class PrintedPage(NamedTuple):
    webp: bytes
    size: tuple[int, int]
    pages: int
    lines: list[Box]
    numbers: list[Box]


class _Text(NamedTuple):
    text: str
    boxes: list[Box]
    """One for each character."""


def printed_page(file: Upload, number: int, sought: Sequence[Sought] = ()) -> PrintedPage | None:
    """None if the file is no PDF or has no such page. Pages count from 1, and lose their blank margins."""
    try:
        with PDFIUM_LOCK, closing(pypdfium2.PdfDocument(unpacked(file.name, file.content))) as pdf:
            if not 1 <= number <= (pages := len(pdf)):
                return None
            picture, text = _drawn(pdf[number - 1], with_text=bool(sought))
    except pypdfium2.PdfiumError:
        return None
    found = [_row(text, one) if len(one.words) > 1 else _sentence(text, one) for one in sought]
    left, top, right, bottom = ImageOps.invert(picture).getbbox() or (0, 0, *picture.size)
    left, top = max(0, left - _MARGIN), max(0, top - _MARGIN)
    right, bottom = min(picture.width, right + _MARGIN), min(picture.height, bottom + _MARGIN)

    def moved(boxes: Iterator[Box]) -> list[Box]:
        return [Box(b.left - left, b.top - top, b.right - left, b.bottom - top) for b in dict.fromkeys(boxes)]

    webp = BytesIO()
    picture.crop((left, top, right, bottom)).save(webp, "WEBP", quality=70, method=1)
    lines = moved(box for boxes, _ in found for box in boxes)
    numbers = moved(box for _, boxes in found for box in boxes)
    return PrintedPage(webp.getvalue(), (right - left, bottom - top), pages, lines, numbers)


def _drawn(page: pypdfium2.PdfPage, *, with_text: bool) -> tuple[Image.Image, _Text]:
    bitmap = page.render(scale=_LONGER_SIDE / max(page.get_size()))
    to_pixels, words = bitmap.get_posconv(page).to_bitmap, page.get_textpage()
    text, boxes = [], []
    for index in range(min(words.count_chars(), _MOST_CHARACTERS) if with_text else 0):
        code = pypdfium2.raw.FPDFText_GetUnicode(words, index)
        left, bottom, right, top = words.get_charbox(index, loose=True)
        xs, ys = zip(to_pixels(left, top), to_pixels(right, bottom), strict=True)
        for character in _folded(chr(min(code, 0x10FFFF))):
            text.append(character)
            boxes.append(Box(min(xs), min(ys), max(xs), max(ys)))
    return bitmap.to_pil().convert("RGB"), _Text("".join(text), boxes)


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKD", text).casefold()


def _letters(text: str) -> str:
    """What is left when spaces, hyphens and quotation marks, which readers change, are taken out."""
    return "".join(filter(str.isalnum, _folded(text)))


def _numbers(text: _Text, number: str, start: int, end: int) -> list[Box]:
    """Each place where the digits stand as a whole number: 5 is not found in 2015, nor in 5.2."""
    if not (digits := re.search(r"\d(?:[\d.,\s]*\d)?", _folded(number))):
        return []
    whole = re.compile(rf"(?<!\d)(?<!\d[.,]){re.escape(digits[0])}(?![.,]?\d)")
    return [_around(text.boxes[slice(*found.span())]) for found in whole.finditer(text.text, start, end)]


def _row(text: _Text, sought: Sought) -> tuple[list[Box], list[Box]]:
    """Of the lines that hold the number, the one that holds most of the rest of its row."""
    # A dash is no number to look for, so its row is found by another cell.
    anchor = next((cell for cell in (sought.number, *sought.words[::-1]) if re.search(r"\d", cell)), "")
    places = _numbers(text, anchor, 0, len(text.text))
    wanted = [letters for cell in sought.words for word in cell.split() if (letters := _letters(word))]
    inked = [(box, char) for box, char in zip(text.boxes, text.text, strict=True) if not char.isspace()]

    def line(place: Box) -> list[tuple[Box, str]]:
        return sorted((pair for pair in inked if place.is_level_with(pair[0])), key=lambda pair: pair[0].left)

    def likeness(place: Box) -> tuple[int, int]:
        letters = _letters("".join(character for _, character in line(place)))
        return sum(len(word) for word in wanted if word in letters), -len(letters)

    if not places:
        return [], []
    best = max(places, key=likeness)
    alike = sorted(place for place in places if best.is_level_with(place))
    number = alike[min(sought.earlier, len(alike) - 1)]
    return [_around([box for box, _ in line(best)])], [number] if anchor == sought.number else []


def _sentence(text: _Text, sought: Sought) -> tuple[list[Box], list[Box]]:
    kept = [index for index, character in enumerate(text.text) if character.isalnum()]
    page, wanted = "".join(text.text[index] for index in kept), _letters(sought.words[0])
    if (start := page.find(wanted)) >= 0:
        runs = [(start, len(wanted))]
    else:  # a note mark or a page's end has come between its words
        matches = SequenceMatcher(None, page, wanted, autojunk=False).get_matching_blocks()
        runs = [(match.a, match.size) for match in matches if match.size >= _SHORTEST_MATCH]
    if not (wanted and runs):
        return [], []
    places = [kept[start + offset] for start, size in runs for offset in range(size)]
    lines: list[Box] = []
    for box in (text.boxes[place] for place in places):
        if lines and lines[-1].is_level_with(box):
            box = _around([lines.pop(), box])
        lines.append(box)
    return lines, _numbers(text, sought.number, places[0], places[-1] + 1)[sought.earlier :][:1]


def _around(boxes: Sequence[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))
