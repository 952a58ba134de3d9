"""Reads each figure of a passage's sentences as a fact, with what the sentences before it supply."""

import re
from collections.abc import Sequence
from dataclasses import replace

from core.checking.figures.basis import basis_of_title
from core.checking.figures.facts import Fact, Line, Setting, Statement
from core.checking.figures.periods import Period, periods
from core.checking.figures.statements import statements
from core.checking.figures.subjects import outside
from core.checking.figures.vocabulary import in_another_language
from core.checking.figures.words import Words, keys, telling, words
from core.schemas.evidence import Excerpt

LONGEST_SENTENCE = 3000

_PAST = re.compile(r"\b(?:was|were|had|rose|fell|grew|stood|ended|totall?ed|reached|\w+creased)\b")
_ASIDE = re.compile(
    r"\([^()]*\)|\b(?:net of|excluding|exclusive of|inclusive of|including)\b[^,¤]*"
    r"|\b(?:included|recorded|classified|reported) (?:as|(?:with)?in)\b(?! ¤| of)"
    r"[^,¤]*?(?=\b(?:was|were|had|total\w*)\b|[,¤]|$)"
)
_OUTLOOK = re.compile(r"(?i)\b(?:outlook|guidance|forecast):")
_LISTED_CAUSE = re.compile(r"(?i)(?=•|.*;(?: and)?$)\W*(higher|lower) [^\d]* of \W?\d")
_REFERS_BACK = re.compile(r"(?i)\b(?:th(?:is|ese|ose)|such|its?|they)\b|^\W*the\b")


def prose_facts(prose: Sequence[str], excerpt: Excerpt, decimal_comma: bool) -> list[Fact]:
    readable = [s for s in prose if len(s) <= LONGEST_SENTENCE and not in_another_language(s)]
    read_as = {s: statements(s, decimal_comma=decimal_comma) for s in readable}
    if not any(read_as.values()):
        return []
    setting = _setting(prose, read_as, excerpt)
    inherited = _document_period(excerpt)
    titled = basis_of_title(" ".join(excerpt.passage.headings[-1:]))
    facts = []
    previous, earlier = "", frozenset[str]()
    for sentence in prose:
        found = read_as.get(sentence, [])
        inherited = _after_comparison(found, inherited)
        whole_basis = titled - {"guidance"} if titled and _PAST.search(sentence) else titled
        # After "Outlook: sales of 5." a list may go on in sentences of its own.
        ahead = bool(_OUTLOOK.search(previous) and not _PAST.search(sentence))
        # In a list of causes, "Higher fees of 5;" says that fees rose by 5.
        if len(found) == 1 and (cause := _LISTED_CAUSE.match(sentence)):
            found = [replace(found[0], kind="change", direction=1 if cause[1].lower() == "higher" else -1)]
        for said in found:
            basis = whole_basis | {"guidance"} if ahead else whole_basis
            basis = said.basis | (basis - {"guidance"} if said.earlier else basis)
            line = _line(said, found, setting, sentence, previous, earlier)
            period = _completed(said.period, inherited)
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
                    basis,
                    doubtful,
                )
            )
        dated = [said.period for said in found if said.period and said.period.year and not said.earlier]
        named = [p for p in periods(sentence) if p.year and p != _compared_with(found)]
        inherited = next(iter(dated or named), inherited)
        previous, earlier = sentence, earlier | keys(words(sentence))
    return facts


def _setting(prose: Sequence[str], read_as: dict[str, list[Statement]], excerpt: Excerpt) -> Setting:
    headings = excerpt.passage.headings
    titled = words(", ".join((*headings, excerpt.source.title)))
    opening = re.match(r"(?:For )?(?:[A-Z][a-z]+,? ){2,}|[A-Z]\w+(?=['’]s )", prose[0])
    return Setting(
        excerpt,
        keys(titled),
        titled,
        keys(*map(words, prose)),
        topic=keys(words(opening[0])) if opening and not excerpt.source.entity else frozenset(),
        counted=frozenset(said.counted for found in read_as.values() for said in found),
        years=frozenset(period.year for s in read_as for period in periods(s) if period.year),
    )


def _line(
    said: Statement,
    found: Sequence[Statement],
    setting: Setting,
    sentence: str,
    previous: str,
    earlier: frozenset[str],
) -> Line:
    name = " ".join(word.text for word in said.subject if not (word.filler or word.among(setting.entity)))
    asides = keys(*map(words, _ASIDE.findall(said.wording)))
    return Line(
        setting,
        name,
        (said.subject + said.other, said.nearby),
        (),
        said.lead,
        keys(words(sentence), words(previous)),
        said.wording,
        said.counted,
        unpaired=said.unpaired,
        part=_part(said, previous),
        rivals=keys(*(o.subject for o in found if o.quantity.unit == said.quantity.unit)),
        asides=asides and asides - keys(words(_ASIDE.sub(",", said.wording))),
        earlier=earlier,
        refers_back=bool(_REFERS_BACK.search(said.wording)),
    )


def _compared_with(found: Sequence[Statement]) -> Period | None:
    named = (said.period if said.earlier and not said.implied else said.since for said in found)
    return next((period for period in named if period and period.year), None)


def _after_comparison(found: Sequence[Statement], inherited: Period | None) -> Period | None:
    """A sentence that only names the period it compares with is not about that period."""
    compared = _compared_with(found)
    if compared and inherited and inherited.order == compared.order:
        return compared.shifted(Period(years_on=1))
    return inherited


def _completed(period: Period | None, inherited: Period | None) -> Period | None:
    if not inherited or (period and period.year):
        return period
    if period is None:
        return inherited
    return inherited.shifted(period) if period.relative else replace(period, year=inherited.year)


def _part(said: Statement, previous: str) -> Words:
    """Neither "sales include fees of 5" nor "these sales were 5" gives the whole of sales."""
    if said.whole:
        part = outside(telling(said.subject), keys(said.whole))
        return tuple(word for word in part if not word.measure) or part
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
