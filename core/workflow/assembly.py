"""Finishes a report by code: one numbering of citations, its sources, its gaps and its confidence."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import Any

from pydantic import BaseModel

from core.agents.crew import Crew
from core.agents.statements import filled
from core.checking.uncited import stray_figures
from core.evidence.terms import terms
from core.guardrails.report import confidence
from core.schemas.claims import Citation, Claim, Figure, Tie
from core.schemas.evidence import Excerpt, Source
from core.schemas.query import Plan
from core.schemas.report import Report
from core.sources.credibility import corroborate

READING_ORDER = (
    "summary",
    "tables",
    "sections",
    "rows",
    "grid",
    "metrics",
    "conflicts",
    "debates",
    "insights",
    "recommendations",
    "conclusion",
    "removed",
    "corrections",
)
STRAY = " (its figures are unverified)"
UNANSWERED = {"empty": "Nothing was found for", "failed": "Research failed for"}


def blank(plan: Plan, **parts: Any) -> Report:
    return Report(title=plan.title, plan=plan, created=datetime.now(UTC), **parts)


def assemble(report: Report, crew: Crew) -> Report:
    """Safe to call again after parts have been changed."""
    numbers: dict[str, int] = {}
    parts = {name: _numbered(getattr(report, name), numbers) for name in READING_ORDER}
    report = report.model_copy(update=parts)
    excerpts = crew.ledger.get(numbers)
    caveats = [
        f"{source.title}: {caveat}"
        for source in (*(file.source for file in crew.library.files), *(e.source for e in excerpts))
        for caveat in source.caveats
    ]
    report = _without_stray_figures(report, [*_unanswered(report.plan), *caveats])
    checked = report.claims

    def resting(claims: Sequence[Claim]) -> tuple[Claim, ...]:
        return tuple(claim if claim.verdict else _resting(claim, checked) for claim in claims)

    return report.model_copy(
        update={
            "summary": resting(report.summary),
            "sections": tuple(s.model_copy(update={"claims": resting(s.claims)}) for s in report.sections),
            "recommendations": resting(report.recommendations),
            "passages": tuple(excerpt.passage for excerpt in excerpts),
            "sources": tuple(_sources(excerpts, report.claims)),
            "gaps": tuple(dict.fromkeys((*_unanswered(report.plan), *report.gaps, *caveats))),
            "failures": tuple(crew.library.failures),
            "confidence": confidence(report),
            "models": crew.model_names,
            "usage": crew.usage,
        }
    )


def _without_stray_figures(report: Report, by_code: Sequence[str]) -> Report:
    """Text that cites nothing may repeat a figure of the question or of a checked claim, and no other."""
    vouched = [
        report.plan.question,
        *by_code,
        *(claim.text for claim in report.claims if claim.verdict == "verified"),
    ]

    def marked(text: str) -> str:
        return text + STRAY if stray_figures(text, vouched) and not text.endswith(STRAY) else text

    return report.model_copy(
        update={
            "title": marked(report.title),
            "sections": tuple(s.model_copy(update={"heading": marked(s.heading)}) for s in report.sections),
            "tables": tuple(
                t.model_copy(update={"title": marked(t.title), "section": marked(t.section)})
                for t in report.tables
            ),
            "debates": tuple(d.model_copy(update={"reasoning": marked(d.reasoning)}) for d in report.debates),
            "gaps": tuple(marked(gap) for gap in report.gaps if filled(gap)),
            "next_questions": tuple(q for q in report.next_questions if not stray_figures(q, vouched)),
        }
    )


def _numbered(part: Any, numbers: dict[str, int]) -> Any:
    """A copy of any part of a report, its citations numbered by their passage's first appearance."""
    if isinstance(part, Citation):
        return part.model_copy(update={"number": numbers.setdefault(part.passage_id, len(numbers) + 1)})
    if isinstance(part, tuple):
        return tuple(_numbered(item, numbers) for item in part)
    if isinstance(part, BaseModel) and not isinstance(part, Tie | Figure):
        return part.model_copy(update={name: _numbered(value, numbers) for name, value in part})
    return part


def _unanswered(plan: Plan) -> Iterator[str]:
    for task in plan.tasks:
        if task.status != "done":
            yield f"{UNANSWERED.get(task.status, 'Research did not finish for')}: {task.question}"


def _resting(judgement: Claim, claims: Sequence[Claim]) -> Claim:
    """Point a judgement to the supported claims that share its passages, the closest in wording first."""
    passages = {citation.passage_id for citation in judgement.citations}
    words = set(terms(judgement.text))
    behind = [
        claim
        for claim in claims
        if claim.verdict != "unverified"
        and any(citation.passage_id in passages for citation in claim.citations)
    ]
    behind.sort(key=lambda claim: -len(words.intersection(terms(claim.text))))
    return judgement.model_copy(update={"rests_on": tuple(dict.fromkeys(claim.id for claim in behind))[:2]})


def _sources(excerpts: Sequence[Excerpt], claims: Sequence[Claim]) -> Iterator[Source]:
    """A source is corroborated when a verified claim cites both it and another publisher."""
    sources = {excerpt.source.id: excerpt.source for excerpt in excerpts}
    verified = [{c.source_id for c in claim.citations} for claim in claims if claim.verdict == "verified"]
    for source in sources.values():
        beside = {
            sources[id_].publisher for ids in verified if source.id in ids for id_ in ids if id_ in sources
        }
        others = beside - {source.publisher, None}
        yield corroborate(source, len(others)) if others else source
