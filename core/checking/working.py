"""Working that a writer shows, as in "1,438 / 14,189 = 10.1%", with its arithmetic redone."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from core.checking.agreement import agreement, unsigned, worked_out
from core.checking.calculator import calculate
from core.evidence.quantities import Quantity
from core.schemas.errors import FootnoteError

_LATEX = (
    (r"\\(?:text\w*|math\w+|operatorname|boxed)\s*\{([^{}]*)\}", r" \1 "),
    (r"\{,\}", ","),
    (r"\^\{([^{}]*)\}", r"^(\1)"),
    (r"_\{([^{}]*)\}", r" \1"),
    (r"\\[dt]?frac\s*\{\s*([^{}+−-]*?)\s*\}\s*\{", r"\\over{\1}{"),
    (r"\\[dt]?frac\s*\{\s*([^{}]*?)\s*\}\s*\{", r"\\over{(\1)}{"),
    (r"\\over\{([^{}]*)\}\{\s*([^{}+−-]*?)\s*\}", r"\1 / \2"),
    (r"\\over\{([^{}]*)\}\{\s*([^{}]*?)\s*\}", r"\1 / (\2)"),
    (r"\\(?:times|cdot)\b", "×"),
    (r"\\div\b", "/"),
    (r"\\approx\b", "≈"),
    (r"\\(?:left|right|q?quad)\b|\\[][(),;! ]|\$\$|\\(?:begin|end)\{\w+\*?\}|&(?= ?=)", " "),
    (r"\\([%$&])", r"\1"),
)
_IS_LATEX = re.compile(r"\\(?:[dt]?frac|text|times|approx|div|cdot|boxed)|\\[\[(][^\n]*=|\$\$[^$]*=")
_OPERAND = r"[ (]*-?f\d+[ )]*"
_SIGNS = "-−–+*/×÷^x"
_STEP = re.compile(
    rf"(?P<sum>{_OPERAND}(?:[{_SIGNS}]{_OPERAND})+)"
    rf"(?=(?:[=≈][{_SIGNS} ()f\d]*?)??[=≈] *f(?P<result>\d+)(?!\d| *[{_SIGNS}] *[(f]))"
)
# In "sales of 100 + other income of 20 + 5 = 125", the bare end of the sum is not all of it.
_BEGUN = re.compile(r"f\d[^=≈:;]*(?:[+*/×÷]| [-−–] |\b(?:plus|less|minus)\b)[^=≈:;]*$")
CONSTANTS = frozenset((1, 2, 3, 4, 12, 100, 360, 365, 1000))


@dataclass(frozen=True)
class Step:
    """A calculation on some figures of a sentence, which are given by their places in it."""

    inputs: tuple[int, ...]
    result: int
    formula: str
    value: float
    """What the inputs come to, in the result's own terms."""
    is_right: bool


def without_latex(text: str) -> str:
    """The text with its formulas in plain arithmetic, on the same lines."""
    for _ in range(3 if _IS_LATEX.search(text) else 0):  # Fractions nest.
        for pattern, plain in _LATEX:
            text = re.sub(pattern, plain, text)
    return text


def steps_in(text: str, figures: Sequence[Quantity]) -> list[Step]:
    """Each calculation that is followed by its result."""
    if not re.search("[=≈]", text):
        return []
    skeleton, end = "", 0
    for n, figure in enumerate(figures):
        skeleton += f"{text[end : figure.start]}{'≈' * figure.text.startswith('≈')}f{n}"
        end = figure.end
    skeleton += text[end:]
    whole = (found for found in _STEP.finditer(skeleton) if not _BEGUN.search(skeleton, 0, found.start()))
    steps = (_step(found["sum"], int(found["result"]), figures) for found in whole)
    return [step for step in steps if step]


def _step(written: str, result: int, figures: Sequence[Quantity]) -> Step | None:
    formula = written.replace("x", "*").strip()
    formula = formula.removeprefix("(") if formula.count("(") > formula.count(")") else formula
    inputs = tuple(map(int, re.findall(r"\d+", formula)))
    if max(*inputs, result) >= len(figures):
        return None
    said = replace(unsigned(figures[result]), hedge="")
    try:
        readings = _readings(formula, {f"f{n}": figures[n] for n in inputs}, said)
    except FootnoteError:
        return None
    value, slack = min(readings, key=lambda reading: abs(abs(reading[0]) - said.value))
    is_right = abs(abs(value) - said.value) <= slack or agreement(said, worked_out(abs(value))) == "agrees"
    shown = re.sub(r"f(\d+)", lambda name: figures[int(name[1])].text, written.strip())
    return Step(inputs, result, shown, value, is_right)


def _readings(formula: str, inputs: dict[str, Quantity], said: Quantity) -> list[tuple[float, float]]:
    """The results that a writer may mean, each with how far the rounding of the inputs could move it.

    Scales and per cent signs are often left off part of a line of working.
    """
    found = []
    for sizes in (
        {name: figure.scale or (0.01 if figure.unit == "%" else 1) for name, figure in inputs.items()},
        dict.fromkeys(inputs, 1.0),
    ):
        values = {name: figure.number * sizes[name] for name, figure in inputs.items()}
        value = calculate(formula, values)
        rounded = [name for name, figure in inputs.items() if figure.number not in CONSTANTS]
        moved = (values | {name: values[name] + inputs[name].step * sizes[name] / 2} for name in rounded)
        slack = sum(abs(calculate(formula, other) - value) for other in moved)
        factors = (
            {1, 100}
            if said.unit in ("%", "pp")
            else {1, said.scale or 1, 1e3 if said.scale else 1, 1e6 if said.scale else 1}
        )
        found += [(value * factor, slack * factor + said.step * (said.scale or 1) / 2) for factor in factors]
    return found
