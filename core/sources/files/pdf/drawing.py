"""What a page draws besides text: boxes and pictures that may hide words, and rules that may cross them."""

import ctypes
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import repeat
from typing import Any, NamedTuple

import pypdfium2  # type: ignore[import-untyped]
from pypdfium2 import raw

from core.sources.files.pdf.lines import Rule

Box = tuple[float, float, float, float]
"""Left, bottom, right and top, in the page's own space."""
Colour = tuple[int, int, int, int]
"""Red, green, blue and opacity, each up to 255."""

_MOST_SHAPES = 3000
_THICKEST_RULE = 2.5


def by_address(function: Any, returns: Any = ctypes.c_int) -> Callable[..., Any]:
    """PDFium's function over plain addresses: they can be compared, and a page has thousands of objects."""
    arguments = (ctypes.c_int if kind is ctypes.c_int else ctypes.c_void_p for kind in function.argtypes)
    # Unlike CFUNCTYPE this keeps the interpreter's lock, which saves a third of such brief calls' time.
    return ctypes.cast(function, ctypes.PYFUNCTYPE(returns, *arguments))


_page_object = by_address(raw.FPDFPage_GetObject, ctypes.c_void_p)
_form_object = by_address(raw.FPDFFormObj_GetObject, ctypes.c_void_p)
_form_size = by_address(raw.FPDFFormObj_CountObjects)
_kind = by_address(raw.FPDFPageObj_GetType)
_bounds = by_address(raw.FPDFPageObj_GetBounds)
_matrix = by_address(raw.FPDFPageObj_GetMatrix)
_draw_mode = by_address(raw.FPDFPath_GetDrawMode)
_fill_colour = by_address(raw.FPDFPageObj_GetFillColor)


class Patch(NamedTuple):
    box: Box
    order: int
    colour: Colour | None
    """None for a picture or a gradient."""


@dataclass(frozen=True)
class Drawing:
    box: Box
    order: dict[int, int]
    """When each object is drawn, by its address."""
    patches: list[Patch]
    rules: list[Box]
    is_picture: bool
    """Much of the page is an image, or is made of so many curves that they may be letters."""

    def joined_rules(self) -> list[Rule]:
        """A table's rule is often drawn a cell at a time."""
        joined: list[Rule] = []
        for rule in sorted(Rule(round(-(box[1] + box[3]) / 2), box[0], box[2]) for box in self.rules):
            if joined and rule.y == joined[-1].y and rule.left < joined[-1].right + 1.2:
                joined[-1] = joined[-1]._replace(right=max(rule.right, joined[-1].right))
            else:
                joined.append(rule)
        return joined


def drawing_of(page: pypdfium2.PdfPage) -> Drawing:
    address = ctypes.cast(page.raw, ctypes.c_void_p).value
    objects: list[int] = []
    top_level = list(map(_page_object, repeat(address), range(raw.FPDFPage_CountObjects(page))))
    patches, rules, pictured, curves = [], [], 0.0, 0
    for count, (order, shape, kind, box) in enumerate(_shapes(top_level, pypdfium2.PdfMatrix(), objects)):
        width, height = box[2] - box[0], box[3] - box[1]
        if kind != raw.FPDF_PAGEOBJ_PATH:
            pictured += width * height * (kind == raw.FPDF_PAGEOBJ_IMAGE)
            patches.append(Patch(box, order, None))
        elif count > _MOST_SHAPES:
            continue
        elif height <= _THICKEST_RULE and height < width:
            rules.append(box)
        elif min(width, height) > _THICKEST_RULE and _is_filled(shape):
            curves += height < 14
            patches.append(Patch(box, order, fill_colour(shape)))
    is_picture = pictured > page.get_width() * page.get_height() / 5 or curves > 400
    order_of = dict(zip(objects, range(len(objects)), strict=True))
    return Drawing(page.get_bbox(), order_of, patches, rules, is_picture)


def _shapes(level: list[int], matrix: Any, objects: list[int]) -> Iterator[tuple[int, int, int, Box]]:
    """Yields the order, address, kind and box of all but text, and lists every object in `objects`."""
    edges = (ctypes.c_float * 4)()
    into = [ctypes.addressof(edges) + 4 * n for n in range(4)]
    listed, is_plain = 0, matrix == pypdfium2.PdfMatrix()
    for n, kind in [pair for pair in enumerate(map(_kind, level)) if pair[1] != raw.FPDF_PAGEOBJ_TEXT]:
        objects += level[listed : n + 1]
        listed, shape = n + 1, level[n]
        if kind == raw.FPDF_PAGEOBJ_FORM:
            own = raw.FS_MATRIX()
            _matrix(shape, ctypes.addressof(own))
            inner = list(map(_form_object, repeat(shape), range(_form_size(shape))))
            yield from _shapes(inner, pypdfium2.PdfMatrix.from_raw(own).multiply(matrix), objects)
        elif _bounds(shape, *into):
            box = edges[0], edges[1], edges[2], edges[3]
            yield len(objects) - 1, shape, kind, box if is_plain else matrix.on_rect(*box)
    objects += level[listed:]


def _is_filled(path: int) -> bool:
    fill, stroke = ctypes.c_int(), ctypes.c_int()
    _draw_mode(path, ctypes.addressof(fill), ctypes.addressof(stroke))
    return bool(fill.value)


def fill_colour(address: int) -> Colour | None:
    parts = (ctypes.c_uint * 4)()
    at = ctypes.addressof(parts)
    return (
        (parts[0], parts[1], parts[2], parts[3])
        if _fill_colour(address, at, at + 4, at + 8, at + 12)
        else None
    )
