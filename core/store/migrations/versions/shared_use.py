"""Add what a fair queue, a quota, retries and a fuller search need to know of runs, events and cache."""

import hashlib
import json
from collections.abc import Iterator

import sqlalchemy as sa
from alembic import op

revision = "shared_use"
down_revision = "library"

_PLAN_ACCEPTED = hashlib.sha256(b"input-plan/guardrail\0").hexdigest()[:16]
_SIZED = {"events": "event", "ledger": "excerpt", "steps": "result", "reports": "report"}
_BODY = ("sections", "rows", "debates", "insights", "recommendations", "conclusion", "metrics")


def upgrade() -> None:
    op.add_column("runs", sa.Column("plan_approved", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("runs", sa.Column("fault", sa.Text()))
    op.add_column("runs", sa.Column("retries", sa.Integer(), nullable=False, server_default="0"))
    op.add_column("runs", sa.Column("round", sa.Integer(), nullable=False, server_default="1"))
    op.add_column("runs", sa.Column("needs_model", sa.Boolean(), nullable=False, server_default=sa.true()))
    op.add_column("runs", sa.Column("size", sa.BigInteger(), nullable=False, server_default="0"))
    accepted = f"SELECT 1 FROM events WHERE run_id = runs.id AND key = '{_PLAN_ACCEPTED}'"
    sizes = (
        f"(SELECT coalesce(sum(length({column})), 0) FROM {table} WHERE run_id = runs.id)"
        for table, column in _SIZED.items()
    )
    # Release 0.1.0 dropped the events of a run that found nothing, and with them the plan's acceptance.
    approved = f"plan IS NOT NULL AND (status NOT IN ('needs_review', 'stopped') OR EXISTS ({accepted}))"
    op.execute(f"UPDATE runs SET plan_approved = ({approved}), size = {' + '.join(sizes)}")
    op.execute("UPDATE runs SET fault = 'team' WHERE message LIKE 'The team cannot run.%'")
    op.add_column("events", sa.Column("attempt", sa.Integer(), nullable=False, server_default="1"))

    op.add_column("cache", sa.Column("size", sa.Integer(), nullable=False, server_default="0"))
    op.add_column("cache", sa.Column("conversation_id", sa.Text()))
    op.execute("UPDATE cache SET size = length(value)")
    op.drop_index("cache_by_expiry", "cache")
    op.create_index("cache_by_expiry", "cache", ["expires", "size", "key"])
    op.create_index("cache_by_conversation", "cache", ["conversation_id"])
    _index_bodies()


def _index_bodies() -> None:
    db = op.get_bind()
    for run_id, conversation_id in db.execute(sa.text("SELECT id, conversation_id FROM runs")).all():
        run = {"run": run_id, "conversation": conversation_id}
        report = json.loads(db.scalar(sa.text("SELECT report FROM reports WHERE run_id = :run"), run) or "{}")
        names = db.scalars(sa.text("SELECT name FROM uploads WHERE run_id = :run"), run)
        body = _words(" ".join(_texts([report.get(part) for part in _BODY])))
        db.execute(
            sa.text("UPDATE reports SET summary = summary || ' ' || :body WHERE run_id = :run"),
            run | {"body": body},
        )
        db.execute(
            sa.text("UPDATE conversations SET words = words || ' ' || :words WHERE id = :conversation"),
            run | {"words": _words(" ".join([body, *names]))},
        )


def _texts(part: object) -> Iterator[str]:
    if isinstance(part, list):
        for item in part:
            yield from _texts(item)
    elif isinstance(part, dict):
        yield from (str(part[name]) for name in ("text", "heading", "name") if name in part)
        yield from _texts(list(part.values()))


def _words(text: str) -> str:
    return " ".join(dict.fromkeys(text.replace("\0", " ").casefold().split()))
