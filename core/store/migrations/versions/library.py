"""Keep each of an owner's files once, and add the library."""

import hashlib
import json

import sqlalchemy as sa
from alembic import op

revision = "library"
down_revision = "first_tables"

_OLD_UPLOADS = """
SELECT old_uploads.run_id, position, name, owner FROM old_uploads
JOIN runs ON runs.id = old_uploads.run_id JOIN conversations ON conversations.id = runs.conversation_id
"""
_OLD_FILE = "SELECT content, document FROM old_uploads WHERE run_id = :run_id AND position = :position"


def upgrade() -> None:
    op.rename_table("uploads", "old_uploads")
    files = op.create_table(
        "files",
        sa.Column("id", sa.Text(), primary_key=True),
        _part_of("owners", "owner"),
        *(
            sa.Column(name, sa.Text(), nullable=False)
            for name in ("name", "checksum", "reader_version", "source_id")
        ),
        sa.Column("size", sa.BigInteger(), nullable=False),
        sa.Column("content", sa.LargeBinary(), nullable=False),
        sa.Column("document", sa.Text(), nullable=False),
        sa.Index("files_by_owner", "owner", "checksum", "size"),
    )
    uploads = op.create_table(
        "uploads",
        _part_of("runs", "run_id", primary_key=True),
        sa.Column("position", sa.Integer(), primary_key=True),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("source_id", sa.Text(), nullable=False),
        sa.Column("file_id", sa.Text(), sa.ForeignKey("files.id", ondelete="SET NULL")),
        sa.Index("uploads_by_file", "file_id"),
        sa.Index("uploads_by_source", "source_id"),
    )
    _move_uploads(files, uploads)
    op.drop_table("old_uploads")
    _add_library()


def _move_uploads(files: sa.Table, uploads: sa.Table) -> None:
    """One file at a time, so that memory does not grow with the database."""
    db, moved = op.get_bind(), set()
    for run_id, position, name, owner in db.execute(sa.text(_OLD_UPLOADS)).all():
        place = {"run_id": run_id, "position": position}
        content, document = db.execute(sa.text(_OLD_FILE), place).one()
        checksum = hashlib.sha256(content).hexdigest()
        file_id = hashlib.sha256("\t".join((owner, name, checksum)).encode()).hexdigest()[:24]
        known_as = {"name": name, "source_id": json.loads(document)["source"]["id"]}
        if file_id not in moved:
            moved.add(file_id)
            file = {"id": file_id, "owner": owner, "checksum": checksum, "reader_version": "1"}
            body = {"size": len(content) + len(document), "content": content, "document": document}
            db.execute(files.insert(), file | known_as | body)
        db.execute(uploads.insert(), place | known_as | {"file_id": file_id})


def _add_library() -> None:
    op.create_table(
        "library",
        _part_of("files", "id", primary_key=True),
        sa.Column("added", sa.DateTime(), nullable=False),
        sa.Column("company", sa.Text(), nullable=False),
        sa.Column("form", sa.Text(), nullable=False),
        sa.Column("period_end", sa.Date()),
        sa.Column("corrected", sa.Boolean(), nullable=False),
        sa.Column("url", sa.Text()),
        sa.Column("pages", sa.Integer()),
        sa.Column("passages", sa.Integer(), nullable=False),
    )
    op.create_table(
        "collections",
        _part_of("library", "file_id", primary_key=True),
        sa.Column("name", sa.Text(), primary_key=True),
    )
    op.create_table(
        "passages",
        _part_of("library", "file_id", primary_key=True),
        sa.Column("number", sa.Integer(), primary_key=True),
        sa.Column("passage", sa.Text(), nullable=False),
    )
    op.create_table(
        "postings",
        _part_of("library", "file_id", primary_key=True),
        sa.Column("term", sa.Text(), primary_key=True),
        sa.Column("hits", sa.LargeBinary(), nullable=False),
        sqlite_with_rowid=False,
    )


def _part_of(table: str, name: str, *, primary_key: bool = False) -> sa.Column[str]:
    parent = sa.ForeignKey(f"{table}.id", ondelete="CASCADE")
    return sa.Column(name, sa.Text(), parent, primary_key=primary_key, nullable=False)
