"""Cuts a reading into passages that are short enough to cite."""

from core.schemas.evidence import Document, Excerpt, Passage, Reading, Source
from core.schemas.record import content_id


def cut(reading: Reading) -> Document:
    source = reading.source
    passages = tuple(
        Passage(
            id=content_id(source.id, n, b.text), source_id=source.id, text=b.text, page=b.page, table=b.table
        )
        for n, b in enumerate(reading.blocks)
    )
    return Document(source=source, passages=passages, tables=reading.tables, links=reading.links)


def text_excerpt(text: str, title: str = "Evidence") -> Excerpt:
    """A text as one uncut passage."""
    source = Source(id=content_id(title, text), title=title, kind="file")
    passage = Passage(id=content_id(source.id, 0, text), source_id=source.id, text=text, end=len(text))
    return Excerpt(passage=passage, source=source)
