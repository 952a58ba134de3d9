"""Checks what the data analyst returned, and works out its formulas."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.agents.analyst import Analysis
from core.agents.extracts import result_figures
from core.agents.statements import Cited
from core.checking.figures import check_figures
from core.checking.formulas import statement, work_out
from core.checking.metrics import candidate_figures, check_metric, find_conflicts
from core.checking.quotes import cite
from core.checking.whole_company import held_against_statements
from core.evidence.glossary import canonical
from core.evidence.ledger import Ledger
from core.evidence.library import whole
from core.evidence.terms import terms
from core.schemas.claims import Claim, Conflict, Metric, Verdict
from core.schemas.errors import FootnoteError
from core.schemas.evidence import Document, Excerpt
from core.schemas.record import content_id

VERDICTS: dict[str, Verdict] = {"match": "verified", "mismatch": "unverified"}


@dataclass(frozen=True)
class CheckedAnalysis:
    metrics: Sequence[Metric] = ()
    conflicts: Sequence[Conflict] = ()
    recommendations: Sequence[Claim] = ()
    insights: Sequence[Cited] = ()
    """Their wording is checked later, in one request with the summary."""
    removed: Sequence[Claim] = ()

    @property
    def results(self) -> list[Cited]:
        """The checked metrics as statements for the summary, calculated ones first."""
        metrics = sorted(self.metrics, key=lambda metric: not metric.formula)
        return [
            Cited(statement(metric), tuple(citation.passage_id for citation in metric.citations))
            for metric in metrics
            if metric.verdict == "verified"
        ]

    def with_workings(self, cited: Cited) -> Cited:
        """A statement that names a calculated measure also cites the calculation and its inputs."""
        words = set(terms(cited.text))
        calculated = [metric for metric in self.metrics if metric.formula]
        meant = [metric for metric in calculated if metric.citations[0].passage_id in cited.passage_ids]
        named = [metric for metric in calculated if set(terms(metric.name)) <= words]
        if not any(statement(metric) == cited.text for metric in meant):
            meant += named
        ids = [citation.passage_id for metric in meant for citation in metric.citations]
        return (
            Cited(cited.text, tuple(dict.fromkeys((*cited.passage_ids, *ids))))
            if cited.passage_ids
            else cited
        )


def check_analysis(
    analysis: Analysis, ledger: Ledger, seen: Sequence[Excerpt], results: Sequence[Document] = ()
) -> CheckedAnalysis:
    """`seen` is searched for conflicts. `results` are of spreadsheet queries, and are listed whole."""
    metrics = [_checked(metric, ledger.get(passage_ids), ledger) for metric, passage_ids in analysis.metrics]
    wrong = [metric for metric in metrics if metric.verdict == "unverified"]
    removed = [_claim(statement(m), m.reason).model_copy(update={"citations": m.citations}) for m in wrong]
    kept = list(dict.fromkeys(metric for metric in metrics if metric not in wrong))
    conflicts = _conflicts(kept, seen)
    ledger.add(seen)
    for formula in analysis.formulas:
        try:
            result, excerpt = work_out(formula, metrics)
        except FootnoteError as error:
            removed.append(_claim(f"Calculation of {formula.name} for {formula.period}.", str(error)))
        else:
            ledger.add([excerpt])
            kept.append(result)
    calculated = CheckedAnalysis(kept)
    for document in results:
        kept = _with_result(kept, document, ledger)
    judgements = [judgement(calculated.with_workings(cited), ledger) for cited in analysis.recommendations]
    return CheckedAnalysis(
        kept,
        conflicts,
        [claim for claim in judgements if claim.figures != "mismatch"],
        [calculated.with_workings(insight) for insight in analysis.insights],
        [*removed, *(claim for claim in judgements if claim.figures == "mismatch")],
    )


def _with_result(metrics: list[Metric], result: Document, ledger: Ledger) -> list[Metric]:
    """A query's whole result takes the place of the rows that the analyst agent copied from it."""
    ledger.add(whole(result))
    rows = [_checked(metric, ledger.get(passage_ids)) for metric, passage_ids in result_figures(result)]
    others = [m for m in metrics if m.formula or all(c.source_id != result.source.id for c in m.citations)]
    return [*others, *rows] if rows else metrics


def judgement(cited: Cited, ledger: Ledger) -> Claim:
    """A judgement takes no verdict, but its figures are checked like any others."""
    excerpts = ledger.get(cited.passage_ids)
    check = check_figures(cited.text, excerpts)
    return Claim(
        id=content_id(cited.text, *cited.passage_ids),
        text=cited.text,
        citations=tuple(cite(cited.text, excerpt, check.figures) for excerpt in excerpts),
        verdict="unverified" if check.status == "mismatch" else None,
        reason=check.reason,
        figures=check.status,
        figure_details=check.figures,
    )


def _checked(metric: Metric, excerpts: Sequence[Excerpt], ledger: Ledger | None = None) -> Metric:
    if not excerpts:
        return metric.model_copy(update={"reason": "It cites no passage that was read."})
    check = check_metric(metric, excerpts)
    checked = metric.model_copy(
        update={
            "citations": tuple(cite(statement(metric), excerpt, check.figures) for excerpt in excerpts),
            "verdict": VERDICTS.get(check.status, "needs_context"),
            "figures": check.status,
            "reason": check.reason,
        }
    )
    return held_against_statements(checked, check.figures, ledger) if ledger else checked


def _conflicts(metrics: Sequence[Metric], seen: Sequence[Excerpt]) -> list[Conflict]:
    """The analyst agent may list only one side, so code looks for the other in what was read."""
    verified = [metric for metric in metrics if metric.verdict == "verified"]
    others = [
        _checked(metric.model_copy(update={"value": candidate.value, "unit": candidate.unit}), [excerpt])
        for metric in verified
        for excerpt in seen
        if all(excerpt.source.id != citation.source_id for citation in metric.citations)
        and (name := set(canonical(metric.name))) <= set(canonical(excerpt.passage.content))
        for candidate in candidate_figures(excerpt)
        if name <= set(canonical(candidate.name))
    ]
    sides = {_said(metric): metric for metric in (*others, *verified) if metric.verdict == "verified"}
    conflicts = {
        frozenset((side.value, side.citations[0].source_id) for side in conflict.sides): conflict
        for conflict in find_conflicts(list(sides.values())[::-1])
        if any(side in verified for side in conflict.sides)
    }
    return list(conflicts.values())


def _said(metric: Metric) -> tuple[object, ...]:
    return metric.entity, metric.name, metric.period, metric.value, metric.citations[0].source_id


def _claim(text: str, reason: str) -> Claim:
    return Claim(id=content_id(text), text=text, verdict="unverified", reason=reason, figures="mismatch")
