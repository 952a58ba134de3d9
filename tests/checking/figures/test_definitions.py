"""The check must accept a ratio that Footnote itself works out."""

import re

from core.checking.figures.proportions import DEFINITIONS
from core.workflow.routes.small.measures.expressions import STANDARD


def test_the_check_defines_a_measure_as_the_standard_formulas_do():
    shared = [
        (formula.removesuffix(" %"), f"{first} {'-' if kind == 'gap' else '/'} {second}")
        for pattern, (first, second, kind) in DEFINITIONS.items()
        for name, formula in STANDARD.items()
        if re.fullmatch(pattern, name)
    ]
    assert shared
    assert [standard for standard, _ in shared] == [checked for _, checked in shared]
