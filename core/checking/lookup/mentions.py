"""A claim's figures as its reader understands them, with what the headings and earlier sentences supply."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from core.checking.lookup.clauses import Clause, clauses_of, months_in
from core.checking.lookup.index import FactIndex
from core.checking.lookup.words import Words, items_of
from core.evidence.basis import basis_named
from core.evidence.periods import periods_in
from core.evidence.quantities import Quantity
from core.schemas.evidence import Source
from core.schemas.facts import Period

Said = TypeVar("Said")

_AHEAD = re.compile(
    r"(?i)\b(?:expect|guid|outlook|forecast|project(?:s|ed|ion)|anticipat|plan(?:s|ned)\b|target|budget"
    r"|(?:will|should|could|seen)\b|ahead$)"
)
_LOSS = re.compile(r"(?i)\b(?:loss(?:es)?|lost|deficit|negative|outflow|burn\w*|used|drag|headwind)\b")
_A_RATE_OF_CHANGE = re.compile(r"(?i)\b(?:growth|change|y/y|yoy|q/q|increase|cagr)\b")
_TO_A_LEVEL = re.compile(r",? to (?:[$€£¥]|[\d.,]+ ?[a-z])")
_ADJUSTED = re.compile(r"(?i)\b(?:adjusted|non-gaap|core|underlying|excluding|ex|strip\w*|cc|constant)\b")
_AS_REPORTED = re.compile(r" (?:as reported|reported|rptd)\b(?! [a-z]{3})")
_IN_MILLIONS = re.compile(r"(?i)\bin (?:\$ ?|USD )?(?:thousands|millions|billions)\b")
_OF_A_DOLLAR = re.compile(r"(?: of [\w ]{1,25})? (?:of|on|in) (?:each|every|the) (?:\w+ )?dollar")


@dataclass(frozen=True)
class Context:
    """What the reader has in mind on reaching a claim."""

    headings: tuple[str, ...] = ()
    """Outermost first, with any caption or lead-in."""
    before: tuple[str, ...] = ()
    """The claims before it under the same heading, the nearest last."""
    companies: tuple[Source, ...] = ()
    """The sources of the company last named."""


@dataclass(frozen=True)
class Timing:
    """What a claim says of periods, on one source's calendar."""

    own: Period | None
    """The figure's own."""
    named: tuple[Period, ...]
    """All in its sentence."""
    heading: Period | None


@dataclass(frozen=True, eq=False)
class Mention:
    text: str
    clause: Clause
    figure: Quantity
    role: str
    own: Words
    subject: Words
    wider: Words
    sentence: Words
    context: Words
    """Each of these five takes in the one before."""
    items: Words
    timings: dict[str, Timing]
    """By id, for each source that it may be about."""
    months: tuple[int | None, int | None, int | None]
    """The length of period that its sentence speaks of, the sentences before it, and its headings."""
    scopes: tuple[Words | None, Words | None, Words | None]
    """The segment that its sentence speaks of, those before it, and its headings. Empty for the company."""
    basis: str | None
    looks_ahead: bool
    says_loss: bool


def mentions_in(text: str, context: Context, index: FactIndex) -> list[Mention]:
    """One for each of `figures_in(text)`."""
    return [_mention(text, clause, context, index) for clause in clauses_of(text)]


def _mention(text: str, clause: Clause, context: Context, index: FactIndex) -> Mention:
    words, figure, so_far = index.names.words, clause.stated.quantity, text[: clause.end]
    before, headings = context.before[::-1], context.headings[::-1]
    figure = _as_meant(figure, text, (*before[:2], *headings[:2]))
    last = clauses_of(before[0]) if before and clause.refers_back else ()
    subject = words(clause.subject)
    wider = subject.union(words(clause.wider), *(words(earlier.subject) for earlier in last[:1]))
    sentence = wider | words(text)
    own, near = text[clause.start : clause.end], text[max(clause.start, figure.start - 40) : clause.end]
    as_reported = _AS_REPORTED.match(text, figure.end) or "reported growth" in clause.own.lower()
    months = months_in([own, so_far, text]), months_in(before), months_in(headings)
    companies = index.names.companies(clause.subject) or index.names.companies(so_far) or context.companies
    is_a_rate = _A_RATE_OF_CHANGE.search(clause.subject) or _TO_A_LEVEL.match(text, figure.end)
    is_change = figure.unit == "pp" or (figure.unit == "%" and is_a_rate)
    return Mention(
        text=text,
        clause=clause,
        figure=figure,
        role="change" if is_change and clause.stated.role == "level" else clause.stated.role,
        own=words(clause.own),
        subject=subject,
        wider=wider,
        sentence=sentence,
        context=sentence.union(*map(words, (*before[:1], *headings[:3]))),
        items=items_of(clause.subject),
        timings={
            source.id: _timing(text, clause, headings, _first(months), source)
            for source in index.sources.values()
            if not (companies and source.entity) or source in companies
        },
        months=months,
        scopes=(
            _scope(text, clause, index),
            _first(map(index.names.scope, before)),
            index.names.scope_over(context.headings),
        ),
        basis="" if as_reported else _first(map(_basis, (clause.own, clause.subject))),
        looks_ahead=any(map(_AHEAD.search, (so_far, *headings[:3]))),
        says_loss=bool(_LOSS.search(f"{near} {clause.subject * (clause.stated.role in ('to', 'from'))}")),
    )


def _as_meant(figure: Quantity, text: str, earlier: Sequence[str]) -> Quantity:
    if figure.scale == 0.01 and _OF_A_DOLLAR.match(text, figure.end):
        return replace(figure, scale=None, unit="%")
    # In working, and after "in millions", "$1,438" is the number as its source prints it.
    is_as_printed = "=" in text or any(map(_IN_MILLIONS.search, (text, *earlier)))
    return replace(figure, unit="") if is_as_printed and figure.unit == "$" and not figure.scale else figure


def _scope(text: str, clause: Clause, index: FactIndex) -> Words | None:
    """In "76% of the group's sales", the group is what it is a share of, and not what it is about."""
    figure = clause.stated.quantity
    named = _first(map(index.names.scope, (clause.subject, clause.wider, text[: clause.end])))
    is_a_share = figure.unit == "%" and text.startswith(" of ", figure.end)
    return index.names.scope(text[: figure.start]) if is_a_share and not named else named


def _first(said: Iterable[Said | None]) -> Said | None:
    return next((one for one in said if one is not None), None)


def _basis(text: str) -> str | None:
    basis = basis_named(text)
    return basis if basis not in (None, "guidance") else "adjusted" if _ADJUSTED.search(text) else None


def _timing(text: str, clause: Clause, headings: Sequence[str], months: int | None, source: Source) -> Timing:
    is_interim = source.period_end != source.fiscal_year_end and source.period_end is not None

    def meant(period: Period, written: str) -> Period:
        """Where quarters are being discussed, "2022" is that quarter of 2022."""
        is_loose = written.isdigit() and (months != 12 if months else is_interim)
        return Period(year=period.year) if is_loose else period

    named = {(start, end): meant(period, text[start:end]) for start, end, period in periods_in(text, source)}
    over = next((found for heading in headings if (found := periods_in(heading, source))), [])
    heading = over[0][2] if len({period for _, _, period in over}) == 1 else None
    return Timing(named.get(clause.dated or (0, 0)), tuple(named.values()), heading)
