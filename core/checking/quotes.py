"""Picks the words of a passage that bear on a claim. Code copies them, so a quotation is always verbatim."""

import re
from collections.abc import Sequence

from core.evidence.sentences import sentence_spans
from core.evidence.terms import terms
from core.schemas.claims import Citation, Figure
from core.schemas.evidence import Excerpt

Span = tuple[int, int]

LONGEST_QUOTE = 600
_LINE = re.compile(r"\S(?:.*\S)?")
# Text with no full stops, such as a list of links, is taken in pieces that end between words.
_PIECE = re.compile(rf"\S.{{0,{LONGEST_QUOTE - 1}}}(?<=\S)(?!\S)|\S{{{LONGEST_QUOTE}}}", re.DOTALL)


def cite(claim_text: str, excerpt: Excerpt, figures: Sequence[Figure] = ()) -> Citation:
    """Quotes where the claim's figures were found, or else where most of its words are."""
    passage = excerpt.passage
    text = passage.text
    spans = _spans(text, by_line=passage.table is not None)
    found = [figure for figure in figures if figure.passage_id == passage.id and figure.support]
    best = [span for figure in found for span in _holding(figure, text, spans)]
    best = best or _covering(claim_text, text, spans, most=2, new_words=2)
    start, end = best[0] if best else (0, 0)
    for other_start, other_end in best[1:]:
        if max(end, other_end) - min(start, other_start) <= LONGEST_QUOTE:
            start, end = min(start, other_start), max(end, other_end)
    if excerpt.source.kind == "computed" and not passage.table:
        start, end = 0, len(text)  # A part of a comparison would not say which file its words are from.
    return Citation(
        passage_id=passage.id, source_id=passage.source_id, quote=text[start:end], page=passage.page
    )


def closest_sentences(claim_text: str, text: str, most: int, room: int | None = None) -> list[str]:
    """The few sentences that between them hold most of the claim's words, in the text's order."""
    chosen: list[Span] = []
    for span in _covering(claim_text, text, _spans(text, by_line=False), most, new_words=0):
        if not chosen or room is None or sum(end - start for start, end in (*chosen, span)) <= room:
            chosen.append(span)
    return [text[start:end][:room] for start, end in sorted(chosen)]


def _spans(text: str, by_line: bool) -> list[Span]:
    wholes = [line.span() for line in _LINE.finditer(text)] if by_line else sentence_spans(text)
    return [piece.span() for start, end in wholes for piece in _PIECE.finditer(text, start, end)]


def _holding(figure: Figure, text: str, spans: Sequence[Span]) -> list[Span]:
    """A table's row is printed differently in the text, so it is found by its number and its words."""
    printing = [(start, end) for start, end in spans if figure.printed in text[start:end]]
    return _covering(figure.support, text, printing or spans, most=1, new_words=0)


def _covering(claim_text: str, text: str, spans: Sequence[Span], most: int, new_words: int) -> list[Span]:
    """Best first. Each later one shares a word with the claim and adds `new_words` that were missing."""
    wanted = set(terms(claim_text))
    shared = {(start, end): wanted.intersection(terms(text[start:end])) for start, end in spans}
    chosen: list[Span] = []
    while shared and len(chosen) < most:
        best = max(shared, key=lambda span: (len(shared[span] & wanted), len(shared[span])))
        if not (chosen or shared[best]):  # The first would often be a bare heading.
            best = max(shared, key=lambda span: span[1] - span[0])
        words = shared.pop(best)
        if chosen and (not words or len(words & wanted) < new_words):
            break
        chosen.append(best)
        wanted -= words
    return chosen
