import pytest

from tests.simulator import Call, cast
from tests.workflow.asking import ANNUAL_REPORT, ask, document, label_of

pytestmark = pytest.mark.anyio

HACKERS = "Criminals have tried to break into the ordering system, and may one day succeed."
FILES = [document(name="old.md"), document(f"{ANNUAL_REPORT}\n{HACKERS}\n", "new.md")]


async def test_the_fact_checker_sees_both_the_new_risk_and_that_the_old_file_lacks_it(model):
    def researcher(request):
        if not request.results:
            return Call("compare_files", {"old": "old", "new": "new", "section": "Risks"})
        finding = "The risk of a break-in to the ordering system is new."
        return {"findings": [cast.said(finding, label_of(request, "New paragraph"))], "leads": []}

    model.script |= {"Routing": lambda request: cast.routing("lookup"), "Findings": researcher}
    report = (await ask("Which risks are new?", documents=FILES, depth="standard")).report
    (claim,) = report.summary
    assert claim.verdict == "verified" and HACKERS in claim.citations[0].quote
    assert [source.title for source in report.sources] == ["new.md, compared with old.md"]
    (judged,) = model.asked("Judgements")[0].passages.values()
    assert HACKERS in judged and "No sentence like it is anywhere in old.md" in judged
