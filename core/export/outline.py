"""What a written report says, and in what order. Markdown and Word both follow this."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from core.export.layout import Bullets, Footnotes, Grid, Heading, Line, Paragraph, Part, Span
from core.export.matrix import cell_text, comparison
from core.export.references import footnotes, rated_source
from core.export.wording import amount, number, tally, verdict
from core.schemas.claims import Citation, Claim, Metric
from core.schemas.report import Debate, Report, Round

_CLAIMS_A_PARAGRAPH = 5


def outline(report: Report) -> list[Part]:
    sections: list[tuple[str, Iterable[Part]]] = [
        ("Summary", _prose(report.summary)),
        ("Answer (not checked)", _unchecked(report.unchecked_answer)),
        ("Comparison", _comparison(report)),
        *((section.heading, _prose(section.claims)) for section in report.sections),
        ("Found on the site", _site_rows(report)),
        ("Metrics", _metrics(report.metrics)),
        ("Where sources disagree", _conflicts(report)),
        *((f"Debate: {debate.motion}", _debate(debate)) for debate in report.debates),
        ("Insights", _bullets(map(_claim, report.insights))),
        ("Recommendations", _recommendations(report)),
        ("Conclusion", _prose(report.conclusion)),
        ("Gaps", _bullets(map(_plain, report.gaps))),
        ("Questions to ask next", _bullets(map(_plain, report.next_questions))),
        ("Claims to treat with care", _doubts([c for c in report.claims if c.verdict != "verified"])),
        ("Removed claims", _doubts(report.removed, "These failed the check and are not part of the report.")),
        ("Sources that failed", _bullets(_labelled(f.name, f.reason) for f in report.failures)),
        ("How this report was made", _bullets(_method(report))),
        ("Sources", _bullets(map(rated_source, report.sources))),
    ]
    parts = list(_top(report))
    for heading, body in sections:
        if content := list(body):
            parts += [Heading(heading), *content]
    if notes := footnotes(report, all_citations(report)):
        parts += [Heading("Notes"), Footnotes(notes)]
    return parts


def _top(report: Report) -> Iterator[Part]:
    yield Heading(report.title or report.plan.question, 1)
    for warning in report.warnings:
        yield Paragraph(_labelled("Warning", warning), warning=True)
    facts = [f"Written by {report.models[0]}"] if report.models else []
    facts.append(f"{report.created.day} {report.created:%B %Y}")
    if report.version > 1:
        facts.append(f"Version {report.version}")
    yield Paragraph((Span(tally(report), "strong"), Span("".join(f" · {fact}" for fact in facts))))


def _plain(text: str) -> Line:
    return (Span(text),)


def _labelled(label: str, text: str) -> Line:
    return Span(f"{label}:", "strong"), Span(f" {text}")


def _joined(lines: Iterable[Line], separator: str = " ") -> Line:
    return tuple(chain.from_iterable((Span(separator), *line) for line in lines))[1:]


def _bullets(lines: Iterable[Line]) -> list[Part]:
    items = tuple(lines)
    return [Bullets(items)] if items else []


def _notes(citations: Iterable[Citation]) -> Line:
    return tuple(Span(str(n), "note") for n in sorted({c.number for c in citations if c.number}))


def _flag(checked: Claim | Metric) -> Line:
    return () if checked.verdict == "verified" else (Span(" "), Span(f"({verdict(checked)})", "flag"))


def _claim(claim: Claim) -> Line:
    return Span(claim.text.strip()), *_notes(claim.citations), *_flag(claim), *_figure_doubt(claim)


def _figure_doubt(claim: Claim) -> Line:
    """A judgement takes no verdict, so a doubt about its figures needs words of its own."""
    if claim.verdict is None and claim.figures in ("mismatch", "unconfirmed"):
        return Span(" "), Span("(its figures are unverified)", "flag")
    return ()


def _prose(claims: Sequence[Claim]) -> Iterator[Part]:
    """Paragraphs of even length, so that no last sentence is left on its own."""
    count = -(-len(claims) // _CLAIMS_A_PARAGRAPH)
    for index in range(count):
        share = claims[index * len(claims) // count : (index + 1) * len(claims) // count]
        yield Paragraph(_joined(map(_claim, share)))


def _unchecked(answer: str) -> Iterator[Part]:
    return (Paragraph(_plain(line)) for line in answer.splitlines() if line.strip())


def _comparison(report: Report) -> Iterator[Part]:
    if not (matrix := comparison(report)):
        return

    def cell(metrics: Sequence[Metric]) -> Line:
        return _joined(((Span(cell_text(m)), *_notes(m.citations)) for m in metrics), " or ")

    pairs = zip(matrix.entities, matrix.cells, strict=True)
    yield Grid(("Entity", *matrix.measures), tuple((_plain(name), *map(cell, row)) for name, row in pairs))
    if not all(chain.from_iterable(matrix.cells)):
        yield Paragraph((Span("An empty cell means that no verified figure was found.", "aside"),))


def _verdict_cell(checked: Claim | Metric) -> Line:
    word = Span(verdict(checked), "plain" if checked.verdict == "verified" else "flag")
    return word, *_notes(checked.citations)


def _site_rows(report: Report) -> Iterator[Part]:
    if report.rows:
        header, *cells = site_table(report)
        pairs = zip(cells, report.rows, strict=True)
        yield Grid((*header, "Check"), tuple((*map(_plain, c), _verdict_cell(row.claim)) for c, row in pairs))


def site_table(report: Report) -> list[tuple[str, ...]]:
    """The header and the rows, all of one width."""
    rows = [report.plan.measures, *(row.cells for row in report.rows)]
    width = max(map(len, rows))
    return [(*row, *[""] * (width - len(row))) for row in rows]


def _metrics(metrics: Sequence[Metric]) -> Iterator[Part]:
    if not metrics:
        return

    def row(metric: Metric) -> tuple[Line, ...]:
        name = f"{metric.name} ({metric.basis})" if metric.basis else metric.name
        texts = metric.entity, name, metric.period, number(metric.value), metric.unit
        return *map(_plain, texts), _verdict_cell(metric)

    yield Grid(("Entity", "Metric", "Period", "Value", "Unit", "Check"), tuple(map(row, metrics)), (3,))
    yield from _bullets(
        _labelled(", ".join(filter(None, (metric.entity, metric.name, metric.period))), remark)
        for metric in metrics
        for remark in (metric.formula, "" if metric.verdict == "verified" else metric.reason)
        if remark
    )


def _conflicts(report: Report) -> list[Part]:
    titles = {source.id: source.title for source in report.sources}

    def side(metric: Metric) -> Line:
        named = dict.fromkeys(titles[c.source_id] for c in metric.citations if c.source_id in titles)
        where = f" in “{'” and “'.join(named)}”" if named else ""
        return Span(amount(metric) + where), *_notes(metric.citations), *_flag(metric)

    return _bullets(
        (*_labelled(conflict.subject, ""), *_joined(map(side, conflict.sides), "; "))
        for conflict in report.conflicts
    )


def _debate(debate: Debate) -> Iterator[Part]:
    for label, claims in (("For", debate.case_for), ("Against", debate.case_against)):
        yield Paragraph((*_labelled(label, ""), *(_joined(map(_claim, claims)) or _plain("No evidence."))))
    ruling = _labelled("Ruling", f"{debate.ruling}. {debate.reasoning} ")
    yield Paragraph((*ruling, Span("(judgement)", "flag")))


def _recommendations(report: Report) -> list[Part]:
    claims = {claim.id: claim for claim in report.claims}

    def line(advice: Claim) -> Line:
        grounds = [_claim(claims[id]) for id in advice.rests_on if id in claims]
        because = (Span(" "), Span("Rests on:", "aside"), Span(" "), *_joined(grounds)) if grounds else ()
        return *_claim(advice), *because

    return _bullets(map(line, report.recommendations))


def _doubts(claims: Sequence[Claim], lead: str = "") -> Iterator[Part]:
    if claims and lead:
        yield Paragraph(_plain(lead))
    yield from _bullets(
        (Span(f"“{claim.text}”"), *_notes(claim.citations), *_flag(claim), Span(f" {claim.reason}"))
        for claim in claims
    )


def _method(report: Report) -> Iterator[Line]:
    quality, usage = report.quality, report.usage
    yield _labelled("Question", report.plan.question)
    for task in report.plan.tasks:
        outcome = {"empty": " (nothing found)", "failed": " (failed)", "done": ""}.get(
            task.status, " (unfinished)"
        )
        yield _labelled(f"Sub-question {task.id}", task.question + outcome)
    if report.models:
        yield _labelled("Models", ", ".join(report.models))
    if report.path:
        yield _labelled("Agents", " → ".join(report.path))
    yield _labelled(
        "Checks",
        f"{quality.verified} verified, {quality.needs_context} in need of context, "
        f"{quality.unverified} unverified; confidence {report.confidence:.0%}",
    )
    if scores := report.scores:
        marks = ", ".join(f"{name} {mark:g}" for name, mark in scores if name != "weak_areas")
        weak = f". Weak areas: {'; '.join(scores.weak_areas)}" if scores.weak_areas else ""
        yield _labelled("Critic", f"{scores.overall:g} out of 10 ({marks}){weak}")
    yield from map(_round, report.rounds)
    if usage.requests:
        cost = "" if usage.cost is None else f", USD {usage.cost:.4f}"
        tokens = f"{usage.input_tokens:,} tokens in, {usage.output_tokens:,} out"
        yield _labelled("Usage", f"{usage.requests:,} model requests, {tokens}{cost}")


def _round(revision: Round) -> Line:
    said = [reason.rstrip(".") + "." for reason in revision.reasons]
    said.append(f"Claims added: {len(revision.added)}; dropped: {len(revision.dropped)}.")
    if revision.score_before is not None and revision.score_after is not None:
        said.append(f"The score went from {revision.score_before:g} to {revision.score_after:g}.")
    if not revision.kept:
        said.append("The earlier version was kept.")
    return _labelled(f"Revision {revision.number}", " ".join(said))


def all_citations(report: Report) -> list[Citation]:
    disputed = (side for conflict in report.conflicts for side in conflict.sides)
    citing: list[Claim | Metric] = [claim for _, claim in placed_claims(report)]
    return [citation for item in (*citing, *report.metrics, *disputed) for citation in item.citations]


def placed_claims(report: Report) -> list[tuple[str, Claim]]:
    """Every claim and judgement, removed ones too, with the part of the report that holds it."""
    parts: list[tuple[str, Sequence[Claim]]] = [
        ("Summary", report.summary),
        *((section.heading, section.claims) for section in report.sections),
        ("Found on the site", [row.claim for row in report.rows]),
        *((f"For: {debate.motion}", debate.case_for) for debate in report.debates),
        *((f"Against: {debate.motion}", debate.case_against) for debate in report.debates),
        ("Insights", report.insights),
        ("Recommendations", report.recommendations),
        ("Conclusion", report.conclusion),
        ("Removed", report.removed),
    ]
    return [(place, claim) for place, claims in parts for claim in claims]
