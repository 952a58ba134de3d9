"""The back of a written report: its workings, what the check found, and how it was made."""

from collections.abc import Iterable, Iterator, Sequence

from core.export.contents import placed_claims
from core.export.layout import Line, Paragraph, Part, Span
from core.export.lines import bullets, flag, labelled, notes, plain
from core.export.wording import MOST_MARKS, cited_once
from core.export.workings import in_numbers, in_words, readable
from core.schemas.claims import Claim, Tie
from core.schemas.report import Correction, Report, Round

_FAILED = {"removed": (), "corrections": ()}


def checking(report: Report) -> list[tuple[str, Iterable[Part]]]:
    """Headings, each with what stands under it."""
    return [
        ("Workings", bullets(_workings(report))),
        ("Further citations", bullets(_further(report))),
        ("Claims to treat with care", _doubts([c for c in report.claims if c.verdict != "verified"])),
        ("Corrected claims", bullets(map(_correction, report.corrections))),
        ("Removed claims", _doubts(report.removed, "These failed the check and are not part of the report.")),
    ]


def _workings(report: Report) -> Iterator[Line]:
    """A line for each row of a table, worked for one of its cells, and for each other derived figure."""
    cells = [(table, cell) for table in report.tables for cell in table.cells]
    rows = {
        (table.title, cell.at[0], len(tie.facts)): (table, cell, tie)
        for table, cell in cells
        for tie in _derived(cell.claim)
    }
    for table, cell, tie in rows.values():
        yield _working(table.rows[cell.at[0]][0], f"{table.columns[cell.at[1]]}: ", tie, cell.claim)
    shown = {in_numbers(tie) for _, cell in cells for tie in cell.claim.ties}
    for claim in (claim for _, claim in placed_claims(report.model_copy(update=_FAILED))):
        for tie in _derived(claim):
            if in_numbers(tie) not in shown:
                shown.add(in_numbers(tie))
                yield _working(tie.label[:1].upper() + tie.label[1:] or tie.figure, "", tie, claim)


def _derived(claim: Claim) -> list[Tie]:
    """A formula that only drops a sign is no working."""
    return [tie for tie in claim.ties if tie.formula and len(readable(tie)) > 1]


def _working(name: str, column: str, tie: Tie, claim: Claim) -> Line:
    passages = {fact.passage_id for fact in tie.facts}
    marks = notes(citation for citation in claim.citations if citation.passage_id in passages)
    words = in_words(tie) and f"{in_words(tie)}. "
    return *labelled(name, f"{words}{column}{in_numbers(tie)} = {tie.figure}"), *marks


def _further(report: Report) -> Iterator[Line]:
    """The notes for which a sentence had no room."""
    for claim in (*report.claims, *report.recommendations, *report.removed):
        if more := cited_once(claim.citations)[MOST_MARKS:]:
            yield Span(f"“{claim.text}”"), *notes(more, most=None)


def _correction(correction: Correction) -> Line:
    first = correction.first
    became = Span("Corrected to:", "aside"), Span(f" “{correction.text}”")
    return Span(f"“{first.text}”"), *notes(first.citations), Span(f" {first.reason} "), *became


def _doubts(claims: Sequence[Claim], lead: str = "") -> Iterator[Part]:
    if claims and lead:
        yield Paragraph(plain(lead))
    yield from bullets(
        (Span(f"“{claim.text}”"), *notes(claim.citations), *flag(claim), Span(f" {claim.reason}"))
        for claim in claims
    )


def method(report: Report) -> Iterator[Line]:
    quality, usage = report.quality, report.usage
    yield labelled("Question", report.plan.question)
    for task in report.plan.tasks:
        outcome = {"empty": " (nothing found)", "failed": " (failed)", "done": ""}.get(
            task.status, " (unfinished)"
        )
        yield labelled(f"Sub-question {task.id}", task.question + outcome)
    if report.models:
        yield labelled("Models", ", ".join(report.models))
    if report.path:
        yield labelled("Agents", " → ".join(report.path))
    yield labelled(
        "Checks",
        f"{quality.verified} verified, {quality.needs_context} in need of context, "
        f"{quality.unverified} unverified; confidence {report.confidence:.0%}",
    )
    if scores := report.scores:
        marks = ", ".join(f"{name} {mark:g}" for name, mark in scores if name != "weak_areas")
        weak = f". Weak areas: {'; '.join(scores.weak_areas)}" if scores.weak_areas else ""
        yield labelled("Critic", f"{scores.overall:g} out of 10 ({marks}){weak}")
    yield from map(_round, report.rounds)
    if usage.requests:
        cost = "" if usage.cost is None else f", USD {usage.cost:.4f}"
        tokens = f"{usage.input_tokens:,} tokens in, {usage.output_tokens:,} out"
        yield labelled("Usage", f"{usage.requests:,} model requests, {tokens}{cost}")


def _round(revision: Round) -> Line:
    said = [reason.rstrip(".") + "." for reason in revision.reasons]
    said.append(f"Claims added: {len(revision.added)}; dropped: {len(revision.dropped)}.")
    if revision.score_before is not None and revision.score_after is not None:
        said.append(f"The score went from {revision.score_before:g} to {revision.score_after:g}.")
    if not revision.kept:
        said.append("The earlier version was kept.")
    return labelled(f"Revision {revision.number}", " ".join(said))
