from io import BytesIO

import openpyxl
import pytest

from core.export.amounts import amount
from core.export.formats import formats_for
from tests.workflow.asking import ask
from tests.workflow.test_analysis import PROFIT, tabulating  # noqa: F401


@pytest.mark.anyio
@pytest.mark.usefixtures("tabulating")
async def test_what_the_pipeline_writes_reaches_every_download():
    report = (await ask(PROFIT)).report
    files = {kind.label: kind.render(report) for kind in formats_for(report)}
    assert [amount(metric) for metric in report.metrics[:4]] == [
        "$44.5 million",
        "$53.2 million",
        "12.0%",
        "12.9%",
    ]
    assert b"| Operating margin | 12.0% | 12.9% |" in files["Markdown"]
    assert b"| Brindle Tools | Operating margin |" not in files["Markdown"]
    sheet = openpyxl.load_workbook(BytesIO(files["Excel"])).worksheets[1]
    assert (sheet["C5"].value, sheet["C6"].value, sheet["B10"].value) == (53.2, "=C5/B10", 412.6)
