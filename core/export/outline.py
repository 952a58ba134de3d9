"""What a written report says, and in what order. Markdown, Word and PDF all follow this."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain

from core.export import contents
from core.export.amounts import amount, period
from core.export.layout import Bullets, Charts, Footnotes, Heading, Line, Paragraph, Part, Span, Tabulation
from core.export.lines import bullets, claim_line, flag, joined, labelled, notes, plain
from core.export.matrix import comparison
from core.export.method import checking, method
from core.export.references import footnotes, rated_source
from core.export.series import chartable
from core.export.wording import standing, tally
from core.schemas.claims import Claim, Metric
from core.schemas.report import Debate, Report, ReportTable


def outline(report: Report) -> list[Part]:
    sections: list[tuple[str, Iterable[Part]]] = [
        ("Summary", chain(_prose(report.summary), _prose((), contents.tables_under(report, None)))),
        ("Answer (not checked)", _unchecked(report.unchecked_answer)),
        ("Comparison", _comparison(report)),
        *((s.heading, _prose(s.claims, contents.tables_under(report, s.heading))) for s in report.sections),
        ("Found on the site", _site_rows(report)),
        ("Metrics", _metrics(report)),
        ("Where sources disagree", _conflicts(report)),
        *((f"Debate: {debate.motion}", _debate(debate)) for debate in report.debates),
        ("Insights", bullets(map(claim_line, report.insights))),
        ("Recommendations", _recommendations(report)),
        ("Conclusion", _prose(report.conclusion)),
        ("Gaps", bullets(map(plain, report.gaps))),
        ("Questions to ask next", bullets(map(plain, report.next_questions))),
    ]
    back = [
        *checking(report),
        ("Sources that failed", bullets(labelled(f.name, f.reason) for f in report.failures)),
        ("How this report was made", bullets(method(report))),
        ("Sources", bullets(map(rated_source, report.sources))),
    ]
    parts = list(_top(report))
    for heading, body in (*sections, *((name, map(_small, body)) for name, body in back)):
        if content := list(body):
            only_charts = all(isinstance(part, Charts) for part in content)
            parts += content if only_charts else [Heading(heading), *content]
    if cited := footnotes(report):
        parts += [Heading("Notes"), Footnotes(cited)]
    return parts


def _small(part: Part) -> Part:
    return replace(part, small=True) if isinstance(part, Bullets | Paragraph) else part


def _top(report: Report) -> Iterator[Part]:
    yield Heading(report.title or report.plan.question, 1)
    for warning in report.warnings:
        yield Paragraph(labelled("Warning", warning), warning=True)
    facts = [f"Written by {report.models[0]}"] if report.models else []
    facts.append(f"{report.created.day} {report.created:%B %Y}")
    if report.version > 1:
        facts.append(f"Version {report.version}")
    yield Paragraph(
        (Span(tally(report), "strong"), Span("".join(f" · {fact}" for fact in facts))), small=True
    )


def _prose(claims: Sequence[Claim], tables: Sequence[ReportTable] = ()) -> Iterator[Part]:
    for part in contents.with_tables(claims, tables):
        if isinstance(part, ReportTable):
            yield from _table(part)
        elif part.is_list:
            yield Bullets(tuple(joined(map(claim_line, item)) for item in contents.items(part.claims)))
        else:
            yield Paragraph(joined(map(claim_line, part.claims)))


def _table(table: ReportTable) -> Iterator[Part]:
    """Its note marks stand under it, so that its columns of figures stay aligned."""
    flags = {cell.at: flag(cell.claim) for cell in table.cells}
    rows = tuple(
        tuple((Span(text), *flags.get((r, c), ())) for c, text in enumerate(row))
        for r, row in enumerate(table.rows)
    )
    yield Tabulation(table.columns, rows, contents.numeric_columns(table.rows), table.title)
    if marks := notes((citation for cell in table.cells for citation in cell.claim.citations), most=None):
        yield Paragraph((Span("Sources:", "aside"), *marks), small=True)


def _unchecked(answer: str) -> Iterator[Part]:
    return (Paragraph(plain(line)) for line in answer.splitlines() if line.strip())


def _comparison(report: Report) -> Iterator[Part]:
    if not (matrix := comparison(report)):
        return

    def figure(metric: Metric) -> Line:
        context = ", ".join(filter(None, (period(metric, report), metric.basis)))
        return Span(amount(metric) + (f" ({context})" if context else "")), *notes(metric.citations)

    def cell(metrics: Sequence[Metric]) -> Line:
        return joined(map(figure, metrics), " or ")

    pairs = zip(matrix.entities, matrix.cells, strict=True)
    yield Tabulation(
        ("Entity", *matrix.measures), tuple((plain(name), *map(cell, row)) for name, row in pairs)
    )
    if not all(chain.from_iterable(matrix.cells)):
        yield Paragraph((Span("An empty cell means that no verified figure was found.", "aside"),))


def _verdict_cell(checked: Claim | Metric) -> Line:
    word = Span(standing(checked), "plain" if checked.verdict == "verified" else "flag")
    return word, *notes(checked.citations)


def _site_rows(report: Report) -> Iterator[Part]:
    if report.rows:
        header, *cells = contents.site_table(report)
        pairs = zip(cells, report.rows, strict=True)
        yield Tabulation(
            (*header, "Check"), tuple((*map(plain, c), _verdict_cell(row.claim)) for c, row in pairs)
        )


def _metrics(report: Report) -> Iterator[Part]:
    if charts := chartable(contents.all_metrics(report)):
        yield Charts(tuple(charts))
    if not (metrics := contents.untabled_metrics(report)):
        return

    def row(metric: Metric) -> tuple[Line, ...]:
        name = f"{metric.name} ({metric.basis})" if metric.basis else metric.name
        return *map(plain, (metric.entity, name, period(metric, report), amount(metric))), _verdict_cell(
            metric
        )

    yield Tabulation(("Entity", "Metric", "Period", "Value", "Check"), tuple(map(row, metrics)), (3,))
    yield from bullets(
        labelled(", ".join(filter(None, (metric.entity, metric.name, metric.period))), remark)
        for metric in metrics
        # A formula with a tie stands under Workings.
        for remark in (
            "" if metric.ties else metric.formula,
            "" if metric.verdict == "verified" else metric.reason,
        )
        if remark
    )


def _conflicts(report: Report) -> list[Part]:
    titles = {source.id: source.title for source in report.sources}

    def side(metric: Metric) -> Line:
        named = dict.fromkeys(titles[c.source_id] for c in metric.citations if c.source_id in titles)
        where = f" in “{'” and “'.join(named)}”" if named else ""
        return Span(amount(metric) + where), *notes(metric.citations), *flag(metric)

    return bullets(
        (*labelled(conflict.subject, ""), *joined(map(side, conflict.sides), "; "))
        for conflict in report.conflicts
    )


def _debate(debate: Debate) -> Iterator[Part]:
    for label, claims in (("For", debate.case_for), ("Against", debate.case_against)):
        yield Paragraph((*labelled(label, ""), *(joined(map(claim_line, claims)) or plain("No evidence."))))
    ruling = labelled("Ruling", f"{debate.ruling}. {debate.reasoning} ")
    yield Paragraph((*ruling, Span("(judgement)", "flag")))


def _recommendations(report: Report) -> list[Part]:
    claims = {claim.id: claim for claim in report.claims}

    def line(advice: Claim) -> Line:
        """One that cites nothing takes the notes of the claims that it rests on."""
        grounds = tuple(c for id_ in advice.rests_on if id_ in claims for c in claims[id_].citations)
        return claim_line(advice.model_copy(update={"citations": advice.citations or grounds}))

    return bullets(map(line, report.recommendations))
