"""Makes words and lines of the characters on a PDF page."""

import ctypes
import math
import re
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import chain, pairwise, repeat
from operator import and_

import numpy as np
import pypdfium2  # type: ignore[import-untyped]
from numpy.typing import NDArray
from pypdfium2 import raw

from core.sources.files.pdf.drawing import Box, Drawing, by_address
from core.sources.files.pdf.lines import Face, Line, PageWord, Style
from core.sources.files.symbols import from_symbol_font

# PDFium marks a hyphen at the end of a line with one of two control characters, and drops the line break.
_WORD = re.compile(r"[^\s\x00-\x1f\ufffe\u200b]+[\x02\ufffe]?")
_DIGIT = re.compile(r"\d")
_STOPPED_DIGIT = re.compile(r"\S\d[.,;:)]{1,2}(?!\S)")
_HYPHEN = str.maketrans("\x02\ufffe\xad", "---")
_BOLD = re.compile(rb"bold|black|heavy|demi|-bd|cmbx|-medi\b", re.IGNORECASE)
_ITALIC = re.compile(rb"ital|oblique|-it\b", re.IGNORECASE)
SHAPES_AT_ONCE = 100
"""Bounds the memory that comparing every shape with every word takes."""
_SLANTED = 4
"""Directions 0 to 3 are quarter turns."""


_character_box = by_address(raw.FPDFText_GetLooseCharBox)

Floats = NDArray[np.float64]


class PageText:
    """A page's words in the order drawn, in runs that each go on along one line in one direction."""

    def __init__(self, characters: pypdfium2.PdfTextPage, text: str) -> None:
        self.characters = characters
        self.address = ctypes.cast(characters.raw, ctypes.c_void_p).value
        self._matrix, self._font = raw.FS_MATRIX(), ctypes.create_string_buffer(128)
        self.spans = [match.span() for match in _WORD.finditer(text)]
        """Each word's offsets in the text."""
        first, last = self._ends()
        directions = self._directions(first, last)
        if cuts := self._cuts(text, _placed(first, directions), _placed(last, directions), directions):
            directions = np.repeat(directions, [len(cuts.get(n, ())) + 1 for n in range(len(directions))])
            pieces = (pairwise([start, *cuts.get(n, ()), end]) for n, (start, end) in enumerate(self.spans))
            self.spans = list(chain.from_iterable(pieces))
            first, last = self._ends()
        self.boxes: Floats = np.hstack([np.minimum(first, last)[:, :2], np.maximum(first, last)[:, 2:]])
        """Each word's `Box`."""
        place = _placed(first, directions)
        place[1] = _placed(last, directions)[1]
        texts = [text[start:end] for start, end in self.spans]
        texts = [word if word.isascii() and word[-1] != "\x02" else _printable(word) for word in texts]
        self.words = list(map(PageWord, texts, *place.tolist()))
        self.heights: Floats = place[3]
        self._upright = directions == 0
        self.openers = {n: int(directions[n]) for n in _openers(place, directions)}
        """The direction of each run, by its first word."""

    def _boxes(self, indexes: Sequence[int]) -> Floats:
        """The `Box` of each of these characters, which PDFium writes straight into the array."""
        found = np.zeros((len(indexes), 4), np.float32)
        places = range(found.ctypes.data, found.ctypes.data + found.nbytes, 16)
        deque(map(_character_box, repeat(self.address), indexes, places), maxlen=0)
        return found[:, [0, 3, 2, 1]].astype(float)

    def _ends(self) -> tuple[Floats, Floats]:
        return self._boxes([start for start, _ in self.spans]), self._boxes(
            [end - 1 for _, end in self.spans]
        )

    def _directions(self, first: Floats, last: Floats) -> NDArray[np.int_]:
        """A word that stands straight after the one before it runs the same way."""
        follows = np.zeros(len(first), bool)
        gap, height = first[1:, 0] - last[:-1, 2], first[1:, 3] - first[1:, 1]
        follows[1:] = (abs(first[1:, 1] - last[:-1, 1]) < 0.01) & (gap > -1) & (gap < height)
        asked = [self._direction_at(self.spans[n][0]) for n in np.flatnonzero(~follows).tolist()]
        return np.array(asked, np.int_)[np.cumsum(~follows, dtype=np.int_) - 1]

    def _direction_at(self, index: int) -> int:
        raw.FPDFText_GetMatrix(self.characters.raw, index, self._matrix)
        turns = math.atan2(-self._matrix.b, self._matrix.a) / (math.pi / 2)
        return round(turns) % 4 if abs(turns - round(turns)) < 0.08 else _SLANTED

    def _cuts(
        self, text: str, first: Floats, last: Floats, directions: NDArray[np.int_]
    ) -> dict[int, list[int]]:
        """Where to part words: PDFium joins a raised mark to its figure, and digits set far apart."""
        lengths = np.array([end - start for start, end in self.spans])
        uneven = (abs(last[2] - first[2]) > 0.1 * first[3]) | (last[1] - first[0] > 0.75 * first[3] * lengths)
        suspects = set(np.flatnonzero(uneven & (directions != _SLANTED)).tolist())
        # The mark may stand before a full stop.
        stops = {found.end() for found in _STOPPED_DIGIT.finditer(text)}
        suspects.update(n for n, (_, end) in enumerate(self.spans) if end in stops)
        cuts = {}
        for n in suspects:
            start, end = self.spans[n]
            if _DIGIT.search(text, start, end):
                places = _placed(self._boxes(range(start, end)), directions[[n] * (end - start)]).T.tolist()
                cuts[n] = [start + at for at, pair in enumerate(pairwise(places), 1) if _is_apart(*pair)]
        return {n: found for n, found in cuts.items() if found}

    def runs(self) -> Iterator[tuple[range, int]]:
        """The words of each run, and its direction."""
        for first, last in pairwise([*self.openers, len(self.words)]):
            yield range(first, last), self.openers[first]

    def with_their_runs(self, words: Iterable[int]) -> list[int]:
        """These words; and where one of them opens a run, the whole of it."""
        chosen = set(words)
        return sorted(chosen.union(*(run for run, _ in self.runs() if run[0] in chosen)))

    def crossed(self, rules: Sequence[Box], low: float, high: float) -> Iterator[tuple[Box, list[int]]]:
        """Each rule that meets upright words between these shares of their height, with those words."""
        if not rules or not self.words:
            return
        left, bottom, right, top = self.boxes.T
        heights = np.maximum(top - bottom, 0.1)
        for start in range(0, len(rules), SHAPES_AT_ONCE):
            shapes = np.array(rules[start : start + SHAPES_AT_ONCE])
            share = ((shapes[:, 1:2] + shapes[:, 3:4]) / 2 - bottom) / heights
            meets = (low < share) & (share < high) & self._upright
            meets &= (shapes[:, 0:1] < right - 1) & (shapes[:, 2:3] > left + 1)
            for n in np.flatnonzero(meets.any(axis=1)).tolist():
                yield rules[start + n], np.flatnonzero(meets[n]).tolist()

    def lines(self, drawing: Drawing) -> tuple[list[Face], list[str]]:
        """A page's `faces` and `stamps`."""
        underlined = {
            n
            for rule, words in self.crossed(drawing.rules, -0.05, 0.25)
            if rule[2] < self.boxes[words[-1], 2] + 4
            for n in words
        }
        usual = float(np.median(self.heights)) if self.words else 0
        faces: dict[int, list[Line]] = defaultdict(list)
        stamps: list[str] = []
        for run, direction in self.runs():
            # Bullets and note marks are set in other fonts and sizes than the words of their line.
            lettered = [
                next((n for n in way if self.words[n].text[0].isalpha()), run[0]) for way in (run, run[::-1])
            ]
            main = max(self.words[lettered[0]], self.words[lettered[-1]], key=lambda word: word.height)
            style = self._style(lettered[0], lettered[-1], {lettered[0], lettered[-1]} <= underlined)
            line = Line(tuple(self.words[run.start : run.stop]), main.y, main.height, style, run.start)
            if direction == _SLANTED or (
                main.height > 1.5 * usual and self._is_stamp(run, main.height / usual)
            ):
                stamps.append(line.text)
            else:
                faces[direction].append(line)
        for direction in 1, 3:
            if faces.get(0) and (names := self._as_column_names(faces.get(direction, ()), usual)):
                faces[0] += names
                del faces[direction]
        found = (
            Face(lines, () if direction else drawing.joined_rules()) for direction, lines in faces.items()
        )
        return sorted(found, key=lambda face: -sum(len(line.words) for line in face.lines)), stamps

    def _as_column_names(self, lines: Sequence[Line], height: float) -> list[Line]:
        """Short lines that stand side by side on end, each as one upright word at its foot."""
        boxes = [self.boxes[line.drawn : line.drawn + len(line.words)] for line in lines]
        feet, heads = [box[:, 1].min() for box in boxes], [box[:, 3].max() for box in boxes]
        are_rows = any(b.left - a.right > height for line in lines for a, b in pairwise(line.words))
        if len(lines) < 2 or are_rows or max(feet) >= min(heads) or any(line.words[5:] for line in lines):
            return []
        y = -min(feet) - height / 2
        return [
            replace(line, words=(PageWord(line.text, box[0, 0], box[0, 2], y, height),), y=y, height=height)
            for line, box in zip(lines, boxes, strict=True)
        ]

    def _is_stamp(self, run: range, enlarged: float) -> bool:
        """Whether large words lie over others, and are pale or very large."""
        ink = [ctypes.c_uint() for _ in range(4)]
        raw.FPDFText_GetFillColor(self.characters.raw, self.spans[run[0]][0], *ink)
        is_pale = min(part.value for part in ink[:3]) > 140 or ink[3].value < 160
        boxes = self.boxes
        x, y = (boxes[:, 0] + boxes[:, 2]) / 2, (boxes[:, 1] + boxes[:, 3]) / 2
        own = boxes[run.start : run.stop]
        inside = (own[:, 0].min() < x) & (x < own[:, 2].max()) & (own[:, 1].min() < y) & (y < own[:, 3].max())
        return bool(inside.sum() > len(run) + (not is_pale)) and (is_pale or enlarged > 2.5)

    def _style(self, first: int, last: int, underlined: bool) -> Style:
        index = self.spans[first][0]
        raw.FPDFText_GetMatrix(self.characters.raw, index, self._matrix)
        size = abs(
            raw.FPDFText_GetFontSize(self.characters.raw, index) * math.hypot(self._matrix.c, self._matrix.d)
        )
        bold, italic = self._face(first)
        if (bold or italic) and last != first:
            bold, italic = map(and_, (bold, italic), self._face(last))
        return Style(round(size, 1), bold, italic, underlined)

    def _face(self, word: int) -> tuple[bool, bool]:
        raw.FPDFText_GetFontInfo(self.characters.raw, self.spans[word][0], self._font, len(self._font), None)
        return _bold_and_italic(self._font.value)


@lru_cache(maxsize=256)
def _bold_and_italic(font: bytes) -> tuple[bool, bool]:
    return bool(_BOLD.search(font)), bool(_ITALIC.search(font))


def _placed(boxes: Floats, directions: NDArray[np.int_]) -> Floats:
    """The left, right, middle and height of each box, for a reader who has turned the page to it."""
    left, bottom, right, top = boxes.T
    x, y, width, height = (left + right) / 2, (top + bottom) / 2, right - left, top - bottom
    place = np.array((left, right, -y, height))
    if directions.any():
        turned = [
            place,
            (-top, -bottom, -x, width),
            (-right, -left, y, height),
            (bottom, top, x, width),
            place,
        ]
        place = np.array(turned)[directions, :, np.arange(len(boxes))].T
    place[3] = np.maximum(place[3], 1)
    return place


def _openers(place: Floats, directions: NDArray[np.int_]) -> list[int]:
    """The words that do not go on along the line of the word before."""
    left, _, y, height = place
    small, large = np.minimum(height[1:], height[:-1]), np.maximum(height[1:], height[:-1])
    level = abs(np.diff(y)) < np.where(small < 0.85 * large, 0.5, 0.3) * large
    goes_on = level & (np.diff(left) > -0.5 * large) & (large < 2.5 * small) & (np.diff(directions) == 0)
    return [0, *(np.flatnonzero(~goes_on) + 1).tolist()] if len(left) else []


def _is_apart(before: Sequence[float], after: Sequence[float]) -> bool:
    (_, end, y, height), (start, _, next_y, next_height) = before, after
    small, large = sorted((height, next_height))
    return start - end > 0.45 * large or (abs(next_y - y) > 0.15 * large and small < 0.9 * large)


def _printable(word: str) -> str:
    # PDFium gives an emoji as two halves.
    word = from_symbol_font(word.translate(_HYPHEN))
    return word.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
