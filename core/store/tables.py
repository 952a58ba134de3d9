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
    # Each word of its title, questions, file names and reports, case-folded: SQLite folds only ASCII.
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
    sa.Column("plan_approved", sa.Boolean, nullable=False, server_default=sa.false()),
    sa.Column("fault", SafeText),
    # How often it began again where its owner could see it. A takeover after a crash does not count.
    sa.Column("retries", sa.Integer, nullable=False, server_default="0"),
    # The queue goes round its owners, taking one run of each in a round.
    sa.Column("round", sa.Integer, nullable=False, server_default="1"),
    sa.Column("needs_model", sa.Boolean, nullable=False, server_default=sa.true()),
    # Of its events, ledger, steps and report, for the quota.
    sa.Column("size", sa.BigInteger, nullable=False, server_default="0"),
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
    # Each of its words once, for History's search.
    sa.Column("summary", SafeText, nullable=False),
    sa.Column("report", SafeText, nullable=False),
)

# Each is stored once for its owner, and stays while it is in their library or a run has it.
files = sa.Table(
    "files",
    metadata,
    sa.Column("id", SafeText, primary_key=True),
    sa.Column("owner", SafeText, _part_of("owners"), nullable=False),
    sa.Column("name", SafeText, nullable=False),
    # Of the content alone.
    sa.Column("checksum", SafeText, nullable=False),
    sa.Column("reader_version", SafeText, nullable=False),
    sa.Column("source_id", SafeText, nullable=False),
    # Of the content and what was read from it, for the quota.
    sa.Column("size", sa.BigInteger, nullable=False),
    sa.Column("content", sa.LargeBinary, nullable=False),
    sa.Column("document", SafeText, nullable=False),
    # SQLite would walk through a file's bytes to reach a column that stands after them.
    sa.Index("files_by_owner", "owner", "checksum", "size"),
)

uploads = sa.Table(
    "uploads",
    metadata,
    _run_id(),
    sa.Column("position", sa.Integer, primary_key=True),
    sa.Column("name", SafeText, nullable=False),
    # What the run's report cites it by. A later reading of the file may have another.
    sa.Column("source_id", SafeText, nullable=False),
    sa.Column("file_id", SafeText, sa.ForeignKey("files.id", ondelete="SET NULL")),
    sa.Index("uploads_by_file", "file_id"),
    sa.Index("uploads_by_source", "source_id"),
)

library = sa.Table(
    "library",
    metadata,
    sa.Column("id", SafeText, _part_of("files"), primary_key=True),
    sa.Column("added", Moment, nullable=False),
    sa.Column("company", SafeText, nullable=False),
    sa.Column("form", SafeText, nullable=False),
    sa.Column("period_end", sa.Date),
    sa.Column("corrected", sa.Boolean, nullable=False, default=False),
    sa.Column("url", SafeText),
    sa.Column("pages", sa.Integer),
    sa.Column("passages", sa.Integer, nullable=False),
)

collections = sa.Table(
    "collections",
    metadata,
    sa.Column("file_id", SafeText, _part_of("library"), primary_key=True),
    sa.Column("name", SafeText, primary_key=True),
)

passages = sa.Table(
    "passages",
    metadata,
    sa.Column("file_id", SafeText, _part_of("library"), primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("passage", SafeText, nullable=False),
)

postings = sa.Table(
    "postings",
    metadata,
    sa.Column("file_id", SafeText, _part_of("library"), primary_key=True),
    sa.Column("term", SafeText, primary_key=True),
    sa.Column("hits", sa.LargeBinary, nullable=False),
    sqlite_with_rowid=False,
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
    sa.Column("attempt", sa.Integer, nullable=False, server_default="1"),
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
    sa.Column("size", sa.Integer, nullable=False, server_default="0"),
    # The conversation that fetched it. Entries of release 0.1.0 name none.
    sa.Column("conversation_id", SafeText),
    sa.Index("cache_by_expiry", "expires", "size", "key"),
    sa.Index("cache_by_conversation", "conversation_id"),
)

workers = sa.Table(
    "workers",
    metadata,
    sa.Column("id", SafeText, primary_key=True),
    sa.Column("checkpoint_version", sa.Integer, nullable=False),
    sa.Column("seen", sa.Double, nullable=False),
)
