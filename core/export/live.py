"""A table of checked figures in a worksheet: numbers as sourced inputs, derived ones as live formulas."""

import math
import re
from collections.abc import Mapping
from typing import NamedTuple

from core.checking.calculator import calculate
from core.export.contents import cell_ties, numeric_columns
from core.export.references import place
from core.export.wording import standing
from core.export.workbook import Sheet, Style, number_format
from core.export.workings import terms
from core.schemas.claims import Claim, Tie
from core.schemas.errors import FootnoteError
from core.schemas.evidence import Source
from core.schemas.facts import Fact
from core.schemas.report import ReportTable

_FIGURE = re.compile(r"(\D{0,12}?)((?:\d{1,3}(?:,\d{3})+|\d+)(?:\.(\d+))?)(\D{0,24})")
_TO_PLAIN = str.maketrans({"×": "*", "÷": "/", "−": "-", "–": "-"})


class Shown(NamedTuple):
    value: float
    """A percentage is a fraction."""
    code: str


class _Input(NamedTuple):
    address: str
    value: float


def shown_number(text: str, exact: float | None) -> Shown | None:
    """A cell's number at the scale and sign shown, with all the digits of `exact`. None for words."""
    if not (found := _FIGURE.fullmatch(text.strip())):
        return None
    before, digits, decimals, after = found.groups(default="")
    value = float(digits.replace(",", ""))
    if exact and value:
        fuller = abs(exact) / 10 ** round(math.log10(abs(exact) / value))
        value = fuller if abs(fuller - value) <= 10 ** -len(decimals) else value
    sign = -1 if re.search(r"[-−–(]", before) else 1
    currency, unit = re.sub(r"[-−–(+]", "", before), after.replace(")", "")
    code = number_format(len(decimals), "%" if unit.strip() == "%" else unit, currency)
    return Shown(sign * value / (100 if unit.strip() == "%" else 1), code)


class LiveTable:
    """Writes a table from row `top` on. Inputs that it does not show itself are listed below it."""

    def __init__(self, sheet: Sheet, table: ReportTable, sources: Mapping[str, Source], top: int) -> None:
        self._sheet, self._table, self._sources, self._top = sheet, table, sources, top
        self._inputs: dict[Fact, _Input] = {}
        self._listed = 0

    def write(self) -> None:
        table, claims = self._table, {cell.at: cell.claim for cell in self._table.cells}
        numeric = numeric_columns(table.rows)
        for column, name in enumerate(table.columns):
            self._sheet.text(self._top, column, name, "header_right" if column in numeric else "header")
        cells = [(r, c, text) for r, row in enumerate(table.rows) for c, text in enumerate(row) if text]
        derived = {at for at, claim in claims.items() if any(tie.formula for tie in claim.ties)}
        # Inputs come first, so that formulas can point at them.
        for row, column, text in sorted(cells, key=lambda cell: cell[:2] in derived):
            claim, at = claims.get((row, column)), (self._top + 1 + row, column)
            ties = cell_ties(claim, text) if claim else []
            if claim and len(ties) == 1 and (shown := shown_number(text, ties[0].value)):
                self._figure(at, shown, ties[0], claim)
            else:
                style: Style = "right" if column in numeric else "wrapped"
                self._sheet.text(*at, text, style, _doubt(claim) if claim else "")

    def _figure(self, at: tuple[int, int], shown: Shown, tie: Tie, claim: Claim) -> None:
        doubt = _doubt(claim)
        if tie.formula and (formula := self._formula(tie, shown.value)):
            note = f"{tie.label} = {tie.formula}. {doubt}".removeprefix(" = ")
            self._sheet.formula(*at, formula, shown.value, shown.code, note, doubtful=bool(doubt))
            return
        note = " ".join([tie.formula, *map(self._source, tie.facts), doubt])
        self._sheet.input(*at, shown.value, shown.code, note, doubtful=bool(doubt))
        if len(tie.facts) == 1 and not tie.formula and _is_rescaled(shown.value, _whole(tie.facts[0])):
            self._inputs.setdefault(tie.facts[0], _Input(self._sheet.address(*at), shown.value))

    def _formula(self, tie: Tie, value: float) -> str | None:
        """None unless it is plain arithmetic that gives the value, so no text of a source is ever run."""
        if not tie.facts:
            return None
        inputs = [self._input(fact) for fact in tie.facts]
        factors = [_whole(f) / i.value if i.value else 1 for f, i in zip(tie.facts, inputs, strict=True)]
        signs = [math.copysign(1, factor) for factor in factors]
        for by in (signs, factors):
            names = [
                f"x{n}" if f == 1 else f"(-x{n})" if f == -1 else f"(x{n}*{f:.12g})" for n, f in enumerate(by)
            ]
            text = "".join(t.translate(_TO_PLAIN) if isinstance(t, str) else names[t] for t in terms(tie))
            try:
                result = calculate(text, {f"x{n}": cell.value for n, cell in enumerate(inputs)})
            except FootnoteError:
                return None
            if _is_rescaled(result, value) and not re.search(r"\d,\d{3}|#", text):
                text = text.replace("**", "^").replace("avg", "average").replace(" ", "").upper()
                return "=" + _scaled(
                    re.sub(r"X(\d+)", lambda n: inputs[int(n[1])].address, text), result, value
                )
        return None

    def _input(self, fact: Fact) -> _Input:
        if fact not in self._inputs:
            row = self._top + len(self._table.rows) + 3 + self._listed
            if not self._listed:
                self._sheet.text(row - 1, 0, "Further inputs", "strong")
            self._listed += 1
            value, scale = _whole(fact) / (fact.scale or 1), fact.scale or 1
            decimals = max(0, round(-math.log10(fact.step / scale))) if fact.step > 0 else 0
            code = number_format(decimals, "%" if fact.unit == "%" else "")
            self._sheet.text(
                row, 0, ", ".join(filter(None, (fact.label[:80], str(fact.period or fact.column))))
            )
            self._sheet.input(row, 1, value, code, self._source(fact))
            self._sheet.text(row, 2, self._source(fact), "note")
            self._inputs[fact] = _Input(self._sheet.address(row, 1), value)
        return self._inputs[fact]

    def _source(self, fact: Fact) -> str:
        source = self._sources.get(fact.source_id)
        what = ", ".join(filter(None, (fact.label, fact.scope, str(fact.period or fact.column))))
        return f"{place(fact, source) if source else 'Source'}: {what}. {fact.caveat}".strip()


def _whole(fact: Fact) -> float:
    return fact.value / 100 if fact.unit == "%" else fact.value


def _is_rescaled(one: float, other: float) -> bool:
    """Whether they differ only by sign and a power of ten."""
    if not (one and other):
        return one == other
    power = math.log10(abs(one / other))
    return abs(power - round(power)) < 1e-9


def _scaled(formula: str, result: float, value: float) -> str:
    power = round(math.log10(abs(value / result))) if result else 0
    scaling = f"*{10**power}" if power > 0 else f"/{10**-power}" if power else ""
    sign = "-" if result * value < 0 else ""
    return f"{sign}({formula}){scaling}" if sign or scaling else formula


def _doubt(claim: Claim) -> str:
    return "" if claim.verdict in ("verified", None) else f"{standing(claim).capitalize()}: {claim.reason}"
