"""Arithmetic for the agents, so that no model does any."""

import ast
import math
import operator
import re
from collections.abc import Callable, Mapping

from core.schemas.errors import FootnoteError

LONGEST_FORMULA = 500

_OPERATORS: dict[type[ast.AST], Callable[..., float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
_FUNCTIONS: dict[str, Callable[..., float]] = {
    "abs": abs,
    "sqrt": math.sqrt,
    "round": lambda number, digits=0: round(number, int(digits)),
    "min": lambda *numbers: min(numbers),
    "max": lambda *numbers: max(numbers),
    "sum": lambda *numbers: math.fsum(numbers),
    "avg": lambda *numbers: math.fsum(numbers) / len(numbers),
}
_SPELLINGS = str.maketrans({"×": "*", "÷": "/", "−": "-", "–": "-", "^": "**", "\n": " "})
_GROUPED = re.compile(r"(?<![\w.])\d{1,3}(?:,\d{3})+(?!\d)")


def calculate(formula: str, inputs: Mapping[str, float]) -> float:
    """The value of a formula over named inputs. Raises FootnoteError unless it is plain arithmetic."""
    if len(formula) > LONGEST_FORMULA:
        raise FootnoteError(f"The formula is longer than {LONGEST_FORMULA} characters. Work it out in steps.")
    plain = formula.translate(_SPELLINGS).strip()
    if re.search(r"[a-z]\s*\(", plain) and _GROUPED.search(plain):
        raise FootnoteError("A comma between digits is ambiguous in a function. Write 1452 and max(1, 452).")
    try:
        tree = ast.parse(_GROUPED.sub(lambda number: number[0].replace(",", ""), plain), mode="eval")
        result = _value(tree.body, inputs)
    except ZeroDivisionError:
        raise FootnoteError("The formula divides by zero.") from None
    except (SyntaxError, TypeError):
        raise FootnoteError(f"The formula {formula!r} is not arithmetic. {_ALLOWED}") from None
    except (ValueError, OverflowError):
        result = math.nan
    if not math.isfinite(result):
        raise FootnoteError("The formula has no finite result.")
    return result


_ALLOWED = f"Use numbers, + - * / ^, brackets and {', '.join(_FUNCTIONS)}."


def _value(node: ast.expr, inputs: Mapping[str, float]) -> float:
    match node:
        case ast.Constant(value=int() | float() as number) if not isinstance(number, bool):
            return float(number)
        case ast.Name(id=name) if name in inputs:
            return inputs[name]
        case ast.Name(id=name):
            raise FootnoteError(f"The formula uses {name}, which is not one of its inputs.")
        case ast.UnaryOp(op=sign, operand=operand) if type(sign) in _OPERATORS:
            return _OPERATORS[type(sign)](_value(operand, inputs))
        case ast.BinOp(left=left, op=sign, right=right) if type(sign) in _OPERATORS:
            return _OPERATORS[type(sign)](_value(left, inputs), _value(right, inputs))
        case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]) if name in _FUNCTIONS:
            return _FUNCTIONS[name](*(_value(argument, inputs) for argument in arguments))
    raise SyntaxError
