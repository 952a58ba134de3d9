"""Ties a workbook's notes to the columns that they are about."""

import re
from collections.abc import Sequence

from core.schemas.evidence import Table

_MARKER = r"(\*+|[†‡¹²³⁴⁵]|\d/|[(\[][1-9a-z][)\]])"
_ENDS_WITH_MARKER = re.compile(rf"{_MARKER}$")
_STARTS_WITH_MARKER = re.compile(rf"{_MARKER}\s*")
# What stands before a note's subject: markers, "Note:", or the date of a revision.
_PREAMBLE = re.compile(rf"^(?:{_MARKER}|[\s,-]|(?:notes?|the)\b:?|\w+ \d{{4}}[\w ]*:)+", re.IGNORECASE)
_ABOUT_ALL_FIGURES = re.compile(
    r"\b(in (\S+ )?(thousands|millions|billions)|all (figures|amounts|values|prices)|unaudited)\b",
    re.IGNORECASE,
)
_SUBJECT_WORDS = 9
_LONGEST_NOTES = 900


def with_notes(table: Table, footers: Sequence[str], elsewhere: Sequence[str]) -> Table:
    """`footers` stand under the table; `elsewhere` are the lines of the workbook's sheets of notes."""
    names = [_words(re.sub(r"\(.*?\)$", "", name)) for name in table.columns]
    notes = [[note] if note else [] for note in table.notes]
    general = []
    for place, line in enumerate((*footers, *elsewhere)):
        own = place < len(footers)
        about = (_marked(table.columns, line) if own else []) or _subjects(names, line)
        for index in about:
            notes[index].append(re.sub(rf"^(?:{_MARKER}|[\s,])+", "", line))
        if not about and _ABOUT_ALL_FIGURES.search(line) and len(line) < (300 if own else 100):
            general.append(line)
    title = "\n".join(filter(None, (table.title, *general)))
    return table.model_copy(update={"title": title, "notes": tuple(map(_joined, notes))})


def _joined(lines: list[str]) -> str:
    # The shortest first, so that a change of series is not lost behind a long definition.
    text = " ".join(
        line.rstrip(".;") + "." for line in sorted(set(lines), key=lambda line: (len(line), line))
    )
    return text if len(text) <= _LONGEST_NOTES else text[:_LONGEST_NOTES].rsplit(" ", 1)[0] + " …"


def _marked(columns: Sequence[str], line: str) -> list[int]:
    if not (marker := _STARTS_WITH_MARKER.match(line)):
        return []
    return [
        i for i, name in enumerate(columns) if (end := _ENDS_WITH_MARKER.search(name)) and end[1] == marker[1]
    ]


def _words(text: str) -> list[str]:
    words = re.findall(r"[^\W\d_]+|\d+", text.casefold().replace(".", ""))
    return [word.removesuffix("s") if len(word) > 3 else word for word in words]


def _subjects(names: Sequence[list[str]], line: str) -> list[int]:
    """The columns that a note opens with. "Soybean oil, from…" is about Soybean oil, not Soybeans."""
    opening = _words(_PREAMBLE.sub("", line[:200]))
    fits = {i: fit for i, name in enumerate(names) if name and (fit := _fit(name, opening))}
    if not fits:
        # "Logs (Africa), sapele, f.o.b. Douala, Cameroon" is about "Logs, Cameroon".
        whole = _words(line)
        return [
            index
            for index, name in enumerate(names)
            if len(opening) > len(name) > 1
            and _same(name[0], opening[0])
            and all(any(_same(word, other) for other in whole) for word in name)
        ]
    best = max(fits.values())
    return [index for index, fit in fits.items() if fit == best]


def _fit(name: list[str], opening: list[str]) -> tuple[int, int] | None:
    """Higher for a name that takes up more of the note's first words. None unless all of it is there."""
    if len(opening) <= len(name) or not any(_same(name[0], word) for word in opening[:2]):
        return None
    places = [_place(word, opening[:_SUBJECT_WORDS]) for word in name]
    found = [place for place in places if place is not None]
    if len(found) < len(name) or (len(name) == 1 and found[0] > 0):
        return None
    return sum(place < 4 for place in found), -max(found)


def _place(word: str, opening: list[str]) -> int | None:
    initials = "".join(other[0] for other in opening)
    spelled_out = initials.find(word) if len(word) > 2 else -1  # "HRW" for "hard red winter"
    return next((i for i, other in enumerate(opening) if _same(word, other) or i == spelled_out), None)


def _same(one: str, other: str) -> bool:
    """Also a country and its adjective: "Australia" and "Australian"."""
    short, long = sorted((one, other), key=len)
    return short == long or (
        long.startswith(short) and len(short) > 3 and long[len(short) :] in ("n", "ian", "land")
    )
