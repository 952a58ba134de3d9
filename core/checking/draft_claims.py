"""Splits an analyst's draft into claims: sentences, list items and the cells of its tables."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from markdown_it import MarkdownIt

from core.evidence.captions import caption_above, is_caption
from core.evidence.passages import headings_over
from core.evidence.sentences import sentences
from core.evidence.table_parts import split_caption
from core.evidence.terms import STOP_WORDS
from core.schemas.evidence import Block
from core.sources.files.markdown import table_cells

_INLINE = MarkdownIt("zero").enable(["emphasis", "link", "backticks", "escape", "entity"])
_MARKER = re.compile(r"^(?:>\s*)*(?:[-*+]\s+|[•●▪◦·]\s*|\d{1,2}[.)]\s+)?")
_FOOTNOTE = re.compile(r"\[\^?\d{1,3}\]")
_LETTERHEAD = re.compile(r"(?i)(?:to|from|cc|date|re|subject|author|by|sources?|note|prepared by):")
_OPINION = re.compile(r"(?i)(?:we|i) (?:recommend|suggest|propose|think)\b|in (?:our|my) (?:view|opinion)\b")
_PERIOD = re.compile(
    r"(?i)\b(?:(?:[qh][1-4]|[1-4][qh]) ?)?(?:(?:fy|cy|fiscal) ?['’]?(?:19|20)?\d\d|(?:19|20)\d\d)"
    r"a?\b(?![.,]\d)"
)
_AMOUNT = re.compile(r"[$€£¥]\s?\d|\d\s?(?:%|percent|[mb]illion|bn\b|m\b)|\d[.,]\d")
_CLOSES = re.compile(r"(?:[\d%):]|[mb]illion|\d(?:bn|m))$")
_BARE_NUMBER = re.compile(r"(?P<sign>[-−(+]?)(?P<currency>[$€£¥]?) ?(?P<number>\d[\d.,]*)\)?")
_UNIT = re.compile(
    r"(?i)[(,]?\s*(?:\bin )?(?:(?P<currency>(?:US)?[$€£¥]|\b(?:USD|EUR|GBP|CHF))\s*(?:in )?"
    r"(?P<short>['’]?000s?|mm|mn?|bn?|k)\b|(?P<before>(?:US)?[$€£¥]|\b(?:USD|EUR|GBP|CHF))?\s*(?:in )?"
    r"\b(?P<scale>thousand|million|billion)s?\b|(?P<alone>[%$€£¥])(?=\)|$))[^()]{0,40}?(?:\)|$)"
)
_SCALES = {"m": "million", "b": "billion"}
_UNSCALED = re.compile(r"(?i)per share|\beps\b|margin|\bratio\b|\brate\b|employees|headcount|number of")
_COLUMN_OF_VALUES = re.compile(r"(?i)|value|amount|figure|result|actual|reported")


class Part(NamedTuple):
    text: str
    """As the reader sees it."""
    claim: str = ""
    """As it is checked, with a period that only its heading gave. Empty if it asserts nothing."""
    context: tuple[str, ...] = ()
    """The headings and lead-in that it stands under, outermost first."""


def paragraphs(blocks: Sequence[Block]) -> Iterator[list[Part]]:
    """The whole draft in order. Each list item and each row of a table is a paragraph."""
    lead_in: tuple[str, ...] = ()
    for n, (block, headings) in enumerate(zip(blocks, headings_over(blocks), strict=True)):
        context = tuple(map(_plain, headings))
        if block.table:
            own, grid = split_caption(block.table)
            caption = tuple(map(_plain, (*caption_above(blocks, n)[0], *own)))
            yield from _rows(grid, (*context, *caption))
            continue
        for item in _items(block.text):
            marker = _MARKER.findall(item.strip())[0]
            text = _plain(item.strip().removeprefix(marker))
            if block.kind == "heading" or _is_caption(block, blocks[n + 1 : n + 2]):
                lead_in = ()
                yield [Part(text, text if _AMOUNT.search(text) else "", context)]
            elif text:
                lead_in = lead_in if marker else ()
                yield [_sentence(sentence, context + lead_in) for sentence in sentences(text)]
                lead_in = (sentences(text)[-1],) if text.endswith(":") else lead_in


def _is_caption(block: Block, following: Sequence[Block]) -> bool:
    return any(below.table for below in following) and is_caption(block) and len(sentences(block.text)) == 1


def _items(text: str) -> Iterator[str]:
    """A pasted memo may have a claim on each line and no full stops, or lines wrapped in mid-sentence."""
    item, *lines = text.split("\n")
    above = item
    for line in lines:
        start, last = line.lstrip(), "".join(above.split()[-1:])
        closed = len(above) < 55 or bool(_CLOSES.search(last))
        runs_on = last.endswith((",", ".")) or last.lower() in STOP_WORDS
        if start.startswith(tuple("•●▪◦")) or (start[:1].isupper() and closed and not runs_on):
            yield item
            item = line
        else:
            item = f"{item}\n{line}"
        above = line
    yield item


def _plain(markdown: str) -> str:
    tokens = _INLINE.parseInline(re.sub(r"(?m)^\s*> ?", "", markdown))[0].children or []
    return " ".join("".join(token.content for token in tokens).split())


def _sentence(text: str, context: tuple[str, ...]) -> Part:
    claim = _FOOTNOTE.sub("", text)
    has_figure = any(map(str.isdigit, _PERIOD.sub("", claim)))
    is_label = claim.endswith(":") or (len(claim.split()) < 3 and len(claim.encode(errors="replace")) < 30)
    is_letterhead = _LETTERHEAD.match(claim) and not _AMOUNT.search(claim)
    if (
        claim.endswith("?")
        or is_letterhead
        or ((is_label or _OPINION.match(claim)) and not has_figure)
        or not any(map(str.isalpha, claim))
    ):
        return Part(text)
    return Part(text, _dated(claim, context) if has_figure else claim, context)


def _dated(claim: str, context: Sequence[str]) -> str:
    """The nearest heading that names a period dates the claim, unless it names several."""
    named = next((found for line in reversed(context) if (found := _PERIOD.findall(line))), [])
    return claim if _PERIOD.search(claim) or len(named) != 1 else f"In {named[0]}, {claim}"


def _rows(grid: str, context: tuple[str, ...]) -> Iterator[list[Part]]:
    header, _, *rows = ([_plain(cell) for cell in table_cells(line)] for line in grid.split("\n"))
    section: tuple[str, ...] = ()
    for label, *cells in rows:
        if not any(cells):
            section = (label,)
            yield [Part(label)]
            continue
        above = (*context, header[0], *section)
        yield [
            _cell(label, column, cell, above) for column, cell in zip(header[1:], cells, strict=False) if cell
        ]


def _cell(row: str, column: str, cell: str, context: tuple[str, ...]) -> Part:
    """A cell as a sentence, with the unit that its row, column or caption gives it."""
    if not any(map(str.isdigit, cell)) or len(cell.split()) > 4:
        text = f"{row}, {column}: {cell}" if column else f"{row}: {cell}"
        return Part(text, f"{row}: {cell}" if len(cell.split()) > 4 else "", context)
    labels = [label for written in (row, column) if (label := _UNIT.sub("", written).strip(" ,:"))]
    period = next((label for label in labels if _PERIOD.fullmatch(label)), "")
    subject = " ".join(s for s in labels if s != period and not _COLUMN_OF_VALUES.fullmatch(s))
    inherited = () if _UNSCALED.search(subject) else reversed(context)
    value = _with_unit(cell, (row, column, *inherited))
    text = f"{subject or _UNIT.sub('', context[-1])} was {value}{f' in {period}' if period else ''}."
    return Part(text, _dated(text, context), context)


def _with_unit(cell: str, labels: Sequence[str]) -> str:
    bare = _BARE_NUMBER.fullmatch(cell)
    unit = next(filter(None, map(_UNIT.search, labels)), None)
    if not bare or not unit:
        return cell
    sign = "-" if bare["sign"] in ("-", "−", "(") else ""
    if unit["alone"] == "%":
        return f"{sign}{bare['number']}%"
    currency = bare["currency"] or unit["currency"] or unit["before"] or unit["alone"] or ""
    scale = unit["scale"] or (unit["short"] and _SCALES.get(unit["short"][0].lower(), "thousand")) or ""
    return f"{sign}{currency}{' ' * currency.isalpha()}{bare['number']} {scale.lower()}".strip()
