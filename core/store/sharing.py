"""A later turn's report, without what it holds of the questions before it."""

from collections.abc import Sequence

from core.evidence.terms import terms
from core.schemas.query import Plan
from core.schemas.report import Report

HEADING = "Findings"
GAP = "Part of the question was not answered."


def on_its_own(report: Report, question: str, earlier: Sequence[str]) -> Report:
    """A follow-up is planned from a rewording that includes the earlier questions, so the plan goes.

    Any title or note that draws on those questions gives way to a plain one. The checked claims stay.
    """
    if not earlier:
        return report
    shown = [question, *(claim.text for claim in report.claims), *(p.content for p in report.passages)]
    private = set(terms(" ".join(earlier))) - set(terms(" ".join(shown)))
    openings = [_plain(text)[:60] for text in earlier if _plain(text) not in _plain(question)]

    def is_own(text: str) -> bool:
        return private.isdisjoint(terms(text)) and not any(start in _plain(text) for start in openings)

    def heading(text: str) -> str:
        return text if is_own(text) else HEADING

    title, plan = report.title if is_own(report.title) else question, report.plan
    parts = {
        "title": title,
        "plan": Plan(
            route=plan.route,
            question=question,
            title=title,
            entities=tuple(filter(is_own, plan.entities)),
            measures=plan.measures if report.rows else tuple(filter(is_own, plan.measures)),
        ),
        "sections": tuple(s.model_copy(update={"heading": heading(s.heading)}) for s in report.sections),
        "tables": tuple(
            table.model_copy(update={"title": heading(table.title), "section": heading(table.section)})
            for table in report.tables
        ),
        "gaps": tuple(dict.fromkeys(gap if is_own(gap) else GAP for gap in report.gaps)),
        "warnings": tuple(w if is_own(w) else "This report is incomplete." for w in report.warnings),
        "failures": tuple(f for f in report.failures if is_own(f"{f.name} {f.reason}")),
        "next_questions": (),
        "rounds": (),
        "scores": report.scores and report.scores.model_copy(update={"weak_areas": ()}),
    }
    return report.model_copy(update=parts)


def _plain(text: str) -> str:
    return " ".join(text.casefold().split()).rstrip("?.! ")
