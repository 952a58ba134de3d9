"""Reads a file, choosing the reader by its content.

Each reader is imported when it is needed, since their libraries are slow to load.
"""

from collections.abc import Sequence
from functools import partial

from core.schemas.errors import UnreadableFile
from core.schemas.evidence import Block, Credibility, Reading, Source
from core.schemas.record import content_id
from core.sources.files.extras import has_ocr
from core.sources.files.formats import binary_format, decoded, text_format, unpacked
from core.sources.reading.issuer import with_issuer

READER_VERSION = "4+ocr" if has_ocr() else "4"
"""Raise it whenever a reader would read the same file differently: stored parses are keyed by it."""

_DEEPEST_ATTACHMENT = 3


def read_file(name: str, content: bytes) -> Reading:
    return _read(name, content, 0)


def _read(name: str, content: bytes, depth: int) -> Reading:
    if depth > _DEEPEST_ATTACHMENT:
        raise UnreadableFile(f"{name} lies inside too many other messages. Save it on its own.")
    content = unpacked(name, content)
    text = ""
    kind = binary_format(name, content)
    if kind is None:
        text = decoded(content)
        kind = text_format(name, text)
    match kind:
        case "pdf":
            from core.sources.files.pdf import read_pdf

            return _reading(name, content, *read_pdf(name, content))
        case "picture":
            from core.sources.files.pdf import read_picture

            return _reading(name, content, *read_picture(name, content))
        case "slides":
            from core.sources.files.slides import slide_blocks

            return _reading(name, content, slide_blocks(name, content))
        case "mail":
            from core.sources.files.mail import read_mail

            mail = read_mail(content, partial(_read, depth=depth + 1))
            reading = _reading(name, content, mail.blocks, tuple(mail.caveats))
            return reading.model_copy(update={"tables": tuple(mail.tables)})
        case "word":
            from core.sources.files.word import word_blocks

            return _reading(name, content, word_blocks(name, content))
        case "prose":
            from core.sources.files.markdown import markdown_blocks

            return _reading(name, content, markdown_blocks(text))
        case "html":
            from core.sources.html import read_html

            return read_html(content, None, name)
        case "workbook" | "delimited":
            from core.sources.sheets import read_sheets

            return read_sheets(name, content, text)


def _reading(name: str, content: bytes, blocks: Sequence[Block], caveats: tuple[str, ...] = ()) -> Reading:
    if not blocks:
        raise UnreadableFile(f"{name} is empty: it has no text to read.")
    supplied = Credibility(score=0.7, reasons=("supplied by you",))
    source = Source(
        id=content_id(name, content), title=name, kind="file", credibility=supplied, caveats=caveats
    )
    return Reading(source=with_issuer(source, blocks), blocks=tuple(blocks))
