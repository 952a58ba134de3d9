import pytest

from core.schemas.journal import MemoryJournal
from core.teams import FaultyTeam, HandOff, Limits
from tests.simulator import Call, Failing, Raw, team_cast
from tests.teams.casting import agent, asked, meet, script, speakers, team
from tests.workflow.asking import events, label_of

pytestmark = [pytest.mark.anyio, pytest.mark.usefixtures("model")]

STEEL = "The main risk for Brindle Tools is the price of steel."


def consulting(name):
    return lambda r: None if r.results else Call("consult", {"agent": name, "question": "What is the risk?"})


def finding_steel(**more):
    return lambda r: team_cast.reply(
        r, findings=[{"text": STEEL, "passages": [label_of(r, "steel")]}], **more
    )


@pytest.mark.parametrize(("shape", "path"), [("pipeline", "A B C"), ("star", "A B A C A"), ("mesh", "A B C")])
async def test_each_shape_takes_its_path(shape, path):
    minutes = await meet(team("A", "B", "C", shape=shape))
    assert minutes.path == tuple(path.split())
    assert (minutes.final_agent, minutes.setbacks) == (path[-1], [])
    assert minutes.output.findings


async def test_in_a_mesh_anyone_may_consult_or_hand_off_to_anyone(model):
    def third(request):
        return consulting("A")(request) or team_cast.reply(request, hand_off_to="B")

    script(model, A=lambda r: team_cast.reply(r, hand_off_to="C"), C=third, B={"hand_off_to": "D"})
    minutes = await meet(team("A", "B", "C", "D", shape="mesh"))
    assert minutes.path == ("A", "C", "A", "C", "B", "D")


async def test_the_final_agent_of_a_custom_graph_can_hand_back(model):
    choices = iter(["Writer", "nobody"])
    script(model, Editor=lambda r: team_cast.reply(r, hand_off_to=next(choices), note="Add the risks."))
    minutes = await meet(
        team(agent("Writer", hands_off_to=["Editor"]), agent("Editor", hands_off_to=["Writer"]))
    )
    assert minutes.path == ("Writer", "Editor", "Writer", "Editor")
    assert asked(model, "Writer")[1].part("Note for you") == "Add the risks."


async def test_an_agent_that_consults_resumes_and_one_that_hands_off_does_not(model):
    script(model, A=consulting("B"), B=finding_steel())
    journal = MemoryJournal()
    minutes = await meet(team(agent("A", consults=["B"], hands_off_to=["C"]), "B", "C"), journal)
    assert speakers(model) == ["A", "B", "A", "C"]
    resumed = asked(model, "A")[1]
    assert f"{STEEL} [{label_of(resumed, 'steel')}]" in resumed.results[0]
    assert {name: used.requests for name, used in minutes.usage.items()} == {"A": 2, "B": 1, "C": 1}
    assert [(e.agent, e.data["to"]) for e in events(journal, "handover")] == [("A", "B"), ("A", "C")]


async def test_an_agent_can_reach_only_those_in_its_graph(model):
    script(model, A=consulting("C"))
    await meet(team(agent("A", consults=["B"], hands_off_to=["C"]), "B", "C"))
    assert asked(model, "A")[1].results == ["Refused: you may consult only B."]
    assert speakers(model) == ["A", "A", "C"]


async def test_only_agents_with_access_read_or_write_a_memory(model):
    def writing(text):
        return {"remember": [{"memory": "notes", "text": text, "passages": []}]}

    script(model, A=writing("From the writer."), B=writing("From the reader."))
    agents = agent("A", memories={"notes": "read-write"}), agent("B", memories={"notes": "read"}), "C"
    minutes = await meet(team(*agents, shape="pipeline", memories={"notes": "Shared notes."}))
    assert [entry.text for entry in minutes.memories["notes"]] == ["From the writer."]
    assert "From the writer." in asked(model, "B")[0].prompt
    assert "From the writer." not in asked(model, "C")[0].prompt


async def test_writing_one_memory_gives_no_right_to_write_another(model):
    names = iter(["theirs", "mine"])
    script(
        model, A=lambda r: team_cast.reply(r, remember=[{"memory": next(names), "text": "x", "passages": []}])
    )
    access = {"mine": "read-write", "theirs": "read"}
    minutes = await meet(team(agent("A", memories=access), memories=dict.fromkeys(access, "")))
    assert {name: len(entries) for name, entries in minutes.memories.items()} == {"mine": 1, "theirs": 0}


@pytest.mark.parametrize(
    ("kind", "part", "text"),
    [
        ("conversation", "Said so far", STEEL),
        ("thinking", "Reasoning of the last agent", "Steel matters most."),
        ("note", "Note for you", "Look at Spain."),
    ],
)
@pytest.mark.parametrize(
    ("setting", "wanted", "carried"),
    [("always", False, True), ("never", True, False), ("choice", True, True), ("choice", False, False)],
)
async def test_each_setting_decides_what_a_hand_off_carries(
    model, kind, part, text, setting, wanted, carried
):
    note = "Look at Spain." if wanted or setting == "always" else ""
    wishes = {"pass_on_conversation": wanted, "pass_on_thinking": wanted}
    script(model, A=finding_steel(reasoning="Steel matters most.", note=note, **wishes))
    await meet(team("A", "B", shape="pipeline", hand_off=HandOff(**{kind: setting})))
    assert (text in asked(model, "B")[0].part(part)) == carried


async def test_a_models_own_thinking_is_carried(model):
    model.latency.characters_a_chunk = 7  # Each tag in a chunk of its own.
    reply = '{"findings": [], "reasoning": "", "note": ""}'
    script(model, A=lambda r: Raw(f"<think>Steel is dear.</think>{reply}"))
    await meet(team("A", "B", shape="pipeline", hand_off=HandOff(thinking="always")))
    assert asked(model, "B")[0].part("Reasoning of the last agent") == "Steel is dear."


@pytest.mark.parametrize("told", [True, False])
async def test_agents_are_told_the_shape_only_if_the_team_says_so(model, told):
    await meet(team("Ada", "Ben", "Cy", shape="pipeline", tell_shape=told))
    first, last = model.requests[0], model.requests[-1]
    assert ("Ben: Hands off to Cy." in first.instructions) == told
    assert ("Ada → Ben → Cy" in last.prompt) == told


async def test_two_agents_that_hand_back_and_forth_stop_at_the_limit(model):
    script(model, B={"hand_off_to": "A"})
    minutes = await meet(team(agent("A", hands_off_to=["B"]), agent("B", hands_off_to=["A"])))
    assert minutes.path == ("A", "B") * 5 + ("A",)
    assert len(model.requests) == 11 and minutes.output is None
    assert "limit of 10 hand-offs" in minutes.setbacks[0]


async def test_consulting_too_deep_ends_the_meeting(model):
    script(model, A=consulting("B"), B=consulting("C"))
    agents = agent("A", consults=["B"]), agent("B", consults=["C"]), "C"
    minutes = await meet(team(*agents, final="A", limits=Limits(depth=1)))
    assert speakers(model) == ["A", "B"]
    assert "consultation depth of 1" in minutes.setbacks[0]


async def test_the_runs_budget_ends_the_meeting(monkeypatch):
    monkeypatch.setenv("FOOTNOTE_RUN_REQUESTS", "2")
    minutes = await meet(team("A", "B", "C", shape="pipeline"))
    assert [bool(turn.said.findings) for turn in minutes.turns] == [True, True, False]
    assert "2 model requests" in minutes.setbacks[0]


async def test_a_failed_consultation_is_reported_and_the_asker_goes_on(model):
    script(model, B=lambda r: Failing(400))
    minutes = await meet(team("A", "B", "C", shape="star"))
    assert minutes.output.findings and minutes.setbacks[0].startswith("B could not answer.")


async def test_a_resumed_meeting_repeats_no_request_and_loses_nothing(model):
    script(model, B={"remember": [{"memory": "notes", "text": "Kept.", "passages": []}]})
    definition = team("A", agent("B", memories={"notes": "read-write"}), shape="star", memories={"notes": ""})
    journal = MemoryJournal()
    first = await meet(definition, journal)
    model.requests.clear()
    assert await meet(definition, journal) == first
    assert not model.requests and first.memories["notes"] and first.path == ("A", "B", "A")


@pytest.mark.parametrize("member", [agent("A", tools=["search"]), agent("A", consults=["B"])])
async def test_a_team_that_needs_tools_says_so_before_any_request(model, monkeypatch, member):
    monkeypatch.setenv("FOOTNOTE_MODEL_TOOLS", "false")
    with pytest.raises(FaultyTeam, match='openai:simulated cannot call tools, and "A" must'):
        await meet(team(member, "B", shape="pipeline"))
    assert not model.requests


async def test_each_agent_has_its_own_model_and_tools(model):
    first = agent("A", model="openai:other", tools=["search", "calculate"])
    await meet(team(first, "B", shape="pipeline"))
    assert [(r.model, r.tools) for r in model.requests] == [
        ("other", ["search", "calculate"]),
        ("simulated", []),
    ]
