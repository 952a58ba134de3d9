"""A derived figure's formula, with each input told apart from the arithmetic around it."""

import re
from typing import NamedTuple

from core.schemas.claims import Tie


def terms(tie: Tie) -> list[str | int]:
    """The formula in order: its text, and for each input its index in `tie.facts`."""
    if not tie.facts:
        return [tie.formula]
    printed = sorted({fact.printed for fact in tie.facts}, key=len, reverse=True)
    pieces = re.split(rf"(?<![\d.])(?<!\d,)({'|'.join(map(re.escape, printed))})(?![.,]?\d)", tie.formula)
    unused = list(range(len(tie.facts)))

    def index(text: str) -> int:
        # Two inputs may be printed alike, and one input may be used twice.
        found = next(i for i in (*unused, *range(len(tie.facts))) if tie.facts[i].printed == text)
        if found in unused:
            unused.remove(found)
        return found

    return [index(piece) if place % 2 else piece for place, piece in enumerate(pieces) if piece]


class Input(NamedTuple):
    number: int
    """Its index in `tie.facts`."""
    size: str
    """As printed, without its sign or currency."""


def readable(tie: Tie, *, for_labels: bool = False) -> list[str | Input]:
    """The formula as an analyst writes it: "2,615 + (1,604)" is "2,615 − 1,604".

    A label stands for a loss with its sign, so `for_labels` drops only a sign that the formula itself drops.
    """
    if re.search(r"\^|\*\*", tie.formula) and any(fact.value < 0 for fact in tie.facts):
        return [typeset(tie.formula)]  # A sign cannot be moved out of a power.
    pieces: list[str | Input] = [""]
    for term in terms(tie):
        if isinstance(term, str):
            pieces[-1] = f"{pieces[-1]}{term}"
            continue
        fact = tie.facts[term]
        if fact.value < 0 and (not for_labels or str(pieces[-1]).endswith("-")):
            pieces[-1] = _negated(str(pieces[-1]))
        pieces += [Input(term, re.sub(r"^[^\w.]+|[()]", "", fact.printed).strip()), ""]
    for at in range(1, len(pieces), 2):
        before, after = str(pieces[at - 1]), str(pieces[at + 1])
        if (size := re.search(r"abs\(-?$", before)) and after.startswith(")"):
            pieces[at - 1], pieces[at + 1] = before[: size.start()], after[1:]
    return [typeset(piece) if isinstance(piece, str) else piece for piece in pieces if piece]


def _negated(before: str) -> str:
    """The arithmetic before a negative input, changed so that the input can be written without its sign."""
    if before.endswith("-"):
        return before[:-1]
    signs = {" + ": " - ", " - ": " + "}
    return before[:-3] + signs[before[-3:]] if before[-3:] in signs else f"{before}-"


def in_numbers(tie: Tie) -> str:
    return "".join(piece if isinstance(piece, str) else piece.size for piece in readable(tie))


def in_words(tie: Tie) -> str:
    """With its rows' labels, dated if they repeat. Empty if these do not tell the inputs apart."""
    if not tie.facts or not all(fact.at and fact.label for fact in tie.facts):
        return ""
    dated = len({fact.label for fact in tie.facts}) < len(tie.facts)
    names = [f"{fact.label} ({fact.period or fact.column})" if dated else fact.label for fact in tie.facts]
    if len(set(names)) < len(set(tie.facts)):
        return ""
    return "".join(
        piece if isinstance(piece, str) else names[piece.number] for piece in readable(tie, for_labels=True)
    )


def typeset(arithmetic: str) -> str:
    return arithmetic.replace("-", "−").replace("**", "^").replace("*", "×")
