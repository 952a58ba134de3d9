"""How a run changes status.

A run is queued again after a crash, a retry or a pause, and each time its attempt number rises. Every
write by a worker names its attempt, so one that was wrongly thought dead cannot also finish the run.
"""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any, NamedTuple

import sqlalchemy as sa

from core.schemas.errors import Culprit
from core.schemas.query import Plan, Query
from core.schemas.report import Report
from core.schemas.runs import Run, RunStatus
from core.store import conversations, reports
from core.store.columns import as_json
from core.store.tables import conversations as conversation_table
from core.store.tables import runs

CHECKPOINT_VERSION = 2
"""Raise it when a release cannot resume from the steps that the one before it stored."""

ACTIVE = (runs.c.status == "queued") | (runs.c.status == "running")
PAUSED = ("needs_review", "needs_answer")
WAITING = (*PAUSED, "needs_key")
_STOP_REQUESTS = sa.select(*runs.c["id", "attempt", "stop_requested"]).where(
    runs.c.id.in_(sa.bindparam("runs", expanding=True)), ACTIVE
)
_TICKETS = sa.select(
    *runs.c["id", "attempt", "pinned_to", "own_key"],
    conversation_table.c.owner,
    *runs.c["round", "needs_model", "checkpoint_version", "crashes"],
).join(conversation_table)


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
    fault: Culprit | None = None


NEEDS_KEY = Ending("needs_key", "This run uses your own key, which is never stored. Enter it again to go on.")


class Ticket(NamedTuple):
    """An unfinished run, as the queue and recovery need to know it."""

    attempt: Attempt
    placement: Placement
    owner: str
    round: int
    needs_model: bool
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
    return Assignment(
        owner=db.execute(_owner_of(row.conversation_id)).scalar_one(),
        conversation_id=row.conversation_id,
        turn=row.turn,
        query=Query.model_validate_json(row.query),
        plan=Plan.model_validate_json(row.plan) if row.plan else None,
        own_key=row.own_key,
        stop_requested=row.stop_requested,
    )


def end(db: sa.Connection, attempt: Attempt, ending: Ending) -> None:
    values: dict[str, Any] = {"status": ending.status, "message": ending.message, "fault": ending.fault}
    if ending.status not in WAITING:
        values["finished"] = datetime.now(UTC)
    if ending.plan:
        values["plan"] = as_json(ending.plan)
    update = runs.update().where(is_current(attempt)).values(values)
    row = db.execute(update.returning(runs.c.conversation_id, runs.c.query)).first()
    if row is None or (report := ending.report) is None:
        return
    reports.save(db, attempt.run_id, report)
    if report.debates and (challenged := Query.model_validate_json(row.query).challenge):
        reports.record_ruling(db, row.conversation_id, challenged, report.debates[0])
    conversations.follow_report(db, row.conversation_id, report.title)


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


def save_plan(db: sa.Connection, run_id: str, plan: Plan) -> None:
    db.execute(
        runs.update().where(runs.c.id == run_id, runs.c.status == "needs_review").values(plan=as_json(plan))
    )


def reopen_review(db: sa.Connection, run_id: str) -> bool:
    """Whether the run was stopped with its plan unapproved, and so now waits for review again."""
    cancelled = (runs.c.status == "stopped") & runs.c.plan.is_not(None) & ~runs.c.plan_approved
    waiting = {"status": "needs_review", "message": "The plan is ready for review.", "finished": None}
    return bool(db.execute(runs.update().where(runs.c.id == run_id, cancelled).values(waiting)).rowcount)


def requeue(db: sa.Connection, run: Run, placement: Placement) -> Attempt | None:
    """Queue a paused or ended run again. None if its status has changed, as after a double click."""
    values = {
        "status": "queued",
        "attempt": runs.c.attempt + 1,
        "queued": datetime.now(UTC),
        "round": next_round(db, run.conversation_id),
        "finished": None,
        "message": "",
        "fault": None,
        "crashes": 0,
        "stop_requested": False,
        "query": as_json(run.query),
        "plan": as_json(run.plan) if run.plan else None,
        "plan_approved": run.plan is not None,
        **placement._asdict(),
    }
    update = runs.update().where(runs.c.id == run.id, runs.c.status == run.status).values(values)
    number = db.scalar(update.returning(runs.c.attempt))
    return Attempt(run.id, number) if number else None


def next_round(db: sa.Connection, conversation_id: str) -> int:
    """The round now being started, or the first after it in which the conversation's owner has no run."""
    waiting = runs.c.status == "queued"
    current = db.scalar(sa.select(sa.func.min(runs.c.round)).where(waiting, runs.c.pinned_to.is_(None)))
    same_owner = conversation_table.c.owner == _owner_of(conversation_id).correlate(None).scalar_subquery()
    last = db.scalar(sa.select(sa.func.max(runs.c.round)).join(conversation_table).where(waiting, same_owner))
    return max(current or 1, (last or 0) + 1)


def _owner_of(conversation_id: str) -> sa.Select[Any]:
    return sa.select(conversation_table.c.owner).where(conversation_table.c.id == conversation_id)


def ticket(db: sa.Connection, attempt: Attempt) -> Ticket:
    return _ticket(db.execute(_TICKETS.where(is_current(attempt))).one())


def unfinished(db: sa.Connection) -> list[Ticket]:
    return [_ticket(row) for row in db.execute(_TICKETS.where(ACTIVE).order_by(runs.c.queued))]


def _ticket(row: Sequence[Any]) -> Ticket:
    run_id, number, pinned_to, own_key, *rest = row
    return Ticket(Attempt(run_id, number), Placement(pinned_to, own_key), *rest)


def take_over(db: sa.Connection, attempt: Attempt, pinned_to: str | None = None) -> Attempt | None:
    """None if another worker did so first, or the run has ended after all."""
    crashes = runs.c.crashes + sa.case((runs.c.status == "running", 1), else_=0)
    update = runs.update().where(is_current(attempt)).values(pinned_to=pinned_to)
    # It keeps its round, which comes before that of any run queued since it started.
    changed = db.execute(update.values(status="queued", attempt=attempt.number + 1, crashes=crashes))
    return Attempt(attempt.run_id, attempt.number + 1) if changed.rowcount else None
