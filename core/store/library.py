"""The files that an owner keeps, what they are, and the collections that they are in."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC, datetime

import sqlalchemy as sa

from core.schemas.errors import FootnoteError, NotFound
from core.schemas.evidence import Document
from core.schemas.library import CitingReport, LibraryFile, Particulars
from core.schemas.report import Report
from core.store import owners, uploads
from core.store.attempts import ACTIVE
from core.store.database import put
from core.store.tables import collections, files, library, reports, runs
from core.store.tables import uploads as upload_table


def listed(db: sa.Connection, owner: str, *which: sa.ColumnElement[bool]) -> list[LibraryFile]:
    """By company, and then newest first."""
    wanted = (files.c.owner == owner, *which)
    memberships = sa.select(collections).select_from(collections.join(library).join(files)).where(*wanted)
    names = defaultdict(list)
    for file_id, name in db.execute(memberships.order_by(collections.c.name)):
        names[file_id].append(name)
    order = (
        library.c.company == "",
        sa.func.lower(library.c.company),
        library.c.period_end.desc().nulls_last(),
    )
    rows = (
        sa.select(library, files.c.name, files.c.size)
        .join(files)
        .where(*wanted)
        .order_by(*order, files.c.name)
    )
    return [LibraryFile(**row, collections=names[row["id"]]) for row in db.execute(rows).mappings()]


def get(db: sa.Connection, owner: str, file_id: str) -> LibraryFile:
    if found := listed(db, owner, files.c.id == file_id):
        return found[0]
    raise NotFound(uploads.GONE)


def with_checksum(db: sa.Connection, owner: str, checksum: str) -> LibraryFile | None:
    return next(iter(listed(db, owner, files.c.checksum == checksum)), None)


def add(
    db: sa.Connection, file_id: str, document: Document, particulars: Particulars, url: str | None
) -> None:
    """A file that is there already keeps its particulars and its collections."""
    row = {"id": file_id, "added": datetime.now(UTC), "corrected": False, "url": url, "passages": 0}
    put(db, library, [row | particulars.model_dump()], replace=False)
    pages = max((passage.page for passage in document.passages if passage.page), default=None)
    db.execute(
        library.update().where(library.c.id == file_id).values(pages=pages, passages=len(document.passages))
    )


def correct(db: sa.Connection, file_id: str, particulars: Particulars) -> None:
    db.execute(
        library.update().where(library.c.id == file_id).values(corrected=True, **particulars.model_dump())
    )


def collect(db: sa.Connection, file_ids: Sequence[str], name: str) -> None:
    if file_ids:
        put(db, collections, [{"file_id": file_id, "name": name} for file_id in file_ids], replace=False)


def take_out(db: sa.Connection, file_ids: Sequence[str], name: str) -> None:
    db.execute(collections.delete().where(collections.c.file_id.in_(file_ids), collections.c.name == name))


def citing(db: sa.Connection, file: LibraryFile) -> list[CitingReport]:
    """Newest first. A follow-up may cite the files of the turns before it."""
    attached = upload_table.c.file_id == file.id
    source_ids = {
        *db.scalars(sa.select(upload_table.c.source_id).where(attached)),
        db.scalar(sa.select(files.c.source_id).where(files.c.id == file.id)),
    }
    holding = sa.select(runs.c.conversation_id).join(upload_table).where(attached)
    candidates = sa.select(runs.c.conversation_id, reports.c.report).join(reports)
    found = []
    for row in db.execute(
        candidates.where(runs.c.conversation_id.in_(holding)).order_by(runs.c.created.desc())
    ):
        report = Report.model_validate_json(row.report)
        # The result of a query over a spreadsheet is a source of its own, which names the file.
        if any(s.id in source_ids or (s.kind == "computed" and file.name in s.title) for s in report.sources):
            found.append(CitingReport(conversation_id=row.conversation_id, title=report.title))
    return found


def delete(db: sa.Connection, owner: str, file: LibraryFile) -> None:
    """Also from the conversations that it was attached to. Their reports keep the passages they cite."""
    owners.lock(db, owner)
    holding = sa.select(runs.c.conversation_id).join(upload_table).where(upload_table.c.file_id == file.id)
    if db.scalar(sa.select(runs.c.id).where(ACTIVE, runs.c.conversation_id.in_(holding.correlate(None)))):
        raise FootnoteError(f"A run is still using {file.name}. Wait for it, or stop it.")
    uploads.delete(db, owner, files.c.id == file.id)
