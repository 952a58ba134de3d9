"""Ties each figure of a written statement to the fact or formula that its writer points at.

The writer says which fact is meant. Code says whether it agrees: value, scale, sign, period and direction.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from core.checking.agreement import agreement, as_quantity, comparable, shown, unsigned, worked_out
from core.checking.formulas import Formula, ends_of, read_formula
from core.checking.lookup import ties_by_value
from core.checking.objections import Pointed, objection, tie_of
from core.checking.pointing import pointed_figures, readings
from core.checking.references import ADDRESS, Cited, passages_of
from core.checking.stated import Stated
from core.checking.uncited import stray_figures
from core.evidence.facts import facts_of
from core.evidence.quantities import Quantity
from core.evidence.terms import terms
from core.schemas.claims import Tie
from core.schemas.errors import FootnoteError
from core.schemas.evidence import Excerpt
from core.schemas.facts import Fact

SMALL_COUNT = 12

StatementsOf = Callable[[str], Sequence[Excerpt]]
"""The primary financial statements of a source, by its id."""


def ties_for(
    cited: Cited, excerpts: Sequence[Excerpt], statements: StatementsOf = lambda _: (), question: str = ""
) -> tuple[Tie, ...]:
    """In order. A figure of the question, or a small count of the writer's own, is left to the judge."""
    evidence = _Evidence(cited, excerpts, statements)
    # A query's thresholds stand in the caption of its result.
    grids = (e.passage.grid for e in excerpts if e.source.kind == "computed")
    asked = " ".join([question, *(line for grid in grids if grid for line in grid.caption)])
    ties = []
    for stated, reference in pointed_figures(cited):
        free = ".r" not in reference and _needs_no_source(stated.quantity, asked, cited)
        tie = None if free and not reference else evidence.tie(stated, reference)
        ties += [tie] if tie and not (free and tie.outcome in ("not_found", "doubtful")) else []
    return tuple(ties)


def _needs_no_source(quantity: Quantity, question: str, cited: Cited) -> bool:
    """ "Three of the five segments" and "nearly a third" are wording, which follows from other figures."""
    roughly = not any(map(str.isdigit, quantity.text)) and quantity.step != 1 and not quantity.scale
    bare = not (quantity.unit or quantity.scale or cited.cell_at)
    count = bare and quantity.number in range(SMALL_COUNT + 1)
    printed = re.search(rf"(?<![\d.,]){re.escape(quantity.digits)}(?![.,]?\d)", question)
    asked = bool(printed) and not stray_figures(quantity.text, [question])
    return roughly or count or asked


@dataclass
class _Evidence:
    cited: Cited
    excerpts: Sequence[Excerpt]
    statements: StatementsOf

    @cached_property
    def _facts(self) -> list[Fact]:
        return [fact for excerpt in self.excerpts for fact in facts_of(excerpt)]

    @cached_property
    def _by_value(self) -> list[Tie]:
        return ties_by_value(self.cited.text, self.excerpts)

    def tie(self, stated: Stated, reference: str) -> Tie:
        """Where a reference is missing, broken or leads to another number, the value is looked up."""
        if not ADDRESS.sub(lambda at: "cell" if at["row"] or at["printed"] else "", reference).strip(",; "):
            found = self._in_passages(stated, passages_of(reference)) or self._looked_up(stated)
            return (found.outcome == "doubtful" and self._in_a_named_row(stated)) or found
        try:
            formula = read_formula(reference, self._facts)
            figure, agrees = self._compared(stated, formula)
        except FootnoteError as error:
            found = self._in_passages(stated, passages_of(reference)) or self._looked_up(stated)
            return found.model_copy(update={"reason": str(error)}) if found.outcome == "not_found" else found
        if agrees:
            return self._tied(figure)
        miscounted = formula.is_a_fact and self._in_a_named_row(stated, but=formula.facts[0].label)
        found = miscounted or self._looked_up(stated)
        return found if found.outcome == "tied" else _differing(figure)

    def _in_a_named_row(self, stated: Stated, but: str = "") -> Tie | None:
        """Where the figure's own words name the row that holds it, a wrong or missing address is a slip."""
        words = set(terms(stated.lead))
        rows = (fact for fact in self._facts if fact.at and fact.label != but)
        named = ((fact, set(terms(fact.label.partition("(")[0]))) for fact in rows)
        return self._among(stated, [fact for fact, name in named if name and name <= words])

    def _compared(self, stated: Stated, formula: Formula) -> tuple[Pointed, bool]:
        """The reading of the figure and of the formula under which they agree, or else the first."""
        options = [
            Pointed(self.cited, replace(stated, quantity=quantity), version, _value(version, quantity))
            for version in ((formula,) if formula.is_a_fact else (formula, formula.with_outflows_positive()))
            for quantity in readings(stated, self.cited)
        ]
        agreeing = [figure for figure in options if _agreement(figure) == "agrees"]
        return (agreeing or options[-len(readings(stated, self.cited)) :])[0], bool(agreeing)

    def _in_passages(self, stated: Stated, passage_ids: Sequence[str]) -> Tie | None:
        return self._among(stated, [fact for fact in self._facts if fact.passage_id in passage_ids])

    def _among(self, stated: Stated, facts: list[Fact]) -> Tie | None:
        """The fact that equals the figure, by the words around it if several do."""
        words = set(terms(self.cited.text))
        facts.sort(key=lambda fact: -len(words.intersection(terms(f"{fact.label} {fact.column}"))))
        ties = []
        for fact in (end for whole in facts for end in _with_ends(whole, stated.quantity)):
            figure, agrees = self._compared(stated, Formula("f0", (fact,)))
            ties += [self._tied(figure)] if agrees else []
        return next((tie for tie in ties if tie.outcome == "tied"), ties[0] if ties else None)

    def _tied(self, figure: Pointed) -> Tie:
        fault = objection(figure, self._facts, self.statements)
        return fault or tie_of(figure, "tied")

    def _looked_up(self, stated: Stated) -> Tie:
        quantity = stated.quantity
        place = {"figure": quantity.text, "start": quantity.start, "end": quantity.end}
        for tie in self._by_value:
            if tie.start < quantity.end and quantity.start < tie.end:
                return (self._settled(stated, tie) if tie.outcome == "doubtful" else tie).model_copy(
                    update=place
                )
        reason = f"No cited passage gives {quantity.text}."
        return Tie.model_validate(place | {"outcome": "not_found", "reason": reason})

    def _settled(self, stated: Stated, tie: Tie) -> Tie:
        """A draft may leave a figure open. In a report it stands only if the number is there."""
        if tie.formula or not tie.facts:
            given = worked_out(abs(tie.value or 0), stated.quantity.unit)
            there = agreement(unsigned(stated.quantity), given) != "differs"
        else:
            figure, _ = self._compared(stated, Formula("f0", tie.facts[:1]))
            if there := _agreement(figure) != "differs":
                return objection(figure, self._facts, self.statements) or tie
        return tie if there else tie.model_copy(update={"outcome": "not_found"})


def _with_ends(fact: Fact, claimed: Quantity) -> list[Fact]:
    """A figure may be one end of a range. One that merely lies within it is not."""
    if claimed.upper is None:
        return ends_of(fact)
    return [] if fact.upper is None else [fact]


def _value(formula: Formula, claimed: Quantity) -> Quantity:
    if not formula.is_a_fact:
        return worked_out(formula.value(claimed.unit), claimed.unit, claimed.scale)
    given = as_quantity(formula.facts[0])
    percent = ("%", "pp")
    if claimed.unit in percent and given.unit in percent:
        return replace(given, unit=claimed.unit)  # Sources write a change of two points as "2%".
    if claimed.unit in percent and not given.unit and formula.facts[0].at:
        # A cell with no unit holds a percentage either as 4.2 or as 0.042.
        factor = 100 if abs(claimed.value - 100 * given.value) < abs(claimed.value - given.value) else 1
        return Quantity(given.value * factor, given.step * factor, unit=claimed.unit, text=given.text)
    return given


def _agreement(figure: Pointed) -> str:
    """By size alone: `objection` looks at signs, which words often carry."""
    claimed, given = unsigned(figure.stated.quantity), unsigned(figure.value)
    return agreement(claimed, given) if comparable(claimed, given) else "differs"


def _differing(figure: Pointed) -> Tie:
    claimed, given = figure.stated.quantity, figure.value
    if _agreement(figure) == "unclear":
        return tie_of(figure, "doubtful", f"{figure.source_gives}, which is only roughly {claimed.text}.")
    unscaled = any(fact.scale is None and fact.at for fact in figure.formula.facts) and claimed.scale
    bare = replace(unsigned(claimed), scale=None), worked_out(abs(given.value), claimed.unit)
    if unscaled and agreement(*bare) == "agrees":
        printed = shown(as_quantity(figure.formula.facts[0]))
        return tie_of(figure, "doubtful", f"The source prints {printed} without saying at what scale.")
    return tie_of(figure, "wrong", f"{figure.source_gives}, not {claimed.text}.")
