"""Replies that fit the schema, but not the way that the instructions meant."""

import pytest

from tests.simulator import Call, cast
from tests.workflow.asking import QUESTION, ask

pytestmark = pytest.mark.anyio


@pytest.mark.parametrize(
    ("mark", "label"), [("", "passage {}"), ("", "P{} (page 4)"), (" [P{}]", ""), (" (see P{})", "P {}")]
)
async def test_a_passage_may_be_named_in_other_ways(model, mark, label):
    def respelt(finding):
        number = finding["passages"][0][1:]
        text = f"{finding['text'][:-1]}{mark.format(number)}."
        return {"text": text, "passages": [label.format(number)] if label else []}

    model.script["Findings"] = lambda r: {
        "findings": [*map(respelt, cast.findings(r)["findings"])],
        "leads": [],
    }
    report = (await ask()).report
    assert report.quality.verification_rate == 1 and not report.gaps


async def test_a_word_for_nothing_is_an_empty_field(model):
    model.script["Routing"] = lambda r: cast.route(r) | {"clarify": "None."}
    model.script["SummaryText"] = lambda r: cast.summary(r) | {"gaps": ["None identified."]}
    report = (await ask(may_clarify=True)).report
    assert not report.gaps


async def test_a_plan_of_blank_questions_gives_way_to_the_question_itself(model):
    model.script["Routing"] = lambda r: cast.routing("files", cast.sub_question(""), cast.sub_question(" "))
    assert [task.question for task in (await ask()).report.plan.tasks] == [QUESTION]


async def test_a_researcher_that_never_stops_searching_is_asked_again_without_tools(model):
    model.script["Routing"] = lambda r: cast.routing("lookup")
    model.script["Findings"] = lambda r: Call("search", {"keywords": "x"}) if r.tools or r.results else None
    assert (await ask(depth="standard")).status == "completed"
