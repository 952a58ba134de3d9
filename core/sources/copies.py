"""Telling when two texts are copies of one another, as syndicated and mirrored pages are."""

import re
from dataclasses import dataclass

# Chinese and Japanese have no spaces, so each of their characters counts as a word.
WORD = re.compile(r"[\u3040-\u30ff\u4e00-\u9fff]|[^\W\u3040-\u30ff\u4e00-\u9fff]+")
FIGURE = re.compile(r"\d+(?:[.,]\d+)*")
COMPARED_CHARACTERS = 40_000
SHARED = 0.8


@dataclass(frozen=True)
class Fingerprint:
    """Comparable within one process only."""

    shingles: frozenset[int]
    figures: frozenset[str]


def fingerprint(text: str) -> Fingerprint:
    opening = text[:COMPARED_CHARACTERS].lower()
    words = WORD.findall(opening)
    runs = zip(words, words[1:], words[2:], words[3:], strict=False)
    return Fingerprint(frozenset(map(hash, runs)), frozenset(FIGURE.findall(opening)))


def near_copies(one: Fingerprint, other: Fingerprint) -> bool:
    """Whether the texts share most of their wording, and one has all the figures of the other.

    Two quarters' press releases can differ in nothing but their figures, and both are evidence.
    """
    shared = len(one.shingles & other.shingles)
    if not shared or shared < SHARED * max(len(one.shingles), len(other.shingles)):
        return False
    return one.figures <= other.figures or other.figures <= one.figures
