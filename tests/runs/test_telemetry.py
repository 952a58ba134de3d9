import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from core.runs.telemetry import DESTINATIONS
from tests.simulator import Failing, Simulator

KEY = "sk-visitor-0123456789"
# Telemetry is set up once for a whole process, so the tests give it one of its own.
START = f"""
import sys
from core.store.redaction import Redactor
from core.settings import Settings
from core.runs.telemetry import start_telemetry
start_telemetry(Redactor.of(Settings(), {KEY!r}))
"""
WORK = """
import contextlib, httpx, pydantic_ai
httpx.get(sys.argv[1] + "/search?signature=0123456789")
with contextlib.suppress(pydantic_ai.ModelAPIError):
    pydantic_ai.Agent("openai-chat:simulated", name="Researcher").run_sync("What was revenue?")
"""


class Collector(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.received.append(self.rfile.read(int(self.headers.get("Content-Length", 0))))
        self.send_response(200)
        self.end_headers()

    do_GET = do_POST

    def log_message(self, *_):
        pass


def test_spans_of_agents_and_requests_are_exported_without_keys():
    with Simulator() as model, ThreadingHTTPServer(("127.0.0.1", 0), Collector) as collector:
        collector.received = []
        threading.Thread(target=collector.serve_forever, args=(0.02,), daemon=True).start()
        address = f"http://127.0.0.1:{collector.server_port}"
        model.script["*"] = lambda _: Failing(401, {"error": {"message": f"Incorrect key {KEY}"}})
        environment = os.environ | model.environment() | {"OTEL_EXPORTER_OTLP_ENDPOINT": address}
        subprocess.run([sys.executable, "-c", START + WORK, address], env=environment, check=True)
        collector.shutdown()
    spans = b"".join(collector.received)
    for recorded in (b"Researcher", b"What was revenue?", b"/search", b"Incorrect key [redacted]"):
        assert recorded in spans
    assert b"0123456789" not in spans


def test_logfire_is_not_even_loaded_without_a_destination():
    environment = {name: value for name, value in os.environ.items() if name not in DESTINATIONS}
    subprocess.run(
        [sys.executable, "-c", START + "assert 'logfire' not in sys.modules"], env=environment, check=True
    )
