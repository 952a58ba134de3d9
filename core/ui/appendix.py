"""What follows a report's text: its sources, its quality, and how it came to be as it is."""

from collections.abc import Sequence

import streamlit as st
from markupsafe import Markup

from core.export.contents import as_first_written
from core.schemas.claims import Claim
from core.schemas.evidence import Source
from core.schemas.query import Task
from core.schemas.report import Correction, Report, Round
from core.ui import markup
from core.ui.evidence import Evidence, provenance
from core.ui.markup import link, tag
from core.ui.prose import figures, marks
from core.ui.wording import TASKS, cost, count, dotted


def show_appendix(report: Report, evidence: Evidence) -> None:
    lists = {
        f"Sources ({len(report.sources)})": [_source(source, report) for source in report.sources],
        f"Removed claims ({len(report.removed)})": _removed(report.removed),
        f"Corrected claims ({len(report.corrections)})": list(map(_corrected, report.corrections)),
        f"Revisions ({len(report.rounds)})": [_round(revision) for revision in report.rounds],
        "Plan": task_list(report.plan.tasks),
    }
    filled = {name: blocks for name, blocks in lists.items() if blocks}
    *tabs, quality = st.tabs([*filled, "Quality"])
    for tab, (name, blocks) in zip(tabs, filled.items(), strict=True):
        with tab:
            evidence.show(blocks, name.split()[0])
    with quality:
        _show_quality(report, evidence.key)


def task_list(tasks: Sequence[Task]) -> list[Markup]:
    def item(task: Task) -> Markup:
        waits = task.needs and task.status == "waiting"
        after = tag("span.note", f" after {', '.join(map(str, task.needs))}") if waits else ""
        return tag(
            "div.item.task", TASKS[task.status].chip, tag("span", f"{task.id}. {task.question}", after)
        )

    return [item(task) for task in tasks]


def _source(source: Source, report: Report) -> Markup:
    numbers = [str(n) for n, passage in enumerate(report.passages, 1) if passage.source_id == source.id]
    cited = tag("span.note", f" cited as {', '.join(numbers)}") if numbers else ""
    return tag("div.ruled", tag("strong", link(source.title, source.url)), cited, provenance(source))


def _removed(claims: Sequence[Claim]) -> list[Markup]:
    items = [tag("div.ruled", tag("del", figures(c)), marks(c), tag("p.note", c.reason)) for c in claims]
    return [tag("p", "These failed the check and are not part of the report."), *items] if items else []


def _corrected(correction: Correction) -> Markup:
    first = as_first_written(correction)
    was = tag("del", figures(first)), marks(first), tag("p.note", first.reason)
    return tag(
        "div.ruled", *was, tag("div.item", tag("span.chip.green", "Now"), tag("span", correction.text))
    )


def _round(revision: Round) -> Markup:
    scored = revision.score_before is not None and revision.score_after is not None
    outcome = dotted(
        scored and f"Score {revision.score_before:g} → {revision.score_after:g}",
        "Kept" if revision.kept else "No better, so the earlier version was kept",
    )

    def change(colour: str, word: str, text: str) -> Markup:
        return tag("div.item", tag(f"span.chip.{colour}", word), tag("span", text))

    return tag(
        "div.ruled",
        tag("strong", f"Round {revision.number} "),
        tag("span.note", outcome),
        *(change("gray", "Why", reason) for reason in revision.reasons),
        *(change("green", "Added", text) for text in revision.added),
        *(change("red", "Dropped", text) for text in revision.dropped),
    )


def _show_quality(report: Report, key: str) -> None:
    quality, usage = report.quality, report.usage
    counts: dict[str, int | str] = {
        "Verification rate": f"{quality.verification_rate:.0%}",
        "Verified": quality.verified,
        "Needs context": quality.needs_context,
        "Unverified": quality.unverified,
        "Words": f"{quality.words:,}",
        "Sections": quality.sections,
        "Citations": quality.citations,
        "Sub-questions": quality.sub_questions,
    }
    if scores := report.scores:
        counts |= {name.capitalize(): f"{mark:g}/10" for name, mark in scores if name != "weak_areas"}
    with st.grid(4, min_column_width=110):
        for name, value in counts.items():
            st.metric(name, value)
    notes = [
        dotted(
            f"Confidence {report.confidence:.0%}", scores and f"Critic's score {scores.overall:g} out of 10"
        ),
        f"Weak areas: {'; '.join(scores.weak_areas)}" if scores and scores.weak_areas else "",
        dotted(
            ", ".join(report.models),
            count(usage.requests, "request"),
            count(usage.input_tokens + usage.output_tokens, "token"),
            cost(usage),
        ),
    ]
    markup.show((tag("p.note", note) for note in notes if note), key=f"{key}-quality")
