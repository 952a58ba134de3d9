"""Charts of a report's verified metrics."""

from collections.abc import Iterable
from typing import Any

import streamlit as st

from core.export.amounts import amount, digits
from core.export.series import Chart, chartable
from core.schemas.claims import Metric
from core.ui.markup import plain
from core.ui.wording import dotted

_LABEL_GREY = "#7b8288"  # for a saved picture; page.css gives labels the theme's colour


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
        "tooltip": [{"field": name} for name in ("Entity", "Period", "Amount")],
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
        "encoding": {"text": {"field": "Label"}},
    }
    return {"layer": [bars, labels] if len(chart.points) <= 8 else [bars], "encoding": encoding}


def show_charts(metrics: Iterable[Metric]) -> None:
    if not (charts := chartable(metrics)):
        return
    with st.grid(min(len(charts), 2), min_column_width=280):
        for chart in charts:
            with st.card(plain(chart.title), caption=plain(chart.caption)):
                alt = dotted(chart.title, chart.caption)
                st.vega_lite_chart(list(map(_row, chart.points)), _specification(chart), height=250, alt=alt)


def _row(point: Metric) -> dict[str, str | float]:
    shown = {"Amount": amount(point), "Label": "−" * (point.value < 0) + digits(point)}
    return {"Entity": point.entity, "Period": point.period, "Value": point.value, **shown}
