import contextlib
import json
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.simulator import cast, team_cast
from tests.simulator.requests import Call, Failing, Raw
from tests.simulator.wire import Gemini, OpenAI


@dataclass
class Latency:
    first_token: float = 0
    per_prompt_token: float = 0
    per_output_token: float = 0
    characters_a_chunk: int = 80


class Simulator(ThreadingHTTPServer):
    """`script` maps an output type's name, or "*", to a function of the request.

    The function returns the output as a dict, a Call, a Raw or a Failing, or None for the usual reply.
    """

    daemon_threads = True
    request_queue_size = 512

    def __init__(self, latency=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.latency = latency or Latency()
        self.script = {}
        self.requests = []
        self.closing = threading.Event()
        self.url = f"http://127.0.0.1:{self.server_port}"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def environment(self, provider="openai"):
        if provider == "gemini":
            keys = {"GOOGLE_API_KEY": "AIza-simulated-operator-key", "GOOGLE_GEMINI_BASE_URL": self.url}
            return keys | {"FOOTNOTE_GEMINI_PAID": "true"}
        keys = {"OPENAI_API_KEY": "sk-simulated-operator-key", "OPENAI_BASE_URL": f"{self.url}/v1"}
        return keys | {"FOOTNOTE_MODEL": "openai:simulated"}

    def asked(self, agent):
        return [request for request in self.requests if request.agent == agent]

    def reply(self, request):
        self.requests.append(request)
        for play in filter(None, (self.script.get("*"), self.script.get(request.agent))):
            if (reply := play(request)) is not None:
                return reply
        return team_cast.play(request) or cast.play(request)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def handle(self):
        with contextlib.suppress(ConnectionError):  # A stopped run hangs up.
            super().handle()

    def do_POST(self):
        raw = self.rfile.read(int(self.headers["Content-Length"]))
        if len(raw) < int(self.headers["Content-Length"]):
            raise ConnectionError("The client died while sending.")
        wire = (Gemini if "/models/" in self.path else OpenAI)(self.path, self.headers, json.loads(raw))
        reply, latency, tokens_in = self.server.reply(wire.request), self.server.latency, len(raw) // 4
        if isinstance(reply, Failing):
            body = json.dumps(reply.body).encode()
            self._begin(
                reply.status,
                {"Content-Type": "application/json", "Content-Length": len(body), **reply.headers},
            )
            self.wfile.write(body)
            return
        self.server.closing.wait(latency.first_token + latency.per_prompt_token * tokens_in)
        self._begin(200, {"Content-Type": "text/event-stream", "Transfer-Encoding": "chunked"})
        self._stream(wire, reply, tokens_in)

    def _stream(self, wire, reply, tokens_in):
        text, tool, finish = "", wire.request.output_tool, "stop"
        match reply:
            case Raw():
                text, tool, finish = reply.text, None, reply.finish
            case Call():
                text, tool = json.dumps(reply.arguments), reply.tool
            case _:
                text = json.dumps(reply, separators=(",", ":"), ensure_ascii=False)
        latency = self.server.latency
        size = latency.characters_a_chunk
        for piece, chunk in wire.pieces([text[at : at + size] for at in range(0, len(text), size)], tool):
            self.server.closing.wait(latency.per_output_token * len(piece) / 4)
            self._send(f"data: {json.dumps(chunk)}\n\n")
        if finish in ("stall", "cut"):
            self.server.closing.wait(120 if finish == "stall" else 0)
            self.close_connection = True
            return
        closing = wire.closing(finish, tool, tokens_in, len(text) // 4)
        self._send("".join(f"data: {json.dumps(chunk)}\n\n" for chunk in closing) + wire.end)
        self._send("")

    def _begin(self, status, headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, str(value))
        self.end_headers()

    def _send(self, text):
        data = text.encode()
        self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))
