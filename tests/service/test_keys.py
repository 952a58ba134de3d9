"""With the real pipeline and the real model client."""

from contextlib import closing

from core.export.json import run_json
from core.schemas.query import Query
from core.schemas.runs import Upload
from core.service import Service
from core.settings import Settings
from tests.simulator import Failing
from tests.waiting import settled
from tests.workflow.asking import ANNUAL_REPORT, QUESTION

KEY = "sk-visitor-0123456789"
FILES = [Upload(name="brindle.md", content=ANNUAL_REPORT.encode())]


def test_a_refused_visitors_key_is_neither_replaced_by_the_operators_nor_kept(model, caplog):
    model.script["SummaryText"] = lambda request: Failing(
        401, {"error": {"message": f"Wrong: {request.key}"}}
    )
    settings = Settings(fallback_model="openai:spare", writer_model="openai:eloquent", daily_cost=0)
    with closing(Service(settings)) as service:
        run = settled(
            service, "ana", service.ask("ana", Query(text=QUESTION, depth="quick"), FILES, api_key=KEY)
        )
        assert run.status == "partial"
        model.script.clear()
        run = settled(service, "ana", service.retry("ana", run.id, KEY))
        assert run.status == "completed"
        stored = b"".join(path.read_bytes() for path in settings.data_dir.glob("*.db*"))
    assert {request.model for request in model.requests} == {"simulated", "spare", "eloquent"}
    assert {request.key for request in model.requests} == {KEY}
    assert b"Brindle" in stored
    assert KEY not in stored.decode("latin-1") + caplog.text + str(run_json(run))
