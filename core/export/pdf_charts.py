"""Charts for the PDF, drawn as the page draws them."""

from reportlab.graphics.charts.barcharts import VerticalBarChart
from reportlab.graphics.charts.legends import Legend
from reportlab.graphics.shapes import Drawing, String
from reportlab.lib.colors import HexColor

from core.export.amounts import digits
from core.export.pdf_text import INK, MUTED, RULE, drawable
from core.export.series import Chart
from core.export.wording import number

_COLOURS = [
    HexColor(c) for c in ("#17807f", "#d08a2e", "#5a6fb5", "#b2566b", "#6f9447", "#8a67a8", "#7b8288")
]
_HEIGHT = 170
_MOST_LABELS = 8


def drawing(chart: Chart, width: float) -> Drawing:
    """Bars by period, with a colour for each entity; or by entity, when there is one period."""
    by_period = len({point.period for point in chart.points}) > 1
    points = {(p.entity, p.period) if by_period else ("", p.entity): p for p in chart.points}
    series, steps = (list(dict.fromkeys(names)) for names in zip(*points, strict=True))
    rows = [[points.get((name, step)) for step in steps] for name in series]
    picture, bars = Drawing(width, _HEIGHT), VerticalBarChart()
    bars.x, bars.y = 38, 24 + 22 * (len(series) > 1)
    bars.width, bars.height = int(width) - 56, _HEIGHT - bars.y - 42
    bars.data = [[point and point.value for point in row] for row in rows]
    bars.bars.strokeColor, bars.groupSpacing = None, 8
    for index in range(len(series)):
        bars.bars[index].fillColor = _COLOURS[index % len(_COLOURS)]
    _label_axes(bars, steps)
    if len(points) <= _MOST_LABELS:
        bars.barLabelFormat, bars.barLabels.nudge = "values", 6
        bars.barLabelArray = [["−" * (p.value < 0) + digits(p) if p else "" for p in row] for row in rows]
    for labels in (bars.barLabels, bars.categoryAxis.labels, bars.valueAxis.labels):
        labels.fontName, labels.fontSize, labels.fillColor = "Sans", 7.5, MUTED
    picture.add(bars)
    picture.add(String(0, _HEIGHT - 12, _cut(chart.title, 48), fontName="Sans", fontSize=10.5, fillColor=INK))
    picture.add(
        String(0, _HEIGHT - 24, _cut(chart.caption, 60), fontName="Sans", fontSize=8, fillColor=MUTED)
    )
    if len(series) > 1:
        picture.add(_legend(series))
    return picture


def _label_axes(bars: VerticalBarChart, steps: list[str]) -> None:
    every = -(-len(steps) // 6)
    across, up = bars.categoryAxis, bars.valueAxis
    room = 54 * every // len(steps)
    across.categoryNames = ["" if place % every else _cut(step, room) for place, step in enumerate(steps)]
    across.strokeColor, across.visibleTicks, across.labelAxisMode, across.labels.dy = RULE, False, "low", -6
    up.forceZero, up.visibleAxis, up.visibleTicks, up.visibleGrid = True, False, False, True
    up.gridStrokeColor, up.maximumTicks, up.rangeRound, up.labelTextFormat = RULE, 5, "both", number


def _legend(names: list[str]) -> Legend:
    legend = Legend()
    legend.colorNamePairs = [(_COLOURS[n % len(_COLOURS)], _cut(name, 18)) for n, name in enumerate(names)]
    legend.x, legend.y, legend.columnMaximum, legend.alignment = 0, 22, -(-len(names) // 3), "right"
    legend.dx, legend.dy, legend.deltay, legend.dxTextSpace, legend.strokeColor = 6, 6, 9, 3, None
    legend.fontName, legend.fontSize, legend.fillColor = "Sans", 7.5, MUTED
    return legend


def _cut(text: str, length: int) -> str:
    text = drawable(text)
    return text if len(text) <= length else text[: length - 1] + "…"
