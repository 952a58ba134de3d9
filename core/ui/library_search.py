"""What a search of the library found, and each passage on its page."""

import re
from collections.abc import Collection, Sequence

import streamlit as st
from markupsafe import Markup

from core.evidence.terms import terms
from core.schemas.evidence import Excerpt, Passage, Source, page_name
from core.schemas.library import LibraryFile, LibraryMatch
from core.service import get_service
from core.ui import markup
from core.ui.focus import Focus
from core.ui.gate import Visitor
from core.ui.highlight import highlighted
from core.ui.markup import plain, tag
from core.ui.original import Originals, original
from core.ui.picker import described
from core.ui.wording import dotted, shorten

_SNIPPET_WORDS = 48
_LEAD_IN_WORDS = 8


def show_matches(visitor: Visitor, words: str, files: Sequence[LibraryFile]) -> None:
    matches = get_service().library.search(visitor.owner, words, {file.id for file in files})
    if not matches:
        st.caption(":material/search_off: Nothing matches. Try other words, or all collections.")
    wanted = set(terms(words))
    opened = markup.show([_line(n, match, wanted) for n, match in enumerate(matches)], key="matches")
    if opened:
        st.session_state.pop("turned_to", None)
        _open(visitor, matches[int(opened)], wanted)


def _line(number: int, match: LibraryMatch, wanted: Collection[str]) -> Markup:
    file, passage = match.file, match.passage
    place = dotted(file.name, page_name(file.name, passage.page))
    about = dotted(described(file), *(shorten(heading, 80) for heading in passage.headings[-1:]))
    return tag(
        "div.ruled",
        tag("p.byline", tag("button.turn", place, data_open=number), tag("span.note", about)),
        tag("p.prose", *_snippet(_gist(passage, wanted), wanted), dir="auto"),
    )


def _gist(passage: Passage, wanted: Collection[str]) -> str:
    """A table's best row, or the prose without the heading that it begins with."""
    if passage.table:
        return _best(passage.text.splitlines(), wanted)
    return passage.text.removeprefix("".join(passage.headings[-1:]) + "\n")


def _best(parts: Sequence[str], wanted: Collection[str]) -> str:
    return max(parts, key=lambda part: len(set(terms(part)).intersection(wanted)), default="")


def _snippet(text: str, wanted: Collection[str]) -> list[str]:
    """The stretch of the text that has most of the wanted terms, with their words marked."""
    words = text.split()
    hits = [set(terms(word)).intersection(wanted) for word in words]
    starts = [max(n - _LEAD_IN_WORDS, 0) for n, hit in enumerate(hits) if hit]
    start = max(starts, key=lambda n: len(set().union(*hits[n : n + _SNIPPET_WORDS])), default=0)
    end = start + _SNIPPET_WORDS
    shown = [
        tag("mark", word) if hit else word
        for word, hit in zip(words[start:end], hits[start:end], strict=True)
    ]
    return ["… " * bool(start), Markup(" ").join(shown), " …" * (end < len(words))]


@st.dialog("Passage", width=740, on_dismiss="rerun")
def _open(visitor: Visitor, match: LibraryMatch, wanted: Collection[str]) -> None:
    file, passage = match.file, match.passage
    st.markdown(f"**{plain(file.name)}** :small[:gray[{plain(described(file))}]]")
    quotes = [_best(re.split(r"(?<=[.!?])\s", _gist(passage, wanted)), wanted)]
    originals = Originals(lambda *_: get_service().library.uploads(visitor.owner, [file.id])[0])
    focus = Focus(claim="", page=st.session_state.get("turned_to"))
    excerpt = Excerpt(passage=passage, source=Source(id=passage.source_id, title=file.name, kind="file"))
    blocks = original(originals, passage, quotes, (), focus, ()) or [highlighted(excerpt, quotes, ())]
    if turned := markup.show(blocks, key="match"):
        st.session_state.turned_to = Focus.model_validate_json(turned).page
        st.rerun(scope="fragment")
