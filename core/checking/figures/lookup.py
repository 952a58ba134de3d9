"""Finds the facts of the cited passages that a subject and a period refer to."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from core.checking.figures.clause_fit import clause_fit, is_narrower
from core.checking.figures.evidence import Evidence
from core.checking.figures.facts import Fact, Line, Setting
from core.checking.figures.periods import Period, fits
from core.checking.figures.row_fit import row_fit
from core.checking.figures.subjects import Fit, Subject
from core.checking.figures.words import keys, telling

# How much less of a subject a clause may account for than another, and still be what was meant.
_PROSE_MARGIN = 0.35


@dataclass(frozen=True)
class Bound:
    fact: Fact
    fit: Fit


class Lookup:
    def __init__(self, evidence: Sequence[Evidence]) -> None:
        self.evidence = evidence
        self.labels = [label for passage in evidence for label in passage.labels]
        self._named: dict[Subject, list[Bound]] = {}

    def named(self, subject: Subject) -> list[Bound]:
        """Every fact that the subject could mean."""
        if subject not in self._named:
            facts = [fact for passage in self.evidence for fact in passage.facts]
            lines = {
                line: (row_fit if line.setting.is_table else clause_fit)(subject, line)
                for line in {fact.line for fact in facts}
            }
            # Where a passage speaks of the very thing, a clause about one kind of it is not meant.
            exact = {
                (line.setting, fit.covered)
                for line, fit in lines.items()
                if fit and fit.sure and not (line.setting.is_table or fit.closeness)
            }
            for line, fit in lines.items():
                if fit and (line.setting, fit.covered) in exact and is_narrower(subject, line):
                    lines[line] = None
            self._named[subject] = [Bound(fact, its) for fact in facts if (its := lines[fact.line])]
        return self._named[subject]

    def meant(
        self, subject: Subject, wanted: Callable[[Fact], bool], period: Period | None = None
    ) -> list[Bound]:
        """Those that it means best. In prose only clauses about the same period compete."""
        settings: dict[Setting, list[Bound]] = defaultdict(list)
        for bound in self.named(subject):
            if wanted(bound.fact):
                settings[bound.fact.line.setting].append(bound)
        best = [
            bound
            for setting, found in settings.items()
            for bound in (_best_rows(found, subject) if setting.is_table else _best_clauses(found, period))
        ]
        return sorted(best, key=lambda bound: (bound.fit.sure, bound.fit), reverse=True)


def _best_rows(found: Sequence[Bound], subject: Subject) -> list[Bound]:
    top = max(bound.fit for bound in found)
    best = [bound for bound in found if bound.fit == top]
    # An adjusted row does not hide the reported one of the same name.
    bases, name = {bound.fact.basis for bound in best}, _identity(best[0].fact.line)
    best += [b for b in found if b.fact.basis not in bases and b.fit.sure and _identity(b.fact.line) == name]
    different = {_identity(bound.fact.line) for bound in best}
    # A subject that fits several different rows equally well names none of them.
    if len(different) != 1:
        return []
    # "Acme's net income" is as much "Net income" as "Net income attributable to Acme".
    line = best[0].fact.line
    if "attributable" in line.name.lower() and "attribut" not in subject.spelled:
        plain = name - line.setting.entity
        best += [b for b in found if b not in best and b.fit.sure and _identity(b.fact.line) == plain]
    return best


def _identity(line: Line) -> frozenset[str]:
    return frozenset(
        word.concept or word.key for words in (*line.labels, line.column) for word in telling(words)
    )


def _best_clauses(found: Sequence[Bound], period: Period | None) -> list[Bound]:
    rivals = [bound for bound in found if period is None or in_period(bound.fact, period)] or found
    top = max(bound.fit.covered for bound in rivals)
    return [bound for bound in found if bound.fit.covered >= top - _PROSE_MARGIN]


def in_period(fact: Fact, period: Period | None) -> bool:
    if period is None:
        return True
    return fact.period is not None and fits(period, fact.period, fact.excerpt.source.fiscal_year_end)


def stated(period: Period | None) -> Period | None:
    """ "Last year", with nothing to count from, names no period."""
    return None if period is None or period.relative or period == Period() else period


def in_order(facts: Iterable[Fact]) -> list[Fact]:
    dated = [(fact.period.order, fact) for fact in facts if fact.period and fact.period.year]
    return [fact for _, fact in sorted(dated, key=lambda pair: pair[0])]


def same_series(first: Fact, second: Fact) -> bool:
    """Whether two facts can be compared over time: one measure, basis, unit and length of period."""
    if not (first.period and second.period) or first.period.order == second.period.order:
        return False
    lengths = {first.period.length, second.period.length} - {None}
    currencies = {first.quantity.unit, second.quantity.unit} - {"", "$"}
    if first.line.setting is second.line.setting and first.line.setting.is_table:
        alike = first.line.name == second.line.name and keys(first.line.section) == keys(second.line.section)
    else:
        entities = [fact.line.setting.entity for fact in (first, second)]
        scaled = bool(first.quantity.scale) == bool(second.quantity.scale) or not (
            first.line.setting.is_table or second.line.setting.is_table
        )
        alike = scaled and (entities[0] == entities[1] or not all(entities))
    return alike and len(lengths) < 2 and len(currencies) < 2 and first.basis == second.basis
