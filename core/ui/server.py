"""What the web server does around the pages: identity cookie, health route, start-up and errors."""

import asyncio
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st
from starlette.middleware.base import BaseHTTPMiddleware, RequestResponseEndpoint
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from core.schemas.errors import FootnoteError
from core.service import get_service
from core.ui.gate import COOKIE, is_identity
from core.ui.navigation import show_error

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


def health(_request: Request) -> Response:
    healthy = get_service().healthy()
    return JSONResponse({"status": "ok" if healthy else "unavailable"}, 200 if healthy else 503)


@asynccontextmanager
async def lifespan(_app: st.App) -> AsyncIterator[None]:
    """Unfinished runs resume at once. Started from a thread, so that they stay off the server's loop."""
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
