"""Reads a cited passage into facts, once."""

import re
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from core.checking.figures.captions import EXCHANGE_RATE
from core.checking.figures.facts import Fact
from core.checking.figures.grids import Grid, split
from core.checking.figures.headers import undated
from core.checking.figures.periods import periods
from core.checking.figures.prose import prose_facts
from core.checking.figures.tables import table_facts
from core.checking.figures.words import label_words
from core.evidence.quantities import uses_decimal_comma
from core.evidence.sentences import sentences
from core.schemas.evidence import Excerpt


@dataclass(frozen=True)
class Evidence:
    excerpt: Excerpt
    tabled: tuple[Fact, ...]
    sentences: tuple[str, ...]
    labels: tuple[str, ...]
    """Row labels. A claim that repeats one does not assert the digits and verbs in it."""
    decimal_comma: bool

    @cached_property
    def facts(self) -> tuple[Fact, ...]:
        """Prose is slow to read, and a claim with no figure seldom needs it."""
        return (*self.tabled, *prose_facts(self.sentences, self.excerpt, self.decimal_comma))


@lru_cache(maxsize=512)
def read(excerpt: Excerpt) -> Evidence:
    content = excerpt.passage.content
    decimal_comma = uses_decimal_comma(content)
    facts: list[Fact] = []
    prose: list[str] = []
    labels: set[str] = set()
    parts = split(content)
    for index, part in enumerate(parts):
        if isinstance(part, Grid):
            caption = " ".join(text for text in parts[max(0, index - 2) : index] if isinstance(text, str))
            note = parts[index + 1] if index + 1 < len(parts) else ""
            scale_below = (
                re.match(r"(?i)\s*(\(?(?:all )?(?:\w+ ){0,2}in (?:thousand|[mb]illion)s.{0,60})", note)
                if isinstance(note, str)
                else None
            )
            facts += table_facts(
                part,
                f"{scale_below[1]}. {caption}" if scale_below else caption[-2000:],
                excerpt,
                decimal_comma,
            )
            labels |= {row.cells[0].rstrip(": ") for row in part.rows if row.cells}
        else:
            prose += sentences(part)
    names = sorted(filter(_is_a_name, labels))
    return Evidence(
        excerpt, tuple(_with_fiscal_names(facts, excerpt)), tuple(prose), tuple(names), decimal_comma
    )


def _is_a_name(label: str) -> bool:
    dated = any(period.year for period in periods(label)) and not re.search(
        r"(?i)\b(?:due|plan|notes?|act)\b", label
    )
    return (
        not (dated or EXCHANGE_RATE.match(label))
        and any(word.text.isalpha() and not word.filler for word in label_words(undated(label)))
        and " " in label
    )


def _with_fiscal_names(facts: list[Fact], excerpt: Excerpt) -> list[Fact]:
    """A retailer may call the year that ends in January 2023 "fiscal 2022". Its own words decide."""
    latest = max((f.period for f in facts if f.period and f.period.year), key=lambda p: p.order, default=None)
    if not latest or not latest.year or latest.month not in (1, 2):
        return facts
    text = " ".join((*excerpt.passage.headings, excerpt.passage.content))
    if max((p.year or 0 for p in periods(text) if p.fiscal and not p.month), default=0) != latest.year - 1:
        return facts
    return [
        replace(fact, period=replace(fact.period, named=fact.period.year - 1))
        if fact.period and fact.period.year and fact.period.month in (1, 2)
        else fact
        for fact in facts
    ]
