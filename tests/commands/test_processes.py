"""Real processes, the real pipeline, and real signals."""

import json
import signal
from collections import Counter
from contextlib import closing

import pytest

from core.commands.research import OWNER as TERMINAL
from core.service import Service
from core.settings import Settings
from core.store.database import open_database
from tests.processes import OWNER, store_question
from tests.waiting import settled
from tests.workflow.asking import QUESTION


def assert_finished_once(service, owner, run, model):
    run = settled(service, owner, run)
    assert run.status == "completed"
    sent = Counter((request.agent, request.prompt) for request in model.requests)
    # The sections are judged while the summary is written, so that may be cut short too.
    assert {agent for (agent, _), times in sent.items() if times > 1} - {"Judgements"} == {"SummaryText"}
    kinds = Counter(event.kind for event in service.events(owner, run.id))
    assert kinds["agent_started"] == kinds["agent_finished"] == run.usage.requests == len(sent)


@pytest.fixture
def service(model):
    with closing(Service(Settings())) as opened:
        yield opened


def test_a_living_worker_takes_over_from_a_killed_one(
    either_database, service, model, held_summary, processes, tmp_path
):
    with closing(open_database(Settings())) as database:
        run = service.run(OWNER, store_question(database))
    # On PostgreSQL the two share no disk, so only the heartbeat tells.
    elsewhere = {"FOOTNOTE_DATA_DIR": str(tmp_path / "elsewhere")} if either_database == "postgresql" else {}
    doomed = processes.start("worker", **elsewhere)
    held_summary.wait_until_asked()
    with closing(Service(Settings(worker_timeout_seconds=4))) as survivor:
        survivor.start()
        doomed.kill()
        held_summary.wait_until_asked(2)
        held_summary.release()
        assert_finished_once(survivor, OWNER, run, model)


def test_a_killed_command_is_finished_by_the_next_worker(
    service, model, held_summary, processes, report_file
):
    command = processes.start("ask", QUESTION, "--file", str(report_file), "--depth", "quick")
    run = service.run(TERMINAL, command.stderr.readline().split()[1])
    held_summary.wait_until_asked()
    command.kill()
    command.wait()
    held_summary.release()
    service.start()
    assert_finished_once(service, TERMINAL, run, model)


def test_a_terminated_worker_leaves_its_run_for_the_next(service, model, held_summary, processes):
    with closing(open_database(Settings())) as database:
        run = service.run(OWNER, store_question(database))
    worker = processes.start("worker")
    held_summary.wait_until_asked()
    worker.terminate()
    assert "Traceback" not in worker.communicate(timeout=60)[1]
    assert worker.returncode == 0
    held_summary.release()
    service.start()
    assert_finished_once(service, OWNER, run, model)


def test_ctrl_c_prints_what_was_found(held_summary, processes, report_file):
    command = processes.start("ask", QUESTION, "--file", str(report_file), "--depth", "quick", "--json")
    held_summary.wait_until_asked()
    command.send_signal(signal.SIGINT)
    out, err = command.communicate(timeout=60)
    assert (command.returncode, json.loads(out)["status"]) == (130, "stopped")
    assert json.loads(out)["claims"]
    assert "Traceback" not in err
