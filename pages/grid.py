"""Ask the same questions of many files."""

import streamlit as st

from core.ui.grid_form import show_grid_form
from core.ui.navigation import open_page

visitor = open_page("Grid")
st.title("Ask across many files", anchor=False)
show_grid_form(visitor)
