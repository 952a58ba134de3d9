"""Stored reports, and the two things that change one later: a new name, and a debate's ruling."""

from collections.abc import Iterator

import sqlalchemy as sa

from core.checking.rulings import ruled
from core.schemas.report import Debate, Report
from core.store.columns import as_json
from core.store.database import put
from core.store.tables import reports, runs

FORMAT = 1
_SEARCHED = ("title", "heading", "text", "name", "unchecked_answer")
_NOT_IN_THE_BODY = {"plan", "passages", "removed", "corrections", "failures"}


def save(db: sa.Connection, run_id: str, report: Report) -> None:
    words = " ".join(dict.fromkeys(" ".join(_texts(report.model_dump(exclude=_NOT_IN_THE_BODY))).split()))
    json = as_json(report)
    replaced = sa.select(sa.func.length(reports.c.report)).where(reports.c.run_id == run_id)
    size = runs.c.size + len(json) - (db.scalar(replaced) or 0)
    tally = {"verified": report.quality.verified, "claims": len(report.claims), "size": size}
    db.execute(runs.update().where(runs.c.id == run_id).values(tally))
    put(db, reports, [{"run_id": run_id, "format": FORMAT, "summary": words, "report": json}], replace=True)


def of_conversation(db: sa.Connection, conversation_id: str) -> dict[str, Report]:
    """By run id, oldest first."""
    found = (
        sa.select(runs.c.id, reports.c.report).join(reports).where(runs.c.conversation_id == conversation_id)
    )
    return {row.id: Report.model_validate_json(row.report) for row in db.execute(found.order_by(runs.c.turn))}


def retitle(db: sa.Connection, conversation_id: str, title: str) -> None:
    """A conversation is named after its first report, so a new name goes to each version of that."""
    stored = of_conversation(db, conversation_id)
    for run_id, report in stored.items():
        if _is_version_of(report, next(iter(stored.values()))):
            save(db, run_id, report.model_copy(update={"title": title}))


def _is_version_of(report: Report, first: Report) -> bool:
    same = report.plan.question == first.plan.question or report.title in (first.title, first.plan.title)
    return report is first or (report.version > 1 and same)


def record_ruling(db: sa.Connection, conversation_id: str, claim_id: str, debate: Debate) -> None:
    for run_id, report in of_conversation(db, conversation_id).items():
        if (changed := ruled(report, claim_id, debate)) != report:
            save(db, run_id, changed)


def _texts(part: object) -> Iterator[str]:
    if isinstance(part, list | tuple):
        for item in part:
            yield from _texts(item)
    elif isinstance(part, dict):
        yield from (part[name] for name in _SEARCHED if isinstance(part.get(name), str))
        yield from _texts(list(part.values()))
