"""Past conversations."""

import streamlit as st

from core.ui.history import show_history
from core.ui.navigation import open_page

visitor = open_page("History")
st.title("History", anchor=False)
show_history(visitor)
