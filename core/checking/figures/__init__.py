"""The figure check: binds each quantity of a claim to a cell or sentence of its evidence, with no model.

docs/figure-check.md describes the stages.
"""

from collections.abc import Sequence
from dataclasses import replace

from core.checking.figures.evidence import read
from core.checking.figures.facts import Statement
from core.checking.figures.lookup import Lookup
from core.checking.figures.prose import LONGEST_SENTENCE
from core.checking.figures.spellings import spelled_out
from core.checking.figures.statements import statements
from core.checking.figures.verdicts import check_sentence
from core.checking.figures.vocabulary import in_another_language
from core.checking.figures.words import telling
from core.evidence.quantities import quantities, uses_decimal_comma
from core.evidence.sentences import sentences
from core.schemas.claims import Figure, FigureCheck, FigureStatus
from core.schemas.evidence import Excerpt

__all__ = ["check_figures"]

_WORST_FIRST: tuple[FigureStatus, ...] = ("mismatch", "unconfirmed", "match")


def check_figures(claim: str, excerpts: Sequence[Excerpt]) -> FigureCheck:
    """`match` only if every figure of the claim does; `none` if it has no figure."""
    if len(claim) > LONGEST_SENTENCE:
        reason = f"The claim is longer than {LONGEST_SENTENCE:,} characters. Split it."
        return FigureCheck(status="unconfirmed", reason=reason)
    if in_another_language(claim) and quantities(claim):
        return FigureCheck(status="unconfirmed", reason="The figure check reads English only.")
    lookup = Lookup([read(excerpt) for excerpt in excerpts])
    claim = spelled_out(claim, [_all_text(excerpt) for excerpt in excerpts])
    # A full stop inside a label, as in "Non-U.S. Sales", ends nothing.
    has_stop = any("." in label and label in claim for label in lookup.labels)
    figures: list[Figure] = []
    said: list[Statement] = []
    for sentence in [claim] if has_stop else sentences(claim):
        found = statements(sentence, lookup.labels, uses_decimal_comma(sentence))
        said = [_continuing(one, said[0]) for one in found] if said else found
        figures += check_sentence(sentence, said, lookup)
    for status in _WORST_FIRST:
        if reasons := [figure.reason for figure in figures if figure.status == status]:
            return FigureCheck(status=status, reason=" ".join(dict.fromkeys(reasons)), figures=tuple(figures))
    return FigureCheck(status="none")


def _all_text(excerpt: Excerpt) -> str:
    source, passage = excerpt.source, excerpt.passage
    return "\n".join((source.title, source.entity or "", *passage.headings, passage.content))


def _continuing(said: Statement, before: Statement) -> Statement:
    """In "That was up 5%" the subject and period are those of the sentence before."""
    if telling(said.subject):
        return said
    return replace(said, subject=before.subject, period=said.period or before.period, basis=before.basis)
