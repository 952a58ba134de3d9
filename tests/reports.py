"""A sample report that fills every part of `Report`. Its companies and figures are invented."""

from datetime import UTC, date, datetime

from core.schemas.claims import Citation, Claim, Conflict, Figure, Metric
from core.schemas.events import Usage
from core.schemas.evidence import Credibility, Failure, Passage, Source
from core.schemas.query import Plan, Query, Task
from core.schemas.report import (
    Debate,
    Report,
    Round,
    Row,
    Scores,
    Section,
)
from core.schemas.runs import Run

CREATED = datetime(2025, 3, 14, 9, 30, tzinfo=UTC)
HOSTILE = (
    "![x](http://evil.example/x.png) [click](javascript:alert(1)) <img src=x onerror=alert(1)> "
    "$x^2$ :red[loud] **bold** `code` a|b [^1] http://evil.example/bare \x00\x0b\ufffe end"
)

SOURCES = (
    Source(
        id="s-alder",
        title="alder-annual-report-2024.pdf",
        kind="file",
        entity="Alder Robotics",
        fiscal_year_end=date(2024, 12, 31),
        credibility=Credibility(score=0.8, reasons=("supplied by you",)),
    ),
    Source(
        id="s-birch",
        title="Bjørk Systèmes reports full-year results",
        kind="page",
        url="https://bjork.example/news/results-2024",
        publisher="Bjørk Systèmes",
        published=date(2025, 2, 6),
        retrieved=CREATED,
        credibility=Credibility(score=0.75, reasons=("the company's own site", "dated")),
    ),
    Source(
        id="s-trade",
        title="Warehouse robots: the year in review",
        kind="page",
        url="https://trade.example/review",
        publisher="Trade Weekly",
        retrieved=CREATED,
        credibility=Credibility(score=0.35, reasons=("undated",)),
    ),
)

_ROWS = "Revenue 412.6 351.0\nOperating income (18.2) (30.5)"
PASSAGES = (
    Passage(
        id="p-income",
        source_id="s-alder",
        text=_ROWS,
        page=41,
        headings=("Statement of income",),
        table="In USD millions\n\n| | 2024 | 2023 |\n|---|---|---|\n"
        "| Revenue | 412.6 | 351.0 |\n| Operating income | (18.2) | (30.5) |",
    ),
    Passage(
        id="p-birch",
        source_id="s-birch",
        text="Bjørk Systèmes had revenue of $298 million in 2024. It offers leasing and maintenance.",
    ),
    Passage(
        id="p-service",
        source_id="s-alder",
        text="Service revenue rose from $5M to $7M. We expect it to keep growing as the fleet ages.",
        page=12,
    ),
    Passage(
        id="p-trade",
        source_id="s-trade",
        text="Bjørk Systèmes took in $305 million in 2024, and buyers speak of falling prices.",
    ),
)


def cite(number, quote):
    passage = PASSAGES[number - 1]
    assert quote in passage.text
    return Citation(
        passage_id=passage.id, source_id=passage.source_id, quote=quote, page=passage.page, number=number
    )


REVENUE = cite(1, "Revenue 412.6 351.0")
LOSS = cite(1, "Operating income (18.2) (30.5)")
RIVAL = cite(2, "Bjørk Systèmes had revenue of $298 million in 2024.")
OFFER = cite(2, "It offers leasing and maintenance.")
SERVICE = cite(3, "Service revenue rose from $5M to $7M.")
OUTLOOK = cite(3, "We expect it to keep growing as the fleet ages.")
TRADE = cite(4, PASSAGES[3].text)


def claim(id, text, *citations, **fields):
    checked = {
        "verdict": "verified",
        "confidence": "high",
        "reason": "The passage says so.",
        "figures": "match" if "$" in text else "none",
    }
    return Claim(id=id, text=text, citations=citations, **checked | fields)


def metric(entity, name, value, period, citation, **fields):
    checked = {"unit": "USD million", "verdict": "verified", "figures": "match"}
    return Metric(
        entity=entity, name=name, value=value, period=period, citations=(citation,), **checked | fields
    )


def sample_report(**changes):
    rival = metric("Bjørk Systèmes", "Revenue", 298, "2024", RIVAL)
    bound = Figure(
        text="$412.6 million",
        status="match",
        passage_id="p-income",
        support="| Revenue | 412.6 | 351.0 |",
        printed="412.6",
    )
    report = Report(
        title="Alder Robotics against Bjørk Systèmes",
        plan=Plan(
            route="research",
            question="How do Alder Robotics and Bjørk Systèmes compare on revenue and operating income?",
            tasks=(
                Task(id=1, question="What did Alder Robotics earn in 2024?", status="done"),
                Task(id=2, question="What did Bjørk Systèmes earn in 2024?", status="done"),
                Task(id=3, question="What share of the market does each hold?", status="empty"),
            ),
            entities=("Alder Robotics", "Bjørk Systèmes"),
            measures=("Revenue", "Operating income"),
        ),
        created=CREATED,
        models=("openai:sample-writer", "openai:sample-checker"),
        version=2,
        summary=(
            claim(
                "c1",
                "Alder Robotics had revenue of $412.6 million in 2024.",
                REVENUE,
                figure_details=(bound,),
            ),
            claim("c2", "Bjørk Systèmes had revenue of $298 million.", RIVAL),
        ),
        sections=(
            Section(
                heading="Growth",
                claims=(
                    claim("c3", "Alder's service revenue rose from $5M to $7M.", SERVICE),
                    claim(
                        "c4",
                        "Service revenue will keep growing.",
                        OUTLOOK,
                        verdict="needs_context",
                        confidence="medium",
                        reason="The source gives this as an expectation.",
                    ),
                ),
            ),
            Section(
                heading="Profitability",
                claims=(
                    claim("c5", "Alder made an operating loss of $18.2 million in 2024.", LOSS),
                    claim(
                        "c6",
                        "Both companies have cut their prices.",
                        TRADE,
                        verdict="unverified",
                        confidence="low",
                        reason="The passage does not say who cut prices.",
                    ),
                ),
            ),
        ),
        metrics=(
            metric("Alder Robotics", "Revenue", 412.6, "2024", REVENUE),
            metric("Alder Robotics", "Revenue", 351.0, "2023", REVENUE),
            metric("Alder Robotics", "Operating income", -18.2, "2024", LOSS),
            metric(
                "Alder Robotics",
                "Revenue growth",
                17.5,
                "2024",
                REVENUE,
                unit="%",
                formula="(412.6 - 351.0) / 351.0 * 100 = 17.5",
            ),
            rival,
            metric(
                "Bjørk Systèmes",
                "Operating income",
                12,
                "2024",
                RIVAL,
                basis="adjusted",
                verdict="unverified",
                figures="unconfirmed",
                reason="The passage gives no operating income.",
            ),
        ),
        conflicts=(
            Conflict(
                subject="Bjørk Systèmes, revenue, 2024",
                sides=(rival, metric("Bjørk Systèmes", "Revenue", 305, "2024", TRADE)),
            ),
        ),
        debates=(
            Debate(
                motion="Alder will break even soon",
                case_for=(claim("c7", "Its operating loss was $30.5 million a year earlier.", LOSS),),
                case_against=(claim("c8", "Buyers speak of falling prices.", TRADE),),
                ruling="open",
                reasoning="Losses are shrinking, but nothing dates the break-even.",
            ),
        ),
        insights=(claim("c9", "Alder is the larger of the two by revenue.", REVENUE, RIVAL),),
        recommendations=(
            Claim(id="r1", text="Ask Alder how long its cash will cover its losses.", rests_on=("c5",)),
        ),
        conclusion=(claim("c10", "Alder is growing but is not yet profitable.", REVENUE, LOSS),),
        gaps=("No source gave market shares.",),
        next_questions=("How much cash does Alder Robotics hold?",),
        removed=(
            claim(
                "x1",
                "Alder had revenue of $412.6 million in 2023.",
                REVENUE,
                verdict="unverified",
                figures="mismatch",
                reason="The source gives 412.6 for 2024; 2023 is 351.0.",
            ),
        ),
        failures=(Failure(name="Brave", reason="The rate limit was reached."),),
        warnings=("One claim stayed unverified after 2 rounds of revision.",),
        sources=SOURCES,
        passages=PASSAGES,
        scores=Scores(completeness=7, accuracy=8, coherence=9, actionability=7, weak_areas=("Market share",)),
        rounds=(
            Round(
                number=1,
                reasons=("A figure had the wrong year.",),
                added=("Alder made an operating loss of $18.2 million in 2024.",),
                dropped=("Alder had revenue of $412.6 million in 2023.",),
                score_before=6.5,
                score_after=7.75,
            ),
        ),
        confidence=0.74,
        usage=Usage(requests=14, input_tokens=31_200, output_tokens=2_850, cost=0.0165),
    )
    return report.model_copy(update=changes)


def site_report():
    """A table taken from a site, with nothing else."""
    rows = [("Leasing", "Robots by the month"), ("Maintenance", "=SUM(A1)")]
    return Report(
        title="Services of Bjørk Systèmes",
        plan=Plan(route="site", question="List the services on offer.", measures=("Service", "Description")),
        created=CREATED,
        models=("openai:sample-writer",),
        rows=tuple(Row(cells=row, claim=claim(row[0], ": ".join(row), OFFER)) for row in rows),
        sources=SOURCES,
        passages=PASSAGES,
    )


def hostile_report(text=HOSTILE, report=None):
    """The sample with `text` in every field that a user, a source or a model writes."""
    written = {"title", "text", "heading", "quote", "reason", "reasoning", "motion", "subject", "entity"}
    written |= {"name", "unit", "period", "basis", "formula", "question", "publisher", "unchecked_answer"}
    written |= {"columns", "rows", "label", "caption", "section"}
    written |= {"gaps", "warnings", "next_questions", "reasons", "added", "dropped", "weak_areas", "models"}

    def fill(value, key=""):
        if isinstance(value, dict):
            return {name: fill(inner, name) for name, inner in value.items()}
        if isinstance(value, tuple):
            return [fill(inner, key) for inner in value]
        return (
            "javascript:alert(1)" if key == "url" else text if key in written and value is not None else value
        )

    return Report.model_validate(fill((report or sample_report()).model_dump()))


def sample_run(**changes):
    report = sample_report()
    run = Run(
        id="run-1",
        conversation_id="conversation-1",
        query=Query(text=report.plan.question),
        status="completed",
        created=CREATED,
        finished=CREATED,
        files=(SOURCES[0].title,),
        report=report,
        usage=report.usage,
    )
    return run.model_copy(update=changes)
