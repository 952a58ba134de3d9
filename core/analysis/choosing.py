"""Chooses the rows of a statement that are its standard lines. A line in doubt gets none."""

import re
from dataclasses import dataclass
from functools import cached_property

from core.analysis.definitions import DEFINITIONS, pattern
from core.analysis.footing import Total, totals_in
from core.analysis.lines import plain, sign_for
from core.analysis.rows import PrintedStatement, When
from core.analysis.working import NoAmount, Worked, added, printed

_NET = re.compile(r"(?i)\bnet\b")
_MINORITY = pattern("{minority}")
_ONLY_A_LOSS = re.compile(r"(?!.*\b(?:income|earnings|profit)\b(?! tax)).*\bloss\b")


@dataclass(frozen=True, eq=False)
class Footed:
    """A statement, with its totals footed and its standard lines picked out."""

    statement: PrintedStatement

    @cached_property
    def totals(self) -> dict[int, Total]:
        return totals_in(self.statement.rows) if self.statement.kind else {}

    @cached_property
    def chosen(self) -> dict[str, list[int]]:
        """The rows of each line that it prints: one, or the parts to add, or none if it is in doubt."""
        keys = dict.fromkeys(key for lines in self.statement.lines for key in lines)
        return {key: self._choose(key, rows) for key in keys if (rows := self._candidates(key))}

    @cached_property
    def keys(self) -> dict[int, str]:
        """The standard line that each row is by itself."""
        alone = [(rows[0], key) for key, rows in self.chosen.items() if len(rows) == 1]
        return {row: key for row, key in alone if DEFINITIONS[key].shown}

    def amount(self, key: str, when: When) -> Worked | None:
        """A printed line, with costs and payments positive. Raises NoAmount if it is in doubt."""
        if self.chosen.get(key) == []:
            raise NoAmount(key)
        rows = self.statement.rows
        parts = [(n, rows[n].cells[when]) for n in self.chosen.get(key, ()) if when in rows[n].cells]
        for _, fact in parts:
            scale = 1 if DEFINITIONS[key].unit == "per share" else self.statement.notation[0]
            if (fact.scale or 1) != scale or (fact.value > 0 and _ONLY_A_LOSS.match(plain(fact.label))):
                raise NoAmount(key)
        signed = [printed(fact, self._tax_sign(key, n) or sign_for(key, fact)) for n, fact in parts]
        return added(signed) if signed else None

    @cached_property
    def equity_holds_minority(self) -> bool:
        """It prints no subtotal for its own shareholders."""
        inside = (n for row in self.chosen.get("equity", ()) for n in self.within(row))
        return any(_MINORITY.search(plain(self.statement.rows[n].label)) for n in inside)

    def within(self, row: int) -> set[int]:
        """The rows that a total adds up, at any depth."""
        parts = [n for _, n in self.totals[row].parts] if row in self.totals else []
        return set(parts).union(*map(self.within, parts))

    def _rows_after(self, key: str) -> range:
        lines, after = self.statement.lines, DEFINITIONS[key].after
        first = next((n + 1 for n, found in enumerate(lines) if after in found and self.statement.kind), 0)
        return range(first, len(lines))

    def _candidates(self, key: str) -> list[int]:
        return [n for n in self._rows_after(key) if key in self.statement.lines[n]]

    def _choose(self, key: str, candidates: list[int]) -> list[int]:
        rows, lines = self.statement.rows, self.statement.lines
        if DEFINITIONS[key].adds:
            inside = set().union(*map(self.within, candidates))
            best = [n for n in candidates if n not in inside]
        else:
            candidates = self._without_deductions(key, candidates)
            rank = min(lines[n][key] for n in candidates)
            best = [n for n in candidates if lines[n][key] == rank]
            if DEFINITIONS[key].statement == "balance":
                best = [n for n in best if _NET.search(rows[n].label)] or best
            if len({tuple(abs(fact.value) for fact in rows[n].cells.values()) for n in best}) > 1:
                return []
            best = best[:1]
        is_total = not DEFINITIONS[key].adds and plain(rows[best[0]].label).startswith("total ")
        return best if is_total or not self._has_rival(key, best) else []

    def _without_deductions(self, key: str, candidates: list[int]) -> list[int]:
        """With no minority, a row "attributable to" someone is what preferred dividends leave."""
        if key != "net_income" or any(_MINORITY.search(plain(row.label)) for row in self.statement.rows):
            return candidates
        return [n for n in candidates if "group_net_income" in self.statement.lines[n]] or candidates

    def _has_rival(self, key: str, chosen: list[int]) -> bool:
        """Whether a row that is no standard line, and that no chosen total holds, may be a part of it."""
        if not DEFINITIONS[key].rivals:
            return False
        rivals, rows = pattern(DEFINITIONS[key].rivals), self.statement.rows
        known = {n for n, lines in enumerate(self.statement.lines) if lines} | self.totals.keys()
        known = known.union(*map(self.within, chosen))
        others = (fact for n in self._rows_after(key) if n not in known for fact in rows[n].cells.values())
        # Debt is often split by business under a heading, and then only the heading says what it is.
        headed = DEFINITIONS[key].adds
        labels = {text for f in others if f.value for text in (f.label, *(f.headings[-1:] if headed else ()))}
        return any(rivals.fullmatch(plain(label)) for label in labels)

    def _tax_sign(self, key: str, row: int) -> int | None:
        """Brackets mean a charge in one filing and a credit in another. The footing says which."""
        for total in self.totals.values() if key == "income_tax" else ():
            signs = {n: sign for sign, n in total.parts}
            if row in signs and any(signs.get(n) == 1 for n in self.chosen.get("pretax_income", ())):
                return -signs[row]
        return None
