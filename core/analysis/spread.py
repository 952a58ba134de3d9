"""Spreads filings: each company's statements by period, and under them the standard measures."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from core.analysis.choosing import Footed
from core.analysis.companies import Filer, Filing, companies_in
from core.analysis.definitions import DEFINITIONS, Definition, StatementKind
from core.analysis.joining import JoinedRow, joined
from core.analysis.measures import is_balance, keys_in
from core.analysis.rows import When, in_order
from core.analysis.statements import KINDS
from core.analysis.working import NoAmount, Worked, combine, printed, with_numbers
from core.schemas.errors import NoEvidence
from core.schemas.evidence import Document
from core.schemas.facts import Fact
from core.schemas.spread import CompanySpread, Spread, SpreadCell, SpreadLine, SpreadTable

TITLES: dict[StatementKind | None, str] = {
    "income": "Income statement",
    "balance": "Balance sheet",
    "cash flow": "Cash flow statement",
    None: "Summary",
}
STANDARD = "Standard measures"


def spread_of(documents: Sequence[Document]) -> Spread:
    """Raises NoEvidence if no file holds a statement."""
    filings = [Filing(document) for document in {d.source.id: d for d in documents}.values()]
    companies = companies_in(filings)
    gaps = tuple(filter(None, (*map(_gap, filings), *map(_unscaled, filings), *map(_doubts, companies))))
    if not companies:
        raise NoEvidence(
            f"{' '.join(gaps)} Give an annual report, a quarterly report or an earnings release.".strip()
        )
    return Spread(companies=tuple(_Spreading(company).finished() for company in companies), gaps=gaps)


def _unscaled(filing: Filing) -> str:
    if all(footed.statement.notation[0] > 1 for footed in filing.statements):
        return ""
    return (
        f'No scale such as "in millions" was found in {filing.document.source.title}: amounts are as printed.'
    )


def _doubts(company: Filer) -> str:
    keys = {key for footed in company.columns.values() for key, rows in footed.chosen.items() if not rows}
    names = "; ".join(entry.name for key, entry in DEFINITIONS.items() if key in keys and entry.shown)
    return names and f"Left empty for {company.entity}, since more than one row may belong to it: {names}."


def _gap(filing: Filing) -> str:
    found = {footed.statement.kind for footed in filing.statements}
    missing = [TITLES[kind].lower() for kind in KINDS if kind not in found]
    listed = " or ".join(filter(None, (", ".join(missing[:-1]), *missing[-1:])))
    return f"No {listed} was found in {filing.document.source.title}." if missing else ""


@dataclass
class _Spreading:
    company: Filer
    facts: dict[Fact, int] = field(default_factory=dict)
    marked: dict[int, SpreadCell] = field(default_factory=dict)
    """The statements' marked cells, by their fact."""

    def finished(self) -> CompanySpread:
        kinds = {kind for kind, _ in self.company.columns}
        statements = tuple(self._statement(kind) for kind in TITLES if kind in kinds)
        standard = self._standard()
        return CompanySpread(
            entity=self.company.entity,
            currency=self.company.currency,
            scale=self.company.statements[0].statement.notation[0],
            statements=statements,
            standard=standard,
            facts=tuple(self.facts),
        )

    def _place(self, fact: Fact) -> int:
        return self.facts.setdefault(fact, len(self.facts))

    def _statement(self, kind: StatementKind | None) -> SpreadTable:
        columns = {when: footed for (of, when), footed in self.company.columns.items() if of == kind}
        columns = {when: columns[when] for when in in_order(columns)}
        rows = joined([footed for footed in self.company.statements if footed.statement.kind == kind])
        lines = [self._line(row, columns) for row in rows]
        return SpreadTable(
            title=TITLES[kind],
            periods=tuple(footed.statement.periods[when] for when, footed in columns.items()),
            lines=tuple(line for line in lines if any(line.cells) or not line.cells),
        )

    def _line(self, joined_row: JoinedRow, columns: dict[When, Footed]) -> SpreadLine:
        footed, n = next(iter(joined_row.places.items()))
        row = footed.statement.rows[n]
        return SpreadLine(
            name=row.label,
            key=footed.keys.get(n),
            unit=row.unit,
            is_balance=footed.statement.kind == "balance",
            is_total=n in footed.totals,
            cells=tuple(self._cell(joined_row, *column) for column in columns.items()) if row.cells else (),
        )

    def _cell(self, row: JoinedRow, when: When, footed: Footed) -> SpreadCell | None:
        printings = {
            other: fact
            for other, n in row.places.items()
            if (fact := other.statement.rows[n].cells.get(when))
        }
        if (fact := printings.get(footed)) is None:
            return None
        cell = SpreadCell(value=fact.value, fact=self._place(fact))
        before = list(printings)[list(printings).index(footed) + 1 :]
        if old := next((old for old in before if _restates(footed, fact, old, printings[old])), None):
            earlier = printings[old]
            note = f"Restated: {old.statement.source.title} printed {earlier.printed}."
            cell = cell.model_copy(update={"earlier": self._place(earlier), "mark": "restated", "note": note})
        cell = self._footed(cell, footed, row.places[footed], when)
        if cell.mark:
            self.marked[self._place(fact)] = cell
        return cell

    def _footed(self, cell: SpreadCell, footed: Footed, n: int, when: When) -> SpreadCell:
        if (total := footed.totals.get(n)) is None:
            return cell
        rows, parts = footed.statement.rows, Worked(0, "")
        for sign, fact in ((sign, rows[part].cells.get(when)) for sign, part in total.parts):
            if fact and not parts.expression:
                parts = printed(fact, sign)
            elif fact:
                parts = combine(parts, "+" if sign > 0 else "-", printed(fact))
        if when in total.unfooted:
            sum_is = with_numbers("{}", [rows[n].cells[when].model_copy(update={"value": parts.value})])
            why = f"its parts add up to {sum_is}" if parts.facts else "the rows above it do not add up to it"
            note = f"{cell.note} Does not foot: {why}.".strip()
            return cell.model_copy(update={"mark": "does not foot", "note": note})
        if total.gaps[when]:
            return cell.model_copy(update={"note": f"{cell.note} Foots but for rounding.".strip()})
        return cell.model_copy(
            update={"expression": parts.expression, "inputs": tuple(map(self._place, parts.facts))}
        )

    def _standard(self) -> SpreadTable:
        periods = self.company.periods
        closes = {when.close for when in periods if when.months}
        columns = in_order(when for when in periods if when not in closes)
        lines = (self._standard_line(entry, columns) for entry in DEFINITIONS.values() if entry.shown)
        return SpreadTable(
            title=STANDARD,
            periods=tuple(periods[when] for when in columns),
            lines=tuple(line for line in lines if any(line.cells)),
        )

    def _standard_line(self, entry: Definition, columns: Sequence[When]) -> SpreadLine:
        return SpreadLine(
            name=entry.name[0].upper() + entry.name[1:],
            key=entry.key,
            unit=entry.unit,
            is_balance=is_balance(entry.key),
            cells=tuple(self._standard_cell(entry.key, when) for when in columns),
        )

    def _standard_cell(self, key: str, when: When) -> SpreadCell | None:
        with suppress(NoAmount):
            worked = self.company.standard(key, when)
            inputs = tuple(map(self._place, worked.facts))
            marked = [
                (fact, self.marked[n])
                for fact, n in zip(worked.facts, inputs, strict=True)
                if n in self.marked
            ]
            notes = [f"{fact.label}: {cell.note}" if len(inputs) > 1 else cell.note for fact, cell in marked]
            notes += [f"The statement prints no {DEFINITIONS[line].name}." for line in worked.lacks]
            sheet = self.company.columns.get(("balance", when.close))
            if "equity" in keys_in(key) and sheet and sheet.equity_holds_minority:
                notes.append("Equity is as printed, with noncontrolling interests.")
            return SpreadCell(
                value=worked.value,
                expression=worked.expression,
                inputs=inputs,
                mark=marked[0][1].mark if marked else "",
                note=" ".join(dict.fromkeys(notes)),
            )
        return None


def _restates(footed: Footed, fact: Fact, old: Footed, earlier: Fact) -> bool:
    """A change of scale or of sign is no restatement; nor is another row in the same period's release."""
    same_date = max(when.month for when in footed.statement.periods) == max(
        when.month for when in old.statement.periods
    )
    if same_date and fact.label.casefold() != earlier.label.casefold():
        return False
    return abs(abs(earlier.value) - abs(fact.value)) > 0.51 * max(earlier.step, fact.step)
