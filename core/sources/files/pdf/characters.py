"""Makes words and lines of the characters on a PDF page."""

import ctypes
import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from statistics import median

import numpy as np
import pypdfium2  # type: ignore[import-untyped]
from numpy.typing import NDArray
from pypdfium2 import raw

from core.sources.files.pdf.drawing import Box, Drawing
from core.sources.files.pdf.lines import Face, Line, Style, Word
from core.sources.files.symbols import from_symbol_font

# PDFium marks a hyphen at the end of a line with one of two control characters, and drops the line break.
_WORD = re.compile(r"[^\s\x00-\x1f\ufffe\u200b]+[\x02\ufffe]?")
_DIGIT = re.compile(r"\d")
_HYPHEN = str.maketrans("\x02\ufffe\xad", "---")
_BOLD = re.compile(rb"bold|black|heavy|demi|-bd|cmbx|-medi\b", re.IGNORECASE)
_ITALIC = re.compile(rb"ital|oblique|-it\b", re.IGNORECASE)
_SLANTED = 4
"""Directions 0 to 3 are quarter turns."""


class PageText:
    """A page's words in the order drawn, in runs that each go on along one line in one direction."""

    def __init__(self, characters: pypdfium2.PdfTextPage, text: str) -> None:
        self.characters = characters
        self.address = ctypes.cast(characters.raw, ctypes.c_void_p).value
        self.words: list[Word] = []
        self.spans: list[tuple[int, int]] = []
        """Each word's offsets in the text."""
        self.openers: dict[int, int] = {}
        """The direction of each run, by its first word."""
        self._text, self._raw, self._direction = text, characters.raw, 0
        self._box, self._matrix = raw.FS_RECTF(), raw.FS_MATRIX()
        for match in _WORD.finditer(text):
            self._read(*match.span())

    def _read(self, start: int, end: int) -> None:
        left, _, y, height = self._place(start)
        last = self.words[-1] if self.words else None
        if not (last and abs(y - last.y) < 0.01 and -height < left - last.right < height):
            direction = self._direction_at(start)
            turned = direction != self._direction
            if turned:
                self._direction = direction
                left, _, y, height = self._place(start)
            if turned or not last or not _goes_on(last, left, y, height):
                self.openers[len(self.words)] = direction
        _, right, last_y, _ = self._place(end - 1)
        text = self._text[start:end]
        is_even = abs(last_y - y) < 0.1 * height and right - left < 0.75 * height * len(text)
        if (is_even and text[-1] not in ".,;:)") or not _DIGIT.search(text):
            self.words.append(Word(_printable(text), left, right, y, max(height, 1.0)))
            self.spans.append((start, end))
        else:
            self._read_pieces(start, end)

    def _read_pieces(self, start: int, end: int) -> None:
        """PDFium joins raised marks to their figure, and digits that are set far apart to each other."""
        places = [self._place(index) for index in range(start, end)]
        cuts = [n for n, (a, b) in enumerate(pairwise(places), 1) if _is_apart(a, b)]
        for first, last in pairwise([0, *cuts, end - start]):
            left, _, y, height = places[first]
            text = _printable(self._text[start + first : start + last])
            self.words.append(Word(text, left, places[last - 1][1], y, max(height, 1.0)))
            self.spans.append((start + first, start + last))

    def _place(self, index: int) -> tuple[float, float, float, float]:
        """A character's left, right, middle and height, for a reader who has turned the page to it."""
        box = self._box
        raw.FPDFText_GetLooseCharBox(self._raw, index, box)
        left, right, top, bottom = box.left, box.right, box.top, box.bottom
        match self._direction:
            case 1:
                return -top, -bottom, -(left + right) / 2, right - left
            case 2:
                return -right, -left, (top + bottom) / 2, top - bottom
            case 3:
                return bottom, top, (left + right) / 2, right - left
        return left, right, -(top + bottom) / 2, top - bottom

    def _direction_at(self, index: int) -> int:
        raw.FPDFText_GetMatrix(self._raw, index, self._matrix)
        turns = math.atan2(-self._matrix.b, self._matrix.a) / (math.pi / 2)
        return round(turns) % 4 if abs(turns - round(turns)) < 0.08 else _SLANTED

    def runs(self) -> Iterator[tuple[range, int]]:
        """The words of each run, and its direction."""
        for first, last in pairwise([*self.openers, len(self.words)]):
            yield range(first, last), self.openers[first]

    def with_their_runs(self, words: Iterable[int]) -> list[int]:
        """These words; and where one of them opens a run, the whole of it."""
        chosen = set(words)
        return sorted(chosen.union(*(run for run, _ in self.runs() if run[0] in chosen)))

    @cached_property
    def boxes(self) -> NDArray[np.float64]:
        """Each word's `Box`."""
        left, right, y, height = np.array([word[1:] for word in self.words]).reshape(-1, 4).T
        top, bottom = y - height / 2, y + height / 2
        upright = (left, -bottom, right, -top)
        turned = [
            upright,
            (-bottom, -right, -top, -left),
            (-right, top, -left, bottom),
            (top, left, bottom, right),
        ]
        directions = [direction % _SLANTED for run, direction in self.runs() for _ in run]
        return np.array(turned)[directions, :, np.arange(len(directions))].reshape(-1, 4)

    def crossed(self, rules: Sequence[Box], low: float, high: float) -> Iterator[tuple[Box, list[int]]]:
        """Each rule that meets upright words between these shares of their height, with those words."""
        if not rules or not self.words:
            return
        left, bottom, right, top = self.boxes.T
        shapes = np.array(rules)
        share = ((shapes[:, 1:2] + shapes[:, 3:4]) / 2 - bottom) / np.maximum(top - bottom, 0.1)
        meets = (low < share) & (share < high) & (shapes[:, 0:1] < right - 1) & (shapes[:, 2:3] > left + 1)
        meets &= [direction == 0 for run, direction in self.runs() for _ in run]
        for n in np.flatnonzero(meets.any(axis=1)):
            yield rules[n], np.flatnonzero(meets[n]).tolist()

    def lines(self, drawing: Drawing) -> tuple[list[Face], list[str]]:
        """A page's `faces` and `stamps`."""
        underlined = {
            n
            for rule, words in self.crossed(drawing.rules, -0.05, 0.25)
            if rule[2] < self.boxes[words[-1], 2] + 4
            for n in words
        }
        usual = median(word.height for word in self.words) if self.words else 0
        faces: dict[int, list[Line]] = defaultdict(list)
        stamps: list[str] = []
        for run, direction in self.runs():
            # Bullets and note marks are set in other fonts and sizes than the words of their line.
            lettered = [n for n in run if self.words[n].text[0].isalpha()] or [run[0]]
            main = max(self.words[lettered[0]], self.words[lettered[-1]], key=lambda word: word.height)
            style = self._style(lettered[0], lettered[-1], {lettered[0], lettered[-1]} <= underlined)
            line = Line(tuple(self.words[run.start : run.stop]), main.y, main.height, style, run.start)
            if direction == _SLANTED or (main.height > 2.5 * usual and self._lies_over_text(run)):
                stamps.append(line.text)
            else:
                faces[direction].append(line)
        found = (
            Face(lines, () if direction else drawing.joined_rules()) for direction, lines in faces.items()
        )
        return sorted(found, key=lambda face: -sum(len(line.words) for line in face.lines)), stamps

    def _lies_over_text(self, run: range) -> bool:
        boxes = self.boxes
        x, y = (boxes[:, 0] + boxes[:, 2]) / 2, (boxes[:, 1] + boxes[:, 3]) / 2
        own = boxes[run.start : run.stop]
        inside = (own[:, 0].min() < x) & (x < own[:, 2].max()) & (own[:, 1].min() < y) & (y < own[:, 3].max())
        return bool(inside.sum() > len(run) + 1)

    def _style(self, first: int, last: int, underlined: bool) -> Style:
        index = self.spans[first][0]
        raw.FPDFText_GetMatrix(self._raw, index, self._matrix)
        size = abs(raw.FPDFText_GetFontSize(self._raw, index) * math.hypot(self._matrix.c, self._matrix.d))
        fonts = [self._font(n) for n in {first, last}]
        return Style(
            round(size, 1), all(map(_BOLD.search, fonts)), all(map(_ITALIC.search, fonts)), underlined
        )

    def _font(self, word: int) -> bytes:
        name = ctypes.create_string_buffer(128)
        raw.FPDFText_GetFontInfo(self._raw, self.spans[word][0], name, len(name), None)
        return name.value


def _goes_on(last: Word, left: float, y: float, height: float) -> bool:
    is_mark = not 0.85 * last.height < height < last.height / 0.85
    level = abs(y - last.y) < (0.5 if is_mark else 0.3) * max(height, last.height)
    return level and left > last.left - 0.5 * height and height < 2.5 * last.height < 6.25 * height


def _is_apart(before: tuple[float, float, float, float], after: tuple[float, float, float, float]) -> bool:
    (_, end, y, height), (start, _, next_y, next_height) = before, after
    small, large = sorted((height, next_height))
    return start - end > 0.45 * large or (abs(next_y - y) > 0.15 * large and small < 0.9 * large)


def _printable(word: str) -> str:
    if word.isascii() and word[-1] != "\x02":
        return word
    # PDFium gives an emoji as two halves.
    word = from_symbol_font(word.translate(_HYPHEN))
    return word.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
