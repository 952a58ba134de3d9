"""Writes a question's own words, such as "revenue / average total assets", as a formula over keys."""

import re
from collections.abc import Sequence

from core.analysis.working import parsed
from core.workflow.routes.small.measures.tokens import AVERAGE, CHANGE, NotUnderstood, Token, years_in


def formula_of(expression: Sequence[Token], base_year: int = 0) -> str:
    """Any years in it count back from `base_year`. Raises NotUnderstood."""
    # One letter a token, so that the grammar of an operand can be a pattern.
    letters = "".join(map(_letter, expression))
    parts = []
    for found in re.finditer(r"y?[ac]?y?Ny?y?|.", letters):
        group = expression[found.start() : found.end()]
        if "N" in found[0]:
            parts.append(_operand(group, base_year))
        elif group[0].kind not in ("symbol", "number"):
            raise NotUnderstood(group[0].text)
        elif group[0].text != "%":
            parts.append(group[0].text)
    try:
        parsed(formula := " ".join(parts))
    except SyntaxError:
        raise NotUnderstood(formula) from None
    return formula


def identifier(name: str) -> str:
    """A key as it is; a row's name as one word."""
    return re.sub(r"\W", "_", name, flags=re.ASCII)


def _operand(group: Sequence[Token], base_year: int) -> str:
    (name,) = (identifier(token.text) for token in group if token.kind == "name")
    words = {token.text for token in group if token.kind == "word"}
    years = years_in(group) or [base_year]
    if len(years) > (2 if words else 1) or years[-1] - years[0] > 1 or base_year - years[-1] > 10:
        raise NotUnderstood(name)
    for _ in range(base_year - years[-1]):
        name = f"previous({name})"
    if not words:
        return name
    return f"average({name})" if AVERAGE in words else f"({name} - previous({name}))"


def _letter(token: Token) -> str:
    if token.kind == "word":
        return {AVERAGE: "a", CHANGE: "c"}.get(token.text, "w")
    return {"name": "N", "year": "y"}.get(token.kind, "s")
