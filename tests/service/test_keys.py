"""With the real pipeline and the real model client."""

from contextlib import closing

from core.export.json import run_json
from core.schemas.query import Query
from core.schemas.runs import Upload
from core.service import Service
from core.settings import Settings
from tests.simulator import Failing, cast
from tests.waiting import settled
from tests.workflow.asking import ANNUAL_REPORT, QUESTION

KEY = "sk-visitor-0123456789"
FILES = [Upload(name="brindle.md", content=ANNUAL_REPORT.encode())]


def test_a_key_pasted_into_the_wrong_box_is_not_stored(model):
    model.script["Routing"] = lambda request: cast.route(request) | {"clarify": "Which year?"}
    query = Query(text=f"{QUESTION} {KEY}", depth="quick", focus=(KEY,), house_style=KEY, may_clarify=True)
    with closing(Service(Settings())) as service:
        run = settled(service, "ana", service.ask("ana", query, FILES, api_key=KEY))
        run = settled(service, "ana", service.clarify("ana", run.id, KEY, KEY))
    assert run.query.clarification and KEY not in run.model_dump_json()


def test_a_key_that_the_provider_refuses_is_asked_for_again_and_a_follow_up_knows_the_question(model):
    model.script["*"] = lambda _: Failing(401, {"error": {"message": "Wrong key"}})
    with closing(Service(Settings())) as service:
        run = settled(service, "ana", service.ask("ana", Query(text=QUESTION), FILES, api_key=KEY))
        assert (run.status, run.fault) == ("needs_key", "key")
        model.script.clear()
        follow_up = Query(text="And in 2024?", depth="quick")
        settled(service, "ana", service.ask("ana", follow_up, (), run.conversation_id, KEY))
    assert QUESTION in model.asked("Routing")[-1].prompt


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
