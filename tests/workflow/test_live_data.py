import json

import pytest

from tests.servers import mcp_source
from tests.servers.data import DataServices
from tests.servers.papers import PaperServices
from tests.servers.search import SearchServer
from tests.simulator import Call, cast
from tests.workflow.asking import ask, label_of

pytestmark = pytest.mark.anyio


@pytest.fixture
def services(model, monkeypatch):
    model.script["Routing"] = lambda r: cast.routing("lookup")
    model.script["SmallRouting"] = lambda r: {"route": "lookup", "questions": ["What else?"]}
    with SearchServer() as search, DataServices() as data:
        for name, value in search.environment().items():
            monkeypatch.setenv(name, value)
        yield data


def finding(text):
    return {"findings": [{"text": text, "passages": ["P1"]}], "leads": []}


@pytest.mark.parametrize("window", [{}, {"context_tokens": 4096}])
async def test_the_temperature_is_a_direct_look_up(model, services, window):
    model.script["Findings"] = lambda r: finding("The temperature in Madrid, Spain, is currently 21.4°C.")
    settings = services.settings() | window
    report = (await ask("What is the temperature in Madrid?", documents=[], settings=settings)).report
    assert "21.4" in report.summary[0].text and report.summary[0].verdict == "verified"
    assert [source.kind for source in report.sources] == ["data"] and not report.sections


async def test_a_researcher_cites_a_table_from_a_data_service(model, services):
    def researcher(request):
        if not request.results:
            return Call("company_financials", {"company": "ALDR", "measures": ["revenue"]})
        return finding("Alder Robotics revenue was $412.6 million in 2024.")

    model.script["Findings"] = researcher
    report = (
        await ask("What was Alder Robotics revenue?", documents=[], settings=services.settings())
    ).report
    assert report.summary[0].figures == "match" and report.sources[0].kind == "data"


async def test_a_data_services_failure_is_told_to_the_researcher_and_the_reader(model, services):
    call = Call("country_indicator", {"countries": ["Spain"], "name": "GDP"})
    model.script["Findings"] = lambda r: None if r.results else call
    settings = services.settings() | {"world_bank_url": f"{services.url}/moved"}
    report = (await ask(settings=settings)).report
    assert model.asked("Findings")[-1].results[0].startswith("Failed")
    assert [failure.name for failure in report.failures] == ["World Bank"]


async def test_a_report_cites_a_passage_from_an_operators_mcp_server(model, services, tmp_path):
    call = Call("mcp_crm_notes", {"company": "Alder"})
    model.script["Findings"] = lambda r: finding(mcp_source.NOTE) if r.results else call
    with mcp_source.serving() as url:
        (tmp_path / "servers.json").write_text(json.dumps({"mcpServers": {"crm": {"url": url}}}))
        settings = {"mcp_servers": str(tmp_path / "servers.json")}
        report = (
            await ask("How many robots did Alder Robotics ship?", documents=[], settings=settings)
        ).report
    assert (report.summary[0].verdict, report.summary[0].figures) == ("verified", "match")
    assert "1,840 welding robots" in report.summary[0].citations[0].quote
    assert [source.title for source in report.sources] == ["crm: notes (Alder)"]
    assert "mcp_crm_erase" not in model.asked("Findings")[0].tools


async def test_a_retracted_paper_is_marked_for_the_researcher_and_the_reader(model, services):
    def researcher(request):
        if not request.results:
            return Call("search_papers", {"keywords": "sodium cells"})
        passage = label_of(request, "No capacity was lost")
        return {"findings": [{"text": "No capacity was lost.", "passages": [passage]}], "leads": []}

    model.script["Findings"] = researcher
    with PaperServices() as papers:
        report = (
            await ask("Do sodium cells lose capacity?", documents=[], settings=papers.settings())
        ).report
    assert "RETRACTED" in model.asked("Findings")[-1].results[0]
    assert report.sources[0].title.startswith("RETRACTED")
    assert any("retracted" in gap for gap in report.gaps)
