"""Reads a file, choosing the reader by its content."""

from charset_normalizer import from_bytes

from core.schemas.errors import UnreadableFile
from core.schemas.evidence import Reading, Source
from core.schemas.record import content_id
from core.sources.files.markdown import markdown_blocks


def read_file(name: str, content: bytes) -> Reading:
    if b"%PDF-" in content[:1024]:
        from core.sources.files.pdf import pdf_blocks

        blocks = pdf_blocks(name, content)
    elif name.lower().endswith((".csv", ".tsv", ".xlsx", ".xls")):
        from core.sources.sheets import read_sheets

        return read_sheets(name, content)
    elif b"<html" in content[:1024].lower():
        from core.sources.html import read_html

        return read_html(content, None, name)
    elif (text := from_bytes(content).best()) is not None:
        blocks = markdown_blocks(str(text))
    else:
        raise UnreadableFile(f"{name} is in a format that Footnote does not read.")
    return Reading(source=Source(id=content_id(name, content), title=name, kind="file"), blocks=tuple(blocks))
