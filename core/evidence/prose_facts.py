"""The facts in running text. A number's label is its sentence."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from core.evidence.basis import basis_in_sentence
from core.evidence.cell_facts import Fields, measured
from core.evidence.fiscal_calendar import is_past, on_calendar
from core.evidence.periods import period_spans, periods_in
from core.evidence.quantities import Quantity, quantities, uses_decimal_comma
from core.evidence.scope import scope_in_sentence
from core.evidence.sentences import sentence_spans
from core.schemas.evidence import Excerpt, Source
from core.schemas.facts import Period

_Dated = Sequence[tuple[int, int, Period]]

_MAY_COUNT = re.compile(
    r"\d|\b(?:t(?:wo|hree|en|we|hir|wice|ripl)|f(?:our|ive|if|orty)|six|seven|eight|nine|eleven|hal[fv]|doubl"
    r"|one[ -]|an? (?:quarter|hundred|thousand|[mb]illion|dozen))",
    re.IGNORECASE,
)
_NUMBERING = re.compile(r"\W*(?:\w{1,2}\W+)?\d{1,3}\W*$|\W*\d{1,2}(?:[.)]|(?:\.\d+)+(?= [A-Z][a-z]))\s")
_TELEPHONE = re.compile(r"\(?\d{3}\)?[ .‑-]\d{3}[.‑-]\d{4}")
_ATTACHED = re.compile(r"\)?(?: [\w-]+){0,4}? (?:in|for|at|as of|as at|during|on)(?: the)? ")
_COMPARED = re.compile(
    r"\b(?:compared|versus|vs|against|previously)\b|\bfrom(?= (?:[$€£]?\d|fiscal))", re.IGNORECASE
)
_ANOTHER_TIME = re.compile(r"\b(?:prior|previous|last|earlier|ago|next)\b")
_LONGEST_LABEL = 1500


def prose_facts(excerpt: Excerpt, start: int, end: int) -> Iterator[Fields]:
    """The fields of a fact for each number between two offsets of the passage's text."""
    text, source, headings = excerpt.passage.text[start:end], excerpt.source, excerpt.passage.headings
    decimal_comma = uses_decimal_comma(text)
    for first, last in sentence_spans(text):
        sentence = text[first:last]
        numbers = _numbers(sentence, decimal_comma)
        dated = _dated(sentence, source) if numbers else []
        label = " ".join(sentence[:_LONGEST_LABEL].split())
        for number, period in zip(numbers, _periods(sentence, numbers, dated), strict=True):
            lead_in = sentence[max(0, number.start - 300) : number.start]
            yield measured(number, number.scale, number.unit) | {
                "label": label,
                "headings": headings,
                "period": period,
                "basis": basis_in_sentence(lead_in, headings, is_past(period, source)),
                "scope": scope_in_sentence(lead_in, headings, source),
                "span": (start + first + number.start, start + first + number.end),
            }


def _numbers(sentence: str, decimal_comma: bool) -> list[Quantity]:
    """Dates, page numbers and the numbers of a list's items count nothing."""
    if not _MAY_COUNT.search(sentence):
        return []
    numbering = _NUMBERING.match(sentence)
    spans = [*period_spans(sentence), *(found.span() for found in _TELEPHONE.finditer(sentence))]
    if numbering and not re.search(r"[$€£%]", numbering[0]):
        spans.append(numbering.span())
    masked = list(sentence)
    for start, end in spans:
        masked[start:end] = "_" * (end - start)
    rest = "".join(masked)
    return quantities(rest, decimal_comma) if _MAY_COUNT.search(rest) else []


def _dated(sentence: str, source: Source) -> _Dated:
    """In the report of a second quarter, "the second quarter" is that one."""
    now = on_calendar(Period(end=source.period_end), source)
    found = []
    for start, end, period in periods_in(sentence, source):
        if period.year is None and period.quarter and period.quarter == now.quarter:
            found.append((start, end, on_calendar(period.model_copy(update={"year": now.year}), source)))
        elif period.year or period.end or period.quarter:
            found.append((start, end, period))
    return found


def _periods(sentence: str, numbers: Sequence[Quantity], dated: _Dated) -> list[Period | None]:
    """Each number's period, where the sentence makes it plain."""
    if not dated or len(numbers) > 40:
        return [None] * len(numbers)
    listed = len(numbers) == len(dated) and dated[0][0] > numbers[-1].start and not _COMPARED.search(sentence)
    if (listed or "respectively" in sentence) and len(dated) > 1:
        in_turn = len(numbers) % len(dated) == 0
        return [dated[n % len(dated)][2] if in_turn else None for n in range(len(numbers))]
    limits = [after.start for _, after in pairwise(numbers)] + [len(sentence)]
    return [_period(sentence, number, limit, dated) for number, limit in zip(numbers, limits, strict=True)]


def _period(sentence: str, number: Quantity, limit: int, dated: _Dated) -> Period | None:
    """`limit` is where the next number starts."""
    for start, _, period in dated:
        gap = sentence[number.end : start]
        if number.end <= start < limit and _ATTACHED.fullmatch(gap) and not _COMPARED.search(gap):
            return period
    comparison = _COMPARED.search(sentence)
    turn = comparison.start() if comparison else len(sentence)
    own = {period for start, _, period in dated if (start < turn) == (number.start < turn)}
    if number.start > turn and comparison and comparison[0].lower().startswith("from"):
        # "From 5 to 7 in 2024": the year is the second number's.
        return None
    is_another_time = _ANOTHER_TIME.search(
        sentence, number.end, min(limit, number.end + 30, max(turn, number.end))
    )
    return own.pop() if len(own) == 1 and not is_another_time else None
