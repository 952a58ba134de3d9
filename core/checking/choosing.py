"""What a model is asked about a memo's figures, and how code takes its answers. It chooses; code compares."""

import re
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field, replace

from core.analysis.working import Worked
from core.checking.formulas import Formula, read_formula
from core.checking.lookup.candidates import Candidate, level
from core.checking.lookup.comparison import Result, compare
from core.checking.lookup.entries import Entry, Row, rows_of
from core.checking.lookup.mentions import Mention
from core.checking.lookup.outcomes import Asked, Option, label_of, settled_tie
from core.checking.references import passages_of
from core.checking.tying import MemoClaim
from core.checking.wording import Opinion
from core.evidence import units
from core.evidence.facts import facts_of
from core.evidence.quantities import Quantity
from core.schemas.claims import Outcome, Tie
from core.schemas.errors import FootnoteError
from core.schemas.evidence import Excerpt

SURE = 0.95
MOST_OFFERED = 5


@dataclass(frozen=True)
class Question:
    claim: MemoClaim
    offered: Sequence[Sequence[Option]]
    """For each figure."""
    excerpts: Sequence[Excerpt]
    """The passages that bear on it, the best first."""


@dataclass(frozen=True)
class Choice:
    """What a figure stands for: one of those offered, or a reference. With neither, the model cannot tell."""

    option: Option | None = None
    reference: str = ""
    is_estimate: bool = False
    is_opposite: bool = False
    """The claim has it going the other way, or with the other sign."""


@dataclass(frozen=True)
class Answer:
    choices: dict[int, Choice] = field(default_factory=dict)
    """By the figure's place in the claim."""
    opinion: Opinion | None = None
    is_a_view: bool = False
    """The claim is the author's opinion, and asserts nothing that a source could settle."""


Chooser = Callable[[Sequence[Question]], Awaitable[Sequence[Answer]]]


def offered(asked: Asked) -> list[Option]:
    """The likeliest few that differ from one another, among them the likeliest that equals the figure."""
    distinct: dict[str, Option] = {}
    covered = 0.0
    for option in asked.options:
        if covered < SURE or len(distinct) < 2:
            distinct.setdefault(f"{abs(option.candidate.quantity.value):.4g}", option)
        covered += option.probability
    agreeing = {label_of(o.candidate): o for o in reversed(asked.options) if o.result == "agrees"}
    best = sorted(agreeing.values(), key=lambda option: -option.probability)
    also = best[: 1 if best and best[0].probability > 0.5 else 2]
    return list(dict.fromkeys([*list(distinct.values())[: MOST_OFFERED - len(also)], *also]))


def chosen_tie(asked: Asked, choice: Choice, excerpts: dict[str, Excerpt]) -> Tie | None:
    """None for an estimate. Raises FootnoteError if the reference leads nowhere."""
    mention = asked.mention
    if choice.is_estimate:
        return None
    option = choice.option
    if choice.reference:
        held = [excerpts[id_] for id_ in dict.fromkeys(passages_of(choice.reference)) if id_ in excerpts]
        options = [Option(c, compare(mention, c), 1) for c in _readings(choice.reference, mention, held)]
        option = next((one for one in options if one.result == "agrees"), options[-1])
    if option is None:
        printed = next(
            (o for o in asked.options if o.result == "agrees" and o.candidate.kind == "level"), None
        )
        return settled_tie(mention, "doubtful" if printed else "not_found", printed, asked.options)
    result = _result(mention, option, choice)
    outcome: Outcome = "tied" if result == "agrees" else "doubtful" if result == "unclear" else "wrong"
    is_disputed = result == "unclear" != option.result
    return settled_tie(
        mention, outcome, option if is_disputed else option._replace(result=result), asked.options
    )


def _result(mention: Mention, option: Option, choice: Choice) -> Result:
    """Code is sure of digits. It only infers a bare cell's unit, and a sign or direction given in words."""
    figure, given, result = mention.figure, option.candidate.quantity, option.result
    fact = option.candidate.entry.row.fact
    if result in ("unit", "scale", "differs") and abs(figure.number) == abs(given.number):
        is_bare = fact.at and not re.search(r"[^\d\s.,()−–-]", option.candidate.entry.worked.facts[0].printed)
        if is_bare and figure.unit in ("%", "pp", "x"):
            result = "agrees"
        elif figure.scale and not given.scale:
            return "unclear"
    if choice.is_opposite:
        return "sign" if result == "agrees" else result
    if result == "sign" and figure.number > 0 > given.number:
        return "agrees"
    return "unclear" if result in ("sign", "direction") else result


def _readings(reference: str, mention: Mention, excerpts: Sequence[Excerpt]) -> list[Candidate]:
    """The reference as written, and last with its bracketed outflows as positive amounts."""
    facts = [fact for excerpt in excerpts for fact in facts_of(excerpt) if not fact.hidden]
    formula = read_formula(reference, facts)
    if not formula.is_a_fact:
        # In a table of percentages, only the heading has the sign.
        may_be_percent = "/" in formula.expression and not (mention.figure.unit or mention.figure.scale)
        return [
            _calculated(version, mention, unit)
            for unit in (*["%"] * may_be_percent, mention.figure.unit)
            for version in (formula, formula.with_outflows_positive())
        ]
    entries = (entry for excerpt in excerpts for row in rows_of(excerpt) for entry in row.entries)
    found = [level(entry) for entry in entries if entry.worked.facts == formula.facts]
    if not found:
        raise FootnoteError("The reference points at no fact.")
    return found


def _calculated(formula: Formula, mention: Mention, unit: str) -> Candidate:
    first = formula.facts[0]
    is_change = mention.role == "change"
    in_points = formula.is_in_points or (is_change and first.unit == "%" and "/" not in formula.expression)
    unit = "pp" if in_points else unit
    value = formula.value(unit)
    scale = first.scale if units.kind(unit) in ("money", "") and abs(value) >= (first.scale or 1) else None
    nothing: frozenset[str] = frozenset()
    title = " and ".join(dict.fromkeys(fact.label for fact in formula.facts if fact.at)) or "its inputs"
    row = Row(title, nothing, nothing, nothing, nothing, units.kind(unit), "measure", first)
    quantity = Quantity(value / (scale or 1), 0, scale, unit)
    worked = Worked(value, formula.printed, formula.facts)
    entry = Entry(replace(row, is_change=is_change), worked, quantity, first.period, formula.direction())
    return Candidate("formula", entry, quantity)
