"""A sample report that fills every part of `Report`. Its companies and figures are invented."""

from datetime import UTC, date, datetime

from core.evidence.facts import facts_of
from core.schemas.claims import Citation, Claim, Conflict, Figure, Metric, Tie
from core.schemas.events import Usage
from core.schemas.evidence import Credibility, Excerpt, Failure, Grid, Passage, Source
from core.schemas.query import Plan, Query, Task
from core.schemas.record import content_id
from core.schemas.report import (
    Correction,
    Debate,
    DraftBlock,
    DraftCheck,
    Report,
    ReportTable,
    Round,
    Row,
    Scores,
    Section,
    TableCell,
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


INCOME = Excerpt(
    source=SOURCES[0],
    passage=Passage(
        id="p-statement",
        source_id="s-alder",
        text="Revenue 412.6 351.0 298.4\nOperating income 41.7 (30.5) (44.0)\n"
        "Earnings per share 1.50 (0.92) (1.31)",
        page=2,
        headings=("Statement of income",),
        grid=Grid(
            caption=("Statement of income", "In USD millions, except per share amounts"),
            columns=("", "2024", "2023", "2022"),
            rows=(
                ("Revenue", "412.6", "351.0", "298.4"),
                ("Operating income", "41.7", "(30.5)", "(44.0)"),
                ("Earnings per share", "1.50", "(0.92)", "(1.31)"),
            ),
        ),
    ),
)
SERVICES = Excerpt(source=SOURCES[0], passage=PASSAGES[2].model_copy(update={"page": 4}))


def cell(row, column, excerpt=INCOME):
    return next(fact for fact in facts_of(excerpt) if fact.at == (row, column))


def tie(figure, *facts, **fields):
    first = facts[0]
    known = {"outcome": "tied", "value": first.value, "label": first.label, "period": str(first.period or "")}
    return Tie(figure=figure, facts=facts, source_id=first.source_id, page=first.page, **known | fields)


def margin(figure, column):
    profit, sales = cell(1, column), cell(0, column)
    formula, value = f"{profit.printed} / {sales.printed}", 100 * profit.value / sales.value
    return tie(figure, profit, sales, label="Operating margin", formula=formula, value=value)


def tied(text, *ties, **fields):
    """A claim whose ties are placed in its text, and which cites their passages."""
    placed = [
        t.model_copy(update={"start": (at := text.rindex(t.figure)), "end": at + len(t.figure)}) for t in ties
    ]
    citations = {
        f.passage_id: Citation(
            passage_id=f.passage_id,
            source_id=f.source_id,
            quote=f.label,
            page=f.page,
            number=1 if f.at else 2,
        )
        for t in ties
        for f in t.facts
    }
    return claim(content_id(text), text, *citations.values(), **{"ties": tuple(placed)} | fields)


def tabulated(title, columns, rows, **fields):
    """`rows` maps each label to its ties."""
    return ReportTable(
        title=title,
        columns=columns,
        rows=tuple((label, *(t.figure for t in ties)) for label, ties in rows.items()),
        cells=tuple(
            TableCell(at=(r, c), claim=tied(f"{label}, {columns[c]}: {t.figure}", t))
            for r, (label, ties) in enumerate(rows.items())
            for c, t in enumerate(ties, 1)
        ),
        **fields,
    )


def tied_report(**changes):
    """A report as the pipeline writes it: figures tied to facts, lists, a table and a correction."""
    table = tabulated(
        "Results, $ million",
        ("", "2024", "2023", "2022"),
        {
            "Revenue": [tie(cell(0, c).printed, cell(0, c)) for c in (1, 2, 3)],
            "Operating income": [tie(cell(1, c).printed, cell(1, c)) for c in (1, 2, 3)],
            "Operating margin": [margin("10.1%", 1), margin("−8.7%", 2), margin("−14.7%", 3)],
        },
    )
    before, after = facts_of(SERVICES)[:2]
    doubt = {"verdict": "needs_context", "reason": "The source gives no year for this figure."}
    wrong = tie("$351.0 million", cell(0, 1), outcome="wrong", right="$412.6 million", reason="That is 2023.")
    summary = (
        tied("Alder's revenue rose to $412.6 million in 2024.", tie("$412.6 million", cell(0, 1))),
        tied("Its operating margin reached 10.1%, after two years of losses.", margin("10.1%", 1)),
        Claim(id="j1", text="The turn looks real, but it rests on one good year."),
    )
    drivers = (
        tied("Three things changed in 2024.", layout="paragraph"),
        tied("Earnings were $1.50 a share.", tie("$1.50", cell(2, 1)), layout="item"),
        tied("Service revenue rose from $5M.", tie("$5M", before), layout="item"),
        tied(
            "It reached $7M in 2024.", tie("$7M", after, outcome="doubtful", reason=doubt["reason"]), **doubt
        ),
        tied("The company expects services to keep growing.", layout="paragraph"),
    )
    metrics = [
        metric("Alder Robotics", "Revenue", value, year, c.claim.citations[0], ties=c.claim.ties)
        for value, year, c in zip((412.6, 351, 298.4), table.columns[1:], table.cells, strict=False)
    ]
    eps = drivers[1]
    metrics.append(metric("Alder Robotics", "EPS", 1.5, "2024", eps.citations[0], unit="USD", ties=eps.ties))
    first = tied(
        "Alder's revenue rose to $351.0 million in 2024.", wrong, verdict="unverified", reason=wrong.reason
    )
    report = Report(
        title="Alder Robotics turned a profit in 2024",
        plan=Plan(route="files", question="Has Alder Robotics turned the corner?"),
        created=CREATED,
        models=("openai:sample-writer",),
        summary=summary,
        sections=(Section(heading="What changed", claims=drivers),),
        tables=(table,),
        metrics=tuple(metrics),
        corrections=(Correction(first=first, text=summary[0].text),),
        sources=SOURCES[:1],
        passages=(INCOME.passage, SERVICES.passage),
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


def checked_draft(*blocks):
    """Each block is its kind and its parts. A part that is only text asserts nothing."""
    parts, placed = [], []
    for kind, *texts in blocks:
        placed.append(DraftBlock(kind=kind, parts=tuple(range(len(parts), len(parts) + len(texts)))))
        parts += [Claim(id=text, text=text) if isinstance(text, str) else text for text in texts]
    return DraftCheck(parts=tuple(parts), blocks=tuple(placed), excerpts=(INCOME,))


def sample_draft():
    report = sample_report()
    check = checked_draft(("heading", "Memo on Alder"), ("text", report.summary[0], report.removed[0]))
    return check.model_copy(update={"excerpts": (Excerpt(passage=PASSAGES[0], source=SOURCES[0]),)})
