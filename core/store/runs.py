"""Storing a question, and reading runs as the service shows them. `attempts` moves a run along."""

import secrets
from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa

from core.schemas.errors import FootnoteError, NotFound
from core.schemas.events import Usage
from core.schemas.query import Plan, Query
from core.schemas.report import Report
from core.schemas.runs import Run
from core.store import conversations
from core.store.attempts import ACTIVE, CHECKPOINT_VERSION, Attempt, Placement, next_round
from core.store.columns import as_json
from core.store.tables import conversations as conversation_table
from core.store.tables import links, reports, runs, uploads

_WHOLE = sa.select(runs, reports.c.report, links.c.token).select_from(
    runs.join(conversation_table).outerjoin(reports).outerjoin(links)
)
# Built once, because readers poll them and building takes longer than running.
_IS_OWNED = (runs.c.id == sa.bindparam("run")) & (conversation_table.c.owner == sa.bindparam("owner"))
_OWNED_RUN = _WHOLE.where(_IS_OWNED)
_OWNED_ID = sa.select(runs.c.id).join(conversation_table).where(_IS_OWNED)
_FILE_NAMES = (
    sa.select(uploads.c.name).where(uploads.c.run_id == sa.bindparam("run")).order_by(uploads.c.position)
)
_MISSING = "This run does not exist, or belongs to someone else."


def add(
    db: sa.Connection, conversation_id: str, query: Query, fingerprint: str, placement: Placement
) -> Attempt:
    turn = conversations.next_turn(db, conversation_id)
    if db.scalar(sa.select(runs.c.id).where(runs.c.conversation_id == conversation_id, ACTIVE)):
        raise FootnoteError("This conversation is still working on a question. Wait for it, or stop it.")
    run_id, now = secrets.token_hex(12), datetime.now(UTC)
    values = {
        "id": run_id,
        "conversation_id": conversation_id,
        "turn": turn,
        "status": "queued",
        "created": now,
        "queued": now,
        "query": as_json(query),
        "round": next_round(db, conversation_id),
        "needs_model": query.use_model,
        "fingerprint": fingerprint,
        "checkpoint_version": CHECKPOINT_VERSION,
        **placement._asdict(),
    }
    db.execute(runs.insert(), values)
    conversations.reindex(db, conversation_id)
    return Attempt(run_id, 1)


def require(db: sa.Connection, owner: str, run_id: str) -> None:
    if db.scalar(_OWNED_ID, {"run": run_id, "owner": owner}) is None:
        raise NotFound(_MISSING)


def get(db: sa.Connection, owner: str, run_id: str) -> Run:
    row = db.execute(_OWNED_RUN, {"run": run_id, "owner": owner}).first()
    if row is None:
        raise NotFound(_MISSING)
    return _run(db, row)


def turns(db: sa.Connection, conversation_id: str) -> list[Run]:
    rows = db.execute(_WHOLE.where(runs.c.conversation_id == conversation_id).order_by(runs.c.turn))
    return [_run(db, row) for row in rows.all()]


def earlier_reports(db: sa.Connection, conversation_id: str, turn: int) -> tuple[Report, ...]:
    before = (runs.c.conversation_id == conversation_id) & (runs.c.turn < turn)
    found = db.scalars(sa.select(reports.c.report).join(runs).where(before).order_by(runs.c.turn))
    return tuple(map(Report.model_validate_json, found))


def unanswered(db: sa.Connection, conversation_id: str, turn: int) -> tuple[str, ...]:
    """The questions before this turn that were asked since the last report."""
    before = (runs.c.conversation_id == conversation_id) & (runs.c.turn < turn)
    reported = db.scalar(sa.select(sa.func.max(runs.c.turn)).join(reports).where(before)) or 0
    since = db.scalars(sa.select(runs.c.query).where(before, runs.c.turn > reported).order_by(runs.c.turn))
    queries = map(Query.model_validate_json, since)
    return tuple(query.text for query in queries if not (query.work or query.challenge))


def last_on_own_key(db: sa.Connection, conversation_id: str) -> Query | None:
    """The query of the last turn that needed a model, if it had the visitor's own key."""
    asked = sa.select(runs.c.query, runs.c.own_key).where(
        runs.c.conversation_id == conversation_id, runs.c.needs_model
    )
    last = db.execute(asked.order_by(runs.c.turn.desc()).limit(1)).first()
    return Query.model_validate_json(last.query) if last and last.own_key else None


def answered(db: sa.Connection, owner: str, fingerprint: str, since: datetime) -> Run | None:
    """Only opening questions count: "and in 2023?" means something else in every conversation."""
    same = _WHOLE.where(
        runs.c.fingerprint == fingerprint,
        conversation_table.c.owner == owner,
        runs.c.turn == 1,
        runs.c.status == "completed",
        runs.c.created >= since,
    )
    row = db.execute(same.order_by(runs.c.created.desc()).limit(1)).first()
    return _run(db, row) if row else None


def _run(db: sa.Connection, row: sa.Row[Any]) -> Run:
    return Run(
        id=row.id,
        conversation_id=row.conversation_id,
        query=Query.model_validate_json(row.query),
        status=row.status,
        created=row.created,
        finished=row.finished,
        message=row.message,
        fault=row.fault,
        own_key=row.own_key,
        files=tuple(db.scalars(_FILE_NAMES, {"run": row.id})),
        plan=Plan.model_validate_json(row.plan) if row.plan else None,
        report=Report.model_validate_json(row.report) if row.report else None,
        usage=Usage.model_validate_json(row.usage),
        queue_place=_place(db, row) if row.status == "queued" else None,
        share_token=row.token,
    )


def _place(db: sa.Connection, row: sa.Row[Any]) -> int:
    """1 for the next to start. A pinned run waits only behind those pinned to the same worker."""
    ahead = sa.select(sa.func.count()).where(
        runs.c.status == "queued",
        (runs.c.round < row.round) | ((runs.c.round == row.round) & (runs.c.queued < row.queued)),
        runs.c.pinned_to == row.pinned_to,
        runs.c.needs_model == row.needs_model,
    )
    return db.execute(ahead).scalar_one() + 1
