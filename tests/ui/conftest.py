import secrets
from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from core.service import get_service
from core.ui.gate import browser_owner

APP = Path(__file__).parents[2] / "streamlit_app.py"


class Analyst:
    """One visitor to the pages, without a browser."""

    def __init__(self):
        self._identity = secrets.token_hex(32)
        self.owner = browser_owner(self._identity)

    def open(self, name, **parameters):
        """A new session on that page, as after a reload."""
        page = AppTest.from_file(APP, default_timeout=120)
        page.session_state.identity = self._identity
        page.run().switch_page(f"pages/{name}.py")
        page.query_params.update(parameters)
        assert not page.run().exception
        return page


@pytest.fixture
def analyst(model):
    get_service().close()
    yield Analyst()
    get_service().close()
