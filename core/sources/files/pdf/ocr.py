"""Text recognition for scanned pages and pictures, with the `ocr` extra, which holds its own models."""

import io
import math
import re
import threading
from collections.abc import Iterator, Sequence
from functools import cache
from statistics import median
from typing import Any

import numpy as np
from PIL import Image, ImageOps, ImageSequence

from core.schemas.errors import UnreadableFile
from core.sources.files.pdf.lines import Face, Line, Page, PageWord, Style

MAX_RECOGNISED_PAGES = 100
LONGEST_SIDE = 2000
"""In pixels: about 180 to the inch on a letter page."""

_LEAST_CONFIDENCE = 0.8
_PAGE_POINTS = 792
_FULL_WIDTH = str.maketrans("（），：％－", "(),:%-")
_LOCK = threading.Lock()


def picture_pages(name: str, content: bytes) -> Iterator[Page]:
    """A page for each frame of a TIFF file, and one for any other picture."""
    try:
        picture = Image.open(io.BytesIO(content))
        frames = ImageSequence.Iterator(picture) if picture.format == "TIFF" else [picture]
        for count, frame in enumerate(frames):
            yield recognised(_on_paper(frame)) if count < MAX_RECOGNISED_PAGES else Page(unread=True)
    except Image.DecompressionBombError:
        raise UnreadableFile(f"{name} is too large a picture. Save it at a lower resolution.") from None
    except (OSError, SyntaxError, ValueError):
        raise UnreadableFile(f"{name} is a damaged picture. Download or save it again.") from None


def _on_paper(frame: Image.Image) -> Image.Image:
    """Upright as the camera held it, and white where it is transparent."""
    upright = ImageOps.exif_transpose(frame).convert("RGBA")
    upright.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    return Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright)


def recognised(picture: Image.Image) -> Page:
    """The words in a picture of a page, however it was turned on the scanner."""
    best: list[tuple[Any, str, float]] = []
    picture = picture.convert("RGB")
    for turn in 0, 90, 180, 270:
        found = _read(_straightened(picture.rotate(turn, expand=True)))
        best = max(best, found, key=_legible)
        if _legible(found) >= 0.7 * sum(len(text) for _, text, _ in found):
            break
    lines = _lines(
        [(box, text) for box, text, score in best if score >= _LEAST_CONFIDENCE],
        _PAGE_POINTS / max(picture.size),
    )
    return Page([Face(lines)] if lines else [], ocr=True)


def _straightened(picture: Image.Image) -> Image.Image:
    """Turned by up to five degrees, to where its ink falls most sharply into rows."""
    grey = np.asarray(picture.convert("L"))
    y, x = (places[:: len(places) // 50_000 + 1] for places in np.nonzero(grey < 0.6 * np.median(grey)))
    if not len(y):
        return picture

    def sharpness(degrees: float) -> int:
        rows = y - x * math.tan(math.radians(degrees))
        return int((np.bincount((rows - rows.min()).astype(int)) ** 2).sum())

    degrees = max(sorted((tenths / 10 for tenths in range(-50, 51)), key=abs), key=sharpness)
    return picture.rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor="white")


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR  # type: ignore[import-untyped,import-not-found,unused-ignore]

    settings = {
        "Global.log_level": "critical",
        # Turning each line on its own would make "6" of "9", so the whole page is turned instead.
        "Global.use_cls": False,
        "Global.text_score": 0.0,
        "Det.limit_type": "max",
        # More threads than free cores spend their time waiting on each other.
        "EngineConfig.onnxruntime.intra_op_num_threads": 1,
    }
    return RapidOCR(params=settings)


def _read(picture: Image.Image) -> list[tuple[Any, str, float]]:
    """Each piece of text with its four corners, clockwise from the top left, and its confidence."""
    with _LOCK:
        result = _engine()(picture)
    if not getattr(result, "txts", None):
        return []
    return [found for found in zip(result.boxes, result.txts, result.scores, strict=True) if found[1].strip()]


def _legible(found: Sequence[tuple[Any, str, float]]) -> int:
    """How many characters were read with confidence, and from left to right."""
    return sum(
        len(text)
        for box, text, score in found
        if score > 0.93 and 1.5 * np.ptp(box[:, 0]) > np.ptp(box[:, 1])
    )


def _lines(found: Sequence[tuple[Any, str]], scale: float) -> list[Line]:
    if not found:
        return []
    boxes = [box * scale for box, _ in found]
    heights = [float(box[2:, 1].mean() - box[:2, 1].mean()) for box in boxes]
    usual = median(heights)
    lines = []
    for n, (box, (_, text), own) in enumerate(zip(boxes, found, heights, strict=True)):
        # A box is as tall as its ink and a margin, so only a much taller one means larger type.
        height = 0.9 * (own if own > 1.35 * usual else usual)
        left, right, y = (
            float(box[:, 0].min()) + height / 5,
            float(box[:, 0].max()) - height / 5,
            float(box[:, 1].mean()),
        )
        lines.append(Line(tuple(_words(text, left, right, y, height)), y, height, Style(round(height)), n))
    return lines


def _words(text: str, left: float, right: float, y: float, height: float) -> Iterator[PageWord]:
    """Only a line's ends are known, so its words are spread along it by their lengths."""
    text = " ".join(text.translate(_FULL_WIDTH).split())
    pitch = max(right - left, 1) / len(text)
    space = min(pitch, 0.28 * height)
    for word in re.finditer(r"\S+", text):
        end = right if word.end() == len(text) else left + (word.end() + 1) * pitch - space
        yield PageWord(word[0], left + word.start() * pitch, end, y, height)
