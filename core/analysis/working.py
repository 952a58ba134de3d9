"""Applies a definition to the amounts at hand, and keeps the working."""

import ast
import operator
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, reduce
from math import log10

from core.analysis.definitions import DEFINITIONS
from core.schemas.facts import Fact

_SUM, _PRODUCT, _ATOM = range(3)
_OPERATORS: dict[str, Callable[[float, float], float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": operator.pow,
}
_SYMBOLS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "^"}


class NoAmount(Exception):
    """An input is missing or in doubt, or the result would mean nothing."""


@dataclass(frozen=True)
class Worked:
    value: float
    """In whole units. A finished percentage is in per cent."""
    expression: str
    """With "{}" for each of the facts in turn, or "-{}" where its printed sign is reversed."""
    facts: tuple[Fact, ...] = ()
    binds: int = _ATOM
    lacks: tuple[str, ...] = ()
    """The optional lines that were missing."""

    @property
    def is_printed(self) -> bool:
        return self.expression in ("{}", "-{}")

    @property
    def formula(self) -> str:
        """The expression with its numbers as printed: "9,963 + 140,676 - 2,605"."""
        return with_numbers(self.expression, self.facts)


Amounts = Callable[[str, int], Worked | None]
"""Gives a printed line by its key and by how many years back. Raises NoAmount if it is in doubt."""


def with_numbers(expression: str, facts: Sequence[Fact]) -> str:
    """An expression with each fact's number in its place, all in the smallest of their scales."""
    scale = min((fact.scale or 1 for fact in facts), default=1)
    remaining = iter(facts)

    def number(place: re.Match[str]) -> str:
        fact = next(remaining)
        value = (-fact.value if place[1] else fact.value) / scale
        text = f"{abs(value):,.{max(0, -round(log10(fact.step / scale)))}f}"
        return f"(-{text})" if value < 0 else text

    return re.sub(r"(-?)\{\}", number, expression)


def printed(fact: Fact, sign: int = 1) -> Worked:
    return Worked(sign * fact.value, "{}" if sign > 0 else "-{}", (fact,))


def constant(value: float) -> Worked:
    return Worked(value, f"{value:g}")


def combine(left: Worked, symbol: str, right: Worked) -> Worked:
    """Raises NoAmount for a ratio to a base that is not positive, which no analyst would quote."""
    if (symbol == "/" and right.value <= 0) or (symbol == "^" and left.value <= 0):
        raise NoAmount("a base that is not positive")
    if not (left.expression and right.expression):
        return replace(left if left.expression else right, lacks=left.lacks + right.lacks)
    binds = _SUM if symbol in "+-" else _PRODUCT
    least = (_ATOM, _ATOM) if symbol == "^" else (binds, binds + (symbol in "-/"))
    sides = [
        side.expression if side.binds >= needed else f"({side.expression})"
        for side, needed in zip((left, right), least, strict=True)
    ]
    value = _OPERATORS[symbol](left.value, right.value)
    return Worked(value, f" {symbol} ".join(sides), left.facts + right.facts, binds, left.lacks + right.lacks)


def added(parts: Sequence[Worked]) -> Worked:
    return reduce(lambda left, right: combine(left, "+", right), parts)


def mean(parts: Sequence[Worked]) -> Worked:
    return combine(added(parts), "/", constant(len(parts)))


@cache
def parsed(formula: str) -> ast.expr:
    return ast.parse(formula, mode="eval").body


@dataclass(frozen=True)
class Working:
    amounts: Amounts
    closing_will_do: bool = False
    """An average may be the closing balance alone, when there is no opening one."""
    own: Mapping[str, str] = field(default_factory=dict)
    """Someone's own definitions, which come before the table's and before what is printed."""

    def amount(self, key: str, back: int = 0, within: tuple[str, ...] = ()) -> Worked:
        """A line as printed, or else by its formula; a measure by its formula. A ratio is a fraction."""
        if key in self.own and key not in within:
            return self.of(parsed(self.own[key]), back, (*within, key))
        formula = DEFINITIONS[key].formula if key in DEFINITIONS else ""
        is_measure = formula and DEFINITIONS[key].statement is None
        # A measure that the source prints may go into another, but is never its own proof.
        if (within or not is_measure) and (found := self.amounts(key, back)):
            return found
        if not formula or key in within:
            raise NoAmount(key)
        return self.of(parsed(formula), back, (*within, key))

    def of(self, node: ast.expr, back: int = 0, within: tuple[str, ...] = ()) -> Worked:
        match node:
            case ast.Constant(value=int() | float() as value):
                return constant(value)
            case ast.Name(id=key):
                return self.amount(key, back, within)
            case ast.Call(func=ast.Name(id="previous"), args=[inner]):
                return self.of(inner, back + 1, within)
            case ast.Call(func=ast.Name(id="average"), args=[inner]):
                return self._average(inner, back, within)
            case ast.Call(func=ast.Name(id="optional"), args=[ast.Name(id=key)]):
                return self.amounts(key, back) or Worked(0, "", lacks=(key,))
            case ast.BinOp(left=left, op=op, right=right) if type(op) in _SYMBOLS:
                return combine(self.of(left, back, within), _SYMBOLS[type(op)], self.of(right, back, within))
        raise NoAmount(ast.unparse(node))

    def _average(self, node: ast.expr, back: int, within: tuple[str, ...]) -> Worked:
        closing = self.of(node, back, within)
        try:
            return mean([self.of(node, back + 1, within), closing])
        except NoAmount:
            if self.closing_will_do:
                return closing
            raise
