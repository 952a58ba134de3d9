"""How a writer points at the fact behind a figure: `10.1%{P3.r7c1 / P3.r1c1}`.

Each agent numbers passages its own way, so a reference is kept with passage ids: `@9f2c.r7c1`.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from core.schemas.claims import Claim, Layout, Tie
from core.schemas.facts import Fact

ADDRESS = re.compile(r"@(?P<passage>\w+)(?:\.r(?P<row>\d+)c(?P<column>\d+)|\((?P<printed>[^()]*)\))?")
"""A cell, a number as a passage prints it, or the passage alone."""

_BRACES = re.compile(r"\s*\{+([^{}]*)\}+")
_LABELLED = re.compile(
    r"(?i)(?<![\w@.])(?:(?P<label>P\d+)"
    r"(?:[.:_ ]?r(?P<row>\d+)[.:_ ]?c(?P<column>\d+)|(?P<printed>\([^()]*\)))?"
    r"|r(?P<bare_row>\d+)\.?c(?P<bare_column>\d+))"
)
_MARK = "\ue000"


class Reference(NamedTuple):
    at: int
    """Where it stood in the text: just after its figure."""
    formula: str


@dataclass(frozen=True)
class Cited:
    """A statement and the ids of its passages, not yet checked."""

    text: str
    passage_ids: tuple[str, ...]
    references: tuple[Reference, ...] = ()
    layout: Layout = "sentence"
    judgement: bool = False
    context: str = ""
    """What its reader has just read: the heading and the sentence before, or a table's title."""
    cell_at: int = 0
    """For a table's cell, where it begins in `text`, after the labels of its row and column."""
    ties: tuple[Tie, ...] | None = None
    """Given if code wrote or copied the statement, which then needs no judge."""


def as_cited(claim: Claim) -> Cited:
    """A checked claim as material to write from."""
    return Cited(
        claim.text,
        tuple(citation.passage_id for citation in claim.citations),
        tuple(Reference(tie.end, reference_of(tie)) for tie in claim.ties if reference_of(tie)),
        claim.layout,
        claim.verdict is None,
    )


def reference_of(tie: Tie) -> str:
    """To write the figure again with. A number in prose is as well named by its passage, which is shorter."""
    if len(tie.facts) != 1 or tie.formula:
        return tie.reference
    return address_of(tie.facts[0]) if tie.facts[0].at else f"@{tie.facts[0].passage_id}"


def address_of(fact: Fact) -> str:
    if fact.at:
        return f"@{fact.passage_id}.r{fact.at[0] + 1}c{fact.at[1]}"
    return f"@{fact.passage_id}({digits_of(fact.printed)})"


def digits_of(printed: str) -> str:
    """What names a number of a passage's prose: "1438" for "$1,438 million"."""
    found = re.search(r"\d[\d,]*(?:\.\d+)?|\.\d+", printed)
    return found[0].replace(",", "") if found else re.sub("[()]", "", printed)


def tie_to(fact: Fact, figure: str, start: int = 0) -> Tie:
    """For a figure that code copied from a fact."""
    return Tie(
        figure=figure,
        start=start,
        end=start + len(figure),
        outcome="tied",
        reason=fact.caveat,
        value=fact.value,
        label=fact.label,
        period=str(fact.period or ""),
        reference=address_of(fact),
        source_id=fact.source_id,
        page=fact.page,
        facts=(fact,),
    )


def passages_of(formula: str) -> list[str]:
    return [address["passage"] for address in ADDRESS.finditer(formula)]


def split_references(
    written: str, passage_id: Callable[[str], str], clean: Callable[[str], str] = str.strip
) -> tuple[str, tuple[Reference, ...]]:
    """The text without its references, and the references. `clean` tidies the text but not them."""
    formulas = [_with_ids(formula, passage_id) for formula in _BRACES.findall(written)]
    # Numbered, since cleaning may take some away with the words around them.
    numbers = iter(range(len(formulas)))
    marked = _BRACES.sub(lambda _: f"{_MARK}{next(numbers)}{_MARK}", written.replace(_MARK, ""))
    text, references = "", []
    for place, piece in enumerate(re.split(f"{_MARK}([0-9]+){_MARK}", clean(marked))):
        if place % 2:
            references.append(Reference(len(text), formulas[int(piece)]))
        else:
            text += piece.replace(_MARK, "")
    return text, tuple(references)


def with_references(cited: Cited, label: Callable[[str], str]) -> str:
    """The statement as a writer would write it, under the labels of whoever is to read it."""
    text = cited.text
    for at, formula in reversed(cited.references):
        labelled = re.sub(r"@(\w+)", lambda address: label(address[1]), formula)
        text = f"{text[:at]}{{{labelled}}}{text[at:]}"
    return text


def _with_ids(formula: str, passage_id: Callable[[str], str]) -> str:
    last = "unknown"

    def spelt(address: re.Match[str]) -> str:
        nonlocal last
        if address["label"]:
            last = passage_id(address["label"]) or "unknown"
        row, column = address["row"] or address["bare_row"], address["column"] or address["bare_column"]
        return f"@{last}.r{row}c{column}" if row else f"@{last}{address['printed'] or ''}"

    return _LABELLED.sub(spelt, formula.replace("@", "")).strip().removeprefix("=")
