"""Charts of verified metrics. One chart holds one measure, in one unit, on one basis."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import streamlit as st

from core.schemas.claims import Metric
from core.ui.markup import plain
from core.ui.wording import dotted

MOST_CHARTS = 4
_LABEL_GREY = "#7b8288"  # readable on both themes; the default is always black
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
            title = dotted(first.name[:1].upper() + first.name[1:], first.basis)
            charts.append(Chart(title, first.unit, tuple(sorted(points, key=lambda m: _time(m.period)))))
    return sorted(charts, key=lambda chart: -len(chart.points))[:MOST_CHARTS]


def _span(period: str) -> str:
    """A quarter's revenue does not belong beside a year's."""
    return next((name for name, pattern in _SPANS.items() if pattern.search(period.casefold())), "")


def _time(period: str) -> tuple[list[str], list[int], list[int]]:
    words = period.casefold()
    named = [i for names in (_MONTHS, _ORDINALS) for i, name in enumerate(names) if name in words]
    return _YEAR.findall(words)[-1:], named, [int(number) for number in re.findall(r"\d+", words)]


def _specification(chart: Chart) -> dict[str, Any]:
    """Names from the report appear only as data, never as field names or expressions."""
    entities = {point.entity for point in chart.points}
    periods = {point.period for point in chart.points}
    is_line = len(periods) > 4
    encoding: dict[str, Any] = {
        "x": {
            "field": "Period" if len(periods) > 1 else "Entity",
            "type": "nominal",
            "sort": None,
            # Two or three bars stay slim, and do not swell to fill the card.
            "scale": {"paddingOuter": max(0.1, (4 - len(chart.points)) / 2), "paddingInner": 0.25},
            "axis": {"title": None, "labelAngle": 0, "labelOverlap": is_line, "labelLimit": 140},
        },
        "y": {"field": "Value", "type": "quantitative", "axis": {"title": None, "tickCount": 4}},
        "tooltip": [{"field": name} for name in ("Entity", "Period", "Value", "Unit")],
    }
    if len(entities) > 1:
        legend = {"title": None, "orient": "bottom", "columns": 2, "offset": 4} if len(periods) > 1 else None
        encoding["color"] = {"field": "Entity", "type": "nominal", "legend": legend}
        if len(periods) > 1 and not is_line:
            encoding["xOffset"] = {"field": "Entity"}
    if is_line:
        return {"mark": {"type": "line", "point": True}, "encoding": encoding}
    bars: dict[str, Any] = {"mark": {"type": "bar", "width": {"band": 0.8}, "cornerRadiusEnd": 2}}
    labels = {
        "mark": {
            "type": "text",
            "dy": {"expr": "datum.Value < 0 ? 9 : -8"},
            "fontSize": 12,
            "color": _LABEL_GREY,
        },
        "encoding": {"text": {"field": "Value", "format": ","}},
    }
    return {"layer": [bars, labels] if len(chart.points) <= 8 else [bars], "encoding": encoding}


def show_charts(metrics: Iterable[Metric]) -> None:
    if not (charts := chartable(metrics)):
        return
    with st.grid(min(len(charts), 2), min_column_width=280):
        for chart in charts:
            shared = [{p.entity for p in chart.points}, {p.period for p in chart.points}]
            caption = dotted(*(values.pop() for values in shared if len(values) == 1), chart.unit)
            rows = [
                {"Entity": p.entity, "Period": p.period, "Value": p.value, "Unit": p.unit}
                for p in chart.points
            ]
            with st.card(plain(chart.title), caption=plain(caption)):
                st.vega_lite_chart(rows, _specification(chart), height=250, alt=dotted(chart.title, caption))
