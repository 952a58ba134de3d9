import asyncio
import re
from dataclasses import dataclass
from pathlib import Path

import pytest
from pydantic_ai import RunContext

from core.schemas.errors import NoEvidence
from core.teams import PRESETS, FaultyTeam
from core.workflow.pipeline import answer
from core.workflow.team_api import TeamTool, run_team
from tests.simulator import Call, Simulator, team_cast
from tests.teams.casting import asked, script, team
from tests.workflow.asking import ANNUAL_REPORT, QUESTION, ask, document, job, label_of

pytestmark = [pytest.mark.anyio, pytest.mark.usefixtures("model")]

PAIR = """
name = "pair"
shape = "pipeline"
{}
[[agents]]
name = "Reader"
instructions = "Read."
[[agents]]
name = "Editor"
instructions = "Write."
{}
"""


def pair(top="", editor=""):
    return PAIR.format(top, editor)


@pytest.mark.parametrize(
    ("preset", "path"),
    [
        ("market-brief", "Market analyst, Competitor analyst, Risk analyst, Editor"),
        ("investment-review", "Chair, Bull, Chair, Bear, Chair, Accountant, Chair"),
        ("vendor-review", "Security, Legal, Engineering, Procurement"),
    ],
)
async def test_each_preset_ends_in_a_checked_report(model, preset, path):
    outcome = await ask(team=PRESETS[preset])
    report = outcome.report
    assert (outcome.status, report.warnings, ", ".join(report.path)) == ("completed", (), path)
    assert report.summary and report.sections and report.quality.verification_rate == 1
    assert report.usage.requests == len(model.requests)


async def test_a_mesh_runs_on_gemini(monkeypatch):
    monkeypatch.delenv("FOOTNOTE_MODEL")
    with Simulator() as gemini:
        for name, value in gemini.environment("gemini").items():
            monkeypatch.setenv(name, value)
        outcome = await ask(team=PRESETS["vendor-review"])
    assert outcome.status == "completed" and outcome.report.models[0].startswith("google:")


async def test_the_pipeline_preset_needs_neither_tools_nor_a_large_window(model):
    outcome = await ask(team=PRESETS["market-brief"], settings={"context_tokens": 4096})
    assert outcome.status == "completed" and not any(request.tools for request in model.requests)
    assert outcome.report.sections[0].heading == "Market analyst"


async def test_a_wrong_figure_and_an_invented_citation_leave_the_report(model):
    def editor(request):
        wrong = {
            "text": "Brindle Tools revenue was $999.9 million in 2024.",
            "passages": [label_of(request, "$412.6")],
        }
        invented = {"text": "Brindle Tools is about to be sold.", "passages": ["P99"]}
        reply = team_cast.reply(request)
        reply["sections"][0]["findings"] += [wrong, invented]
        return reply

    script(model, Editor=editor)
    model.script["Repairs"] = lambda _: {"repairs": []}
    report = (await ask(team=pair())).report
    assert len(report.removed) == 2 and report.quality.verification_rate == 1
    assert "$999.9 million" in model.asked("Repairs")[0].prompt and len(asked(model, "Editor")) == 1
    assert report.scores


async def test_a_draft_that_breaks_the_house_style_is_corrected_and_checked_again(model):
    def editor(request):
        text = "Read the next report." if request.part("Corrections") else "Buy the shares."
        return team_cast.reply(request, recommendations=[{"text": text, "passages": ["P1"]}])

    fix = {"heading": "Recommendations", "fix": "Give no advice to buy."}
    model.script["StyleReview"] = lambda r: {"ok": False, "fixes": [fix]} if "Buy the" in r.prompt else None
    script(model, Editor=editor)
    report = (await ask(team=pair(), house_style="No buy or sell advice.")).report
    assert [claim.text for claim in report.recommendations] == ["Read the next report."]
    assert report.rounds[0].dropped == ("Buy the shares.",) and not report.warnings


async def test_a_plain_answer_is_kept_apart_as_unchecked(model):
    script(model, Editor={"answer": "It grew [P1].\n\nSee https://example.com/made-up"})
    outcome = await ask(team=pair('ends_in = "answer"'), documents=[])
    assert outcome.report.unchecked_answer == "It grew.\n\nSee"
    assert (outcome.status, outcome.report.claims, outcome.report.warnings) == ("completed", [], ())


async def test_a_team_works_on_the_conversations_last_report(model):
    first = (await ask()).report
    report = (await ask("Review this.", team=pair(), earlier=[first], documents=[])).report
    assert first.summary[0].text[:40] in asked(model, "Reader")[0].part("Earlier report")
    assert report.claims and {p.id for p in report.passages} <= {p.id for p in first.passages}


async def test_pasted_text_is_a_source_though_the_request_shares_no_word_with_it():
    report = (await ask("Summarise.", team=pair(), documents=[document(name="Pasted text.md")])).report
    assert [source.title for source in report.sources] == ["Pasted text.md"]


async def test_no_evidence_gives_no_report(model):
    with pytest.raises(NoEvidence, match="nothing to search"):
        await ask(team=pair(), documents=[])
    script(model, Reader={"findings": []}, Editor={"summary": [], "sections": []})
    with pytest.raises(NoEvidence, match=QUESTION):
        await ask(team=pair())


async def test_a_team_at_its_limit_reports_what_it_has_and_says_why():
    outcome = await ask(team=pair("limits = { hand_offs = 0 }"))
    assert outcome.status == "partial" and "limit of 0 hand-offs" in outcome.report.warnings[0]
    assert outcome.report.path == ("Reader",) and outcome.report.summary


async def test_a_stopped_team_keeps_its_findings(model):
    stopping, loop = job(team=pair()), asyncio.get_running_loop()

    def editor(request):
        loop.call_soon_threadsafe(stopping.stop.set)
        model.closing.wait(30)

    script(model, Editor=editor)
    outcome = await answer(stopping)
    assert outcome.status == "stopped" and outcome.report.path[0] == "Reader" and outcome.report.claims


@pytest.mark.parametrize("name", ["openai:dear", "anthropic:claude-haiku-5-5", "local:someone/huge"])
async def test_a_visitors_team_cannot_name_a_model_that_is_not_offered(model, name):
    with pytest.raises(FaultyTeam, match=f'Agent "Editor", model: {name} is not offered'):
        await ask(team=pair(editor=f'model = "{name}"'))
    assert not model.requests


async def test_a_team_may_name_an_offered_model_or_any_on_the_visitors_key(model):
    definition = pair(editor='model = "openai:dear"')
    await ask(team=definition, settings={"team_models": "openai:dear"})
    assert asked(model, "Editor")[0].model == "dear"
    model.requests.clear()
    await ask(team=definition, api_key="sk-visitor")
    assert {request.key for request in model.requests} == {"sk-visitor"}
    assert asked(model, "Editor")[0].model == "dear"


@dataclass
class Books:
    client: str
    orders: dict[str, str]


def backlog(context: RunContext[Books], company: str) -> str:
    """A company's order backlog, from our own books."""
    return context.deps.orders[company]


async def today() -> dict[str, int]:
    return {"year": 2025}


async def test_a_program_adds_tools_dependencies_and_a_prompt_builder(model, tmp_path):
    def reader(request):
        calls = [Call("backlog", {"company": "Brindle"}), Call("today", {})]
        if request.results[1:]:
            own = {"text": fact, "passages": [label_of(request, fact)]}
            return team_cast.reply(request, findings=[own, *team_cast.reply(request)["findings"]])
        return calls[len(request.results)]

    fact = "Brindle Tools had an order backlog of $55 million in 2024."
    script(model, Reader=reader)
    (tmp_path / "brindle.md").write_text(ANNUAL_REPORT)
    result = await run_team(
        team("Reader", "Editor", shape="pipeline"),
        QUESTION,
        files=[tmp_path / "brindle.md"],
        tools=[TeamTool(backlog, agents=["Reader"]), today],
        deps=Books("Acme", {"Brindle": fact}),
        prompt_builder=lambda c: f"{c.instructions}\n{c.agent.name} works for {c.deps.client}.",
    )
    first, last = asked(model, "Reader")[0], asked(model, "Editor")[0]
    assert (first.tools, last.tools) == (["backlog", "today"], ["today"])
    assert last.instructions.endswith("Editor works for Acme.")
    assert (result.final_agent, result.path, result.stopped) == ("Editor", ("Reader", "Editor"), "")
    assert {name: used.requests for name, used in result.usage.items()} == {"Reader": 3, "Editor": 1}
    assert (result.output.summary[0].text, result.output.summary[0].verdict) == (fact, "verified")
    assert result.output.sources[0].title == "backlog(Brindle)"


async def test_a_tool_for_an_unknown_agent_is_refused(model):
    with pytest.raises(FaultyTeam, match=r'Tool "today": there is no agent "Raeder"\. Did you mean "Reader"'):
        await run_team(team("Reader"), QUESTION, tools=[TeamTool(today, ["Raeder"])])
    assert not model.requests


def test_the_examples_in_the_manual_run(monkeypatch, capsys):
    root = Path(__file__).parents[2]
    examples = dict(re.findall(r"```(\w+)\n(.*?)```", (root / "docs/teams.md").read_text("utf-8"), re.S))
    monkeypatch.chdir(root)
    exec(examples["python"], {})
    assert "Editor ('Buyer', 'Editor')" in capsys.readouterr().out
    assert asyncio.run(ask(team=examples["toml"])).status == "completed"
