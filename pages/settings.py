"""The visitor's own key and house style, and the state of models and sources."""

import streamlit as st

from core.ui.navigation import open_page
from core.ui.own_key import show_own_key
from core.ui.settings import show_house_style, show_status

visitor = open_page("Settings")
st.title("Settings", anchor=False)
show_own_key(visitor.visit)
show_house_style(visitor)
show_status(visitor)
