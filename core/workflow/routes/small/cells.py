"""A small model misreads a table's columns, so code says a table's figures as sentences."""

from collections.abc import Sequence

from core.checking.agreement import as_quantity, shown
from core.checking.metrics import cell_name
from core.checking.references import Cited, Reference, tie_to
from core.evidence.facts import facts_of
from core.evidence.glossary import canonical
from core.schemas.evidence import Excerpt
from core.schemas.facts import Fact

FIGURES_A_TABLE = 6


def result_rows(excerpts: Sequence[Excerpt], question: str) -> list[Cited]:
    """The first cells of the result that best fits the question, if any result speaks of its subject."""
    asked = set(canonical(question))
    results = [e for e in excerpts if e.source.kind in ("computed", "data") and e.passage.table]
    fits = {excerpt: len(asked.intersection(canonical(excerpt.passage.content))) for excerpt in results}
    best = max(fits, key=fits.__getitem__, default=None)
    if best is None or 3 * fits[best] < len(asked):
        return []
    return [_sentence(fact) for fact in facts_of(best) if fact.at and not fact.hidden][:FIGURES_A_TABLE]


def table_sentences(excerpt: Excerpt, question: str) -> list[Cited]:
    """The figures that the question names, those of its years first."""
    asked = set(canonical(question))
    facts = [fact for fact in facts_of(excerpt) if fact.at and not fact.hidden]
    named = [
        (len(asked & name) / len(name), fact) for fact in facts if (name := set(canonical(cell_name(fact))))
    ]
    named.sort(key=lambda entry: (-entry[0], str(entry[1].period and entry[1].period.year) not in asked))
    return [_sentence(fact) for share, fact in named[:FIGURES_A_TABLE] if share >= 0.5]


def _sentence(fact: Fact) -> Cited:
    amount, name = shown(as_quantity(fact)), cell_name(fact)
    whose = fact.entity if fact.entity and fact.entity not in name else ""
    basis = fact.basis if fact.basis not in name.lower() else ""
    subject = " ".join(filter(None, (whose and f"For {whose},", basis, name, "was ")))
    tie = tie_to(fact, amount, len(subject))
    text = f"{subject[:1].upper()}{subject[1:]}{amount}{tie.period and f' in {tie.period}'}."
    return Cited(text, (fact.passage_id,), (Reference(tie.end, tie.reference),), ties=(tie,))
