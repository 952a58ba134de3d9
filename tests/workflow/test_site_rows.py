import pytest

from tests.servers.loopback import Loopback, html_page
from tests.simulator import cast
from tests.workflow.asking import ask, label_of

pytestmark = pytest.mark.anyio

PRICES = (
    "<p>Our plans suit workshops of every size, and each of them can be cancelled at any time.</p>"
    "<p>The Basic plan has a monthly price of $19 and a setup fee of $99.</p>"
    "<p>The Plus plan costs $49, with nothing more to pay.</p>"
)


async def test_a_row_is_not_verified_for_holding_one_of_its_items_several_prices(model, monkeypatch):
    monkeypatch.setenv("FOOTNOTE_WEB", "true")
    monkeypatch.setenv("FOOTNOTE_ALLOW_PRIVATE_HOSTS", "true")
    model.script["Routing"] = lambda r: cast.routing("site", measures=["Plan", "Monthly price"])
    model.script["Items"] = lambda r: {
        "rows": [
            {"cells": row, "passage": label_of(r, row[0])} for row in (["Basic", "$99"], ["Plus", "$49"])
        ]
    }
    with Loopback() as server:
        server.routes["/"] = html_page("Plans", PRICES)
        report = (await ask(f"List the plans on {server.url}/", documents=[])).report
    assert [row.cells for row in report.rows if row.claim.verdict == "verified"] == [("Plus", "$49")]
