"""A spread on the page: one table at a time, each cell opening its page or its formula."""

from collections.abc import Iterator, Sequence

import streamlit as st
from markupsafe import Markup

from core.analysis.measures import MEASURES
from core.export.spread import MARKS, Exhibit, SpreadColumn, exhibit, legend, side_by_side
from core.schemas.claims import Claim, Metric, Tie
from core.schemas.spread import CompanySpread, Spread, SpreadCell, SpreadLine, SpreadTable
from core.ui.charts import show_charts
from core.ui.evidence import Evidence
from core.ui.markup import plain, scrolling, tag
from core.ui.prose import figures, headed
from core.ui.wording import dotted

_LENGTHS = {12: "Years", 3: "Quarters", 6: "Six months", 9: "Nine months"}
_SHORT_TITLES = {
    "Income statement": "Income",
    "Cash flow statement": "Cash flow",
    "Standard measures": "Measures",
}


def show_spread(spread: Spread, evidence: Evidence) -> None:
    with st.container(horizontal=True, gap="xsmall"):
        shown = _chosen(spread, evidence.key)
        charted = _pick_line(shown, evidence.key)
    if charted:
        _show_chart(shown, charted)
    claims = {
        (row, n): _claim(f"cell-{row}-{n}", shown.columns[n], line, cell)
        for row, line in enumerate(shown.lines)
        for n, cell in enumerate(line.cells)
        if cell
    }
    gaps = [tag("ul.prose", *(tag("li", gap, dir="auto") for gap in spread.gaps))] if spread.gaps else []
    evidence = evidence.including(claims.values())
    evidence.show([_table(shown, claims), *headed("Gaps", gaps)], "spread")


def _chosen(spread: Spread, key: str) -> Exhibit:
    """The table that the reader has picked."""
    views: list[Exhibit | CompanySpread] = [*side_by_side(spread), *spread.companies]
    names = [view.title if isinstance(view, Exhibit) else view.entity for view in views]
    view = views[_pick("Company", names, f"{key}-company")]
    if isinstance(view, Exhibit):
        return view
    titles = [_SHORT_TITLES.get(table.title, table.title) for table in view.tables]
    table = view.tables[_pick("Statement", titles, f"{key}-statement")]
    return exhibit(view, table, _places(table, key))


def _places(table: SpreadTable, key: str) -> list[int]:
    """Periods of one length, the latest first."""
    lengths = list(dict.fromkeys(period.months for period in table.periods))
    names = [_LENGTHS.get(months, f"{months} months") if months else "Other dates" for months in lengths]
    months = lengths[_pick("Periods", names, f"{key}-periods")]
    return [n for n, period in enumerate(table.periods) if period.months == months][::-1]


def _pick(label: str, names: Sequence[str], key: str) -> int:
    """The place of the chosen name. The choice holds for as long as it is on offer."""
    options = [plain(name if names.count(name) == 1 else f"{name} ({n})") for n, name in enumerate(names, 1)]
    if len(options) < 2:
        return 0
    if st.session_state.get(key) not in options:
        st.session_state[key] = options[0]
    chosen = st.segmented_control(
        label, options, required=True, wrap=True, label_visibility="collapsed", key=key
    )
    return options.index(chosen or options[0])


def _claim(id_: str, column: SpreadColumn, line: SpreadLine, cell: SpreadCell) -> Claim:
    figure = column.text(line, cell)
    scale = f" ({column.notation})" if line.unit == "money" and column.notation else ""
    text = f"{column.company.entity}, {line.name}, {column.period}{scale}: {figure}"
    facts = column.facts([*cell.evidence, *([] if cell.earlier is None else [cell.earlier])])
    formula = column.formula(cell)
    tie = Tie(
        figure=figure,
        start=len(text) - len(figure),
        end=len(text),
        outcome="doubtful" if cell.mark == "does not foot" else "tied",
        reason=cell.note,
        value=cell.value,
        label=line.name,
        period=str(column.period),
        formula=formula,
        facts=facts,
    )
    if formula:
        reason = (
            f"Defined as {MEASURES[line.key].definition}"
            if line.key in MEASURES
            else "Not printed as one line"
        )
    else:
        reason = (
            "As printed, and its parts add up to it"
            if cell.fact is not None and cell.expression
            else "As printed"
        )
    verdict = "needs_context" if tie.outcome == "doubtful" else "verified"
    return Claim(id=id_, text=text, verdict=verdict, confidence="high", reason=reason, ties=(tie,))


def _table(shown: Exhibit, claims: dict[tuple[int, int], Claim]) -> Markup:
    def cell(row: int, n: int) -> Markup:
        if (claim := claims.get((row, n))) is None or (own := shown.lines[row].cells[n]) is None:
            return tag("td.number")
        mark = tag("sup", MARKS["restated"], title=own.note) if own.mark == "restated" else ""
        return tag("td.number", mark, " ", figures(claim, claim.ties[0].start))

    def rows() -> Iterator[Markup]:
        for row, line in enumerate(shown.lines):
            style = "tr.heading" if not line.cells else "tr.strong" if line.is_total else "tr"
            name = tag("th", line.name, scope="row", dir="auto")
            yield tag(style, name, *(cell(row, n) for n in range(len(shown.columns))))

    headings = (
        tag("th.number", *(tag("div", part, dir="auto") for part in shown.heading(column)), scope="col")
        for column in shown.columns
    )
    table = tag("table", tag("thead", tag("tr", tag("th"), *headings)), tag("tbody", *rows()))
    return tag(
        "figure.exhibit.spread.compares" if shown.compares else "figure.exhibit.spread",
        tag("figcaption", shown.title, " ", tag("span.note", shown.caption)),
        scrolling(table),
        tag("p.note", dotted(*legend(shown), "Click a figure for its page or its formula.")),
    )


def _pick_line(shown: Exhibit, key: str) -> SpreadLine | None:
    lines = [line for line in shown.lines if line.cells]
    place = st.selectbox(
        "Chart a line",
        range(len(lines)),
        index=None,
        format_func=lambda place: lines[place].name,
        placeholder="Chart a line",
        label_visibility="collapsed",
        width=280,
        key=f"{key}-chart-{shown.title}-{shown.columns[0].company.entity}-{shown.columns[0].period.months}",
    )
    return None if place is None else lines[place]


def _show_chart(shown: Exhibit, line: SpreadLine) -> None:
    points = list(_history(shown, line) if shown.compares else zip(shown.columns, line.cells, strict=True))
    metrics = [_metric(column, line, cell) for column, cell in points if cell]
    if len(metrics) < 2:
        st.caption("This line has only one figure, so there is nothing to chart.")
    show_charts(metrics)


def _history(shown: Exhibit, line: SpreadLine) -> Iterator[tuple[SpreadColumn, SpreadCell | None]]:
    """A compared line in every period of that length."""
    for column in shown.columns:
        table = column.company.standard
        for own in (own for own in table.lines if own.key == line.key):
            for period, cell in zip(table.periods, own.cells, strict=True):
                if period.months == column.period.months:
                    yield SpreadColumn(column.company, period, column.scale), cell


def _metric(column: SpreadColumn, line: SpreadLine, cell: SpreadCell) -> Metric:
    value, decimals = column.number(line, cell)
    units = {"money": column.notation, "per share": column.company.currency, "number": ""}
    return Metric(
        entity=column.company.entity,
        name=line.name,
        value=round(value, decimals),
        unit=units.get(line.unit, line.unit),
        period=str(column.period),
        verdict="verified",
    )
