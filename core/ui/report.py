"""A report on the page, in reading order: the answer first, then what it rests on."""

import re
from collections.abc import Callable, Iterable
from functools import partial

import streamlit as st
from markupsafe import Markup

from core.export import contents
from core.export.formats import formats_for
from core.export.series import chartable
from core.export.untied import metric_claim, with_ties
from core.export.wording import RULED, for_others, rulings
from core.schemas.claims import Claim
from core.schemas.report import Debate, Report, ReportTable
from core.ui import markup, tables
from core.ui.appendix import show_appendix
from core.ui.charts import show_charts
from core.ui.checked import check_tally, offer_marked_draft, show_check
from core.ui.downloads import download_button
from core.ui.evidence import Evidence
from core.ui.grid import grid_blocks
from core.ui.markup import plain, tag
from core.ui.original import Originals
from core.ui.prose import bullets, headed, paragraphs, stretch
from core.ui.redline import redline_tally, show_redline
from core.ui.spread import show_spread
from core.ui.wording import RULINGS, VERDICTS, Label, dotted, moment, verified

HEADLINES = {
    "upheld": "The claim is upheld",
    "rejected": "The claim is rejected",
    "open": "The claim stays open",
}


def evidence_of(
    report: Report,
    key: str,
    challenge: Callable[[Claim], None] | None = None,
    originals: Originals | None = None,
) -> Evidence:
    excerpts = report.excerpts
    claims = [
        *(with_ties(claim, excerpts) for _, claim in reversed(contents.placed_claims(report))),
        *(metric_claim(metric, excerpts) for metric in contents.all_metrics(report)),
    ]
    return Evidence(key, {claim.id: claim for claim in claims}, excerpts, challenge, originals)


def show_answer(report: Report, evidence: Evidence) -> None:
    """The title, how far to trust the report and who wrote it, any warnings, and the summary."""
    st.header(plain(_headline(report)), anchor=False)
    if report.check:
        markup.show(check_tally(report, report.check), key=f"{evidence.key}-byline")
        return
    if report.redline:
        markup.show(redline_tally(report, report.redline), key=f"{evidence.key}-byline")
        return
    claims = len(report.claims)
    tally = verified(report.quality.verified, claims) if claims else Label("Not checked", "orange")
    if report.spread:
        tally = Label("Spread with no model", "green")
    byline = dotted(
        report.version > 1 and f"Version {report.version}",
        report.models and f"Written by {report.models[0]}",
        moment(report.created),
    )
    debated = (
        Label(f"{number} {RULED[ruling]}", RULINGS[ruling].colour).chip
        for ruling, number in rulings(report).items()
    )
    facts = [tag("p.byline", tally.chip, *debated, tag("span.note", byline))]
    if report.path:
        facts.append(path_line(report.path))
    markup.show(facts, key=f"{evidence.key}-byline")
    if report.warnings:
        st.warning("\n\n".join(map(plain, report.warnings)), icon=":material/warning:")
    evidence.show([*paragraphs(_tied(report.summary, report), "prose.lead"), *_unchecked(report)], "summary")


def show_body(report: Report, evidence: Evidence) -> None:
    if report.check:
        show_check(report.check, evidence)
        return
    if report.spread:
        show_spread(report.spread, evidence)
        return
    if report.redline:
        show_redline(report, report.redline, evidence)
        return
    if report.grid:
        evidence.show([*grid_blocks(report.grid), *headed("Gaps", _list(report.gaps))], "grid")
        return
    debates = headed("Debate", (_debate(debate, report) for debate in report.debates))
    asked_for_debate = report.plan.route == "debate"
    evidence.show(
        [
            *(debates if asked_for_debate else ()),
            *_section((), None, report),
            *headed("Comparison", tables.matrix(report)),
            *headed("Found on the site", tables.site_rows(report)),
            *(
                block
                for s in report.sections
                for block in headed(s.heading, _section(s.claims, s.heading, report))
            ),
            *headed("Where sources disagree", (tables.conflict_panel(c, report) for c in report.conflicts)),
            *(() if asked_for_debate else debates),
        ],
        "sections",
    )
    if (metrics := tables.metrics_table(report)) or chartable(contents.all_metrics(report)):
        st.subheader("Metrics" if metrics else "Charts", anchor=False)
    show_charts(contents.all_metrics(report))
    evidence.show(
        [
            *metrics,
            *headed("Insights", bullets(_tied(report.insights, report))),
            *headed("Recommendations", bullets(_tied(report.recommendations, report))),
            *headed("Conclusion", paragraphs(_tied(report.conclusion, report))),
            *headed("Gaps", _list(report.gaps)),
            *headed("Sources that failed", _list(f"{f.name}: {f.reason}" for f in report.failures)),
        ],
        "closing",
    )
    show_appendix(report, evidence)


def show_downloads(report: Report, evidence: Evidence) -> None:
    key = evidence.key
    name = "-".join(re.findall(r"[^\W_]+", report.title.lower()))[:60].strip("-") or "report"
    if report.check:
        offer_marked_draft(report.check, evidence, name)
    with (
        st.popover("Download", icon=":material/download:", key=f"{key}-downloads"),
        st.container(gap="xsmall"),
    ):
        for kind in formats_for(report):
            download_button(
                kind.label,
                partial(kind.render, for_others(report)),
                file_name=name + kind.suffix,
                mime=kind.mime,
                width="stretch",
                key=f"{key}{kind.suffix}",
            )


def path_line(path: Iterable[str]) -> Markup:
    return tag("p.note.path", "Path: ", " → ".join(path))


def _headline(report: Report) -> str:
    """The answer to a challenge is its ruling."""
    if report.plan.route == "debate" and report.debates:
        return HEADLINES[report.debates[0].ruling]
    return report.title or report.plan.question


def _tied(claims: Iterable[Claim], report: Report) -> list[Claim]:
    excerpts = report.excerpts
    return [with_ties(claim, excerpts) for claim in claims]


def _section(claims: Iterable[Claim], heading: str | None, report: Report) -> list[Markup]:
    return [
        tables.figure_table(part, excerpts=report.excerpts)
        if isinstance(part, ReportTable)
        else stretch(part)
        for part in contents.with_tables(_tied(claims, report), contents.tables_under(report, heading))
    ]


def _unchecked(report: Report) -> list[Markup]:
    if not report.unchecked_answer:
        return []
    note = tag(
        "p.note", Label("Unchecked", "orange").chip, " The team's own words, checked against no source."
    )
    return [tag("section.panel", tag("p.prose.typed", report.unchecked_answer, dir="auto"), note)]


def _list(lines: Iterable[str]) -> list[Markup]:
    items = [tag("li", line, dir="auto") for line in lines]
    return [tag("ul.prose", *items)] if items else []


def _debate(debate: Debate, report: Report) -> Markup:
    sides = (
        tag(
            "div",
            tag("strong", name),
            *(paragraphs(_tied(claims, report)) or [tag("p.note", "Found no evidence.")]),
        )
        for name, claims in (("For", debate.case_for), ("Against", debate.case_against))
    )
    ruling = tag(
        "div.ruled",
        tag("strong", "Ruling "),
        RULINGS[debate.ruling].chip,
        tag("p.prose", tag("em", debate.reasoning), " ", VERDICTS[None].chip),
    )
    return tag("section.panel.debate", tag("h4", debate.motion), tag("div.sides", *sides), ruling)
