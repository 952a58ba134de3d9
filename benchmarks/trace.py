"""Times the Trace page in Chromium, on a live run that already has 5,000 events.

python benchmarks/trace.py [--events 5000] [--samples 40] [--chromium PATH]
"""

import argparse
import re
import statistics
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).parents[1]))

from playwright.sync_api import Page, expect, sync_playwright

from core.schemas.events import Event, EventKind
from core.service import Service
from core.settings import Settings
from core.store import attempts, progress
from core.store.database import open_database
from core.ui.gate import COOKIE, browser_owner
from tests.browser.app import App
from tests.browser.steps import LARKSPUR, ask, parameter
from tests.simulator import Latency, Raw, Request, Simulator

IDENTITY = "0" * 64
TICK = re.compile(r"tick\d{3}")
# Not a multiple of the page's polling interval, so ticks fall at every point between two polls.
TICK_SECONDS = 0.73
WATCH = """log => {
  window.seen = {};
  new MutationObserver(() => {
    for (const tick of log.textContent.match(/tick\\d{3}/g) ?? []) window.seen[tick] ??= Date.now() / 1000;
  }).observe(log, { childList: true, subtree: true });
}"""


def earlier_events(count: int) -> Iterator[Event]:
    """Agent runs of ten events each, in twelve lanes, over the last ten minutes."""
    words = "Revenue rose as deliveries of grid batteries grew in every region. "
    script: list[tuple[EventKind, str, dict[str, Any]]] = [
        ("agent_started", words, {"model": "openai:simulated"}),
        ("tool_call", "search", {"arguments": {"query": words}}),
        ("tool_result", "search", {"result": words * 30}),
        *(("agent_text", words, {}) for _ in range(5)),
        ("agent_finished", "", {"requests": 2, "input_tokens": 3000, "output_tokens": 200}),
        ("finding", words, {"source": "annual-report.pdf", "page": 4}),
    ]
    start = time.time() - 600
    for number in range(count):
        run, place = divmod(number, len(script))
        kind, text, data = script[place]
        agent, at = f"Researcher {run % 12 + 1}", start + 600 * number / count
        yield Event(key=str(number), kind=kind, agent=agent, step=f"run-{run}", at=at, text=text, data=data)


def add_events(settings: Settings, count: int) -> None:
    with closing(open_database(settings)) as database, database.write() as db:
        (run,) = attempts.unfinished(db)
        progress.append(db, run.attempt, [progress.EventRow.of(event) for event in earlier_events(count)])


def stream_ticks(model: Simulator, samples: int, begin: threading.Event) -> None:
    """The summary's writer sends one numbered word at a time, and then keeps the run open."""

    def reply(_: Request) -> Raw:
        begin.wait()
        model.latency = Latency(per_output_token=TICK_SECONDS / 2, characters_a_chunk=8)
        return Raw("".join(f"tick{number:03} " for number in range(samples)), finish="stall")

    model.script["SummaryText"] = reply


def time_controls(page: Page) -> None:
    def reload() -> None:
        page.reload()
        page.locator(".entry").first.wait_for()

    def turn_page(number: int) -> None:
        first = page.locator(".entry").first.element_handle()
        page.get_by_role("button", name=f"Page {number}", exact=True).click()
        page.wait_for_function("entry => !entry.isConnected", arg=first)

    def filter_by(agent: str) -> None:
        page.get_by_role("combobox", name="Agent").click()
        page.get_by_role("option", name=agent, exact=True).click()
        page.locator(".entry > strong").get_by_text(agent, exact=True).nth(20).wait_for()

    show("Turn a page", [seconds(turn_page, number) for number in (2, 3, 2, 3, 1)])
    # A scroll closes an open list, so the click must not be what brings the control into view.
    page.get_by_role("combobox", name="Agent").hover()
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    show("Filter by agent", [seconds(filter_by, f"Researcher {number}") for number in range(1, 6)])
    show("Load the page afresh", [seconds(reload) for _ in range(5)])


def seconds(action: Callable[..., None], *arguments: object) -> float:
    started = time.perf_counter()
    action(*arguments)
    return time.perf_counter() - started


def show(name: str, times: list[float]) -> None:
    print(f"  {name:24} median {statistics.median(times):.2f} s, slowest {max(times):.2f} s of {len(times)}")


def measure(page: Page, model: Simulator, settings: Settings, events: int, samples: int) -> None:
    filled, watching = threading.Event(), threading.Event()
    model.script["Routing"] = lambda _: filled.wait() and None
    stream_ticks(model, samples, watching)
    page.goto("/")
    ask(page, "How did Larkspur's revenue change?", LARKSPUR)
    page.get_by_role("link", name="Watch the trace").click()
    run_id = parameter(page, "run")
    add_events(settings, events)
    filled.set()
    expect(page.locator(".entry", has_text="Section checked").first).to_be_visible(timeout=120_000)
    time_controls(page)

    page.locator(".entry").first.locator("..").evaluate(WATCH)
    watching.set()
    page.wait_for_function("count => Object.keys(window.seen).length == count", arg=samples)
    seen = page.evaluate("window.seen")
    with closing(Service(settings)) as service:
        stored = service.events(browser_owner(IDENTITY), run_id)
    first_said = {tick: event.at for event in reversed(stored) for tick in TICK.findall(event.text)}
    show("From event to screen", [seen[tick] - at for tick, at in first_said.items()])
    print(f"The run had {len(stored):,} events.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--events", type=int, default=5000)
    parser.add_argument("--samples", type=int, default=40)
    parser.add_argument("--chromium", default="/usr/bin/chromium")
    options = parser.parse_args()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        model = stack.enter_context(Simulator())
        app = App(folder, model.environment() | {"FOOTNOTE_STALL_SECONDS": "600"})
        app.start()
        stack.callback(app.stop)
        browser = stack.enter_context(sync_playwright()).chromium.launch(executable_path=options.chromium)
        page = browser.new_page(base_url=app.url, viewport={"width": 1440, "height": 900})
        page.set_default_timeout(120_000)
        page.context.add_cookies([{"name": COOKIE, "value": IDENTITY, "url": app.url}])
        measure(page, model, Settings(data_dir=folder, database_url=None), options.events, options.samples)


if __name__ == "__main__":
    main()
