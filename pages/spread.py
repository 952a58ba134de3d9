"""Spread filings: statements by period, and the standard measures."""

from pathlib import Path

import streamlit as st

from core.ui.navigation import open_page
from core.ui.spread_form import show_spread_form

visitor = open_page("Spread")
st.title("Spread filings", anchor=False)
show_spread_form(visitor, Path(__file__).parents[1] / "examples")
