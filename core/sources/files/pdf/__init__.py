"""PDF files."""

import threading

import pypdfium2  # type: ignore[import-untyped]

from core.schemas.evidence import Block

_LOCK = threading.Lock()


def pdf_blocks(name: str, content: bytes) -> list[Block]:
    with _LOCK, pypdfium2.PdfDocument(content) as pdf:
        texts = [page.get_textpage().get_text_range().replace("\r\n", "\n") for page in pdf]
    return [Block(text=text, page=number) for number, text in enumerate(texts, 1) if text.strip()]
