"""The rows of some passages, found by their words or by their values."""

import math
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from heapq import nlargest

from core.checking.lookup.entries import Entry, Row, rows_of, time_of
from core.checking.lookup.measures import MeasureRows
from core.checking.lookup.names import Names
from core.checking.lookup.words import Words
from core.evidence.quantities import Quantity
from core.schemas.evidence import Excerpt
from core.schemas.facts import Fact, Period

# A few passages say little about which words are common, so they are taken to be among this many rows.
_ROWS_ASSUMED = 200


class FactIndex:
    def __init__(self, excerpts: Sequence[Excerpt]) -> None:
        self.sources = {excerpt.source.id: excerpt.source for excerpt in excerpts}
        self.rows = [row for excerpt in excerpts for row in rows_of(excerpt)]
        self.names, self.measures = Names(excerpts, self.rows), MeasureRows(self.rows)
        self._with_word: dict[str, list[Row]] = defaultdict(list)
        for row in self.rows:
            for word in row.name | row.beside:
                self._with_word[word].append(row)
        self.known = frozenset(self._with_word)
        self.in_labels = frozenset(word for row in self.rows if row.form == "cell" for word in row.name)
        total = len(self.rows) + _ROWS_ASSUMED
        self._weights = {
            word: math.log(total / (len(rows) + 2)) / math.log(total / 2)
            for word, rows in self._with_word.items()
        } | dict.fromkeys(self.names.of_companies, 0.01)
        self._masses: dict[Words, float] = {}

    def mass(self, words: Words) -> float:
        """Each word counts from 0 for the commonest to 1 for the rarest."""
        if (found := self._masses.get(words)) is None:
            found = self._masses[words] = sum(self._weights.get(word, 1) for word in words)
        return found

    def by_words(self, salience: Mapping[str, float], most: int) -> list[Row]:
        """The rows whose names best match words of these weights."""
        scores: dict[Row, float] = defaultdict(float)
        for word, share in sorted(salience.items()):
            weight = share * self._weights.get(word, 0)
            for row in self._with_word.get(word, ()):
                scores[row] += weight if word in row.name else weight * 0.7
        return nlargest(most, scores, key=lambda row: scores[row] * self._brevity[row])

    @cached_property
    def _brevity(self) -> dict[Row, float]:
        return {row: (1 + 0.2 * row.in_statement) / (1 + 0.4 * self.mass(row.name)) for row in self.rows}

    def by_value(self, figure: Quantity) -> list[Entry]:
        """The entries near the figure, as a value or as printed."""
        sizes, entries = self._sorted
        size, slack = abs(figure.value), 0.1 if figure.hedge else 0.01
        reach = max(size * slack, figure.step * (figure.scale or 1) / 2 * 1.001)
        return list(
            dict.fromkeys(entries[bisect_left(sizes, size - reach) : bisect_right(sizes, size + reach)])
        )

    @cached_property
    def _sorted(self) -> tuple[list[float], list[Entry]]:
        sized = [
            (size, entry) for row in self.rows for entry in row.entries for size in _sizes(entry.quantity)
        ]
        sized.sort(key=lambda pair: pair[0])
        return [size for size, _ in sized], [entry for _, entry in sized]

    def latest(self, fact: Fact) -> float | None:
        """When the last period ends that the sources report on for the fact's company."""
        return self._latest.get(fact.entity or fact.source_id)

    @cached_property
    def _latest(self) -> dict[str, float]:
        counts: dict[str, Counter[float]] = defaultdict(Counter)
        for row in (row for row in self.rows if row.fact.basis != "guidance"):
            for time in filter(None, (entry.time for entry in row.entries)):
                counts[row.fact.source_id][round(time, 1)] += 5 if row.form == "cell" else 1
        found: dict[str, float] = {}
        for source_id, times in counts.items():
            source, common = self.sources[source_id], max(times.values()) * 0.3
            last = time_of(Period(end=source.period_end)) or max(t for t, n in times.items() if n >= common)
            company = source.entity or source_id
            found[company] = max(last, found.get(company, 0))
        return found


def _sizes(quantity: Quantity) -> Iterator[float]:
    yield abs(quantity.value)
    if quantity.scale:
        yield abs(quantity.number)
    if quantity.upper:
        yield abs(quantity.upper) * (quantity.scale or 1)
