"""How a run changes status.

A run is queued again after a crash, a retry or a pause, and each time its attempt number rises. Every
write by a worker names its attempt, so one that was wrongly thought dead cannot also finish the run.
"""

from datetime import UTC, datetime
from typing import Any, NamedTuple

import sqlalchemy as sa

from core.schemas.query import Plan, Query
from core.schemas.report import Report
from core.schemas.runs import Run, RunStatus
from core.store import conversations
from core.store.columns import as_json
from core.store.tables import conversations as conversation_table
from core.store.tables import events, reports, runs, steps

CHECKPOINT_VERSION = 1
"""Raise it when a release cannot resume from the steps that the one before it stored."""
REPORT_FORMAT = 1

ACTIVE = (runs.c.status == "queued") | (runs.c.status == "running")
WAITING = ("needs_review", "needs_answer", "needs_key")
_STOP_REQUESTS = sa.select(*runs.c["id", "attempt", "stop_requested"]).where(
    runs.c.id.in_(sa.bindparam("runs", expanding=True)), ACTIVE
)


class Attempt(NamedTuple):
    run_id: str
    number: int


class Placement(NamedTuple):
    pinned_to: str | None = None
    own_key: bool = False


class Assignment(NamedTuple):
    """What a worker learns when it starts an attempt."""

    owner: str
    conversation_id: str
    turn: int
    query: Query
    plan: Plan | None
    own_key: bool
    stop_requested: bool


class Ending(NamedTuple):
    status: RunStatus
    message: str = ""
    report: Report | None = None
    plan: Plan | None = None


NEEDS_KEY = Ending("needs_key", "This run uses your own key, which is never stored. Enter it again to go on.")


class Unfinished(NamedTuple):
    attempt: Attempt
    placement: Placement
    checkpoint_version: int
    crashes: int


def is_current(attempt: Attempt) -> sa.ColumnElement[bool]:
    return (runs.c.id == attempt.run_id) & (runs.c.attempt == attempt.number) & ACTIVE


def begin(db: sa.Connection, attempt: Attempt) -> Assignment | None:
    """None if the run was stopped, deleted or handed on while it waited."""
    start = runs.update().where(is_current(attempt), runs.c.status == "queued").values(status="running")
    row = db.execute(start.returning(runs)).first()
    if row is None:
        return None
    owner = sa.select(conversation_table.c.owner).where(conversation_table.c.id == row.conversation_id)
    return Assignment(
        owner=db.execute(owner).scalar_one(),
        conversation_id=row.conversation_id,
        turn=row.turn,
        query=Query.model_validate_json(row.query),
        plan=Plan.model_validate_json(row.plan) if row.plan else None,
        own_key=row.own_key,
        stop_requested=row.stop_requested,
    )


def end(db: sa.Connection, attempt: Attempt, ending: Ending) -> None:
    values: dict[str, Any] = {"status": ending.status, "message": ending.message}
    if ending.status not in WAITING:
        values["finished"] = datetime.now(UTC)
    if ending.plan:
        values["plan"] = as_json(ending.plan)
    if report := ending.report:
        values |= {"verified": report.quality.verified, "claims": len(report.claims)}
    update = runs.update().where(is_current(attempt)).values(values)
    row = db.execute(update.returning(runs.c.conversation_id, runs.c.turn)).first()
    if row is None or report is None:
        return
    summary = " ".join([report.title, *(claim.text for claim in report.summary), report.unchecked_answer])
    db.execute(reports.delete().where(reports.c.run_id == attempt.run_id))
    db.execute(
        reports.insert(),
        {"run_id": attempt.run_id, "format": REPORT_FORMAT, "summary": summary, "report": as_json(report)},
    )
    if row.turn == 1:
        conversations.suggest_title(db, row.conversation_id, report.title)
    conversations.reindex(db, row.conversation_id)


def request_stop(db: sa.Connection, run_id: str) -> None:
    """A running run is left to its worker, which reports what it has found."""
    this = runs.update().where(runs.c.id == run_id)
    idle = this.where(runs.c.status.in_(("queued", *WAITING)))
    db.execute(
        idle.values(status="stopped", message="Stopped while it was waiting.", finished=datetime.now(UTC))
    )
    db.execute(this.where(runs.c.status == "running").values(stop_requested=True))


def stop_requests(db: sa.Connection, run_ids: list[str]) -> dict[Attempt, bool]:
    """Whether each of these runs should stop. An attempt that is no longer current is absent."""
    rows = db.execute(_STOP_REQUESTS, {"runs": run_ids}).all()
    return {Attempt(row.id, row.attempt): row.stop_requested for row in rows}


def uses_own_key(db: sa.Connection, run_id: str) -> bool:
    return bool(db.scalar(sa.select(runs.c.own_key).where(runs.c.id == run_id)))


def requeue(db: sa.Connection, run: Run, placement: Placement) -> Attempt | None:
    """Queue a paused or ended run again. None if its status has changed, as after a double click."""
    values = {
        "status": "queued",
        "attempt": runs.c.attempt + 1,
        "queued": datetime.now(UTC),
        "finished": None,
        "message": "",
        "crashes": 0,
        "stop_requested": False,
        "query": as_json(run.query),
        "plan": as_json(run.plan) if run.plan else None,
        **placement._asdict(),
    }
    update = runs.update().where(runs.c.id == run.id, runs.c.status == run.status).values(values)
    row = db.execute(update.returning(runs.c.attempt, runs.c.checkpoint_version)).first()
    if row is None:
        return None
    # Resuming a run that found nothing would only replay its empty searches.
    if run.status == "no_evidence" or row.checkpoint_version != CHECKPOINT_VERSION:
        db.execute(steps.delete().where(steps.c.run_id == run.id))
        db.execute(events.delete().where(events.c.run_id == run.id))
        db.execute(runs.update().where(runs.c.id == run.id).values(checkpoint_version=CHECKPOINT_VERSION))
    return Attempt(run.id, row.attempt)


def unfinished(db: sa.Connection) -> list[Unfinished]:
    columns = runs.c["id", "attempt", "pinned_to", "own_key", "checkpoint_version", "crashes"]
    return [
        Unfinished(
            Attempt(r.id, r.attempt), Placement(r.pinned_to, r.own_key), r.checkpoint_version, r.crashes
        )
        for r in db.execute(sa.select(*columns).where(ACTIVE).order_by(runs.c.queued))
    ]


def take_over(db: sa.Connection, attempt: Attempt, pinned_to: str | None = None) -> Attempt | None:
    """None if another worker did so first, or the run has ended after all."""
    crashes = runs.c.crashes + sa.case((runs.c.status == "running", 1), else_=0)
    update = runs.update().where(is_current(attempt)).values(pinned_to=pinned_to)
    changed = db.execute(update.values(status="queued", attempt=attempt.number + 1, crashes=crashes))
    return Attempt(attempt.run_id, attempt.number + 1) if changed.rowcount else None
