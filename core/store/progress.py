"""What a run writes as it works: events, ledger and finished steps."""

import time
from collections.abc import Sequence
from typing import NamedTuple

import sqlalchemy as sa

from core.schemas.events import Event, Usage
from core.schemas.evidence import Excerpt
from core.schemas.record import content_id
from core.store.attempts import ACTIVE, CHECKPOINT_VERSION, Attempt
from core.store.columns import as_json
from core.store.database import put
from core.store.tables import events, ledger, runs, steps

_KEYS_PER_QUERY = 5000
_OUTPUT = ("agent_text", "tool_call", "tool_result")
# Built once, because every batch runs them and building takes longer than running.
_LOCK_RUN = (
    sa.select(*runs.c["last_position", "usage", "retries", "size"])
    .where(runs.c.id == sa.bindparam("run"), runs.c.attempt == sa.bindparam("number"), ACTIVE)
    .with_for_update()
)
_ADD_EVENTS = events.insert()
_LEDGER_END = sa.select(sa.func.max(ledger.c.position)).where(ledger.c.run_id == sa.bindparam("run"))
_UPDATE_RUN = runs.update().where(runs.c.id == sa.bindparam("run"))
_STORED_KEYS = sa.select(events.c.key).where(
    events.c.run_id == sa.bindparam("run"), events.c.key.in_(sa.bindparam("keys", expanding=True))
)


class Superseded(Exception):
    """The run was deleted, or belongs to a later attempt."""


class EventRow(NamedTuple):
    key: str
    json: str
    usage: Usage | None = None

    @classmethod
    def of(cls, event: Event) -> "EventRow":
        usage = Usage.model_validate(event.data) if event.kind == "agent_finished" else None
        return cls(content_id(event.key), as_json(event), usage)


def append(
    db: sa.Connection,
    attempt: Attempt,
    new_events: Sequence[EventRow],
    excerpts: Sequence[tuple[str, str]] = (),
    results: Sequence[tuple[str, str]] = (),
) -> Usage:
    """Store events, (passage id, JSON) and (step, result) pairs, each once. Returns the usage added.

    The run's row stays locked until the commit, so positions become visible in order and a reader that
    asks for what follows a position misses nothing.
    """
    run_id = attempt.run_id
    run = db.execute(_LOCK_RUN, {"run": run_id, "number": attempt.number}).first()
    if run is None:
        raise Superseded
    unseen = _unseen(db, run_id, new_events)
    if unseen:
        rows = [
            {"run_id": run_id, "position": position, "key": event.key, "event": event.json}
            | {"attempt": run.retries + 1}
            for position, event in enumerate(unseen, run.last_position + 1)
        ]
        db.execute(_ADD_EVENTS, rows)
    if excerpts:
        start = db.scalar(_LEDGER_END, {"run": run_id}) or 0
        rows = [
            {"run_id": run_id, "passage_id": passage_id, "position": position, "excerpt": json}
            for position, (passage_id, json) in enumerate(excerpts, start + 1)
        ]
        put(db, ledger, rows, replace=False)
    if results:
        rows = [{"run_id": run_id, "name": name, "result": result} for name, result in dict(results).items()]
        put(db, steps, rows, replace=True)
    added = sum((event.usage for event in unseen if event.usage), Usage())
    written = [*(event.json for event in unseen), *(json for _, json in (*excerpts, *results))]
    totals = {
        "size": run.size + sum(map(len, written)),
        "last_position": run.last_position + len(unseen),
        "usage": as_json(Usage.model_validate_json(run.usage) + added),
        **({"crashes": 0} if results else {}),
    }
    db.execute(_UPDATE_RUN, {"run": run_id, **totals})
    return added


def _unseen(db: sa.Connection, run_id: str, batch: Sequence[EventRow]) -> list[EventRow]:
    unseen: dict[str, EventRow] = {}
    for event in batch:
        unseen.setdefault(event.key, event)
    keys = list(unseen)
    for start in range(0, len(keys), _KEYS_PER_QUERY):
        for key in db.scalars(_STORED_KEYS, {"run": run_id, "keys": keys[start : start + _KEYS_PER_QUERY]}):
            del unseen[key]
    return list(unseen.values())


def events_after(db: sa.Connection, run_id: str, position: int) -> list[Event]:
    later = sa.select(*events.c["position", "attempt", "event"]).where(
        events.c.run_id == run_id, events.c.position > position
    )
    return [
        Event.model_validate_json(row.event).model_copy(
            update={"position": row.position, "attempt": row.attempt}
        )
        for row in db.execute(later.order_by(events.c.position))
    ]


def forget_cut_output(db: sa.Connection, run_id: str) -> None:
    """Drop what unfinished agents had said, or the trace would join it to the end of their next answer."""
    told = events_after(db, run_id, 0)
    cut = _cut_steps(told)
    stale = [e for e in told if e.step in cut and e.kind in _OUTPUT and e.attempt == told[-1].attempt]
    _change_events(db, events.delete(), run_id, stale)


def is_outdated(db: sa.Connection, run_id: str) -> bool:
    """Whether its steps were stored by a release whose pipeline had others."""
    version = db.scalar(sa.select(runs.c.checkpoint_version).where(runs.c.id == run_id))
    return bool(version != CHECKPOINT_VERSION)


def begin_again(db: sa.Connection, attempt: Attempt, *, afresh: bool) -> None:
    """Open a new attempt in the trace. What failed stays, and what is done again is told again."""
    run_id = attempt.run_id
    told = events_after(db, run_id, 0)
    if afresh:
        db.execute(steps.delete().where(steps.c.run_id == run_id))
        db.execute(ledger.delete().where(ledger.c.run_id == run_id))
    this = runs.update().where(runs.c.id == run_id)
    db.execute(this.values(checkpoint_version=CHECKPOINT_VERSION))
    if all(event.kind == "guardrail" for event in told):
        return  # It had not begun.
    done = {event.step for event in told if event.kind == "task" and event.data["status"] == "done"}
    again = _cut_steps(told) | ({event.step for event in told if event.kind in ("task", "failure")} - done)
    # An event is stored once for each key, so these give theirs up.
    retired = events.update().values(key=sa.cast(events.c.position, sa.Text) + "/retired")
    _change_events(db, retired, run_id, [event for event in told if afresh or event.step in again])
    number = db.execute(this.values(retries=runs.c.retries + 1).returning(runs.c.retries)).scalar_one() + 1
    text = f"Attempt {number} starts {'afresh' if afresh else 'from the last finished step'}."
    opening = Event(
        key=f"attempt/{number}",
        kind="attempt",
        agent="Orchestrator",
        step="input-attempt",
        at=time.time(),
        text=text,
    )
    append(db, attempt, [EventRow.of(opening)])


def _cut_steps(told: Sequence[Event]) -> set[str]:
    """Those whose agent was last heard of at work, or failing."""
    last = {event.step: event for event in told if event.kind in ("agent_started", "agent_finished")}
    return {step for step, event in last.items() if event.kind == "agent_started" or event.text}


def _change_events(
    db: sa.Connection, change: sa.Update | sa.Delete, run_id: str, which: Sequence[Event]
) -> None:
    if which:
        one = (events.c.run_id == run_id) & (events.c.position == sa.bindparam("at"))
        db.execute(change.where(one), [{"at": event.position} for event in which])


def finished_steps(db: sa.Connection, run_id: str) -> dict[str, str]:
    return {row.name: row.result for row in db.execute(sa.select(steps).where(steps.c.run_id == run_id))}


def evidence(db: sa.Connection, conversation_id: str) -> tuple[Excerpt, ...]:
    """The ledgers of all the conversation's runs, in the order found, each passage once."""
    found = sa.select(ledger.c.passage_id, ledger.c.excerpt).join(runs)
    rows = db.execute(
        found.where(runs.c.conversation_id == conversation_id).order_by(runs.c.turn, ledger.c.position)
    )
    return tuple(map(Excerpt.model_validate_json, {row.passage_id: row.excerpt for row in rows}.values()))
