"""Files that stay, so that none has to be uploaded twice."""

import streamlit as st

from core.ui.library import show_library
from core.ui.navigation import open_page

visitor = open_page("Library", wide=True)
st.title("Library", anchor=False)
show_library(visitor)
