"""Uploaded files, kept with what was read from them so that no file is read twice."""

import hashlib
import threading
from collections.abc import Sequence
from typing import NamedTuple

import sqlalchemy as sa
from cachetools import LRUCache

from core.schemas.evidence import Document
from core.schemas.runs import Upload
from core.store.columns import as_json
from core.store.tables import conversations, runs, uploads

_CACHED_JSON_CHARACTERS = 30_000_000


class ReadUpload(NamedTuple):
    upload: Upload
    digest: str
    document: Document
    json: str

    @classmethod
    def of(cls, upload: Upload, document: Document) -> "ReadUpload":
        return cls(upload, digest(upload), document, as_json(document))


class _Parsed(NamedTuple):
    document: Document
    size: int


_parsed = LRUCache[str, _Parsed](_CACHED_JSON_CHARACTERS, getsizeof=lambda parsed: parsed.size)
_parsed_lock = threading.Lock()


def digest(upload: Upload) -> str:
    """The name counts, because a document is cited by it."""
    hashed = hashlib.sha256(upload.name.encode(errors="replace") + b"\0")
    hashed.update(upload.content)
    return hashed.hexdigest()


def add(db: sa.Connection, run_id: str, files: Sequence[ReadUpload]) -> None:
    for position, file in enumerate(files):
        row = {"run_id": run_id, "position": position, "digest": file.digest, "document": file.json}
        db.execute(uploads.insert(), row | {"name": file.upload.name, "content": file.upload.content})
        _remember(file.digest, _Parsed(file.document, len(file.json)))


def already_read(db: sa.Connection, owner: str, upload: Upload) -> ReadUpload | None:
    """Looks only at the owner's uploads: a quick answer must not reveal that someone else has the file."""
    key = digest(upload)
    mine = sa.select(uploads.c.document).select_from(uploads.join(runs).join(conversations))
    json = db.scalar(mine.where(uploads.c.digest == key, conversations.c.owner == owner).limit(1))
    return ReadUpload(upload, key, _recall(key) or Document.model_validate_json(json), json) if json else None


def documents(db: sa.Connection, conversation_id: str, turn: int) -> tuple[Document, ...]:
    """Every file of the conversation up to this turn, once."""
    so_far = (runs.c.conversation_id == conversation_id) & (runs.c.turn <= turn)
    listed = sa.select(uploads.c.digest, uploads.c.run_id).join(runs).where(so_far)
    rows = db.execute(listed.order_by(runs.c.turn, uploads.c.position))
    run_ids = {row.digest: row.run_id for row in rows}
    return tuple(_recall(key) or _load(db, run_id, key) for key, run_id in run_ids.items())


def _load(db: sa.Connection, run_id: str, key: str) -> Document:
    stored = sa.select(uploads.c.document).where(uploads.c.run_id == run_id, uploads.c.digest == key)
    json = db.execute(stored.limit(1)).scalar_one()
    document = Document.model_validate_json(json)
    _remember(key, _Parsed(document, len(json)))
    return document


def _recall(key: str) -> Document | None:
    with _parsed_lock:
        parsed = _parsed.get(key)
    return parsed.document if parsed else None


def _remember(key: str, parsed: _Parsed) -> None:
    if parsed.size <= _parsed.maxsize:
        with _parsed_lock:
            _parsed[key] = parsed
