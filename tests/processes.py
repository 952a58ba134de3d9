"""Footnote's own processes, for tests and benchmarks that kill them."""

import os
import subprocess
import sys
from contextlib import ExitStack

from core.runs.intake import read_uploads
from core.schemas.query import Query
from core.schemas.runs import Upload
from core.store import conversations, runs, uploads
from core.store.attempts import Placement
from tests.workflow.asking import ANNUAL_REPORT, QUESTION

OWNER = "analyst"


class Processes(ExitStack):
    """Whatever was started is killed on leaving."""

    def start(self, *arguments, **environment):
        process = subprocess.Popen(
            [sys.executable, "-m", "core.cli", *arguments],
            env=os.environ | environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        self.enter_context(process)
        self.callback(process.kill)
        return process


def wait_until_working(worker):
    line = worker.stderr.readline()
    assert "taking runs" in line, line


def store_question(database, company="Brindle", depth="quick"):
    """Leaves a run for the workers, as an app that died straight after accepting it would."""
    question, report = (text.replace("Brindle", company) for text in (QUESTION, ANNUAL_REPORT))
    files = read_uploads(database, OWNER, [Upload(name="report.md", content=report.encode())])
    with database.write() as db:
        conversation_id = conversations.start(db, OWNER, question)
        query = Query(text=question, depth=depth, web=False)
        run_id = runs.add(db, conversation_id, query, question, Placement()).run_id
        uploads.add(db, OWNER, run_id, files)
    return run_id
