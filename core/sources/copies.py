"""Telling when two texts are copies of one another, as syndicated and mirrored pages are."""

import re
from functools import cached_property

# Chinese and Japanese have no spaces, so each of their characters counts as a word.
WORD = re.compile(r"[\u3040-\u30ff\u4e00-\u9fff]|[^\W\u3040-\u30ff\u4e00-\u9fff]+")
FIGURE = re.compile(r"\d+(?:[.,]\d+)*")
COMPARED_CHARACTERS = 40_000
SHARED = 0.8


class Fingerprint:
    def __init__(self, text: str) -> None:
        self._opening = text[:COMPARED_CHARACTERS].lower()
        self.figures = frozenset(FIGURE.findall(self._opening))

    @cached_property
    def shingles(self) -> frozenset[int]:
        """Slow to make, and most texts are told apart by their figures alone."""
        words = WORD.findall(self._opening)
        return frozenset(map(hash, zip(words, words[1:], words[2:], words[3:], strict=False)))


def near_copies(one: Fingerprint, other: Fingerprint) -> bool:
    """Whether the texts share most of their wording, and one has all the figures of the other.

    Two quarters' press releases can differ in nothing but their figures, and both are evidence.
    """
    if not (one.figures <= other.figures or other.figures <= one.figures):
        return False
    shared = len(one.shingles & other.shingles)
    return shared > 0 and shared >= SHARED * max(len(one.shingles), len(other.shingles))
