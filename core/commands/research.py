"""`footnote ask`. The run is stored like any other, but only this process executes it."""

import signal
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress

from core.commands.progress import Narrator, announce_models, spent
from core.commands.terminal import note, show, show_json
from core.export.json import run_json
from core.export.markdown import report_markdown
from core.runs.intake import check_request, needs_model
from core.schemas.errors import FootnoteError, StorageFailed
from core.schemas.query import Query
from core.schemas.runs import Run, Upload
from core.service import Service
from core.settings import load_settings

OWNER = "command-line"
INTERRUPTED = 130
_POLL_SECONDS = 0.1
_PATIENCE_MINUTES = 5


def ask(query: Query, uploads: Sequence[Upload], conversation_id: str | None, as_json: bool) -> int:
    """Returns the exit code."""
    return _conclude(asked(query, uploads, conversation_id), as_json)


def resume(run_id: str, as_json: bool) -> int:
    return _conclude(resumed(run_id), as_json)


def asked(query: Query, uploads: Sequence[Upload], conversation_id: str | None = None) -> Run:
    """The new run, once it has ended."""
    check_request(query)
    with closing(Service(load_settings(), shares_queue=False)) as service:
        if needs_model(query):
            announce_models(service.settings)
        run = service.ask(OWNER, query, uploads, conversation_id)
        return _follow(service, run)


def resumed(run_id: str) -> Run:
    with closing(Service(load_settings(), shares_queue=False)) as service:
        service.start()
        # A run whose command was killed still counts as running, until this worker notices.
        run = _follow(service, service.run(OWNER, run_id))
        if run.status != "completed":
            told = service.events(OWNER, run_id)
            run = _follow(service, service.retry(OWNER, run_id), told[-1].position if told else 0)
        return run


def _follow(service: Service, run: Run, position: int = 0) -> Run:
    """Tell the run's events until it ends. Ctrl-C stops it and keeps what it found; a second one leaves."""
    note(f"Run {run.id} in conversation {run.conversation_id}")
    narrator, stopping, warned, heard = Narrator(run.created.timestamp()), False, False, time.monotonic()
    with _signals() as signals:
        while len(signals) < 2:
            with suppress(StorageFailed):
                if signals and not stopping:
                    note("Stopping. Press Ctrl-C again to leave without a report.")
                    service.stop(OWNER, run.id)
                    stopping = True
                run = service.run(OWNER, run.id)
                for event in service.events(OWNER, run.id, position):
                    narrator.tell(event)
                    position, heard = event.position, time.monotonic()
                if not run.active:
                    return run
            if trouble := service.trouble:
                if signals or (warned and time.monotonic() - heard > _PATIENCE_MINUTES * 60):
                    raise FootnoteError(f"{trouble} To go on later: footnote ask --resume {run.id}")
                if not warned:
                    note(f"{trouble} The run waits up to {_PATIENCE_MINUTES} minutes, and goes on by itself.")
                    warned, heard = True, time.monotonic()
            time.sleep(_POLL_SECONDS)
    raise SystemExit(INTERRUPTED)


@contextmanager
def _signals() -> Iterator[list[int]]:
    """The requests to end that have come so far."""
    received: list[int] = []
    usual = {
        s: signal.signal(s, lambda number, _: received.append(number))
        for s in (signal.SIGINT, signal.SIGTERM)
    }
    try:
        yield received
    finally:
        for number, handler in usual.items():
            signal.signal(number, handler)


def _conclude(run: Run, as_json: bool) -> int:
    if as_json:
        show_json(run_json(run))
    elif run.report:
        show(report_markdown(run.report).decode().rstrip())
    return signed_off(run, "ask")


def signed_off(run: Run, command: str) -> int:
    """Says how the run ended, and returns the exit code."""
    note(f"{run.status.replace('_', ' ').capitalize()} ({spent(run.usage)}). {run.message}".rstrip())
    if run.status in ("failed", "stopped", "partial") and run.fault != "team":
        note(f"To go on from here: footnote {command} --resume {run.id}")
    return {"completed": 0, "partial": 0, "stopped": INTERRUPTED}.get(run.status, 1)
