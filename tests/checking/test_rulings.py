from core.checking.rulings import ruled
from core.export.markdown import report_markdown
from core.export.wording import tally
from core.schemas.report import Debate
from core.workflow.debates import challenged
from tests.reports import sample_report
from tests.tied_reports import tied_report


def debate(ruling, motion=""):
    return Debate(
        motion=motion, case_for=(), case_against=(), ruling=ruling, reasoning="A later turn's words."
    )


def test_a_rejected_claim_is_no_longer_verified_in_the_report_or_its_tally():
    report = ruled(sample_report(), "c1", debate("rejected"))
    assert tally(report) == "7 of 10 claims verified, 1 rejected in debate"
    assert "in 2024.[^1] **(rejected in debate)**" in report_markdown(report).decode()
    assert "later turn" not in report.model_dump_json()


def test_the_summary_of_the_debate_that_rejects_a_claim_does_not_verify_it():
    report = sample_report()
    assert (
        ruled(report, "elsewhere", debate("rejected", report.summary[1].text)).summary[1].verdict
        == "unverified"
    )


def test_the_last_ruling_holds_but_raises_no_verdict_above_the_checks():
    rejected = ruled(sample_report(), "c1", debate("rejected"))
    assert ruled(rejected, "c1", debate("upheld")).summary[0].verdict == "verified"
    assert ruled(rejected, "c1", debate("open")).summary[0].verdict == "needs_context"
    assert ruled(rejected, "c6", debate("upheld")).sections[1].claims[1].verdict == "unverified"


def test_a_metric_can_be_challenged_and_its_cell_shares_the_ruling():
    report = tied_report()
    motion = challenged(report.metrics[1].id, [report])
    assert motion.text == "Alder Robotics, Revenue, 2023: $351.0 million"
    after = ruled(report, motion.id, debate("rejected"))
    assert after.metrics[1].verdict == after.tables[0].cells[1].claim.verdict == "unverified"
    assert tally(after).endswith(", 1 rejected in debate")
