"""The words by which two sentences are compared, and the ones that differ."""

import re
import unicodedata
from difflib import SequenceMatcher
from itertools import groupby
from typing import Literal

FIGURE = "#"
LONGEST_MARKED = 600
"""In words. Marking takes quadratic time, and no real sentence is longer."""

_WORD = re.compile(r"(?:(?<![\w%)])[-−(](?=[$€£¥]?\d))?[$€£¥]?\d+(?:[.,]\d+)*|[^\W\d_]+|[$€£¥%<>≤≥]")
_ROLLS = re.compile(
    r".*\d|[$€£¥%]|percent|thousand|[mb]illion|trillion|january|february|march|april|june|july|august"
    r"|september|october|november|december|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
)
_SPACED = re.compile(r"\S+\s*")

Mark = Literal["same", "removed", "added"]


def words_of(text: str) -> tuple[str, ...]:
    """Without case and punctuation, but with a number's sign, point and currency."""
    return tuple(_WORD.findall(unicodedata.normalize("NFKC", text).casefold()))


def spelling(words: tuple[str, ...]) -> str:
    """The same for two texts wherever their lines break, even inside a word."""
    # Some PDF fonts give the ligature "ff" as one "f" and a gap.
    return "".join(word.replace("ff", "f") if word.isalpha() else f" {word} " for word in words)


def without_figures(words: tuple[str, ...]) -> tuple[str, ...]:
    """With one `FIGURE` for each date, amount or run of them."""

    def rolls(place: tuple[int, str]) -> bool:
        n, word = place
        is_may = word == "may" and "".join(words[n + 1 : n + 2]).isdigit()
        return is_may or bool(_ROLLS.fullmatch(word))

    runs = groupby(enumerate(words), rolls)
    return tuple(word for is_figure, run in runs for word in ([FIGURE] if is_figure else (w for _, w in run)))


def marked(old: str, new: str) -> list[tuple[Mark, str]]:
    """Both sentences as one, in runs of words. The runs that are not "removed" spell the new one."""
    before, after = _SPACED.findall(old), _SPACED.findall(new)
    if max(len(before), len(after)) > LONGEST_MARKED:
        return [("removed", old), ("added", new)]
    matcher = SequenceMatcher(None, [*map(words_of, before)], [*map(words_of, after)], autojunk=False)
    runs: list[tuple[Mark, str]] = []
    for _, first, last, start, end in matcher.get_opcodes():
        was, now = "".join(before[first:last]), "".join(after[start:end])
        is_same = spelling(words_of(was)) == spelling(words_of(now))
        runs += [("same", now)] if is_same else [("removed", was), ("added", now)]
    return [(mark, text) for mark, text in runs if text]
