"""What an analyst saves for later runs: a house style and teams."""

import sqlalchemy as sa

from core.store.database import upsert
from core.store.tables import owners, teams


def register(db: sa.Connection, owner: str) -> None:
    db.execute(upsert(db, owners).values(id=owner).on_conflict_do_nothing())


def lock(db: sa.Connection, owner: str) -> None:
    """Until the transaction ends, no other adds or deletes this owner's files."""
    register(db, owner)
    db.execute(sa.select(owners.c.id).where(owners.c.id == owner).with_for_update(key_share=True))


def house_style(db: sa.Connection, owner: str) -> str:
    return db.scalar(sa.select(owners.c.house_style).where(owners.c.id == owner)) or ""


def save_house_style(db: sa.Connection, owner: str, text: str) -> None:
    register(db, owner)
    db.execute(owners.update().where(owners.c.id == owner).values(house_style=text))


def saved_teams(db: sa.Connection, owner: str) -> dict[str, str]:
    rows = db.execute(sa.select(teams).where(teams.c.owner == owner).order_by(teams.c.name))
    return {row.name: row.definition for row in rows}


def save_team(db: sa.Connection, owner: str, name: str, definition: str) -> None:
    register(db, owner)
    insert = upsert(db, teams).values(owner=owner, name=name, definition=definition)
    db.execute(
        insert.on_conflict_do_update(index_elements=teams.primary_key, set_={"definition": definition})
    )


def delete_team(db: sa.Connection, owner: str, name: str) -> None:
    db.execute(teams.delete().where(teams.c.owner == owner, teams.c.name == name))
