"""Conversations, and the History that lists them."""

import secrets
import textwrap
from datetime import UTC, datetime

import sqlalchemy as sa

from core.schemas.errors import FootnoteError, NotFound
from core.schemas.query import Query
from core.schemas.runs import Conversation, RunStatus
from core.store import owners
from core.store.tables import conversations, reports, runs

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
    db.execute(_update(conversation_id).values(title=_title(title), renamed=True))
    reindex(db, conversation_id)


def suggest_title(db: sa.Connection, conversation_id: str, title: str) -> None:
    """Never replaces a title that the owner chose."""
    if title.strip():
        db.execute(_update(conversation_id).where(~conversations.c.renamed).values(title=_title(title)))


def reindex(db: sa.Connection, conversation_id: str) -> None:
    parts = list(db.scalars(sa.select(conversations.c.title).where(conversations.c.id == conversation_id)))
    turns = sa.select(runs.c.query, reports.c.summary).select_from(runs.outerjoin(reports))
    for query, summary in db.execute(turns.where(runs.c.conversation_id == conversation_id)):
        parts += [Query.model_validate_json(query).text, summary or ""]
    db.execute(_update(conversation_id).values(words="\n".join(parts).casefold()))


def delete(db: sa.Connection, conversation_id: str) -> None:
    """Foreign keys take its runs with it, and their reports, uploads, ledger, steps, events and links."""
    # A finishing run locks itself and then its conversation; the same order here cannot deadlock.
    db.execute(runs.delete().where(runs.c.conversation_id == conversation_id))
    db.execute(conversations.delete().where(conversations.c.id == conversation_id))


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
    lines = (
        sa.select(
            *conversations.c["id", "title", "updated", "turns"], *runs.c["status", "verified", "claims"]
        )
        .select_from(latest)
        .where(*wanted)
        .order_by(conversations.c.updated.desc())
        .limit(max(page_size, 0))
        .offset(skipped)
    )
    found = [Conversation.model_validate(dict(line)) for line in db.execute(lines).mappings()]
    # A page that is not full has searched everything already.
    if len(found) < page_size and (found or not skipped):
        return found, skipped + len(found)
    return found, db.execute(count).scalar_one()


def _update(conversation_id: str) -> sa.Update:
    return conversations.update().where(conversations.c.id == conversation_id)


def _title(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= TITLE_LENGTH else textwrap.wrap(text, TITLE_LENGTH - 1)[0] + "…"
