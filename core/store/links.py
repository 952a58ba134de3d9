"""Share links. Whoever holds a token may read that one report."""

import secrets
from typing import Any

import sqlalchemy as sa

from core.schemas.errors import FootnoteError, NotFound
from core.schemas.query import Query
from core.schemas.report import Report
from core.schemas.runs import Upload
from core.store import uploads
from core.store.database import upsert
from core.store.sharing import on_its_own
from core.store.tables import conversations, links, reports, runs


def share(db: sa.Connection, run_id: str) -> str:
    """The run's token, which stays the same until it is revoked."""
    if db.scalar(sa.select(reports.c.run_id).where(reports.c.run_id == run_id)) is None:
        raise FootnoteError("This run has no report to share.")
    db.execute(
        upsert(db, links).values(run_id=run_id, token=secrets.token_urlsafe(24)).on_conflict_do_nothing()
    )
    token: str = db.execute(sa.select(links.c.token).where(links.c.run_id == run_id)).scalar_one()
    return token


def revoke(db: sa.Connection, run_id: str) -> None:
    db.execute(links.delete().where(links.c.run_id == run_id))


def shared_report(db: sa.Connection, token: str) -> Report:
    run = _linked(db, token)
    asked = sa.select(runs.c.query).where(
        runs.c.conversation_id == run.conversation_id, runs.c.turn <= run.turn
    )
    *earlier, query = map(Query.model_validate_json, db.scalars(asked.order_by(runs.c.turn)))
    typed = [text for before in earlier for text in (before.text, before.clarification) if text]
    return on_its_own(Report.model_validate_json(run.report), query.text, typed)


def shared_original(db: sa.Connection, token: str, source_id: str, page: int) -> Upload:
    run = _linked(db, token)
    cited = Report.model_validate_json(run.report).passages
    if not any((passage.source_id, passage.page) == (source_id, page) for passage in cited):
        raise NotFound("A shared report shows only the pages that it cites.")
    return uploads.original(db, run.owner, source_id)


def _linked(db: sa.Connection, token: str) -> sa.Row[Any, Any, Any, Any]:
    linked = sa.select(reports.c.report, runs.c.conversation_id, runs.c.turn, conversations.c.owner)
    whole = links.join(runs).join(reports).join(conversations)
    run = db.execute(linked.select_from(whole).where(links.c.token == token)).first()
    if run is None:
        raise NotFound("This link does not exist, or was revoked.")
    return run
