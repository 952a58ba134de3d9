"""The output guardrail, and the confidence that it relies on."""

from core.schemas.report import Report

BRIEF_ROUTES = ("lookup", "answer", "site", "debate", "revise")
SHORTEST_SUMMARY = 50
LOWEST_CONFIDENCE = 0.3


def confidence(report: Report) -> float:
    """The share of written claims that held up, times the share of sub-questions that were answered."""
    quality, tasks = report.quality, report.plan.tasks
    written = len(report.claims) + len(report.removed)
    support = (quality.verified + quality.needs_context / 2) / written if written else 0
    coverage = sum(task.status == "done" for task in tasks) / len(tasks) if tasks else 1
    return round(support * coverage, 2)


def check_report(report: Report) -> list[str]:
    """What is wrong with the report, in words for both the writer and the reader."""
    problems = []
    findings = len({claim.text for claim in report.claims if claim.verdict != "unverified"})
    fewest = 1 if report.plan.route in BRIEF_ROUTES else 2
    if findings < fewest:
        problems.append(
            f"It needs at least {fewest} supported finding{'s' * (fewest > 1)}, and has {findings}."
        )
    if len(" ".join(claim.text for claim in report.summary)) < SHORTEST_SUMMARY:
        problems.append(f"Its summary is shorter than {SHORTEST_SUMMARY} characters.")
    if report.confidence < LOWEST_CONFIDENCE:
        problems.append(f"Its confidence is {report.confidence:.2f}, below {LOWEST_CONFIDENCE}.")
    passages = {passage.id: passage for passage in report.passages}
    for claim in report.claims:
        resolved = [
            c for c in claim.citations if c.passage_id in passages and c.quote in passages[c.passage_id].text
        ]
        if not resolved or len(resolved) < len(claim.citations):
            problems.append(f"A citation does not open its passage: “{claim.text}”")
    return problems
