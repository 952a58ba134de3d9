"""The figure check: binds each quantity of a claim to a cell or sentence of its evidence, with no model."""

from collections.abc import Sequence
from dataclasses import replace

from core.checking.figures.changes import change, direction
from core.checking.figures.dates import check_dates
from core.checking.figures.evidence import LONGEST_SENTENCE, read
from core.checking.figures.findings import finding, most_telling
from core.checking.figures.levels import printed
from core.checking.figures.lookup import Lookup, stated
from core.checking.figures.proportions import aggregate, defined, proportion
from core.checking.figures.quantities import quantities, uses_decimal_comma
from core.checking.figures.statements import Statement, movement, statements
from core.checking.figures.subjects import Subject
from core.checking.figures.vocabulary import in_another_language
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
    labels = [label for passage in lookup.evidence for label in passage.labels]
    figures = tuple(
        figure
        for sentence in _sentences(claim, labels)
        for figure in _check_sentence(sentence, labels, lookup)
    )
    for status in _WORST_FIRST:
        if reasons := [figure.reason for figure in figures if figure.status == status]:
            return FigureCheck(status=status, reason=" ".join(dict.fromkeys(reasons)), figures=figures)
    return FigureCheck(status="none")


def _sentences(claim: str, labels: Sequence[str]) -> list[str]:
    """A full stop inside a label, as in "Non-U.S. Sales", ends nothing."""
    return [claim] if any("." in label and label in claim for label in labels) else sentences(claim)


def _check_sentence(sentence: str, labels: Sequence[str], lookup: Lookup) -> list[Figure]:
    said = statements(sentence, labels, uses_decimal_comma(sentence))
    if said:
        return [_check_statement(statement, said, lookup) for statement in said]
    moved = movement(sentence, labels)
    went = direction(moved, lookup) if moved else None
    return [went] if went else check_dates(sentence, lookup.evidence)


def _check_statement(said: Statement, all_said: Sequence[Statement], lookup: Lookup) -> Figure:
    readings = [said]
    if said.lead and said.continues:
        readings.append(replace(said, subject=said.lead, lead=()))
    for reading in readings:
        if (
            figure := _level(reading, all_said, lookup)
            if reading.kind == "level"
            else _derived(reading, lookup)
        ):
            return figure
    return finding(
        said.quantity.text,
        "unconfirmed",
        f"the source gives no figure that {said.quantity.text} could be tied to",
    )


def _level(said: Statement, all_said: Sequence[Statement], lookup: Lookup) -> Figure | None:
    figure, fact = printed(said, lookup) or (None, None)
    if fact is None:
        return (
            most_telling([figure, defined(said, lookup)])
            if figure is None or figure.status != "mismatch"
            else figure
        )
    if said.direction and not said.earlier:
        start = next((other for other in all_said if other.earlier and other.subject == said.subject), None)
        since = stated(said.since) or (start.period if start and not start.implied else said.since)
        went = direction(replace(said, period=fact.period, since=since), lookup, fact)
        if went and went.status != "match":
            return went
        if (
            start
            and not went
            and (said.quantity.value - start.quantity.value) * said.direction < 0 < start.quantity.value
        ):
            return finding(said.quantity.text, "mismatch", "the two figures show a move the other way", fact)
    return figure


def _derived(said: Statement, lookup: Lookup) -> Figure | None:
    """A source may print the result itself; if not, it is calculated."""
    stating = Subject(said.subject, said.lead + said.other)
    stated_so = printed(said, lookup, stating)
    if said.kind in ("change", "yearly growth"):
        calculated = change(said, lookup)
    elif said.kind in ("sum", "average"):
        calculated = aggregate(said, lookup)
    else:
        calculated = proportion(said, lookup) or (change(said, lookup) if said.kind == "multiple" else None)
    return most_telling([calculated, stated_so[0] if stated_so else None])
