"""The data behind a chart in PowerPoint or Word, as a table."""

from datetime import date, timedelta
from decimal import Decimal
from itertools import groupby

from core.schemas.evidence import Block, Tag
from core.sources.reading.number_formats import NumberFormat, number_format, shifted
from core.sources.reading.office import Element, parsed
from core.sources.reading.statements import SCALE
from core.sources.reading.tables import table_block, table_grid

_MOST_POINTS = 20_000
_SCALE_WORDS = {3: "thousand", 6: "million", 9: "billion"}


def chart_blocks(xml: bytes, around: str = "") -> list[Block]:
    """A column for each series, from the values saved with the chart. `around` is the text beside it."""
    chart = parsed(xml)
    titles = [_title(title) for title in chart.iter("{*}title")]
    is_scaled = bool(SCALE.search(" ".join([around, *titles])))
    blocks = []
    # A scatter chart's series may each have their own categories.
    for names, group in groupby(chart.iter("{*}ser"), key=_categories):
        series = list(group)
        header = ["", *(" ".join(v.text or "" for v in one.iterfind("{*}tx//{*}v")) for one in series)]
        values = [_points(_first(one, "val", "yVal")) for one in series]
        formats = [
            _format(one, is_scaled or bool(SCALE.search(name)))
            for one, name in zip(series, header[1:], strict=True)
        ]
        rows, tags = [], []
        for row, index in enumerate(sorted(set().union(*values))):
            rows.append([names.get(index, "")])
            for column, (points, shown) in enumerate(zip(values, formats, strict=True), 1):
                text, value = _cell(points.get(index, ""), shown)
                rows[-1].append(text)
                if text and (shown.unit or value is not None):
                    tags.append(Tag(at=(row, column), value=value, unit=shown.unit or None))
        if rows:
            blocks.append(table_block(table_grid(header, rows, ["Chart data", *titles], tags)))
    return blocks


def _title(title: Element) -> str:
    lines = ("".join(text.text or "" for text in line.iter("{*}t")) for line in title.iter("{*}p"))
    return " ".join([*lines, *(cached.text or "" for cached in title.iter("{*}v"))])


def _first(series: Element, *tags: str) -> Element | None:
    return next((found for tag in tags if (found := series.find(f"{{*}}{tag}")) is not None), None)


def _points(data: Element | None) -> dict[int, str]:
    points = () if data is None else data.iter("{*}pt")
    found = {int(point.get("idx", 0)): point.findtext("{*}v") or "" for point in points}
    return {index: text for index, text in found.items() if 0 <= index < _MOST_POINTS}


def _categories(series: Element) -> dict[int, str]:
    """An outer category, such as the year over four quarters, is saved only where it begins."""
    data = _first(series, "cat", "xVal")
    if data is None:
        return {}
    names, *outer = [_points(level) for level in data.iter("{*}lvl")] or [_points(data)]
    if "yy" in (data.findtext(".//{*}formatCode") or "").lower():
        names = {index: _day(text) for index, text in names.items()}
    for level in outer:
        current = ""
        for index in sorted(names):
            current = level.get(index, current)
            names[index] = f"{names[index]} {current}".strip()
    return names


def _day(number: str) -> str:
    is_day = number.replace(".", "", 1).isdecimal() and float(number) < 100_000
    return str(date(1899, 12, 30) + timedelta(int(float(number)))) if is_day else number


def _format(series: Element, is_scaled: bool) -> NumberFormat:
    """That of the labels on the chart, else that of the cells. Digits are dropped only if a scale says so."""
    labels = [series.find("{*}dLbls/{*}numFmt"), series.getparent().find("{*}dLbls/{*}numFmt")]
    codes = [
        label.get("formatCode", "")
        for label in labels
        if label is not None and label.get("sourceLinked") != "1"
    ]
    data = _first(series, "val", "yVal")
    shown = number_format(
        next(iter(codes), "") or (data is not None and data.findtext(".//{*}formatCode")) or ""
    )
    return shown if is_scaled or shown.power else shown._replace(shift=0)


def _cell(saved: str, shown: NumberFormat) -> tuple[str, float | None]:
    """A point as text, and its whole value if its format names a scale."""
    try:
        number = shown.displayed(float(saved))
    except ValueError:
        return "", None
    text = format(Decimal(f"{number:.12g}"), "f") + "%" * shown.percent
    if shown.power:
        return f"{text} {_SCALE_WORDS[shown.power]}", shifted(number, shown.power)
    return text, None
