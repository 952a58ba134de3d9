"""Sample reports and checked drafts whose figures are tied to the facts of an invented statement."""

from core.evidence.facts import facts_of
from core.schemas.claims import Citation, Claim, Tie
from core.schemas.evidence import Excerpt, Grid, Passage
from core.schemas.query import Plan
from core.schemas.record import content_id
from core.schemas.report import (
    Correction,
    DraftBlock,
    DraftCheck,
    Report,
    ReportTable,
    Section,
    TableCell,
)
from tests.reports import CREATED, PASSAGES, SOURCES, claim, metric, sample_report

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
