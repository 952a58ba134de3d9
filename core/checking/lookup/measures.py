"""Standard measures as rows of their own, worked out for each scope and period that has their inputs."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property

from core.analysis.definitions import DEFINITIONS
from core.analysis.measures import MEASURES, Measure, line_of
from core.checking.lookup.entries import Entry, Row
from core.checking.lookup.words import Words, items_of, words_of
from core.evidence import units
from core.evidence.periods import same_period
from core.evidence.quantities import Quantity
from core.schemas.facts import Fact, Period

Lines = Mapping[str, Sequence[Row]]
"""The rows that print each standard line, the primary statements' first."""

_NAMES = {
    key: [words for name in DEFINITIONS[key].all_names if (words := words_of(name))]
    for key in MEASURES
    if not key.endswith("_growth")  # Every row's growth is a candidate already.
}
_MOST_PERIODS = 12


class MeasureRows:
    def __init__(self, rows: Sequence[Row]) -> None:
        self._rows = rows
        self._worked: dict[tuple[str, Words], list[Row]] = {}

    def named(self, words: Words) -> list[Row]:
        """Those that the words give at least half of a name of."""
        best = {
            key: max(names, key=lambda name: len(name & words) / len(name)) for key, names in _NAMES.items()
        }
        wanted = [(key, name) for key, name in best.items() if 2 * len(name & words) >= len(name)]
        for key, name in wanted:
            if (key, name) not in self._worked:
                rows = (_row(MEASURES[key], name, lines) for lines in self._lines.values())
                self._worked[key, name] = list(filter(None, rows))
        return [row for one in wanted for row in self._worked[one]]

    def revenues(self, like: Fact) -> list[Row]:
        """What a share is of when nothing is said: the revenue of the fact's scope, and the company's."""
        keys = dict.fromkeys([(like.source_id, like.scope or "", ""), (like.source_id, "", "")])
        return [row for key in keys for row in self._lines.get(key, {}).get("revenue", [])[:1]]

    @cached_property
    def _lines(self) -> dict[tuple[str, str, str], Lines]:
        """By source, scope and basis."""
        found: dict[tuple[str, str, str], dict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
        for row in sorted(self._rows, key=lambda row: not row.in_statement):
            fact = row.fact
            if row.form != "cell" or row.is_change or row.column:
                continue
            # In a table of segments, the line is named by the column or the heading.
            names = (
                [fact.label]
                if row.name <= words_of(fact.label) - words_of(fact.scope or "")
                else [row.subject]
            )
            if line := line_of(fact.model_copy(update={"label": names[0]})):
                found[fact.source_id, fact.scope or "", fact.basis][line].append(row)
        return dict(found)


def _row(measure: Measure, name: Words, lines: Lines) -> Row | None:
    used = [lines[key] for key in sorted(measure.lines) if key in lines]
    periods = dict.fromkeys(e.period for rows in used for row in rows[:3] for e in row.entries if e.period)
    row = None
    for period in ([period for period in periods if period.months] or list(periods))[:_MOST_PERIODS]:
        worked = measure.work_out([fact for rows in used for fact in _facts_for(rows, period)])
        if worked is None or len(worked.facts) < 2 or not math.isfinite(worked.value):
            continue
        first = worked.facts[0]
        unit = {"money": first.unit, "days": ""}.get(measure.unit, measure.unit)
        scale = first.scale if measure.unit == "money" else None
        row = row or _empty_row(measure, name, unit, first, used[0][0])
        when = (
            first.period if all(fact.period and fact.period.months == 0 for fact in worked.facts) else period
        )
        if all(entry.period != when for entry in row.entries):
            row.entries.append(
                Entry(row, worked, Quantity(worked.value / (scale or 1), 0, scale, unit), when)
            )
    return row


def _empty_row(measure: Measure, name: Words, unit: str, fact: Fact, first: Row) -> Row:
    return Row(
        title=measure.name,
        name=name,
        beside=words_of(fact.scope or ""),
        around=words_of(measure.definition),
        items=items_of(measure.name),
        kind=units.kind(unit),
        form="measure",
        fact=fact,
        place=first.place if first.fact.page == fact.page else "",
        in_statement=first.in_statement,
    )


def _facts_for(rows: Sequence[Row], period: Period) -> list[Fact]:
    """A line's facts for the period, from the first page that has any. A line may take several rows."""
    entries = (entry for row in rows[:12] for entry in row.entries if same_period(entry.period, period))
    found = [entry.worked.facts[0] for entry in entries]
    return [
        fact for fact in found if (fact.page, fact.headings[:-1]) == (found[0].page, found[0].headings[:-1])
    ]
