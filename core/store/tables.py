"""The tables as they are today. A change here needs a migration; a test compares the two."""

import sqlalchemy as sa

from core.store.columns import Moment, SafeText

metadata = sa.MetaData()


def _part_of(table: str) -> sa.ForeignKey:
    return sa.ForeignKey(f"{table}.id", ondelete="CASCADE")


def _run_id() -> sa.Column[str]:
    return sa.Column("run_id", SafeText, _part_of("runs"), primary_key=True)


owners = sa.Table(
    "owners",
    metadata,
    sa.Column("id", SafeText, primary_key=True),
    sa.Column("house_style", SafeText, nullable=False, default=""),
)

teams = sa.Table(
    "teams",
    metadata,
    sa.Column("owner", SafeText, _part_of("owners"), primary_key=True),
    sa.Column("name", SafeText, primary_key=True),
    sa.Column("definition", SafeText, nullable=False),
)

conversations = sa.Table(
    "conversations",
    metadata,
    sa.Column("id", SafeText, primary_key=True),
    sa.Column("owner", SafeText, _part_of("owners"), nullable=False),
    sa.Column("title", SafeText, nullable=False),
    sa.Column("renamed", sa.Boolean, nullable=False, default=False),
    sa.Column("updated", Moment, nullable=False),
    sa.Column("turns", sa.Integer, nullable=False, default=0),
    # Title, questions and summaries, case-folded here because SQLite folds only ASCII.
    sa.Column("words", SafeText, nullable=False, default=""),
    sa.Index("conversations_by_owner", "owner", "updated"),
)

runs = sa.Table(
    "runs",
    metadata,
    sa.Column("id", SafeText, primary_key=True),
    sa.Column("conversation_id", SafeText, _part_of("conversations"), nullable=False),
    sa.Column("turn", sa.Integer, nullable=False),
    sa.Column("status", SafeText, nullable=False),
    sa.Column("created", Moment, nullable=False),
    sa.Column("queued", Moment, nullable=False),
    sa.Column("finished", Moment),
    sa.Column("verified", sa.Integer, nullable=False, default=0),
    sa.Column("claims", sa.Integer, nullable=False, default=0),
    # The same for the same question about the same files.
    sa.Column("fingerprint", SafeText, nullable=False),
    # Raised whenever the run is queued again. Only the current attempt may write.
    sa.Column("attempt", sa.Integer, nullable=False, default=1),
    # Workers that died on this run since its last checkpoint.
    sa.Column("crashes", sa.Integer, nullable=False, default=0),
    sa.Column("checkpoint_version", sa.Integer, nullable=False),
    # The only worker that may execute it, if it depends on something in that worker's memory.
    sa.Column("pinned_to", SafeText),
    sa.Column("own_key", sa.Boolean, nullable=False, default=False),
    sa.Column("stop_requested", sa.Boolean, nullable=False, default=False),
    sa.Column("last_position", sa.Integer, nullable=False, default=0),
    sa.Column("usage", SafeText, nullable=False, default="{}"),
    sa.Column("message", SafeText, nullable=False, default=""),
    sa.Column("query", SafeText, nullable=False),
    sa.Column("plan", SafeText),
    sa.Index("runs_by_conversation", "conversation_id", "turn", unique=True),
    sa.Index("runs_by_status", "status", "queued"),
    sa.Index("runs_by_fingerprint", "fingerprint"),
)

reports = sa.Table(
    "reports",
    metadata,
    _run_id(),
    # The layout of the JSON, so that a migration can find the reports it has to rewrite.
    sa.Column("format", sa.Integer, nullable=False),
    sa.Column("summary", SafeText, nullable=False),
    sa.Column("report", SafeText, nullable=False),
)

uploads = sa.Table(
    "uploads",
    metadata,
    _run_id(),
    sa.Column("position", sa.Integer, primary_key=True),
    sa.Column("name", SafeText, nullable=False),
    sa.Column("digest", SafeText, nullable=False),
    sa.Column("document", SafeText, nullable=False),
    sa.Column("content", sa.LargeBinary, nullable=False),
    sa.Index("uploads_by_digest", "digest"),
)

ledger = sa.Table(
    "ledger",
    metadata,
    _run_id(),
    sa.Column("passage_id", SafeText, primary_key=True),
    sa.Column("position", sa.Integer, nullable=False),
    sa.Column("excerpt", SafeText, nullable=False),
)

steps = sa.Table(
    "steps",
    metadata,
    _run_id(),
    sa.Column("name", SafeText, primary_key=True),
    sa.Column("result", SafeText, nullable=False),
)

events = sa.Table(
    "events",
    metadata,
    _run_id(),
    sa.Column("position", sa.Integer, primary_key=True),
    # A hash of the event's key, which can be longer than an index allows.
    sa.Column("key", SafeText, nullable=False),
    sa.Column("event", SafeText, nullable=False),
    sa.Index("events_by_key", "run_id", "key", unique=True),
)

links = sa.Table(
    "links",
    metadata,
    _run_id(),
    sa.Column("token", SafeText, nullable=False),
    sa.Index("links_by_token", "token", unique=True),
)

# No foreign keys: deleting a conversation must not give its spending back.
spending = sa.Table(
    "spending",
    metadata,
    sa.Column("day", sa.Date, primary_key=True),
    sa.Column("owner", SafeText, primary_key=True),
    sa.Column("runs", sa.Integer, nullable=False),
    sa.Column("cost", sa.Double, nullable=False),
)

cache = sa.Table(
    "cache",
    metadata,
    sa.Column("key", SafeText, primary_key=True),
    sa.Column("expires", sa.Double, nullable=False),
    sa.Column("value", SafeText, nullable=False),
    sa.Index("cache_by_expiry", "expires"),
)

workers = sa.Table(
    "workers",
    metadata,
    sa.Column("id", SafeText, primary_key=True),
    sa.Column("checkpoint_version", sa.Integer, nullable=False),
    sa.Column("seen", sa.Double, nullable=False),
)
