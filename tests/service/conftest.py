"""The service with a script in place of the pipeline, so that a test decides how each run goes."""

import asyncio
import threading

import pytest

from core.agents.trace import Lane
from core.service import Service
from core.settings import Settings
from core.workflow import pipeline
from core.workflow.job import Outcome
from tests.databases import either_database  # noqa: F401
from tests.reports import sample_report


class Script:
    """Finishes the step "find", waits while `gate` is shut, then raises the next of `errors` or reports."""

    def __init__(self):
        self.jobs, self.found, self.errors, self.cancelled = [], [], [], []
        self.gate = threading.Event()
        self.gate.set()
        self.cost = 0.25
        self.heeds_stop = True
        self.ending = lambda job, report: report

    async def answer(self, job):
        self.jobs.append(job)
        if job.journal.recall("find") is None:
            self.found.append(job.query.text)
            lane = Lane(job.journal, "Researcher", "find")
            lane.emit("finding", f"Found with {job.api_key}")
            lane.emit("agent_finished", requests=1, cost=self.cost)
            await job.journal.remember("find", f'"{job.api_key}"')
        try:
            while not self.gate.is_set():
                if job.stop.is_set() and self.heeds_stop:
                    return Outcome(sample_report(title="So far"), "stopped", "Stopped.")
                await asyncio.sleep(0.01)
        except asyncio.CancelledError:
            self.cancelled.append(job.query.text)
            raise
        if self.errors:
            raise self.errors.pop(0)
        report = sample_report(title=job.query.text, gaps=(f"Asked with {job.api_key}",))
        return Outcome(self.ending(job, report), "completed")


@pytest.fixture
def script(monkeypatch):
    script = Script()
    monkeypatch.setattr(pipeline, "answer", script.answer)
    return script


@pytest.fixture
def open_service(script):
    """Opens a service with the given settings. Only one may be started at a time."""
    opened = []

    def open_one(shares_queue=True, **settings):
        settings = {"model": "openai:scripted", **settings}
        opened.append(Service(Settings(**settings), shares_queue=shares_queue))
        return opened[-1]

    yield open_one
    for service in opened:
        service.close()


@pytest.fixture
def service(open_service):
    return open_service()
