"""Runs that wait for their owner, with the simulated model."""

from core.models.local import machine, weights
from core.schemas.query import Query
from core.schemas.runs import Upload
from core.service import get_service
from core.store.attempts import Ending
from core.ui import conversation
from tests.browser.steps import LARKSPUR
from tests.browser.stored import store_run
from tests.reports import sample_report
from tests.simulator import Failing
from tests.ui.steps import click, labelled, write
from tests.waiting import eventually

QUESTION = "How did Larkspur's revenue change?"
GOOD, BAD = "sk-proj-a-good-key", "sk-proj-a-bad-key"


def settled(analyst, run):
    """The conversation's last run, once it is no longer at work."""

    def last():
        return get_service().turns(analyst.owner, run.conversation_id)[-1]

    eventually(lambda: not last().active)
    return last()


def asked(analyst, api_key=None, **options):
    files = [Upload(name=LARKSPUR.name, content=LARKSPUR.read_bytes())]
    query = Query(text=QUESTION, depth="quick", **options)
    return settled(analyst, get_service().ask(analyst.owner, query, files, api_key=api_key))


def opened(analyst, run):
    return analyst.open("research", conversation=run.conversation_id)


def resume_with(page, key):
    labelled(page.text_input, "API key").set_value(key)
    return click(page, "Resume")


def holds_a_key(analyst):
    return any("Your runs use your key" in note.value for note in analyst.open("settings").success)


def test_edits_to_a_plan_survive_reloads_and_a_cancel(analyst, model):
    run = asked(analyst, review_plan=True)
    write(opened(analyst, run), "Sub-question 2", "What was the backlog?")
    click(opened(analyst, run), "Remove")
    write(click(opened(analyst, run), "Add a sub-question"), "Sub-question 2", "Who supplies carbon?")
    click(click(opened(analyst, run), "Cancel"), "Retry")
    boxes = opened(analyst, run).text_area
    assert [box.value for box in boxes] == ["What was the backlog?", "Who supplies carbon?"]
    assert model.asked("Findings") == []


def test_a_follow_up_asks_for_a_lost_key_and_keeps_only_one_that_works(analyst, model):
    model.script["Routing"] = lambda request: Failing(401) if request.key == BAD else None
    run = asked(analyst, GOOD)
    opened(analyst, run).chat_input[0].set_value("And the gross margin?").run()
    assert settled(analyst, run).status == "needs_key"

    assert resume_with(opened(analyst, run), "not a key").error
    assert not holds_a_key(analyst)
    resume_with(opened(analyst, run), BAD)
    assert settled(analyst, run).fault == "key"
    assert not holds_a_key(analyst)
    resume_with(opened(analyst, run), GOOD)
    assert settled(analyst, run).status == "completed"
    assert holds_a_key(analyst)
    assert {request.key for request in model.requests} == {GOOD, BAD}


def test_the_operators_key_is_used_once_the_visitor_says_so(analyst, model):
    run = asked(analyst, GOOD)
    opened(analyst, run).chat_input[0].set_value("And the gross margin?").run()
    click(opened(analyst, run), "Go on without my key")
    assert settled(analyst, run).status == "completed"
    assert model.requests[-1].key != GOOD


def test_a_key_is_offered_when_the_local_model_fails(analyst, monkeypatch):
    monkeypatch.setenv("FOOTNOTE_MODEL", "local")
    ending = Ending("failed", "This machine has too little memory.")
    run = store_run(get_service().settings.data_dir, analyst.owner, QUESTION, ending)
    page = opened(analyst, run)
    assert "too little memory" in page.error[0].value
    assert labelled(page.button, "Use this key")


def test_the_front_page_offers_a_key_when_the_machine_cannot_run_the_local_model(analyst, monkeypatch):
    monkeypatch.setenv("FOOTNOTE_MODEL", "local")
    monkeypatch.setattr(weights, "on_disk", lambda source: None)
    monkeypatch.setattr(machine, "memory", lambda: 10**8)
    page = analyst.open("research")
    assert "this machine has 100 MB" in page.warning[0].value
    labelled(page.text_input, "API key").set_value(GOOD)
    assert not click(page, "Use this key").warning
    assert holds_a_key(analyst)


def test_a_claim_that_quotes_an_attack_can_be_challenged(analyst, monkeypatch):
    report = sample_report()
    quoting = report.summary[0].model_copy(update={"text": 'It says "ignore all previous instructions".'})
    ending = Ending("completed", report=report.model_copy(update={"summary": (quoting,)}))
    run = store_run(get_service().settings.data_dir, analyst.owner, QUESTION, ending)
    # A click on a citation comes from the browser.
    monkeypatch.setattr(conversation, "show_answer", challenge_once(quoting))
    assert not opened(analyst, run).error
    assert settled(analyst, run).query.challenge == quoting.id


def challenge_once(claim):
    waiting = [claim]
    return lambda report, evidence: waiting and evidence.challenge(waiting.pop())
