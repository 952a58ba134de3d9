from pathlib import Path

import pytest

from core.schemas.journal import MemoryJournal
from tests.workflow.asking import ask, document
from tests.workflow.replay import player

EXAMPLES = sorted((Path(__file__).parents[2] / "examples" / "sources").glob("*-annual-report-*.md"))
QUESTION = (
    "Compare Larkspur and Tidewell on growth, margins and free cash flow in 2024 and 2025. "
    "Which is in better shape?"
)


@pytest.mark.anyio
async def test_a_capable_models_report_is_verified_then_extended_then_shortened(model):
    model.script["*"] = player()
    documents = [document(path.read_text(encoding="utf-8"), path.name) for path in EXAMPLES]
    reports, journal = [], MemoryJournal()
    for question in (QUESTION, "Now add leverage.", "Make it shorter."):
        journal = MemoryJournal(excerpts=journal.excerpts)
        turn = {"documents": documents, "earlier": list(reports), "journal": journal}
        outcome = await ask(question, depth="standard", settings={"context_tokens": 400_000}, **turn)
        reports.append(report := outcome.report)
        assert (outcome.status, report.warnings, report.removed) == ("completed", (), ())
        assert report.quality.verification_rate == 1 and report.usage.requests <= 24
    first, extended, shorter = reports
    cells = [cell.claim for table in first.tables for cell in table.cells]
    margin = next(claim for claim in cells if claim.ties[0].formula == "41.5 / 482.6")
    assert margin.text.endswith("8.6%") and [fact.label for fact in margin.ties[0].facts][-1] == "Revenue"
    assert all(tie.outcome == "tied" for claim in extended.claims for tie in claim.ties)
    assert "Larkspur" in first.summary[0].text and [report.version for report in reports] == [1, 2, 3]
    assert {s.heading for s in first.sections} == {s.heading for s in extended.sections}
    assert len(extended.tables) > len(first.tables) and shorter.quality.words < extended.quality.words
