"""Which verified metrics make a chart. One chart holds one measure, in one unit, on one basis."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from core.schemas.claims import Metric

MOST_CHARTS = 4
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_ORDINALS = ("first", "second", "third", "fourth")
_SPANS = {
    "quarter": re.compile(r"q[1-4]|[1-4]q|quarter|(three|3) months"),
    "half": re.compile(r"h[12]|[12]h|half|(six|6) months"),
    "nine months": re.compile(r"9m|(nine|9) months"),
    "year": re.compile(r"year|fy|fiscal|^\d{4}$"),
}


@dataclass(frozen=True)
class Chart:
    title: str
    unit: str
    points: tuple[Metric, ...]
    """In order of time."""

    @property
    def caption(self) -> str:
        """What all the points share."""
        shared = [{p.entity for p in self.points}, {p.period for p in self.points}]
        return " · ".join(filter(None, (*(values.pop() for values in shared if len(values) == 1), self.unit)))


def chartable(metrics: Iterable[Metric]) -> list[Chart]:
    """The fullest charts first. A point on which sources disagree is left out, and one point is no chart."""
    groups: dict[tuple[str, ...], dict[tuple[str, str], list[Metric]]] = defaultdict(
        lambda: defaultdict(list)
    )
    for metric in metrics:
        if metric.verdict == "verified":
            measure = (metric.name.casefold(), metric.unit.casefold(), metric.basis.casefold())
            groups[*measure, _span(metric.period)][metric.entity, metric.period].append(metric)
    charts = []
    for group in groups.values():
        points = [same[0] for same in group.values() if len({metric.value for metric in same}) == 1]
        if len(points) > 1:
            first = points[0]
            title = " · ".join(filter(None, (first.name[:1].upper() + first.name[1:], first.basis)))
            charts.append(Chart(title, first.unit, tuple(sorted(points, key=lambda m: _time(m.period)))))
    return sorted(charts, key=lambda chart: -len(chart.points))[:MOST_CHARTS]


def _span(period: str) -> str:
    """A quarter's revenue does not belong beside a year's."""
    return next((name for name, pattern in _SPANS.items() if pattern.search(period.casefold())), "")


def _time(period: str) -> tuple[list[str], list[int], list[int]]:
    words = period.casefold()
    named = [i for names in (_MONTHS, _ORDINALS) for i, name in enumerate(names) if name in words]
    return _YEAR.findall(words)[-1:], named, [int(number) for number in re.findall(r"\d+", words)]
