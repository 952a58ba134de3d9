import secrets
import threading

import pytest
from playwright.sync_api import expect, sync_playwright

from core.ui.gate import COOKIE
from tests.browser.app import App
from tests.simulator import Simulator

# Tests wait on conditions, so a generous limit costs nothing unless one fails.
PATIENCE_MS = 90_000
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="session")
def simulator():
    with Simulator() as server:
        yield server


@pytest.fixture
def model(simulator):
    simulator.script.clear()
    simulator.requests.clear()
    return simulator


@pytest.fixture
def hold(model):
    """`release = hold(agent)` keeps that agent's replies back until `release()`."""
    gates = []

    def hold_back(agent):
        gate = threading.Event()
        gates.append(gate)
        model.script[agent] = lambda request: gate.wait() and None
        return gate.set

    yield hold_back
    for gate in gates:
        gate.set()


@pytest.fixture(scope="session")
def app(chromium, simulator, tmp_path_factory):
    timings = {"FOOTNOTE_RETRY_SECONDS": "0", "FOOTNOTE_STALL_SECONDS": "300"}
    running = App(tmp_path_factory.mktemp("app"), simulator.environment() | timings)
    running.start()
    yield running
    running.stop()


# Playwright keeps an event loop running, which must be gone before any async test starts.
@pytest.fixture(scope="module")
def browser(chromium):
    with sync_playwright() as playwright:
        only_loopback = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        yield playwright.chromium.launch(executable_path=chromium, args=[only_loopback])


@pytest.fixture
def visit(app, browser, model):
    """Opens a tab for a new visitor. No test may load from another host or log a traceback."""
    contexts, requests, logged = [], [], len(app.log.read_text())

    def new_visitor():
        context = browser.new_context(base_url=app.url, viewport={"width": 1280, "height": 900})
        context.set_default_timeout(PATIENCE_MS)
        context.on("request", lambda request: requests.append(request.url))
        contexts.append(context)
        return context.new_page()

    yield new_visitor
    for context in contexts:
        context.close()
    assert [url for url in requests if url.startswith("http") and not url.startswith(app.url)] == []
    assert "Traceback" not in app.log.read_text()[logged:]


@pytest.fixture
def page(visit):
    return visit()


@pytest.fixture
def identity(app, page):
    """Gives the page's visitor a known cookie, so that runs can be stored for them beforehand."""
    value = secrets.token_hex(32)
    page.context.add_cookies([{"name": COOKIE, "value": value, "url": app.url}])
    return value
