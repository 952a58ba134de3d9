"""Joins the pieces of a row into the words that a reader sees, and sets note marks apart from figures."""

import re
from collections.abc import Sequence
from itertools import pairwise, zip_longest

from core.sources.files.pdf.lines import PageWord
from core.sources.reading.superscripts import superscript

_SUFFIX = re.compile(r"st|nd|rd|th|[®™]")
_PIECE = re.compile(r"[\d.,$€£%()−-]")


def spelled_out(words: Sequence[PageWord]) -> list[PageWord]:
    """`words` are in order from the left."""
    if all(b.height == a.height and b.left - a.right > 0.08 * b.height for a, b in pairwise(words)):
        return _closed_up(words)
    joined = [words[0]]
    for word, following in zip_longest(words[1:], words[2:]):
        last = joined[-1]
        gap = (word.left - last.right) / max(last.height, word.height)
        if gap < (1.2 if word.text[0] == "(" else 0.6) and _is_raised(word, last):
            mark = superscript(last.text, word.text)
            space = " " if mark == word.text and not _SUFFIX.fullmatch(mark) else ""
            # A figure's mark hangs outside its column.
            hangs = last.text[-1].isdecimal() and (
                not following or following.left - word.right > last.height / 2
            )
            joined[-1] = last._replace(
                text=last.text + space + mark, right=last.right if hangs else word.right
            )
        elif gap < 0.3 and _is_raised(last, word):
            joined[-1] = word._replace(text=f"{superscript('', last.text)} {word.text}", left=last.left)
        elif -0.3 < gap < 0.08 and _are_one_word(last.text, word.text):
            joined[-1] = last._replace(text=last.text + word.text, right=word.right)
        else:
            joined.append(word)
    return _closed_up(joined)


def _is_raised(mark: PageWord, word: PageWord) -> bool:
    return mark.height < 0.9 * word.height and word.y - mark.y > 0.12 * word.height and len(mark.text) < 10


def _are_one_word(left: str, right: str) -> bool:
    """Cells that are full to their edges touch too, and italic letters lean over the space between words."""
    if right[0] in "$€£(" or all(re.search(r"\d[.,]\d", text) for text in (left, right)):
        return False
    if right[0].isalpha() or left[-1] == "f":
        return any(len(text) == 1 and text.isalpha() and text not in "aAI" for text in (left, right))
    return True


def _closed_up(words: Sequence[PageWord]) -> list[PageWord]:
    """A figure set with wide letter-spacing arrives as "4 1 2 . 6"."""
    if len([word for word in words if len(word.text) == 1]) < 3:
        return list(words)
    runs: list[list[PageWord]] = []
    for word in words:
        last = runs[-1][-1] if runs else None
        is_close = last is not None and word.left - last.right < 0.4 * word.height
        if last and is_close and _PIECE.fullmatch(last.text) and _PIECE.fullmatch(word.text):
            runs[-1].append(word)
        else:
            runs.append([word])
    closed: list[PageWord] = []
    for run in runs:
        text = "".join(word.text for word in run)
        is_figure = len(run) > 2 and re.search(r"\d[.,]?\d", text)
        closed += [run[0]._replace(text=text, right=run[-1].right)] if is_figure else run
    return closed
