"""Conversations, and the History that lists them."""

import secrets
import textwrap
from datetime import UTC, datetime

import sqlalchemy as sa

from core.schemas.errors import FootnoteError, NotFound
from core.schemas.query import Query, Work
from core.schemas.runs import Conversation, RunStatus
from core.store import cache, owners
from core.store import reports as stored_reports
from core.store import uploads as stored_uploads
from core.store.tables import conversations, reports, runs, uploads

TITLE_LENGTH = 120
_SEARCH_WORDS = 20


def start(db: sa.Connection, owner: str, question: str) -> str:
    owners.register(db, owner)
    conversation_id = secrets.token_hex(12)
    values = {"id": conversation_id, "owner": owner, "title": _title(question), "updated": datetime.now(UTC)}
    db.execute(conversations.insert(), values)
    return conversation_id


def require(db: sa.Connection, owner: str, conversation_id: str) -> None:
    mine = (conversations.c.id == conversation_id) & (conversations.c.owner == owner)
    if db.scalar(sa.select(conversations.c.id).where(mine)) is None:
        raise NotFound("This conversation does not exist, or belongs to someone else.")


def next_turn(db: sa.Connection, conversation_id: str) -> int:
    """Also locks the conversation until the transaction ends."""
    values = {"turns": conversations.c.turns + 1, "updated": datetime.now(UTC)}
    turn: int | None = db.scalar(_update(conversation_id).values(values).returning(conversations.c.turns))
    if turn is None:
        raise NotFound("This conversation was deleted.")
    return turn


def rename(db: sa.Connection, conversation_id: str, title: str) -> None:
    if not title.strip():
        raise FootnoteError("A title cannot be empty.")
    stored_reports.retitle(db, conversation_id, _title(title))
    db.execute(_update(conversation_id).values(title=_title(title), renamed=True))
    reindex(db, conversation_id)


def follow_report(db: sa.Connection, conversation_id: str, title: str) -> None:
    """After a report is stored. A title that the owner chose goes to the report; else the first is taken."""
    this = sa.select(*conversations.c["title", "renamed", "turns"]).where(
        conversations.c.id == conversation_id
    )
    conversation = db.execute(this).one()
    if conversation.renamed:
        stored_reports.retitle(db, conversation_id, conversation.title)
    elif conversation.turns == 1 and title.strip():
        db.execute(_update(conversation_id).values(title=_title(title)))
    reindex(db, conversation_id)


def reindex(db: sa.Connection, conversation_id: str) -> None:
    its_runs = runs.c.conversation_id == conversation_id
    parts = list(db.scalars(sa.select(conversations.c.title).where(conversations.c.id == conversation_id)))
    parts += db.scalars(sa.select(uploads.c.name).join(runs).where(its_runs))
    turns = sa.select(runs.c.query, reports.c.summary).select_from(runs.outerjoin(reports))
    for query, words in db.execute(turns.where(its_runs)):
        parts += [Query.model_validate_json(query).text, words or ""]
    distinct = dict.fromkeys(" ".join(parts).casefold().split())
    db.execute(_update(conversation_id).values(words=" ".join(distinct)))


def delete(db: sa.Connection, owner: str, conversation_id: str) -> None:
    """Foreign keys take its runs with it, and their reports, ledger, steps, events and links."""
    owners.lock(db, owner)
    # A finishing run locks itself and then its conversation; the same order here cannot deadlock.
    db.execute(runs.delete().where(runs.c.conversation_id == conversation_id))
    db.execute(conversations.delete().where(conversations.c.id == conversation_id))
    stored_uploads.delete_unused(db, owner)
    cache.forget(db, conversation_id)


def idle_since(db: sa.Connection, cutoff: datetime) -> tuple[str, str] | None:
    """The owner and id of one conversation in which nothing was asked or retried since then."""
    lately = (runs.c.queued >= cutoff) | runs.c.status.in_(("queued", "running"))
    in_use = sa.exists().where(runs.c.conversation_id == conversations.c.id, lately)
    idle = sa.select(conversations.c.owner, conversations.c.id).where(
        conversations.c.updated < cutoff, ~in_use
    )
    row = db.execute(idle.limit(1)).first()
    return (row.owner, row.id) if row else None


def history(
    db: sa.Connection, owner: str, search: str, status: RunStatus | None, page: int, page_size: int
) -> tuple[list[Conversation], int]:
    """A page of the conversations that hold every word of `search`, newest first, and their number."""
    latest = conversations.join(
        runs, (runs.c.conversation_id == conversations.c.id) & (runs.c.turn == conversations.c.turns)
    )
    words = search.casefold().split()[:_SEARCH_WORDS]
    wanted = [
        conversations.c.owner == owner,
        *(conversations.c.words.contains(word[:TITLE_LENGTH], autoescape=True) for word in words),
        *([runs.c.status == status] if status else []),
    ]
    count = sa.select(sa.func.count()).select_from(latest if status else conversations).where(*wanted)
    skipped = max(page * page_size, 0)
    page_of = (
        sa.select(*conversations.c["id", "title", "updated", "turns"], runs.c.status)
        .select_from(latest)
        .where(*wanted)
        .order_by(conversations.c.updated.desc())
        .limit(max(page_size, 0))
        .offset(skipped)
        .subquery()
    )
    tally = (sa.func.sum(runs.c[name]).label(name) for name in ("verified", "claims"))
    lines = sa.select(page_of, *tally).join(runs, runs.c.conversation_id == page_of.c.id).group_by(*page_of.c)
    rows = db.execute(lines.order_by(page_of.c.updated.desc())).mappings().all()
    works = _works(db, [line["id"] for line in rows])
    found = [Conversation(**line, work=works.get(line["id"])) for line in rows]
    # A page that is not full has searched everything already.
    if len(found) < page_size and (found or not skipped):
        return found, skipped + len(found)
    return found, db.execute(count).scalar_one()


def _works(db: sa.Connection, conversation_ids: list[str]) -> dict[str, Work | None]:
    first_turns = sa.select(runs.c.conversation_id, runs.c.query).where(
        runs.c.conversation_id.in_(conversation_ids), runs.c.turn == 1
    )
    return {row.conversation_id: Query.model_validate_json(row.query).work for row in db.execute(first_turns)}


def _update(conversation_id: str) -> sa.Update:
    return conversations.update().where(conversations.c.id == conversation_id)


def _title(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= TITLE_LENGTH else textwrap.wrap(text, TITLE_LENGTH - 1)[0] + "…"
