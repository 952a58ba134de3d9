"""A small HTTP server on loopback, with a thread for each connection, that records what it is asked."""

import json
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self
from urllib.parse import parse_qsl, unquote, urlsplit


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    query: dict[str, str]
    headers: Message
    body: bytes
    at: float


@dataclass(frozen=True)
class Reply:
    body: str | bytes | Iterable[bytes] = ""
    """An iterable is sent piece by piece, with no length."""
    status: int = 200
    content_type: str = "text/html; charset=utf-8"
    headers: dict[str, str] = field(default_factory=dict)
    delay: float = 0


Route = str | Reply | Callable[[Request], Reply]


def json_reply(value: object, status: int = 200, **more: Any) -> Reply:
    return Reply(json.dumps(value), status, "application/json", **more)


def redirect(to: str) -> Reply:
    return Reply(status=302, headers={"Location": to})


def html_page(title: str, body: str, head: str = "") -> str:
    return f"<!doctype html><html><head><title>{title}</title>{head}</head><body>{body}</body></html>"


class Loopback:
    """`with Loopback({"/path": page or Reply or function}) as server`. Any other path is a 404."""

    def __init__(self, routes: dict[str, Route] | None = None) -> None:
        self.routes = dict(routes or {})
        self.requests: list[Request] = []
        self.connections = 0
        self.closing = threading.Event()
        self._faults: dict[str, list[Reply]] = {}
        self._server = _Server(self)
        self.port = self._server.server_port
        self.url = f"http://127.0.0.1:{self.port}"

    def __enter__(self) -> Self:
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()

    @property
    def paths(self) -> list[str]:
        return [request.path for request in self.requests]

    def asked(self, path: str) -> list[Request]:
        return [request for request in self.requests if request.path == path]

    def fail(self, path: str, *replies: Reply) -> None:
        """Give these replies to the next requests for the path, then go back to normal."""
        self._faults.setdefault(path, []).extend(replies)

    def answer(self, request: Request) -> Reply:
        self.requests.append(request)
        with suppress(KeyError, IndexError):
            return self._faults[request.path].pop(0)
        route = self.routes.get(request.path, Reply("Not found", 404))
        return (
            Reply(route) if isinstance(route, str) else route if isinstance(route, Reply) else route(request)
        )


class _Server(ThreadingHTTPServer):
    request_queue_size = 512

    def __init__(self, owner: Loopback) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.owner = owner


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: _Server

    def handle(self) -> None:
        self.server.owner.connections += 1
        with suppress(ConnectionError):
            super().handle()

    def do_GET(self) -> None:
        owner, target = self.server.owner, urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        query = dict(parse_qsl(target.query))
        reply = owner.answer(
            Request(self.command, unquote(target.path), query, self.headers, body, time.monotonic())
        )
        owner.closing.wait(reply.delay)
        content = reply.body.encode() if isinstance(reply.body, str) else reply.body
        framing = (
            {"Content-Length": str(len(content))} if isinstance(content, bytes) else {"Connection": "close"}
        )
        self.send_response(reply.status)
        for name, value in {"Content-Type": reply.content_type, **framing, **reply.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        for piece in [content] if isinstance(content, bytes) else content:
            self.wfile.write(piece)

    do_POST = do_GET

    def log_message(self, format: str, *args: Any) -> None:
        """Requests are recorded instead."""
