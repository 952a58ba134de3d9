"""Ask a question, follow the run, read the report, and go on from there."""

from functools import partial
from pathlib import Path

import streamlit as st

from core.schemas.errors import NotFound
from core.service import get_service
from core.ui.conversation import show_conversation
from core.ui.downloads import only_while
from core.ui.navigation import not_found, open_page
from core.ui.welcome import show_welcome

visitor = open_page("Research")
if conversation_id := st.query_params.get("conversation"):
    read_turns = partial(get_service().turns, visitor.owner, conversation_id)
    try:
        turns = read_turns()
    except NotFound:
        not_found("conversation")
    only_while(read_turns)
    show_conversation(visitor, turns)
else:
    show_welcome(visitor, Path(__file__).parents[1] / "examples")
