"""Audit a draft of one's own against its sources."""

from pathlib import Path

import streamlit as st

from core.ui.draft import show_draft_check
from core.ui.navigation import open_page

visitor = open_page("Check a draft")
st.title("Check a draft", anchor=False)
show_draft_check(visitor, Path(__file__).parents[1] / "examples")
