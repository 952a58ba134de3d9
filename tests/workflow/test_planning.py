import pytest

from core.workflow.planning import addresses_in
from tests.simulator import cast
from tests.workflow.asking import ask


@pytest.mark.parametrize(
    ("text", "address"),
    [
        ("Read https://a.example/x.", "https://a.example/x"),
        ("(see https://a.example/x?id=1), please", "https://a.example/x?id=1"),
        ("https://a.example/wiki/Mercury_(planet)?", "https://a.example/wiki/Mercury_(planet)"),
        ("What does www.a.example sell?", "https://www.a.example"),
    ],
)
def test_a_typed_address_loses_only_the_sentences_punctuation(text, address):
    assert addresses_in(text) == [address]


@pytest.mark.anyio
@pytest.mark.parametrize("route", ["site", "answer", "revise", "research"])
async def test_a_route_with_nothing_to_work_on_gives_way_to_the_files(model, route):
    model.script["Routing"] = lambda r: cast.route(r) | {"route": route}
    assert (await ask()).report.plan.route == "files"
