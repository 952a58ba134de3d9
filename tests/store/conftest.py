import pytest

from core.schemas.query import Query
from core.settings import Settings
from core.store import conversations, runs
from core.store.attempts import Placement
from core.store.database import open_database
from tests.databases import either_database  # noqa: F401


@pytest.fixture
def database(either_database):  # noqa: F811
    database = open_database(Settings())
    yield database
    database.close()


@pytest.fixture
def new_run(database):
    """Stores a question in a new conversation. Gives the conversation's id and the first attempt."""

    def add(text="What was revenue?", owner="ana", work=None):
        with database.write() as db:
            conversation_id = conversations.start(db, owner, text)
            return conversation_id, runs.add(
                db, conversation_id, Query(text=text, work=work), text, Placement()
            )

    return add
