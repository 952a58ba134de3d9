import json
import threading
from typing import NamedTuple

import pytest

from core import cli
from tests.databases import either_database  # noqa: F401
from tests.processes import Processes
from tests.waiting import eventually
from tests.workflow.asking import ANNUAL_REPORT


class Result(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def footnote(monkeypatch, capsys):
    """Runs the command in this process."""

    def run(*arguments):
        monkeypatch.setattr("sys.argv", ["footnote", *map(str, arguments)])
        with pytest.raises(SystemExit) as ending:
            cli.main()
        return Result(ending.value.code, *capsys.readouterr())

    return run


@pytest.fixture
def report_file(tmp_path):
    path = tmp_path / "brindle.md"
    path.write_text(ANNUAL_REPORT)
    return path


@pytest.fixture
def processes():
    with Processes() as started:
        yield started


class HeldSummary:
    """Keeps runs waiting for their summary, by which time their researchers and writers have finished."""

    def __init__(self, model):
        self._model = model
        self._gate = threading.Event()
        self.release = self._gate.set
        model.script["SummaryText"] = lambda _: self._gate.wait() and None

    def wait_until_asked(self, times=1):
        eventually(lambda: len(self._model.asked("SummaryText")) >= times)


@pytest.fixture
def held_summary(model):
    held = HeldSummary(model)
    yield held
    held.release()
