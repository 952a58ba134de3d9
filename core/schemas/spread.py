"""A spread: companies' statements by period, and under them the standard measures."""

from typing import Literal

from core.schemas.facts import Fact, Period
from core.schemas.record import Record

LineUnit = Literal["money", "per share", "number", "%", "x", "days"]


class SpreadCell(Record):
    """Its facts are given by their places in `CompanySpread.facts`."""

    value: float
    """In whole units, or per cent."""
    fact: int | None = None
    """For a statement's cell, the number as printed."""
    expression: str = ""
    """For a standard line or measure, or a total that foots exactly: "{}" stands for each input in turn."""
    inputs: tuple[int, ...] = ()
    earlier: int | None = None
    """What an earlier filing printed here."""
    mark: Literal["", "restated", "does not foot"] = ""
    note: str = ""

    @property
    def evidence(self) -> tuple[int, ...]:
        return self.inputs if self.fact is None else (self.fact,)


class SpreadLine(Record):
    name: str
    key: str | None = None
    """The standard line or measure that it is."""
    unit: LineUnit = "money"
    is_balance: bool = False
    is_total: bool = False
    cells: tuple[SpreadCell | None, ...] = ()
    """One for each of its table's periods. A heading has none."""


class SpreadTable(Record):
    title: str
    periods: tuple[Period, ...]
    """Years, then quarters, then years to date; each kind from the oldest."""
    lines: tuple[SpreadLine, ...]


class CompanySpread(Record):
    entity: str
    currency: str
    scale: float
    """What its statements print amounts in."""
    statements: tuple[SpreadTable, ...]
    standard: SpreadTable
    facts: tuple[Fact, ...]

    @property
    def tables(self) -> tuple[SpreadTable, ...]:
        return (*self.statements, self.standard)


class Spread(Record):
    companies: tuple[CompanySpread, ...]
    gaps: tuple[str, ...] = ()
    """What was not found, or was left empty for doubt."""
