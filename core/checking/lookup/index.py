"""The rows of some passages, found by their words or by their values."""

import math
import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from heapq import nlargest

from core.analysis.definitions import DEFINITIONS
from core.analysis.measures import MEASURES, Measure, line_of
from core.checking.lookup.entries import Entry, Row, rows_of
from core.checking.lookup.words import Words, initials, items_of, words_of
from core.evidence import units
from core.evidence.quantities import Quantity
from core.schemas.evidence import Excerpt, Source
from core.schemas.facts import Fact, Period

_DEFINED = re.compile(r"((?:[\w&-]+,? ){2,7})\([“\"]?([A-Z][A-Z&]{1,6})s?[”\"]?\)")
_MEASURE_NAMES = {key: [words_of(name) for name in DEFINITIONS[key].all_names] for key in MEASURES}
# A few passages say little about which words are common, so each word starts from this much.
_ROWS_ASSUMED = 200


class FactIndex:
    def __init__(self, excerpts: Sequence[Excerpt]) -> None:
        self.excerpts = excerpts
        self.sources = {excerpt.source.id: excerpt.source for excerpt in excerpts}
        self.rows = [row for excerpt in excerpts for row in rows_of(excerpt)]
        self._with_word: dict[str, list[Row]] = defaultdict(list)
        for row in self.rows:
            for word in row.name | row.beside:
                self._with_word[word].append(row)
        self._in_labels = Counter(word for row in self.rows if row.form == "cell" for word in row.name)
        self._weights = {word: self._rarity(len(rows)) for word, rows in self._with_word.items()}
        self._rarest = self._rarity(0)
        self._masses: dict[Words, float] = {}
        self._measures: dict[str, list[Row]] = {}

    def _rarity(self, rows: int) -> float:
        total = len(self.rows) + _ROWS_ASSUMED
        return math.log(total / (rows + 2)) / math.log(total / 2)

    def mass(self, words: Words) -> float:
        """Each word counts from 0 for the commonest to 1 for the rarest."""
        if (found := self._masses.get(words)) is None:
            found = self._masses[words] = sum(self._weights.get(word, self._rarest) for word in words)
        return found

    def known(self, words: Words) -> Words:
        return frozenset(word for word in words if word in self._with_word)

    def in_labels(self, words: Words) -> Words:
        return frozenset(word for word in words if word in self._in_labels)

    def by_words(self, salience: Mapping[str, float], most: int) -> list[Row]:
        """The rows whose names best match these words, and the standard measures that share one."""
        scores: dict[Row, float] = defaultdict(float)
        for word, share in salience.items():
            weight = share * self._weights.get(word, 0)
            for row in self._with_word.get(word, ()):
                scores[row] += weight if word in row.name else weight * 0.7
        return nlargest(
            most,
            scores,
            key=lambda row: (scores[row] + 0.1 * row.in_statement) / (1 + 0.4 * self.mass(row.name)),
        )

    def by_value(self, figure: Quantity) -> list[Entry]:
        """The entries within a tenth of the figure, as a value or as printed."""
        sizes, entries = self._sorted
        size, slack = abs(figure.value), 0.1 if figure.hedge else 0.01
        reach = max(size * slack, figure.step * (figure.scale or 1) / 2 * 1.001)
        return entries[bisect_left(sizes, size - reach) : bisect_right(sizes, size + reach)]

    @cached_property
    def _sorted(self) -> tuple[list[float], list[Entry]]:
        sized = [
            (size, entry)
            for row in self.rows
            for entry in row.entries
            for size in {
                abs(entry.quantity.value),
                abs(entry.quantity.number),
                abs(entry.quantity.upper or 0) * (entry.quantity.scale or 1) or abs(entry.quantity.value),
            }
        ]
        sized.sort(key=lambda pair: pair[0])
        return [size for size, _ in sized], [entry for _, entry in sized]

    @cached_property
    def latest(self) -> dict[str, float]:
        """For each company, when the last period that its sources report on ends."""
        counts: dict[str, Counter[float]] = defaultdict(Counter)
        for row in self.rows:
            if row.fact.basis != "guidance":
                weight = 5 if row.form == "cell" else 1
                for entry in row.entries:
                    if time := entry.time:
                        counts[company_of(row.fact)][round(time, 1)] += weight
        return {
            company: max(time for time, count in times.items() if count >= max(times.values()) * 0.3)
            for company, times in counts.items()
        }

    @cached_property
    def scopes(self) -> dict[str, Words]:
        """Each segment's name, with the words that tell it from the company."""
        company = frozenset().union(*(words_of(source.entity or "") for source in self.sources.values()))
        names = {row.fact.scope for row in self.rows if row.fact.scope}
        return {name: words for name in sorted(names) if (words := words_of(name) - company - {"segment"})}

    @cached_property
    def abbreviations(self) -> dict[str, str]:
        """What capitals stand for: by the sources' own definitions, or else by the initials of a label."""
        labels = Counter(row.fact.scope or row.fact.label for row in self.rows if row.form == "cell")
        found = {
            short: label for label, _ in reversed(labels.most_common()) if len(short := initials(label)) > 2
        }
        for excerpt in self.excerpts:
            for long, short in _DEFINED.findall(excerpt.passage.text) if "(" in excerpt.passage.text else ():
                words = long.split()
                tails = (" ".join(words[n:]) for n in reversed(range(len(words))))
                if name := next((tail for tail in tails if initials(tail)[:2] == short[:2]), ""):
                    found[short.replace("&", "")] = name
        return found

    def measures(self, words: Words) -> list[Row]:
        """The standard measures that these words may name, for each scope and period that has their inputs."""
        named = [
            key
            for key, names in _MEASURE_NAMES.items()
            if any(2 * len(name & words) >= len(name) > 0 for name in names)
        ]
        return [row for key in named for row in self._measure(MEASURES[key], words)]

    def _measure(self, measure: Measure, words: Words) -> Iterable[Row]:
        name = max(_MEASURE_NAMES[measure.key], key=lambda name: len(name & words) / (len(name) or 1))
        key = f"{measure.key} {sorted(name)}"
        if key not in self._measures:
            found = (_measure_row(measure, name, lines) for lines in self._lines.values())
            self._measures[key] = [row for row in found if row]
        return self._measures[key]

    @cached_property
    def _lines(self) -> dict[object, dict[str, list[Row]]]:
        """For each source, scope and basis, the rows of each standard line, the primary statements' first."""
        found: dict[object, dict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
        for row in sorted(self.rows, key=lambda row: not row.in_statement):
            fact = row.fact
            if row.form == "cell" and not (row.is_change or row.column) and (line := line_of(fact)):
                found[fact.source_id, fact.scope or "", fact.basis][line].append(row)
        return found

    def revenues(self, like: Fact) -> list[Row]:
        """What a share is of, when nothing is said: the revenue of the fact's own scope, and the company's."""
        keys = dict.fromkeys([(like.source_id, like.scope or "", ""), (like.source_id, "", "")])
        return [row for key in keys for row in self._lines.get(key, {}).get("revenue", [])[:1]]

    def source_of(self, row: Row) -> Source:
        return self.sources[row.fact.source_id]


def company_of(fact: Fact) -> str:
    return fact.entity or fact.source_id


def _measure_row(measure: Measure, name: Words, lines: Mapping[str, Sequence[Row]]) -> Row | None:
    used = [lines[key] for key in sorted(measure.lines) if key in lines]
    periods = list(
        dict.fromkeys(e.period for rows in used for row in rows[:3] for e in row.entries if e.period)
    )
    flows = [period for period in periods if period.months] or periods
    row = None
    for period in flows[:12]:
        worked = measure.work_out([fact for rows in used for fact in _facts_for(rows, period)])
        if worked is None or not worked.facts or not math.isfinite(worked.value):
            continue
        first = worked.facts[0]
        unit = {"money": first.unit, "days": ""}.get(measure.unit, measure.unit)
        scope, items = words_of(first.scope or ""), items_of(measure.name)
        none: Words = frozenset()
        row = row or Row(measure.name, name, scope, none, none, items, units.kind(unit), "measure", first)
        scale = first.scale if measure.unit == "money" else None
        is_balance = all(fact.period and fact.period.months == 0 for fact in worked.facts)
        quantity = Quantity(worked.value / (scale or 1), 0, scale, unit)
        when = first.period if is_balance else period
        if all(entry.period != when for entry in row.entries):
            row.entries.append(Entry(row, worked, quantity, when))
    return row


def _facts_for(rows: Sequence[Row], period: Period) -> list[Fact]:
    """A line's facts for the period, from the first page that has any. A line may take several rows."""
    found = [
        entry.worked.facts[0]
        for row in rows[:12]
        for entry in row.entries
        if entry.period == period or (entry.months == 0 and entry.period and _same_end(entry.period, period))
    ]
    return [
        fact for fact in found if (fact.page, fact.headings[:-1]) == (found[0].page, found[0].headings[:-1])
    ]


def _same_end(a: Period, b: Period) -> bool:
    return a.end == b.end if a.end and b.end else (a.year, a.quarter or 4) == (b.year, b.quarter or 4)
