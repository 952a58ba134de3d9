"""An owner's files, each kept once with what was read from it, and the runs that they are attached to."""

import hashlib
import threading
from collections.abc import Sequence
from typing import NamedTuple

import sqlalchemy as sa
from cachetools import LRUCache

from core.schemas.errors import NotFound
from core.schemas.evidence import Document
from core.schemas.library import ANNUAL_FORMS
from core.schemas.runs import Upload
from core.sources.files import READER_VERSION
from core.store import search
from core.store.columns import as_json, storable
from core.store.tables import files, library, runs, uploads

_CACHED_JSON_CHARACTERS = 30_000_000
GONE = "The file was deleted, or belongs to someone else."


class ReadUpload(NamedTuple):
    upload: Upload
    document: Document
    json: str

    @classmethod
    def of(cls, upload: Upload, document: Document) -> "ReadUpload":
        return cls(upload, document, as_json(document))


class _Parsed(NamedTuple):
    document: Document
    size: int


_parsed = LRUCache[tuple[str, str], _Parsed](_CACHED_JSON_CHARACTERS, getsizeof=lambda parsed: parsed.size)
_parsed_lock = threading.Lock()


def checksum(upload: Upload) -> str:
    return hashlib.sha256(upload.content).hexdigest()


def id_of(owner: str, upload: Upload) -> str:
    """The name counts, because a document is cited by it.

    So does the owner: a quick answer must not reveal that someone else has the file.
    """
    return hashlib.sha256(storable("\t".join((owner, upload.name, checksum(upload)))).encode()).hexdigest()[
        :24
    ]


def reader_version(db: sa.Connection, file_id: str) -> str | None:
    version: str | None = db.scalar(sa.select(files.c.reader_version).where(files.c.id == file_id))
    return version


def already_read(db: sa.Connection, owner: str, upload: Upload) -> ReadUpload | None:
    """None for a new file, and for one that other readers than today's have read."""
    file_id = id_of(owner, upload)
    current = (files.c.id == file_id) & (files.c.reader_version == str(READER_VERSION))
    json = db.scalar(sa.select(files.c.document).where(current))
    if json is None:
        return None
    return ReadUpload(
        upload, _recall(file_id, str(READER_VERSION)) or Document.model_validate_json(json), json
    )


def keep(db: sa.Connection, owner: str, file: ReadUpload) -> str:
    """Stores the file, or its better reading, and returns its id. The owner's row must be locked."""
    file_id, upload = id_of(owner, file.upload), file.upload
    reading = {
        "reader_version": str(READER_VERSION),
        "source_id": file.document.source.id,
        "document": file.json,
        "size": len(upload.content) + len(file.json),
    }
    stored_version = reader_version(db, file_id)
    if stored_version is None:
        new = {"id": file_id, "owner": owner, "name": upload.name, "checksum": checksum(upload)}
        db.execute(files.insert(), new | reading | {"content": upload.content})
    elif stored_version != str(READER_VERSION):
        db.execute(files.update().where(files.c.id == file_id).values(reading))
        if db.scalar(sa.select(library.c.id).where(library.c.id == file_id)):
            search.save(db, file_id, search.index_of(file.document))
    _remember(file_id, str(READER_VERSION), _Parsed(file.document, len(file.json)))
    return file_id


def add(db: sa.Connection, owner: str, run_id: str, read: Sequence[ReadUpload]) -> None:
    for position, file in enumerate(read):
        place = {"run_id": run_id, "position": position, "file_id": keep(db, owner, file)}
        db.execute(uploads.insert(), place | {"name": file.upload.name, "source_id": file.document.source.id})


def documents(db: sa.Connection, conversation_id: str, turn: int) -> tuple[Document, ...]:
    """Every file of the conversation up to this turn, once."""
    so_far = (runs.c.conversation_id == conversation_id) & (runs.c.turn <= turn)
    listed = sa.select(files.c.id, files.c.reader_version).select_from(uploads.join(runs).join(files))
    rows = db.execute(listed.where(so_far).order_by(runs.c.turn, uploads.c.position)).all()
    return tuple(_as_corrected(db, row.id, _load(db, *row)) for row in dict.fromkeys(rows))


def outdated(db: sa.Connection, run_id: str) -> list[str]:
    """The ids of the run's files that other readers than today's have read."""
    attached = sa.select(files.c.id).join(uploads).where(uploads.c.run_id == run_id)
    return list(db.scalars(attached.where(files.c.reader_version != str(READER_VERSION))))


def content(db: sa.Connection, owner: str, file_id: str | None) -> Upload:
    mine = sa.select(files.c.name, files.c.content).where(files.c.id == file_id, files.c.owner == owner)
    row = db.execute(mine).first()
    if row is None:
        raise NotFound(GONE)
    return Upload(name=row.name, content=row.content)


def size(db: sa.Connection, owner: str, file_ids: Sequence[str]) -> int:
    """In bytes, as they were uploaded."""
    total = sa.select(sa.func.sum(sa.func.length(files.c.content)))
    return int(db.scalar(total.where(files.c.owner == owner, files.c.id.in_(file_ids))) or 0)


def first(db: sa.Connection, owner: str, run_id: str) -> Upload:
    opening = sa.select(uploads.c.file_id).where(uploads.c.run_id == run_id, uploads.c.position == 0)
    return content(db, owner, db.scalar(opening))


def original(db: sa.Connection, owner: str, source_id: str) -> Upload:
    """The file that is cited by this id, under today's reading or an earlier one."""
    mine = sa.select(files.c.id).where(files.c.owner == owner).limit(1)
    attached = db.scalar(mine.join(uploads).where(uploads.c.source_id == source_id))
    return content(db, owner, attached or db.scalar(mine.where(files.c.source_id == source_id)))


def delete_unused(db: sa.Connection, owner: str) -> None:
    """Those that are neither in the library nor attached to a run. The owner's row must be locked."""
    attached = sa.exists().where(uploads.c.file_id == files.c.id)
    delete(db, owner, ~attached & ~sa.exists().where(library.c.id == files.c.id))


def delete(db: sa.Connection, owner: str, which: sa.ColumnElement[bool]) -> None:
    deleting = files.delete().where(files.c.owner == owner, which)
    for file_id, version in db.execute(deleting.returning(files.c.id, files.c.reader_version)).all():
        with _parsed_lock:
            _parsed.pop((file_id, version), None)


def _as_corrected(db: sa.Connection, file_id: str, document: Document) -> Document:
    """What the owner says of a library file holds against what the reader made of its cover."""
    said = db.execute(sa.select(library).where(library.c.id == file_id, library.c.corrected)).first()
    if said is None:
        return document
    changes = {"entity": said.company or None}
    if said.form in ANNUAL_FORMS and said.period_end:
        changes["fiscal_year_end"] = said.period_end
    return document.model_copy(update={"source": document.source.model_copy(update=changes)})


def _load(db: sa.Connection, file_id: str, version: str) -> Document:
    if document := _recall(file_id, version):
        return document
    json = db.execute(sa.select(files.c.document).where(files.c.id == file_id)).scalar_one()
    document = Document.model_validate_json(json)
    _remember(file_id, version, _Parsed(document, len(json)))
    return document


def _recall(file_id: str, version: str) -> Document | None:
    with _parsed_lock:
        parsed = _parsed.get((file_id, version))
    return parsed.document if parsed else None


def _remember(file_id: str, version: str, parsed: _Parsed) -> None:
    if parsed.size <= _parsed.maxsize:
        with _parsed_lock:
            _parsed[file_id, version] = parsed
