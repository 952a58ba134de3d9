"""A derived figure's formula, with each input told apart from the arithmetic around it."""

import re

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


def typeset(arithmetic: str) -> str:
    return arithmetic.replace(" - ", " − ").replace("**", "^").replace("*", "×")
