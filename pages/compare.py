"""Compare two files: what was added, removed and changed."""

import streamlit as st

from core.ui.navigation import open_page
from core.ui.redline_form import show_redline_form

visitor = open_page("Compare")
st.title("Compare two filings", anchor=False)
show_redline_form(visitor)
