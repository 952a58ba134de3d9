"""Finds the characters that a reader does not see, or sees struck out.

A word is seen if the page looks different without it. Drawing a page is slow, so that is tried only for
words that give cause for doubt.
"""

import ctypes
from collections.abc import Callable, Collection, Sequence
from contextlib import closing
from functools import cache

import numpy as np
import pypdfium2  # type: ignore[import-untyped]
from numpy.typing import NDArray
from pypdfium2 import raw

from core.sources.files.pdf.characters import SHAPES_AT_ONCE, PageText
from core.sources.files.pdf.drawing import Box, Colour, Drawing, by_address, fill_colour

_PAPER: Colour = (255, 255, 255, 255)
_FAINTEST = 20
"""The least difference in a colour, out of 255, that shows."""
_LONGEST_SIDE = 1400

_text_object = by_address(raw.FPDFText_GetTextObject, ctypes.c_void_p)
_render_mode = by_address(raw.FPDFTextObj_GetTextRenderMode)
_mark_count = by_address(raw.FPDFPageObj_CountMarks)
_mark = by_address(raw.FPDFPageObj_GetMark, raw.FPDF_PAGEOBJECTMARK)
_clip = by_address(raw.FPDFPageObj_GetClipPath, raw.FPDF_CLIPPATH)
_set_active = by_address(raw.FPDFPageObj_SetIsActive)


def doubtful(text: PageText, drawing: Drawing) -> list[int]:
    """The words that are off the page, minute, under a later shape, or painted so that they may not show."""
    if not text.words:
        return []
    boxes = text.boxes
    doubts = ~_touching(boxes, [drawing.box])[:, 0] | _are_minute(text)
    uppermost = _uppermost(boxes, [patch.box for patch in drawing.patches])
    may_not_show = cache(_may_not_show)

    def is_doubtful(n: int) -> bool:
        address = _text_object(text.address, text.spans[n][0])
        patch = drawing.patches[uppermost[n] - 1] if uppermost[n] else None
        if not address or (patch and patch.order > drawing.order.get(address, patch.order)):
            return bool(address)
        return may_not_show(address, patch.colour if patch else _PAPER)

    # Paint seldom changes within a line, so the other words are looked at only if these show a doubt.
    figures = [n for n, word in enumerate(text.words) if word.text[0] <= "9" or word.text[-1].isdecimal()]
    if any(
        map(is_doubtful, {*text.openers, *figures, *np.flatnonzero(np.diff(uppermost, prepend=0)).tolist()})
    ):
        doubts |= [is_doubtful(n) for n in range(len(boxes))]
    for n, box in zip(text.openers, boxes[list(text.openers)].tolist(), strict=True):
        if _is_cut_off(_text_object(text.address, text.spans[n][0]), box):
            doubts[n] = True
    return list(np.flatnonzero(doubts).tolist())


def is_mostly_unpainted(text: PageText) -> bool:
    modes = [_render_mode(_text_object(text.address, text.spans[n][0])) for n in text.openers]
    return modes.count(raw.FPDF_TEXTRENDERMODE_INVISIBLE) > len(modes) / 2


def _uppermost(boxes: NDArray[np.float64], shapes: Sequence[Box]) -> list[int]:
    """For each word, the last shape that touches it, counted from 1; or 0."""
    found = np.zeros(len(boxes), int)
    for start in range(0, len(shapes), SHAPES_AT_ONCE):
        some = shapes[start : start + SHAPES_AT_ONCE]
        found = np.maximum(found, (_touching(boxes, some) * (start + 1 + np.arange(len(some)))).max(axis=1))
    return list(found.tolist())


def _are_minute(text: PageText) -> NDArray[np.bool_]:
    return text.heights < min(2.5, float(np.median(text.heights)) / 3)


def _touching(boxes: NDArray[np.float64], shapes: Sequence[Box]) -> NDArray[np.bool_]:
    """For each word and shape, whether the shape reaches the middle of the word's height."""
    left, bottom, right, top = np.array(shapes).reshape(-1, 4).T
    middle = (boxes[:, 1:2] + boxes[:, 3:4]) / 2
    across = (left < boxes[:, 2:3] - 2) & (right > boxes[:, 0:1] + 2)
    return np.asarray(across & (bottom < middle) & (middle < top))


def _may_not_show(address: int, ground: Colour | None) -> bool:
    if _render_mode(address) in (raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP):
        return True
    ink = fill_colour(address)
    if ink is None or ground is None:
        return ink is not None and ink[3] < 2 * _FAINTEST
    contrast = max(abs(ink[0] - ground[0]), abs(ink[1] - ground[1]), abs(ink[2] - ground[2]))
    return contrast * ink[3] / 255 < 2 * _FAINTEST


def _is_cut_off(address: int | None, box: Sequence[float]) -> bool:
    """Whether a word is in a layer, which may be switched off, or outside the area that it is clipped to."""
    if not address:
        return False
    name, size = (ctypes.c_ushort * 8)(), ctypes.c_ulong()
    for n in range(_mark_count(address)):
        raw.FPDFPageObjMark_GetName(_mark(address, n), name, ctypes.sizeof(name), size)
        if size.value == 6 and name[:2] == [ord("O"), ord("C")]:
            return True
    clip, x, y = _clip(address), ctypes.c_float(), ctypes.c_float()
    path = raw.FPDFClipPath_CountPaths(clip) - 1
    if path < 0 or raw.FPDFClipPath_CountPathSegments(clip, path) not in (4, 5):
        return False
    corners = []
    for n in 0, 2:
        raw.FPDFPathSegment_GetPoint(raw.FPDFClipPath_GetPathSegment(clip, path, n), x, y)
        corners.append((x.value, y.value))
    (left, right), (bottom, top) = map(sorted, zip(*corners, strict=True))
    return not (left < box[2] and box[0] < right and bottom < (box[1] + box[3]) / 2 < top)


def invisible(page: pypdfium2.PdfPage, text: PageText, suspects: Sequence[int]) -> set[int]:
    """The offsets of the characters, among these words, that leave no mark on the page."""
    if not suspects:
        return set()
    words = [range(*text.spans[n]) for n in text.with_their_runs(suspects)]
    objects = {_text_object(text.address, index) for word in words for index in word} - {None}
    changed, to_pixels = _difference(page, objects)

    def shows(index: int) -> bool:
        left, bottom, right, top = text.characters.get_charbox(index)
        xs, ys = map(sorted, zip(to_pixels(left, bottom), to_pixels(right, top), strict=True))
        return bool(changed[max(ys[0] - 1, 0) : max(ys[1] + 1, 0), max(xs[0], 0) : max(xs[1] + 1, 0)].any())

    unseen = [word for word in words if not (shows(word[0]) and shows(word[-1]))]
    unseen = [word for word in unseen if sum(map(shows, word)) <= len(word) * 2 / 3]
    unseen += [range(*text.spans[n]) for n in np.flatnonzero(_are_minute(text))]
    return {index for word in unseen for index in word}


def _difference(
    page: pypdfium2.PdfPage, objects: Collection[int]
) -> tuple[NDArray[np.bool_], Callable[[float, float], tuple[int, int]]]:
    """The pixels that change when these objects are taken away, and where a point of the page falls."""
    drawings = []
    for is_active in False, True:
        for address in objects:
            _set_active(address, is_active)
        # Left to the garbage collector, a bitmap would be freed outside PDFium's lock.
        with closing(page.render(scale=min(2, _LONGEST_SIDE / max(page.get_size())))) as bitmap:
            drawings.append(bitmap.to_numpy().astype(np.int16))
            to_pixels = bitmap.get_posconv(page).to_bitmap
    return abs(drawings[0] - drawings[1]) > _FAINTEST, to_pixels


def struck_out(text: PageText, drawing: Drawing) -> set[int]:
    """The offsets of the characters under a rule that runs through them and stops where they do."""
    struck: set[int] = set()
    for (left, _, right, _), crossed in text.crossed(drawing.rules, 0.36, 0.62):
        boxes = text.boxes[crossed]
        slack = text.words[crossed[0]].height
        # A chart's grid line runs through its labels and on.
        if left > boxes[:, 0].min() - slack and right < boxes[:, 2].max() + slack:
            for index in (index for n in crossed for index in range(*text.spans[n])):
                start, _, end, _ = text.characters.get_charbox(index)
                if left < (start + end) / 2 < right:
                    struck.add(index)
    return struck
