"""A report's key figures as data, and the sources that disagree with them."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import dropwhile

from core.checking.agreement import agreement, as_quantity, shown, unsigned
from core.checking.references import tie_to
from core.checking.stated import figures_in
from core.checking.verdicts import claim_of
from core.checking.wording import FRAMING, Draft
from core.evidence.facts import facts_of
from core.evidence.glossary import canonical
from core.evidence.periods import period_spans, periods_in, same_period
from core.evidence.terms import terms
from core.evidence.units import CURRENCIES, convert, scale_name
from core.schemas.claims import Claim, Conflict, Metric, Tie
from core.schemas.evidence import Excerpt
from core.schemas.facts import Fact
from core.schemas.report import ReportTable

LONGEST_NAME = 5
"""In words. A clause that needs more names no metric."""
MOST_FROM_PROSE = 8
_UNIT = re.compile(r" \((?:[^()]*(?:[$€£¥%]|illion|housand)[^()]*|x)\)$")


def metrics_of(
    tables: Sequence[ReportTable],
    claims: Sequence[Claim],
    excerpts: Callable[[Iterable[str]], list[Excerpt]],
) -> list[Metric]:
    """The figures of the tables or, in a report with none, the first that its claims name plainly."""
    metrics = []
    for table in tables:
        for cell in (cell for cell in table.cells if len(cell.claim.ties) == 1 and cell.claim.ties[0].facts):
            row, column, tie = table.rows[cell.at[0]][0], table.columns[cell.at[1]], cell.claim.ties[0]
            is_result = any(e.source.kind == "computed" for e in excerpts([tie.facts[0].passage_id]))
            entity, name = _subject(row, column, tie.facts[0].entity or "", is_result)
            metrics.append(_metric(cell.claim, tie, entity, name))
    named = (metric for claim in ([] if metrics else claims) for metric in _named_in(claim))
    return metrics or list({metric.ties[0].facts: metric for metric in named}.values())[:MOST_FROM_PROSE]


def find_conflicts(metrics: Sequence[Metric], seen: Sequence[Excerpt]) -> list[Conflict]:
    """Where another source gives another value under the same name, company, period and basis."""
    conflicts = {}
    for metric in (metric for metric in metrics if metric.ties and not metric.formula):
        own = metric.ties[0].facts[0]
        rivals = {
            fact.source_id: _other_side(metric, fact, excerpt)
            for excerpt in reversed(seen)
            if excerpt.source.id != own.source_id
            for fact in facts_of(excerpt)
            if _is_the_same(metric, own, fact) and _differ(own, fact)
        }
        if rivals:
            sides = (metric, *rivals.values())
            subject = ", ".join(filter(None, (metric.entity, metric.name, metric.period, metric.basis)))
            conflicts[frozenset(side.value for side in sides)] = Conflict(subject=subject, sides=sides)
    return list(conflicts.values())


def statement(metric: Metric) -> str:
    """A metric as a sentence."""
    fact = metric.ties[0].facts[0] if metric.ties and not metric.formula else None
    amount = shown(as_quantity(fact)) if fact else f"{metric.value:,.12g} {metric.unit}".strip()
    subject = " ".join(filter(None, (metric.entity, metric.basis, metric.name)))
    return (
        f"{subject[:1].upper()}{subject[1:]} was {amount}{f' in {metric.period}' if metric.period else ''}."
    )


def _is_the_same(metric: Metric, own: Fact, other: Fact) -> bool:
    alike = convert(1, own.unit, other.unit) == 1 and (own.basis, own.scope or "") == (
        other.basis,
        other.scope or "",
    )
    if not (alike and same_period(own.period, other.period)) or other.hidden or other.upper is not None:
        return False
    owners = [terms(entity)[:1] for entity in (own.entity, other.entity) if entity]
    company = f"{own.entity or ''} {other.entity or ''}"
    levels = (
        s.lead for s in figures_in(other.label) if s.role == "level" and s.quantity.text == other.printed
    )
    words = other.label if other.at else re.split(r"[,;:]", next(levels, ""))[-1]
    # A source with no known issuer has to say whose figure it is.
    told = other.entity or not own.entity or owners[0][0] in terms(other.label)
    names = [set(canonical(_name(name, company))) for name in (metric.name, words)]
    return bool(told and names[0]) and names[0] == names[1] and owners[:1] == owners[-1:]


def _differ(one: Fact, other: Fact) -> bool:
    """Beyond rounding. Signs do not count: one source prints an outflow in brackets, another not."""
    first, second = unsigned(as_quantity(one)), unsigned(as_quantity(other))
    return agreement(first, second) == agreement(second, first) == "differs"


def _other_side(metric: Metric, fact: Fact, excerpt: Excerpt) -> Metric:
    tie = tie_to(fact, shown(as_quantity(fact)))
    claim = claim_of(Draft(f"{metric.name} {tie.figure}", (excerpt,), (tie,), by_code=True), None)
    return _metric(claim, tie, metric.entity, metric.name)


def _subject(row: str, column: str, entity: str, is_result: bool) -> tuple[str, str]:
    """Whose figure a cell is, and what it measures. Either may run down the table or across it."""
    if is_result:
        return row, column
    by_row = periods_in(row) or (entity and terms(row)[:1] == terms(entity)[:1])
    name, other = (column, row) if by_row else (row, column)
    name, rest = _UNIT.sub("", name), _name(_UNIT.sub("", other), entity)
    return entity, f"{name}, {rest}" if rest else name


def _named_in(claim: Claim) -> Iterator[Metric]:
    """A cell is named by its source, and a standard measure by its definition."""
    for tie in (tie for tie in claim.ties if tie.facts and tie.period):
        fact = tie.facts[0]
        name = tie.label if tie.formula else cell_name(fact) if fact.at else _plainly_named(claim, tie)
        if name:
            yield _metric(claim, tie, fact.entity or "", name)


def cell_name(fact: Fact) -> str:
    """Its scope, its row and its column, but for whichever only dates it."""
    # In a table of segments, the heading above the rows and their total says what they measure.
    bare = (fact.scope and fact.scope in fact.label) or fact.label.casefold() == "total"
    above = fact.headings[-1:] if bare else ()
    labels = [
        label for label in (fact.label, fact.column) if label and not (fact.period and periods_in(label))
    ]
    name = ", ".join(part.rstrip(":") for part in (*above, *labels)) or fact.label
    return f"{fact.scope}, {name}" if fact.scope and fact.scope not in name else name


def _plainly_named(claim: Claim, tie: Tie) -> str:
    """Only from a claim of the form "X was 5 in 2024". In any other, words elsewhere may qualify it."""
    lead, rest = claim.text[: tie.start], claim.text[tie.end :]
    entity = tie.facts[0].entity or ""
    name = _name(lead, entity)
    plain = len(claim.ties) == 1 and lead.endswith((" was ", " were ")) and not _name(rest, entity)
    return name if plain and len(name.split()) <= LONGEST_NAME else ""


def _name(words: str, entity: str) -> str:
    """Without dates, the company's name, and the words at either end that only lead to the figure."""
    for start, end in reversed(period_spans(words)):
        words = words[:start] + words[end:]
    idle = {*FRAMING, *terms(entity)}
    kept = words.split()
    for _ in ("the end", "the start"):
        kept = list(dropwhile(lambda word: idle.issuperset(terms(word)), reversed(kept)))
    return " ".join(kept)


def _metric(claim: Claim, tie: Tie, entity: str, name: str) -> Metric:
    fact, said = tie.facts[0], figures_in(f"It was {tie.figure}")
    own_unit = said[0].quantity.unit if said else ""
    unit = own_unit or (fact.unit if not tie.formula or fact.unit in CURRENCIES else "")
    scale = scale_name(fact.scale) if unit not in ("%", "pp", "x") else ""
    unit = "USD" if unit == "$" else unit
    return Metric(
        entity=entity,
        name=name,
        value=round((tie.value or 0) / (fact.scale if scale and fact.scale else 1), 6),
        unit=" ".join(filter(None, (unit, scale) if unit in CURRENCIES else (scale, unit))),
        period=tie.period.rpartition(" and ")[2],
        basis=fact.basis,
        formula=tie.formula,
        citations=claim.citations,
        verdict=claim.verdict or "needs_context",
        figures=claim.figures,
        reason=claim.reason,
        ties=(tie,),
    )
