"""Sets a checked manuscript out as a report: what stands, what was corrected and what was removed."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from core.agents.crew import Crew
from core.agents.tables import TableDraft
from core.agents.writer import Summary
from core.checking.metrics import find_conflicts, metrics_of
from core.checking.references import Cited
from core.checking.verdicts import may_stand, may_summarise
from core.schemas.claims import Claim
from core.schemas.facts import Fact
from core.schemas.report import Correction, Report, ReportTable, Row, Section, TableCell
from core.workflow.assembly import assemble
from core.workflow.checker import Checker
from core.workflow.manuscript import Manuscript

CLOSEST = "What the sources do say"


def report_of(manuscript: Manuscript, summary: Summary, checker: Checker, crew: Crew) -> Report:
    """Asks no model, so it serves an interrupted run too."""
    base, sieve = manuscript.base, _Sieve(checker, crew)
    opening = list(filter(may_summarise, sieve.standing(summary.statements)))
    written = {heading: sieve.standing(statements) for heading, statements in manuscript.sections.items()}
    lost = [heading for heading, claims in written.items() if manuscript.sections[heading] and not claims]
    sections = _joined(base.sections, written)
    if not opening:
        notes = list(filter(may_stand, map(checker.final, manuscript.notes)))
        first = [*(claim for section in sections for claim in section.claims), *notes]
        opening = [] if summary.gaps else list(filter(may_summarise, first))[:2]
        sections += [Section(heading=CLOSEST, claims=tuple(notes))] if notes and not opening else []
    said = {claim.text for claim in opening}
    if all(claim.text in said for section in sections for claim in section.claims):
        sections = []
    tables = _distinct([*base.tables, *map(sieve.table, manuscript.tables)], sections)
    rows = [
        Row(cells=cells, claim=claim) for cells, cited in manuscript.rows for claim in sieve.standing([cited])
    ]
    prose = [*opening, *(claim for section in sections for claim in section.claims)]
    metrics = base.metrics or metrics_of(tables, prose, crew.ledger.get)
    conflicts = base.conflicts or find_conflicts(metrics, manuscript.seen)
    sides = {
        citation.passage_id
        for conflict in conflicts
        for side in conflict.sides
        for citation in side.citations
    }
    crew.ledger.add(excerpt for excerpt in manuscript.seen if excerpt.passage.id in sides)
    parts: dict[str, Iterable[object]] = {
        "summary": [claim.model_copy(update={"layout": "sentence"}) for claim in opening],
        "sections": sections,
        "tables": tables,
        "rows": [*base.rows, *rows],
        "metrics": metrics,
        "conflicts": conflicts,
        "insights": [*base.insights, *sieve.standing(manuscript.insights)],
        "recommendations": [*base.recommendations, *sieve.standing(summary.recommendations)],
        "gaps": [
            *base.gaps,
            *summary.gaps,
            *(f"No claim on “{heading}” passed the check." for heading in lost),
        ],
        "next_questions": summary.next_questions or _open_questions(base),
        "removed": sieve.removed.values(),
        "corrections": sieve.corrections,
    }
    return assemble(base.model_copy(update={name: tuple(part) for name, part in parts.items()}), crew)


@dataclass
class _Sieve:
    checker: Checker
    crew: Crew
    removed: dict[str, Claim] = field(default_factory=dict)
    corrections: list[Correction] = field(default_factory=list)

    def standing(self, statements: Iterable[Cited]) -> list[Claim]:
        claims: list[Claim] = []
        opens = False
        for cited in statements:
            first, final = self.checker.first(cited), self.checker.final(cited)
            if not may_stand(final):
                self.removed[first.text] = first
                self._announce(first, "")
                opens |= cited.layout == "paragraph"
                continue
            if final.text != first.text:
                self.corrections.append(Correction(first=first, text=final.text))
                self._announce(first, final.text)
            opening = opens and final.layout == "sentence"
            claims.append(final.model_copy(update={"layout": "paragraph"}) if opening else final)
            opens = False
        return claims

    def table(self, draft: TableDraft) -> ReportTable:
        rows: list[list[str]] = []
        cells = []
        for number, written in enumerate(draft.rows):
            row = list(written)
            said = {
                column: draft.cells[at]
                for column in range(len(row))
                if (at := (number, column)) in draft.cells
            }
            for column, cited in said.items():
                claims = self.standing([cited])
                row[column] = claims[0].text[cited.cell_at :] if claims else ""
                cells += [TableCell(at=(len(rows), column), claim=claim) for claim in claims]
            rows += [row] if any(row[1:]) or not said else []  # An emptied row would read as a heading.
        return ReportTable(
            title=draft.title,
            columns=draft.columns,
            rows=tuple(map(tuple, rows)),
            cells=tuple(cells),
            section=draft.section,
        )

    def _announce(self, first: Claim, now: str) -> None:
        lane = self.crew.lane("Fact-checker", "corrections")
        lane.emit("correction", first.text, key=first.id, reason=first.reason, now=now)


def _joined(kept: Sequence[Section], written: dict[str, list[Claim]]) -> list[Section]:
    claims = {section.heading: list(section.claims) for section in kept}
    for heading, new in written.items():
        claims.setdefault(heading, []).extend(new)
    return [Section(heading=heading, claims=tuple(part)) for heading, part in claims.items() if part]


def _distinct(tables: Sequence[ReportTable], sections: Sequence[Section]) -> list[ReportTable]:
    """Without any whose figures all stand in a fuller one. A table outlives its section."""
    figures = [set(_figures(table)) for table in tables]
    headings = {section.heading for section in sections}
    return [
        table if table.section in headings else table.model_copy(update={"section": ""})
        for n, (table, own) in enumerate(zip(tables, figures, strict=True))
        if table.cells and not (own and (own in figures[:n] or any(own < other for other in figures)))
    ]


def _figures(table: ReportTable) -> Iterator[frozenset[Fact]]:
    return (frozenset(tie.facts) for cell in table.cells for tie in cell.claim.ties)


def _open_questions(report: Report) -> list[str]:
    plan = report.plan
    return [task.question for task in plan.tasks if task.status != "done" and task.question != plan.question][
        :3
    ]
