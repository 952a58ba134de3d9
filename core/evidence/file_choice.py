"""Weighs the files in an index by whether a question names their company and their year."""

import re
from collections.abc import Sequence

from core.evidence.question import Question
from core.evidence.terms import terms
from core.schemas.evidence import Source

_OTHER_COMPANY = 0.4
LEGAL_FORMS = "the inc incorporated corp corporation co company com plc ltd limited llc lp ag nv sa se"
"""Words of a company's name that do not tell it from another."""
_LEGAL_WORDS = frozenset(terms(f"{LEGAL_FORMS} group holdings"))


def name_words(source: Source) -> list[str]:
    return [word for word in terms(source.entity or "") if word not in _LEGAL_WORDS]


def is_named(source: Source, words: frozenset[str]) -> bool:
    """By the first word of the name, by the name run together ("Footlocker"), or by its initials ("AMD")."""
    name = name_words(source)
    written = [word for word in re.findall(r"\w+", (source.entity or "").lower()) if terms(word)][: len(name)]
    short = terms("".join(written)) + (terms("".join(word[0] for word in written)) if len(name) > 2 else [])
    return not words.isdisjoint([*name[:1], *short])


def file_weights(sources: Sequence[Source], question: Question) -> list[float]:
    """1 for the files that suit the question best. A file with no known issuer is never held back."""
    named = [is_named(source, question.words) for source in sources]
    years = [_year_fit(source, question) for source in sources]
    best: dict[tuple[str, ...], float] = {}
    for source, fit in zip(sources, years, strict=True):
        company = tuple(name_words(source)[:1])
        best[company] = max(best.get(company, 0), fit)
    return [
        (1 if is_it or not any(named) else _OTHER_COMPANY) * fit / best[tuple(name_words(source)[:1])]
        if source.entity
        else 1
        for source, is_it, fit in zip(sources, named, years, strict=True)
    ]


def _year_fit(source: Source, question: Question) -> float:
    if not question.years:
        return 1
    if source.fiscal_year_end is None:
        return 0.9
    end = source.fiscal_year_end
    later = end.year - max(question.years)
    # A year that ends in January or February often goes by the year before.
    # A report repeats two earlier years.
    return 1 if later == 0 else 0.95 if later == 1 and end.month < 3 else 0.75 if later in (1, 2) else 0.6
