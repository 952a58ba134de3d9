"""Splits prose into sentences, without changing a character of them."""

import re
from functools import lru_cache

_END = re.compile(
    r"""(?P<stop>[.!?…])["'”’)\]*_]{0,4}(?:\[\^?\d{1,3}\]){0,5}(?=\s)  # with its closing marks and footnotes
      | [。！？।؟]["”’」』）]?
      | \n[ \t\r]*(?=\n|[-*+•●▪◦·|]\s|[•●▪◦|]|\#{1,6}\s|\d{1,2}[.)]\s)  # a paragraph, list item or row""",
    re.VERBOSE,
)
_NEXT = re.compile(r"\s+(\S[^\s.,]{0,20})")
_LAST = re.compile(r"(?:^|[\s(\[\"“])([\w.]+)\Z")
_INITIALS = re.compile(r"(?:[^\W\d]\.)*[^\W\d]")
_NEVER_LAST = re.compile(
    r"mrs?|ms|messrs|dr|prof|st|gen|gov|sen|rev|lt|col|mt|vs?|approx|ca|cf|e\.g|i\.e|incl|excl|adj|est|avg"
    r"|figs?|vol|pp?|bzw|z\.b",
    re.IGNORECASE,
)
_BEFORE_A_NUMBER = re.compile(
    r"nos?|nr|art|sec|rs|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec", re.IGNORECASE
)
_SOMETIMES_LAST = re.compile(r"inc|corp|co|ltd|plc|bros|jr|sr|etc|al|ph\.d|mio|mrd", re.IGNORECASE)
_OPENER = re.compile(
    r"The|This|That|These|Those|It|Its|In|On|At|As|An?|We|Our|They|Their|He|She|His|Her|For|But|However|There"
    r"|By|During|After|Since|If|When|Revenues?|Sales|Net|Total|Operating"
)


def sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """Where each sentence starts and ends. Only white space lies between them."""
    return list(_remembered(text) if len(text) <= _LONGEST_REMEMBERED else _spans(text))


def _spans(text: str) -> list[tuple[int, int]]:
    spans = []
    start = 0
    ends = [end.end() for end in _END.finditer(text) if not end["stop"] or _ends_sentence(text, end)]
    for end in [*ends, len(text)]:
        piece = text[start:end]
        if piece.strip():
            spans.append((end - len(piece.lstrip()), start + len(piece.rstrip())))
        start = end
    return spans


# A passage is split again for each claim that cites it, and by each check of that claim.
_LONGEST_REMEMBERED = 2000
_remembered = lru_cache(maxsize=1024)(_spans)


def _ends_sentence(text: str, stop: re.Match[str]) -> bool:
    following = _NEXT.match(text, stop.end())
    # "eBay" may open a sentence; "and" does not.
    if not following or following[1].islower():
        return False
    before = text[max(0, stop.start() - 20) : stop.start()]
    last = _LAST.search(before)
    if stop[0] != "." or not last:
        return True
    word = last[1]
    if word.isdigit():
        numbers_a_list_item = len(word) < 3 and before.rpartition("\n")[2].strip() == word
        return not numbers_a_list_item
    if _BEFORE_A_NUMBER.fullmatch(word):
        return not following[1][0].isdigit()
    if _NEVER_LAST.fullmatch(word):
        return False
    if _INITIALS.fullmatch(word) or _SOMETIMES_LAST.fullmatch(word):
        return bool(_OPENER.fullmatch(following[1]))
    return True
