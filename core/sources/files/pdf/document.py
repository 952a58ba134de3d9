"""Opens a PDF and hands over its pages one at a time."""

import re
import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import islice

import pypdfium2  # type: ignore[import-untyped]
from PIL.Image import Image
from pypdfium2 import raw

from core.schemas.errors import UnreadableFile
from core.sources.files.extras import has_ocr
from core.sources.files.pdf.characters import PageText
from core.sources.files.pdf.drawing import drawing_of
from core.sources.files.pdf.lines import Page
from core.sources.files.pdf.ocr import LONGEST_SIDE, MAX_RECOGNISED_PAGES, recognised
from core.sources.files.pdf.unseen import doubtful, invisible, is_mostly_unpainted, struck_out

MAX_PAGES = 5000
MAX_CHARACTERS_ON_A_PAGE = 500_000
_MOST_BOOKMARKS = 20_000

# PDFium is not thread-safe, even across documents.
PDFIUM_LOCK = threading.RLock()


def pages(name: str, content: bytes) -> Iterator[Page]:
    with PDFIUM_LOCK:
        pdf = _open(name, content)
        count, bookmarks = len(pdf), _bookmarks(pdf)
    try:
        if count > MAX_PAGES:
            raise UnreadableFile(f"{name} has {count:,} pages, and the limit is {MAX_PAGES:,}. Split it.")
        recognitions = MAX_RECOGNISED_PAGES if has_ocr() else 0
        for number in range(count):
            # Held for one page at a time, so that a long filing does not keep a short one waiting.
            with PDFIUM_LOCK:
                page = _read_page(pdf, number)
            if page.unread and recognitions and (picture := _picture(pdf, number)):
                page, recognitions = recognised(picture), recognitions - 1
            yield page._replace(bookmarks=bookmarks[number])
    finally:
        with PDFIUM_LOCK:
            pdf.close()


def _open(name: str, content: bytes) -> pypdfium2.PdfDocument:
    try:
        pdf = pypdfium2.PdfDocument(content)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise UnreadableFile(f"{name} is locked with a password. Save a copy without it.") from None
        raise UnreadableFile(f"{name} is a damaged or incomplete PDF. Download or export it again.") from None
    if pdf.get_formtype() == raw.FORMTYPE_ACRO_FORM:
        pdf.init_forms()  # Draws the fields that were filled in by a program and saved with no appearance.
    return pdf


def _bookmarks(pdf: pypdfium2.PdfDocument) -> defaultdict[int | None, list[tuple[str, int]]]:
    """By the page's index. A flat list says nothing of what stands under what, and is left out."""
    marks = list(islice(pdf.get_toc(), _MOST_BOOKMARKS))
    found = defaultdict(list)
    for mark in marks if any(mark.level for mark in marks) else ():
        if place := mark.get_dest():
            with suppress(UnicodeDecodeError):
                found[place.get_index()].append((mark.get_title(), mark.level))
    return found


def _read_page(pdf: pypdfium2.PdfDocument, number: int) -> Page:
    try:
        page = _flattened(pdf, number)
        try:
            return _seen_on(page)
        finally:
            page.close()
    except pypdfium2.PdfiumError:
        return Page(unread=True)


def _picture(pdf: pypdfium2.PdfDocument, number: int) -> Image | None:
    with PDFIUM_LOCK, suppress(pypdfium2.PdfiumError), closing(pdf[number]) as page:
        with closing(page.render(scale=LONGEST_SIDE / max(page.get_size()))) as bitmap:
            picture: Image = bitmap.to_pil().copy()
        return picture
    return None


def _flattened(pdf: pypdfium2.PdfDocument, number: int) -> pypdfium2.PdfPage:
    """The page with its form fields, typed notes, boxes and strokes made part of it."""
    page = pdf[number]
    kinds = set()
    for n in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, n)
        kinds.add(raw.FPDFAnnot_GetSubtype(annotation))
        raw.FPDFPage_CloseAnnot(annotation)
    if kinds <= {raw.FPDF_ANNOT_LINK}:
        return page
    page.render(scale=0.05).close()  # Drawing gives an appearance to annotations that have none.
    raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)
    page.close()
    return pdf[number]


def _seen_on(page: pypdfium2.PdfPage) -> Page:
    characters = page.get_textpage()
    if characters.count_chars() > MAX_CHARACTERS_ON_A_PAGE or _is_garbled(text := _text(characters)):
        return Page(unread=True)
    drawing = drawing_of(page)
    written = PageText(characters, text)
    # A scanner lays the text that it recognised invisibly over its picture, or under it.
    is_layer = drawing.is_picture and is_mostly_unpainted(written)
    unseen = set() if is_layer else invisible(page, written, doubtful(written, drawing))
    is_layer |= drawing.is_picture and len(unseen) > 0.9 * sum(end - start for start, end in written.spans)
    if not is_layer and (unseen := unseen | struck_out(written, drawing)):
        written = PageText(characters, "".join(" " if n in unseen else c for n, c in enumerate(text)))
    # A scan often has a stamp or a page number in real text.
    unread = drawing.is_picture and len(written.words) < 8
    return Page(*written.lines(drawing), ocr=is_layer, unread=unread)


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
