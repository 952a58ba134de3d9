"""Share links. Whoever holds a token may read that one report."""

import secrets

import sqlalchemy as sa

from core.schemas.errors import FootnoteError, NotFound
from core.schemas.report import Report
from core.store.database import upsert
from core.store.tables import links, reports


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
    linked = sa.select(reports.c.report).join(links, links.c.run_id == reports.c.run_id)
    report = db.scalar(linked.where(links.c.token == token))
    if report is None:
        raise NotFound("This link does not exist, or was revoked.")
    return Report.model_validate_json(report)
