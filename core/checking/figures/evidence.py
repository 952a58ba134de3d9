"""Reads a cited passage into facts, once."""

import re
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from core.checking.figures.basis import basis_of_title
from core.checking.figures.captions import EXCHANGE_RATE
from core.checking.figures.facts import Fact, Line, Setting, Statement
from core.checking.figures.grids import Grid, split
from core.checking.figures.headers import undated
from core.checking.figures.periods import Period, periods
from core.checking.figures.quantities import uses_decimal_comma
from core.checking.figures.statements import statements
from core.checking.figures.subjects import outside
from core.checking.figures.tables import table_facts
from core.checking.figures.vocabulary import in_another_language
from core.checking.figures.words import Words, keys, label_words, telling, words
from core.evidence.sentences import sentences
from core.schemas.evidence import Excerpt

LONGEST_SENTENCE = 3000

_PAST = re.compile(r"\b(?:was|were|had|rose|fell|grew|stood|ended|totall?ed|reached|\w+creased)\b")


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
        return (*self.tabled, *_prose_facts(self.sentences, self.excerpt, self.decimal_comma))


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


def _prose_facts(prose: tuple[str, ...], excerpt: Excerpt, decimal_comma: bool) -> list[Fact]:
    headings = excerpt.passage.headings
    titled = words(", ".join((*headings, excerpt.source.title)))
    readable = [s for s in prose if len(s) <= LONGEST_SENTENCE and not in_another_language(s)]
    read_as = {s: statements(s, decimal_comma=decimal_comma) for s in readable}
    if not any(read_as.values()):
        return []
    opening = re.match(r"(?:For )?(?:[A-Z][a-z]+,? ){2,}|[A-Z]\w+(?=['’]s )", prose[0]) if prose else None
    setting = Setting(
        excerpt,
        keys(titled),
        titled,
        keys(*map(words, prose)),
        topic=keys(words(opening[0])) if opening and not excerpt.source.entity else frozenset(),
        counted=frozenset(said.counted for found in read_as.values() for said in found),
        years=frozenset(period.year for s in readable for period in periods(s) if period.year),
    )
    inherited = _document_period(excerpt)
    whole_basis = basis_of_title(" ".join(headings[-1:]))
    facts = []
    previous = ""
    for sentence in prose:
        found = read_as.get(sentence, [])
        around = keys(words(sentence), words(previous)) if found else frozenset()
        for said in found:
            name = " ".join(
                word.text for word in said.subject if not (word.filler or word.among(setting.entity))
            )
            line = Line(
                setting,
                name,
                (said.subject + said.other, said.nearby),
                (),
                said.lead,
                around,
                said.wording,
                said.counted,
                part=_part(said, previous),
                rivals=keys(*(o.subject for o in found if o.quantity.unit == said.quantity.unit)),
            )
            period = said.period
            if inherited and not (period and period.year):
                period = (
                    inherited
                    if period is None
                    else inherited.shifted(period)
                    if period.relative
                    else replace(period, year=inherited.year)
                )
            doubtful = said.implied or period != said.period
            facts.append(
                Fact(
                    said.quantity,
                    line,
                    sentence,
                    period,
                    said.since,
                    said.kind,
                    said.direction,
                    said.basis | (whole_basis - {"guidance"} if _PAST.search(sentence) else whole_basis),
                    doubtful,
                )
            )
        dated = [said.period for said in found if said.period and said.period.year and not said.earlier]
        inherited = next(iter(dated or [p for p in periods(sentence) if p.year]), inherited)
        previous = sentence
    return facts


def _part(said: Statement, previous: str) -> Words:
    """Neither "sales include fees of 5" nor "these sales were 5" gives the whole of sales."""
    if said.whole:
        return outside(telling(said.subject), keys(said.whole))
    if previous and re.match(r"(?:These|Those|Such) ", said.wording):
        return tuple(w for w in telling(said.subject + words(previous)) if not (w.general or w.concept))
    return ()


def _document_period(excerpt: Excerpt) -> Period | None:
    """The period of a sentence that names none: that of its heading, or else the document's fiscal year."""
    for heading in reversed(excerpt.passage.headings):
        if dated := [period for period in periods(heading) if period.year]:
            return dated[0]
    end = excerpt.source.fiscal_year_end
    return Period(end.year, end.month, end.day, months=12) if end else None
