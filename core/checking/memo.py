"""Splits an analyst's memo into claims: sentences, list items and the cells of its tables."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from markdown_it import MarkdownIt

from core.checking.working import without_latex
from core.evidence.captions import caption_above, is_caption
from core.evidence.grids import markdown_grid
from core.evidence.passages import headings_over
from core.evidence.periods import periods_in
from core.evidence.sentences import sentences
from core.evidence.terms import STOP_WORDS
from core.schemas.evidence import Block, Grid

Address = tuple[str, str]
"""A sheet's name, and a cell such as "B7"."""

_INLINE = MarkdownIt("zero").enable(["emphasis", "link", "backticks", "escape", "entity"])
_MARKER = re.compile(r"^(?:>\s*)*(?P<item>[-*+]\s+|[•●▪◦·]\s*|\d{1,2}[.)]\s+)?")
_RUN_IN = re.compile(r"(\*\*?|__?)(?P<title>[^*_\n]{1,60}?)(?:[.:]\1|\1[.:])\s+\S")
_FOOTNOTE = re.compile(r"\[\^?\d{1,3}\]")
_LETTERHEAD = re.compile(r"(?i)(?:to|from|cc|date|re|subject|author|by|sources?|note|prepared by):")
_OPINION = re.compile(r"(?i)(?:we|i) (?:recommend|suggest|propose|think)\b|in (?:our|my) (?:view|opinion)\b")
_AMOUNT = re.compile(r"[$€£¥]\s?\d|\d\s?(?:%|percent|[mb]illion|bn\b|m\b)|\d[.,]\d")
_CLOSES = re.compile(r"(?:[\d%):]|[mb]illion|\d(?:bn|m))$")
_BARE_NUMBER = re.compile(r"(?P<sign>[-−–(+]?)(?P<currency>[$€£¥]?) ?\(?(?P<number>\d[\d.,]*)\)?")
_CURRENCY = r"(?:US)?[$€£¥]|\b(?:USD|EUR|GBP|CHF)"
_UNIT = re.compile(
    rf"(?i)(?:\bin )?(?:(?P<currency>{_CURRENCY})\s*(?:in )?(?P<short>['’]?000s?|mm|mn?|bn?|k)\b"
    rf"|(?P<before>{_CURRENCY})?\s*(?:in )?\b(?P<scale>thousand|million|billion)s?\b(?: of (?:US )?dollars)?"
    r"|(?<=\()(?P<count>000s?|mm|mn?|bn)(?=\))|(?P<alone>[%$€£¥¢]|\bcents|\bpence|\bbps?|(?<=\()x)(?=\)|$))"
    r"(?:,? (?:except|unless)[^()]*)?"
)
_SHARE = re.compile(r"(?i)(?:%|\bper ?cent(?:age)?)(?P<of> of(?: [a-z]+){1,3})\)?$")
_SCALES = {"m": "million", "b": "billion"}
_UNSCALED = re.compile(r"(?i)per share|\b[ed]ps\b|margin|\bratio\b|\brate\b|employees|headcount|number of")
_COLUMN_OF_VALUES = re.compile(r"(?i)|value|amount|figure|result|actual|reported")


@dataclass(frozen=True)
class Part:
    text: str
    """As the reader sees it."""
    claim: str = ""
    """As it is checked: a cell is put into a sentence. Empty if it asserts nothing."""
    context: tuple[str, ...] = ()
    """The headings, lead-in and caption that it stands under, outermost first."""
    line: int | None = None
    is_cell: bool = False


@dataclass(frozen=True)
class Paragraph:
    """A heading, a paragraph, an item of a list, or a row of a table with a part for each cell."""

    kind: Literal["heading", "text", "item", "header", "row"]
    parts: tuple[Part, ...]
    level: int = 0
    marker: str = ""


def paragraphs(
    blocks: Sequence[Block], typed: str = "", formulas: Collection[Address] = ()
) -> list[Paragraph]:
    """The whole memo in order. Parts have a `line` if the memo's text is given as it was typed.

    A workbook's cells that hold `formulas` assert nothing.
    """
    found = [
        paragraph for paragraph in _paragraphs(blocks, formulas) if any(part.text for part in paragraph.parts)
    ]
    return list(_with_lines(found, typed)) if typed else found


def _paragraphs(blocks: Sequence[Block], formulas: Collection[Address]) -> Iterator[Paragraph]:
    lead_in: tuple[str, ...] = ()
    title: tuple[str, ...] = ()
    for n, (block, headings) in enumerate(zip(blocks, headings_over(blocks), strict=True)):
        title = () if block.kind == "heading" else (_plain(block.text),) if _is_title(block) else title
        context = (*map(_plain, headings), *title)
        if grid := block.grid or (block.table and markdown_grid(block.table)):
            yield from _rows(
                grid, (*context, *map(_plain, (*caption_above(blocks, n)[0], *grid.caption))), formulas
            )
            continue
        for item in _items(without_latex(block.text)):
            marker = _MARKER.match(item.strip())
            bullet = (marker["item"] or "").strip() if marker else ""
            typed = item.strip()[marker.end() if marker else 0 :]
            text = _plain(typed)
            if block.kind == "heading" or _is_title(block) or _is_caption(block, blocks[n + 1 : n + 2]):
                lead_in = ()
                part = Part(text, text if _AMOUNT.search(text) else "", context)
                yield Paragraph("heading" if block.kind == "heading" else "text", (part,), block.level)
            elif text:
                above = context + (lead_in if bullet or "=" in text else ())
                parts = tuple(_sentence(sentence, above + _run_in(typed)) for sentence in sentences(text))
                yield Paragraph("item" if bullet else "text", parts, marker=bullet)
                lead_in = (parts[-1].text,) if text.endswith(":") else above[len(context) :]


def _run_in(typed: str) -> tuple[str, ...]:
    """The few words in bold or italics that open a paragraph and do a heading's work for it."""
    found = _RUN_IN.match(typed)
    is_title = found and len(found["title"].split()) <= 5 and not _AMOUNT.search(found["title"])
    return (found["title"],) if found and is_title else ()


def _is_title(block: Block) -> bool:
    """A short line of its own, in bold or plain, that does a heading's work."""
    text = block.text.strip("*_ ")
    is_short = (
        len(text.split()) <= 5
        and re.fullmatch(r"[^\W\d][^\n:=]*[\w)]", text)
        and not re.search(r"\d", _undated(text))
    )
    is_bold = re.fullmatch(r"\*\*[^*\n]{1,80}(?<!\.)\*\*:?", block.text) and not _AMOUNT.search(text)
    return block.kind == "text" and not _MARKER.findall(block.text)[0] and bool(is_short or is_bold)


def _is_caption(block: Block, following: Sequence[Block]) -> bool:
    return (
        any(below.kind == "table" for below in following)
        and is_caption(block)
        and len(sentences(block.text)) == 1
    )


def _items(text: str) -> Iterator[str]:
    """A pasted memo may have a claim on each line and no full stops, or lines wrapped in mid-sentence."""
    item, *lines = text.split("\n")
    above = item
    for line in lines:
        start, last = line.lstrip(), "".join(above.split()[-1:])
        closed = len(above) < 55 or bool(_CLOSES.search(last))
        runs_on = last.endswith((",", ".", "=")) or last.lower() in STOP_WORDS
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


def _undated(text: str) -> str:
    for start, end, _ in reversed(periods_in(text)):
        text = text[:start] + text[end:]
    return text


def _sentence(text: str, context: tuple[str, ...]) -> Part:
    claim = _FOOTNOTE.sub(lambda mark: " " * len(mark[0]), text).rstrip()
    has_figure = any(map(str.isdigit, _undated(claim)))
    is_label = claim.endswith(":") or (len(claim.split()) < 3 and len(claim.encode(errors="replace")) < 30)
    is_letterhead = _LETTERHEAD.match(claim) and not _AMOUNT.search(claim)
    says_nothing = (is_label or _OPINION.match(claim)) and not has_figure
    if claim.endswith("?") or is_letterhead or says_nothing or not re.search(r"[^\W\d]|=", claim):
        return Part(text, "", context)
    return Part(text, claim, context)


def _rows(grid: Grid, context: tuple[str, ...], formulas: Collection[Address]) -> Iterator[Paragraph]:
    header = list(map(_plain, grid.columns))
    yield Paragraph("header", tuple(map(Part, header)))
    section: tuple[str, ...] = ()
    for r, row in enumerate(grid.rows):
        label, *cells = map(_plain, row or [""])
        section = section if any(cells) else (label,)
        above = (*context, *header[:1], *section)
        parts = (
            Part(cell) if formulas and _address(grid, r, c) in formulas else _cell(label, column, cell, above)
            for c, (column, cell) in enumerate(zip(header[1:], cells, strict=False), 1)
        )
        yield Paragraph("row", (Part(label), *parts))


def _address(grid: Grid, r: int, c: int) -> Address | None:
    return (grid.caption[0], f"{grid.sheet_columns[c]}{grid.sheet_rows[r]}") if grid.sheet_rows else None


def _cell(row: str, column: str, cell: str, context: tuple[str, ...]) -> Part:
    """A cell as a sentence, with the unit that its row, column or caption gives it."""
    if not any(map(str.isdigit, _undated(cell))) or len(cell.split()) > 4:
        return Part(cell, f"{row}: {cell}" if len(cell.split()) > 4 else "", context, is_cell=True)
    labels = [label for written in (row, column) if (label := _without_unit(written))]
    period = next((label for label in labels if not _undated(label).strip(" AE")), "")
    subject = " ".join(s for s in labels if s != period and not _COLUMN_OF_VALUES.fullmatch(s))
    inherited = () if _UNSCALED.search(subject) else reversed(context)
    value = _with_unit(cell, (row, column, *inherited))
    when = f" in {period}" if period else ""
    return Part(cell, f"{subject or _without_unit(context[-1])} was {value}{when}.", context, is_cell=True)


def _without_unit(label: str) -> str:
    return " ".join(re.sub(r"\([ ,]*\)", "", _UNIT.sub("", label)).split()).strip(" ,:")


def _with_unit(cell: str, labels: Sequence[str]) -> str:
    if percent := re.fullmatch(r"\(([\d.]+ ?(?:%|bps?|pts?))\)", cell):
        return f"-{percent[1]}"
    bare = _BARE_NUMBER.fullmatch(cell)
    if not bare:
        return cell
    sign = "-" if "(" in cell or bare["sign"] in ("-", "−", "–") else bare["sign"]
    unit = next((found for label in labels if (found := _SHARE.search(label) or _UNIT.search(label))), None)
    if unit and unit.re is _SHARE and not bare["currency"]:
        return f"{sign}{bare['number']}%{unit['of']}"
    if not unit or unit.re is _SHARE:
        return f"{sign}{bare['currency']}{bare['number']}"
    if unit["alone"] and unit["alone"] not in "$€£¥":
        return f"{sign}{bare['number']}{' ' * (len(unit['alone']) > 3)}{unit['alone']}"
    currency = bare["currency"] or unit["currency"] or unit["before"] or unit["alone"] or ""
    short = unit["short"] or unit["count"]
    scale = unit["scale"] or (short and _SCALES.get(short[0].lower(), "thousand")) or ""
    return f"{sign}{currency}{' ' * currency.isalpha()}{bare['number']} {scale.lower()}".strip()


def _with_lines(found: Sequence[Paragraph], typed: str) -> Iterator[Paragraph]:
    """Finds each part by its opening letters and digits, which markup leaves as they are."""
    lines = [_letters(line) for line in re.split(r"\r\n|\r|\n", without_latex(typed))]
    numbers = [number for number, line in enumerate(lines, 1) for _ in line] or [1]
    letters, at = "".join(lines), 0
    for paragraph in found:
        parts = []
        for part in paragraph.parts:
            whole = _letters(part.text)
            places = ((letters.find(key, at, at + 2000), key) for key in (whole, whole[:12], whole[:3]))
            start, key = next((place for place in places if place[0] >= 0), (at, ""))
            parts.append(replace(part, line=numbers[min(start, len(numbers) - 1)]))
            at = start + len(key)
        yield replace(paragraph, parts=tuple(parts))


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))


def read_together(found: Sequence[Paragraph]) -> Iterator[list[Part]]:
    """The claims in order: each sentence alone, and the cells of a row together."""
    for paragraph in found:
        claims = [part for part in paragraph.parts if part.claim]
        yield from ([claims] if claims and paragraph.kind == "row" else ([part] for part in claims))
