"""Whether a figure is the whole company's, or a segment's, product's or region's."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby

from core.evidence.periods import period_spans
from core.schemas.evidence import Grid, Source

_NO_PART_OF_A_NAME = re.compile(
    r"(?i)\([^()]*\)|[:*]|\b(?:total|net|(?:operating )?revenues?|sales$|(?<=net )sales|(?<!-)reportable"
    r"|segments?)\b"
)
_TITLED = re.compile(
    r"(?i)(?!.*\b(?:by|each|our|reportable|business|operating|total)\b)((?:[\w&-]+ ){1,4})segment"
)
_OUTSIDE_SEGMENTS = re.compile(
    r"(?i)corporate(?: (?:and|&) other| unallocated)?|all other|unallocated|(?:inter\w+ )?eliminations?"
)
_SUM_OF_SEGMENTS = re.compile(r"(?i)^(?:\w+ \w+ ended .{0,20})?total (?:reportable |operating )?segments?\b")
_TOTAL = re.compile(r"(?i)\b(?:sub)?total\b|\bconsolidated\b|^$")
_AS_SUBJECT = re.compile(
    r"(?i)(?:['’]s?)? (?:\w+ ){0,2}(?:segment|division|revenue|sales|operating|income|profit)|['’]s? "
)
_IN = re.compile(r"(?i)(?:^\W*|\b(?:in|from|at|for) (?:the |our )?)$")
_WHOLE = re.compile(r"(?i)(?<!un)(?<!non-)\bconsolidated\b|\btotal company\b")


@lru_cache(maxsize=8192)
def bare_name(text: str) -> str:
    """A label, header or heading without its period and such words as "Total" and "revenues"."""
    for start, end in reversed(period_spans(text)):
        text = f"{text[:start]} {text[end:]}"
    words = " ".join(_NO_PART_OF_A_NAME.sub(" ", text).split()).strip(" ,-–—")
    words = re.sub(r"(?i)^(?:for the|(?:as )?of|as|at|\w+['’]s)\b[ /]*", "", words)
    return words[:1].upper() + words[1:]


@dataclass(frozen=True)
class TableScopes:
    segments: tuple[str, ...]
    over: str | None
    """What the table's titles say."""
    rows: Mapping[int, str]
    columns: Mapping[int, str]

    @classmethod
    def of(cls, grid: Grid, titles: Sequence[str], source: Source) -> "TableScopes":
        """A table that sets several parts side by side is not the part's whose heading is above it."""
        names, labels = source.segments, ["".join(row[:1]) for row in grid.rows]
        inside = {part_named(text, names) for text in (*grid.columns, *labels)} - {None}
        over = _scope_over(titles, source)
        side_by_side = over and (over in inside or "" in inside) and len(inside) > 2
        with_figures = [label if any(row[1:]) else "" for label, row in zip(labels, grid.rows, strict=True)]
        return cls(
            names,
            "" if side_by_side else over,
            _listed(with_figures, names),
            _listed(["", *grid.columns[1:]], names),
        )

    def at(self, r: int, c: int, near: Sequence[str]) -> str | None:
        """`near` is the cell's label, its header, and its sections."""
        named = [part_named(text, self.segments) for text in near]
        listed = self.rows.get(r) or self.columns.get(c)
        if listed and not part_named(listed, self.segments):
            named.insert(0, listed)
        parts = list(dict.fromkeys(filter(None, named)))
        if not parts:
            return "" if "" in named else self.over
        outer = [self.over] if self.over and not any(part in self.over for part in parts) else []
        return ", ".join((*parts, *outer))


def scope_in_sentence(words_before: str, headings: Sequence[str], source: Source) -> str | None:
    """The last part that the sentence speaks of before the figure, or else the nearest heading's."""
    spoken_of = [
        found[0]
        for found in (_mention(source.segments).finditer(words_before) if source.segments else ())
        if _AS_SUBJECT.match(words_before, found.end()) or _IN.search(words_before, 0, found.start())
    ]
    if spoken_of:
        return _in_full(spoken_of[-1], source.segments)
    return "" if _WHOLE.search(words_before) else _scope_over(headings[::-1], source)


def _scope_over(titles: Sequence[str], source: Source) -> str | None:
    """`titles` are nearest first. An issuer's report is about the whole company by default."""
    # An SEC cover page opens with these words.
    named = (part_named(title, source.segments) for title in titles if title != "UNITED STATES")
    return next((name for name in named if name is not None), "" if source.entity else None)


@lru_cache(maxsize=8192)
def part_named(text: str, segments: tuple[str, ...]) -> str | None:
    """Empty if the text speaks of the whole company; None if it says nothing, or names several parts."""
    if _SUM_OF_SEGMENTS.search(text):
        return "Reportable segments"
    if len(text) < 120:
        name = bare_name(text)
        if same := next((known for known in segments if known.lower() == name.lower()), None):
            return _in_full(same, segments)
        if segments and _OUTSIDE_SEGMENTS.fullmatch(name):
            return name
    if titled := _TITLED.fullmatch(text):
        return titled[1].strip()
    mentioned = set(_mention(segments).findall(text)) if segments and not text.startswith("Item") else set()
    if len(mentioned) == 1:
        return _in_full(mentioned.pop(), segments)
    return "" if _WHOLE.search(text) else None


@lru_cache(maxsize=1024)
def _in_full(name: str, segments: tuple[str, ...]) -> str:
    """One name for a part that also goes by its initials: "Rotary and Mission Systems (RMS)"."""
    initials = {long: "".join(re.findall(r"\b[A-Z]", long)) for long in segments if " " in long}
    pairs = ((long, short) for long, short in initials.items() if short in segments)
    return next((f"{long} ({short})" for long, short in pairs if name in (long, short)), name)


def _listed(texts: Sequence[str], segments: tuple[str, ...]) -> dict[int, str]:
    """The parts that labels or headers name. Among known ones, "Other" and "Israel" are parts too."""
    found: dict[int, str] = {}
    for is_total, group in groupby(enumerate(texts), key=lambda line: bool(_TOTAL.search(line[1]))):
        names = {n: bare_name(text) for n, text in group}
        known = [n for n, name in names.items() if name in segments]
        if not is_total and len(known) > 1 and 2 * len(known) >= len(names):
            # A line after the last known part may be their total without saying so.
            found |= {
                n: name
                for n, name in names.items()
                if "%" not in name and (n < known[-1] or "other" in name.lower())
            }
    return found


@lru_cache(maxsize=64)
def _mention(segments: tuple[str, ...]) -> re.Pattern[str]:
    """A name that is part of a longer one, as "Business" is of "Business Combinations", is another thing."""
    names = "|".join(re.escape(name) for name in sorted((*segments, "All Other"), key=len, reverse=True))
    goes_on = r"(?! (?!Segment|Group|Division|Net|Revenue|Sales|Operating|Results)[A-Z][a-z])"
    return re.compile(rf"(?<![\w-])(?:{names})(?![\w-]){goes_on}")
