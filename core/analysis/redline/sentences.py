"""A document as a list of sentences, whatever its lines and pages did to them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Literal

from core.analysis.redline.words import spelling, without_figures, words_of
from core.evidence.captions import is_furniture
from core.evidence.sentences import sentence_spans
from core.schemas.evidence import Block, Document

Form = Literal["heading", "text", "row"]

_EDGE = 3
"""How many blocks at the top or foot of a page may be a running header or footer."""
_CLOSED = re.compile(r"""[.!?:;。]["'”’)]*$""")
_BULLET = re.compile(r"^(?:[•●▪◦·■]\s*|[-*+]\s+)")


@dataclass(frozen=True)
class Sentence:
    text: str
    page: int | None
    headings: tuple[str, ...]
    paragraph: int
    form: Form
    words: tuple[str, ...]
    spelling: str


@dataclass
class _Paragraph:
    text: str
    page: int | None
    headings: tuple[str, ...]
    form: Form
    turns: list[tuple[int, int | None]] = field(default_factory=list)
    """Where in the text each later page begins."""


def sentences_of(document: Document) -> list[Sentence]:
    """Headings and table rows count as sentences. Hidden text, page numbers and running headers do not."""
    found = []
    for number, paragraph in enumerate(_joined(_without_margins(list(_paragraphs(document))))):
        whole, form = paragraph.text, paragraph.form
        for start, end in [(0, len(whole))] if form == "row" else sentence_spans(whole):
            text = _BULLET.sub("", " ".join(whole[start:end].split()))
            page = next((page for at, page in reversed(paragraph.turns) if at <= start), paragraph.page)
            if words := words_of(text):
                found.append(Sentence(text, page, paragraph.headings, number, form, words, spelling(words)))
    return found


def _paragraphs(document: Document) -> Iterator[_Paragraph]:
    for passage in document.passages:
        if passage.hidden:
            continue
        page, headings = passage.page, passage.headings
        if grid := passage.grid:
            titles = [text for text in passage.text.split("\n\n")[:-1] if text.strip()]
            yield from (_Paragraph(t, page, headings, "heading" if t in headings else "text") for t in titles)
            for row in (grid.columns, *grid.rows):
                yield _Paragraph(" | ".join(filter(None, row)), page, headings, "row")
        else:
            for text in filter(str.strip, passage.text.split("\n\n")):
                yield _Paragraph(text.strip(), page, headings, "heading" if text in headings else "text")


def _without_margins(paragraphs: Sequence[_Paragraph]) -> list[_Paragraph]:
    """A short line that is no sentence and stands at the edge of several pages is a header or footer."""
    at_edge: dict[int, tuple[str, ...]] = {}
    pages: Counter[tuple[str, ...]] = Counter()
    for page, on_page in groupby(enumerate(paragraphs), lambda placed: placed[1].page):
        placed = list(on_page) if page else []
        lines = {
            n: without_figures(words_of(line.text))
            for edge in (placed[:_EDGE], placed[: -_EDGE - 1 : -1])
            for n, line in _leading_lines(edge)
        }
        at_edge |= lines
        pages.update(set(lines.values()))
    return [
        paragraph
        for n, paragraph in enumerate(paragraphs)
        if not (n in at_edge and pages[at_edge[n]] > 1)
        and not is_furniture(Block(text=paragraph.text, page=paragraph.page))
    ]


def _leading_lines(edge: Sequence[tuple[int, _Paragraph]]) -> Iterator[tuple[int, _Paragraph]]:
    for n, line in edge:
        if line.form == "row" or len(line.text) > 100 or _CLOSED.search(line.text):
            return
        yield n, line


def _joined(paragraphs: Sequence[_Paragraph]) -> list[_Paragraph]:
    joined: list[_Paragraph] = []
    for paragraph in paragraphs:
        if joined and _goes_on(above := joined[-1], paragraph):
            above.turns.append((len(above.text), paragraph.page))
            above.text += ("" if above.text.endswith("-") else " ") + paragraph.text
        else:
            joined.append(paragraph)
    return joined


def _goes_on(above: _Paragraph, below: _Paragraph) -> bool:
    """Whether a sentence that was left open at the end of one paragraph is finished in the next."""
    if "row" in (above.form, below.form) or _CLOSED.search(above.text[-5:]) or _BULLET.match(below.text):
        return False
    last_page = above.turns[-1][1] if above.turns else above.page
    turns_page = last_page != below.page and above.form == below.form and len(above.text) > 80
    return turns_page or (below.page is not None and below.text[0].islower())
