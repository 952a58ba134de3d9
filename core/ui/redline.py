"""A redline on the page: each change with its words marked, and its pages a click away."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

import streamlit as st
from markupsafe import Markup

from core.export.redline import NO_SECTION, by_section, counted, runs_of
from core.schemas.evidence import Passage, page_name
from core.schemas.redline import Change, ChangeKind, Redline
from core.schemas.report import Report
from core.ui import markup
from core.ui.evidence import Evidence
from core.ui.focus import Focus
from core.ui.markup import tag
from core.ui.original import original
from core.ui.prose import headed
from core.ui.wording import Label, dotted, moment, shorten

AT_A_TIME = 100
_KINDS: dict[ChangeKind, Label] = {
    "added": Label("Added", "green"),
    "removed": Label("Removed", "red"),
    "changed": Label("Changed", "blue"),
}
_ELEMENTS = {"same": "span", "removed": "del.red", "added": "ins.green"}


def redline_tally(report: Report, redline: Redline) -> list[Markup]:
    old = next(source.title for source in report.sources if source.id == redline.old_id)
    byline = dotted(f"Against {old}", moment(report.created))
    return [tag("p.byline", Label("Compared with no model", "green").chip, tag("span.note", byline))]


def show_redline(report: Report, redline: Redline, evidence: Evidence) -> None:
    key = evidence.key
    gaps = headed("Not compared", (tag("p.note", gap) for gap in report.gaps))
    if not redline.changes:
        markup.show([tag("p.prose", "The two files say the same."), *gaps], key=f"{key}-redline")
        return
    sections = by_section(_chosen(redline.changes, key))
    chosen = [change for changes in sections.values() for change in changes]
    if len(chosen) > AT_A_TIME and len(sections) > 1:
        if section := markup.show([_contents(sections), *gaps], key=f"{key}-contents"):
            st.session_state[f"{key}-wanted"] = section
            st.rerun()
    else:
        _show_changes(report, redline, evidence, chosen, gaps)


def _contents(sections: Mapping[str, Sequence[Change]]) -> Markup:
    """A long redline opens with its sections, or the reader would meet the cover page first."""

    def row(section: str, changes: Sequence[Change]) -> Markup:
        kinds = Counter(change.kind for change in changes)
        name = tag("th", tag("button.turn", shorten(section, 90), data_open=section), scope="row", dir="auto")
        return tag(
            "tr", name, *(tag("td.number", f"{kinds[kind]:,}" if kinds[kind] else "") for kind in _KINDS)
        )

    head = tag("tr", tag("th", "Section"), *(tag("th.number", label.text) for label in _KINDS.values()))
    rows = (row(section, changes) for section, changes in sections.items())
    return tag("figure.exhibit.contents", tag("table", tag("thead", head), tag("tbody", *rows)))


def _show_changes(
    report: Report, redline: Redline, evidence: Evidence, chosen: Sequence[Change], gaps: Sequence[Markup]
) -> None:
    key = evidence.key
    shown = st.session_state.get(f"{key}-shown", AT_A_TIME)
    places = {id(change): place for place, change in enumerate(redline.changes)}
    blocks = [tag("p.note", counted(chosen))]
    for section, changes in by_section(chosen[:shown]).items():
        blocks += headed(section, _listed([(places[id(change)], change) for change in changes]))
    if opened := markup.show([*blocks, *gaps], key=f"{key}-redline"):
        st.session_state.focus = Focus.model_validate_json(opened)
        _drawer(report, redline, evidence)
    if len(chosen) > shown:
        more = {f"{key}-shown": shown + 2 * AT_A_TIME}
        label = f"Show more ({len(chosen) - shown:,} left)"
        st.button(label, on_click=st.session_state.update, args=(more,), key=f"{key}-more")


def _chosen(changes: Sequence[Change], key: str) -> list[Change]:
    """The changes that the reader has asked for, section by section."""
    sections = by_section(changes)
    if clicked := st.session_state.pop(f"{key}-wanted", None):
        st.session_state[f"{key}-section"] = clicked
    with st.container(horizontal=True, vertical_alignment="center", gap="small"):
        section = st.selectbox(
            "Section",
            list(sections),
            index=None,
            format_func=lambda name: shorten(name, 70),
            placeholder="All sections",
            label_visibility="collapsed",
            width=340,
            key=f"{key}-section",
        )
        kinds = st.pills(
            "Kinds of change",
            list(_KINDS),
            selection_mode="multi",
            format_func=lambda kind: _KINDS[kind].text,
            label_visibility="collapsed",
            key=f"{key}-kinds",
        )
    wanted = [
        change
        for within in ([sections[section]] if section else sections.values())
        for change in within
        if change.kind in (kinds or _KINDS)
    ]
    hide = st.toggle("Hide changes of dates and figures alone", key=f"{key}-rolled")
    return [change for change in wanted if not (hide and change.rolled)]


def _listed(changes: Sequence[tuple[int, Change]]) -> Iterator[Markup]:
    heading = ""
    for place, change in changes:
        if change.heading and change.heading != heading:
            yield tag("p.note.under", shorten(change.heading, 140), dir="auto")
        heading = change.heading
        yield tag("div.change", _KINDS[change.kind].chip, _words(change), _pages(place, change))


def _words(change: Change) -> Markup:
    runs = (tag(_ELEMENTS[mark], text.strip()) for mark, text in runs_of(change))
    return tag("p.prose", Markup(" ").join(runs), dir="auto")


def _pages(place: int, change: Change) -> Markup:
    links = (
        tag(
            "button.turn",
            f"{side.capitalize()} p. {wording.page}",
            data_open=Focus(claim=str(place), passage=side),
        )
        for side, wording in (("old", change.old), ("new", change.new))
        if wording and wording.page
    )
    return tag("p.note.pages", *links)


@st.dialog("Change", width=740, position="right")
def _drawer(report: Report, redline: Redline, evidence: Evidence) -> None:
    """A `Focus` names the change by its place, and the side as its passage."""
    focus: Focus = st.session_state.focus
    place = int(focus.claim)
    change = redline.changes[place]
    source_id, wording = (
        (redline.old_id, change.old) if focus.passage == "old" else (redline.new_id, change.new)
    )
    assert wording
    title = next(source.title for source in report.sources if source.id == source_id)
    passage = Passage(id="", source_id=source_id, text=wording.text, page=wording.page)
    cited = {p.page or 0 for p in report.passages if p.source_id == source_id}
    quotes = wording.text.split(" | ")[:1]
    printed = original(evidence.originals, passage, quotes, (), focus, cited) if evidence.originals else []
    where = dotted(page_name(title, wording.page).capitalize(), change.section or NO_SECTION)
    blocks = [
        tag("div.change", _KINDS[change.kind].chip, _words(change), _pages(place, change)),
        tag("section.panel.cited", tag("h4", title), tag("p.note", where), *printed),
    ]
    if opened := markup.show(blocks, key="drawer"):
        st.session_state.focus = Focus.model_validate_json(opened)
        st.rerun(scope="fragment")
