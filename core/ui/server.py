"""What the web server does around the pages: identity cookie, downloads, health, start-up and errors."""

import asyncio
import posixpath
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st
from starlette.middleware.base import BaseHTTPMiddleware, RequestResponseEndpoint
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from streamlit import runtime

from core.schemas.errors import FootnoteError
from core.service import get_service
from core.ui.downloads import may_fetch
from core.ui.gate import COOKIE, is_identity
from core.ui.navigation import show_error
from core.ui.secret_settings import export_secrets

COOKIE_SECONDS = 400 * 24 * 3600  # the longest that browsers allow; each visit renews it


class BrowserIdentity(BaseHTTPMiddleware):
    """Gives each browser a random identity that scripts cannot read."""

    async def dispatch(self, request: Request, call_next: RequestResponseEndpoint) -> Response:
        response = await call_next(request)
        if response.headers.get("content-type", "").startswith("text/html") or _is_revisit(request, response):
            known = request.cookies.get(COOKIE)
            response.set_cookie(
                COOKIE,
                known if is_identity(known) else secrets.token_hex(32),
                max_age=COOKIE_SECONDS,
                httponly=True,
                secure=request.headers.get("x-forwarded-proto", request.url.scheme) == "https",
            )
            # A shared cache must not hand one visitor's cookie to the next.
            response.headers["Cache-Control"] = "private, no-cache"
            # Addresses hold share tokens, which a cited site must not learn.
            response.headers["Referrer-Policy"] = "same-origin"
        return response


def _is_revisit(request: Request, response: Response) -> bool:
    return response.status_code == 304 and "text/html" in request.headers.get("accept", "")


class PrivateDownloads(BaseHTTPMiddleware):
    """Streamlit's files are served only to the browser that they were made for."""

    async def dispatch(self, request: Request, call_next: RequestResponseEndpoint) -> Response:
        media = posixpath.join("/", (st.get_option("server.baseUrlPath") or "").strip("/"), "media/")
        path: str = request.scope["path"]
        if not path.startswith(media):
            return await call_next(request)
        file = runtime.get_instance().media_file_mgr.read_file(path.removeprefix(media))
        if file is None or not await asyncio.to_thread(may_fetch, request.cookies.get(COOKIE), file.content):
            return PlainTextResponse("This download is not yours, or has ended. Start it from its page.", 403)
        response = await call_next(request)
        response.headers["Cache-Control"] = "no-store"
        return response


def health(_request: Request) -> Response:
    healthy = get_service().healthy()
    return JSONResponse({"status": "ok" if healthy else "unavailable"}, 200 if healthy else 503)


@asynccontextmanager
async def lifespan(_app: st.App) -> AsyncIterator[None]:
    """Unfinished runs resume at once. Started from a thread, so that they stay off the server's loop."""
    export_secrets()
    await asyncio.to_thread(lambda: get_service().start())
    yield
    await asyncio.to_thread(get_service().close)


def explain(error: Exception) -> bool:
    """Shows a page's uncaught error without its traceback, which Streamlit has logged."""
    if isinstance(error, FootnoteError):
        show_error(error)
    else:
        st.error(
            "Reload the page to try again; your reports are safe. If it happens again, the server's log "
            "has the cause.",
            title="Something went wrong",
            icon=":material/error:",
        )
    return True
