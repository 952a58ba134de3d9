import pytest

from tests.servers.data import DataServices
from tests.servers.search import SearchServer
from tests.simulator import Call, cast
from tests.workflow.asking import ask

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
