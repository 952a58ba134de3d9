"""Footnote in the browser. Start it with `streamlit run streamlit_app.py` or `footnote serve`."""

import streamlit as st
from starlette.middleware import Middleware
from starlette.routing import Route

from core.ui import navigation, server


def main() -> None:
    # Defined here, because Streamlit looks for the pages beside the file of its entry point.
    navigation.navigate()


app = st.App(
    main,
    lifespan=server.lifespan,
    routes=[Route("/health", server.health)],
    middleware=[Middleware(server.BrowserIdentity), Middleware(server.PrivateDownloads)],
    on_script_error=server.explain,
)

# Hosts that run this file as a plain script, and not as a server, still get the pages.
if __name__ == "__main__":
    main()
