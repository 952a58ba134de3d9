"""Preset and saved teams of agents."""

import streamlit as st

from core.ui.navigation import open_page
from core.ui.teams import show_teams

visitor = open_page("Teams", wide=True)
st.title("Teams", anchor=False)
st.write("Specialists for a kind of work. Their claims pass the same checks as any other.")
show_teams(visitor)
