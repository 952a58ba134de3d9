"""A claim's figures as its reader understands them, with what the headings and earlier sentences supply."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from core.checking.lookup.clauses import Clause, clauses_of
from core.checking.lookup.index import FactIndex
from core.checking.lookup.words import Words, items_of, words_of
from core.evidence.basis import basis_named
from core.evidence.file_choice import is_named
from core.evidence.periods import periods_in
from core.evidence.quantities import Quantity
from core.evidence.terms import terms
from core.schemas.evidence import Source
from core.schemas.facts import Period

_LENGTHS = {
    3: re.compile(r"(?i)\bquarter(?:ly)?\b(?! of (?!fiscal|\d))|three months|\b(?:q[1-4]|[1-4]q)"),
    6: re.compile(r"(?i)\b(?:first|second|the)[ -]half\b|half[ -]year|six months|\b(?:h[12]|[12]h)"),
    9: re.compile(r"(?i)nine months|\b9m"),
    12: re.compile(
        r"(?i)\bannual\b|full[ -]year|\b(?:for|in|over|during) the year\b(?! ago)|the year's|\bfy ?\d"
    ),
}
_AHEAD = re.compile(
    r"(?i)\b(?:expect|guid|outlook|forecast|project(?:s|ed|ion)|anticipat|plan(?:s|ned)\b|target|budget|will\b|should\b|ahead$)"
)
_WHOLE = re.compile(r"(?i)\b(?:group|company|consolidated|firm|overall|worldwide|total)\b")
_CAPITALS = re.compile(r"\b[A-Z][A-Z&]{2,6}\b")
_LOSS = re.compile(r"(?i)\b(?:loss(?:es)?|lost|deficit|negative|outflow|burn\w*|used|drag|headwind)\b")


@dataclass(frozen=True)
class Context:
    """What the reader has in mind on reaching a claim."""

    headings: tuple[str, ...] = ()
    """Outermost first, with any caption or lead-in."""
    before: tuple[str, ...] = ()
    """The claims before it under the same heading, the nearest last."""
    companies: tuple[Source, ...] = ()
    """The sources of the company last named."""


@dataclass(frozen=True, eq=False)
class Mention:
    text: str
    clause: Clause
    own: Words
    subject: Words
    wider: Words
    sentence: Words
    context: Words
    """Each of these five takes in the one before."""
    items: Words
    sources: frozenset[str]
    """The ids of the sources that it may be about."""
    periods: dict[str, Period]
    """By source, the period that its own clause gives."""
    named: dict[str, list[Period]]
    """By source, all the periods in its sentence."""
    heading_periods: dict[str, Period]
    months: int | None
    months_before: int | None
    """The length of period that its sentence speaks of, and that the text before it does."""
    scope: Words | None
    scope_before: Words | None
    """Likewise the segment. Empty for the whole company, and None if nothing is said."""
    basis: str | None
    looks_ahead: bool
    heading_looks_ahead: bool
    says_loss: bool

    @property
    def figure(self) -> Quantity:
        return self.clause.stated.quantity


def mentions_in(text: str, context: Context, index: FactIndex) -> list[Mention]:
    """One for each of `figures_in(text)`."""
    return [_mention(text, clause, context, index) for clause in clauses_of(text)]


def _mention(text: str, clause: Clause, context: Context, index: FactIndex) -> Mention:
    def words(phrase: str) -> Words:
        spelt = [index.abbreviations.get(short.replace("&", ""), "") for short in _CAPITALS.findall(phrase)]
        return words_of(phrase).union(
            *(words_of(long) for long in spelt if not items_of(long) - items_of(phrase))
        )

    so_far, figure = text[: clause.end], clause.stated.quantity
    earlier = [*reversed(context.before), *reversed(context.headings)]
    sources = companies_named(clause.wider, index) or companies_named(so_far, index) or context.companies
    allowed = [s for s in index.sources.values() if not (sources and s.entity) or s in sources]
    named = {source.id: periods_in(text, source) for source in allowed}
    subject, sentence = words(clause.subject), words(text)
    scopes = [
        _scope(words(phrase), phrase, index) for phrase in (clause.subject, clause.wider, so_far, *earlier)
    ]
    return Mention(
        text=text,
        clause=clause,
        own=words(clause.own),
        subject=subject,
        wider=subject | words(clause.wider),
        sentence=subject | sentence,
        context=(subject | sentence).union(*map(words, (*context.before[-1:], *context.headings[-3:]))),
        items=items_of(clause.subject),
        sources=frozenset(named),
        periods={key: p for key, found in named.items() for *span, p in found if tuple(span) == clause.dated},
        named={key: [period for _, _, period in found] for key, found in named.items()},
        heading_periods={s.id: p for s in allowed if (p := _heading_period(context.headings, s))},
        months=_months([text[clause.start : clause.end], so_far, text]),
        months_before=_months(earlier),
        scope=next((scope for scope in scopes[:3] if scope is not None), None),
        scope_before=next((scope for scope in scopes[3:] if scope is not None), None),
        basis=next(
            (b for b in map(_basis, (clause.own, clause.subject, clause.wider)) if b is not None), None
        ),
        looks_ahead=bool(_AHEAD.search(so_far)),
        heading_looks_ahead=any(map(_AHEAD.search, context.headings[-2:])),
        says_loss=bool(_LOSS.search(text, max(clause.start, figure.start - 40), clause.end)),
    )


def companies_named(text: str, index: FactIndex) -> tuple[Source, ...]:
    words = frozenset(terms(" ".join(word for word in text.split() if not word.islower())))
    return tuple(source for source in index.sources.values() if source.entity and is_named(source, words))


def _basis(text: str) -> str | None:
    basis = basis_named(text)
    if basis == "guidance":
        return None
    return "adjusted" if basis is None and words_of(text) & words_of("adjusted excluding constant") else basis


def _months(texts: Sequence[str]) -> int | None:
    """From the first of the texts that speaks of one length of period."""
    for text in texts:
        found = [months for months, words in _LENGTHS.items() if words.search(text)]
        if found:
            return found[0]
    return None


def _scope(words: Words, text: str, index: FactIndex) -> Words | None:
    """The segment that is named most fully. A capital tells "Display" from "display"."""
    proper = words_of(" ".join(word for word in text.split() if not word.islower()))
    shares = {
        scope: index.mass(scope & words) / index.mass(scope)
        for scope in index.scopes.values()
        if scope <= words or scope & proper
    }
    best = max(shares, key=lambda scope: (shares[scope], len(scope)), default=None)
    if best and shares[best] >= 0.45:
        return best
    return frozenset() if _WHOLE.search(text) else None


def _heading_period(headings: Sequence[str], source: Source) -> Period | None:
    """The nearest heading that names a period dates what stands under it, unless it names several."""
    found = next((periods for text in reversed(headings) if (periods := periods_in(text, source))), [])
    return found[0][2] if len({period for _, _, period in found}) == 1 else None
