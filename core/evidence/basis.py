"""Whether a figure is as reported, or adjusted, pro forma, guidance or in real terms."""

import re
from collections.abc import Sequence
from functools import lru_cache

_MEASURE = (
    r"(?:eps|ebit|earn|operating|net\b|gross|free|income|profit|margin|revenue|sales|effective"
    r"|results|diluted"
    r"|constant|growth|basis$|loss|cash|tax|expense|leverage|return)"
)
_WORDS = {
    "guidance": r"(?<!accounting )(?<!new )guid(?:ance|ed to|es to)\b|outlook\b(?!\.com)|forecasts?\b"
    r"|(?-i:(?:19|20|(?<=FY))\d\d[EF])\b",
    "pro forma": r"pro[\s-]?forma",
    "real terms": r"real[\s-]terms|inflation[\s-]adjusted|adjusted for inflation"
    r"|real(?:\)|$| \d{4}| gdp| prices?\b)|(?:constant|real) (?:\d{4} )?(?:us\b|dollars|prices|lcu)",
    "adjusted": rf"(?<!seasonally )(?<!as )(?<!non-)(?:adjusted|adj\.|core|underlying)(?:,? {_MEASURE}|\W*$)"
    r"|non[\s-](?:gaap|ifrs)|organic\b|like[\s-]for[\s-]like|constant[\s-]currency"
    r"|(?:currency|fx)[\s-]neutral|(?:excluding|before) (?:special|exceptional) items",
    "": r"(?:gaap|ifrs|as reported|reported(?= \w+ \d|\W*$)|actuals?|nominal)\b",
}
_BASIS = re.compile(rf"(?<![a-z])(?:{'|'.join(f'({words})' for words in _WORDS.values())})", re.IGNORECASE)
_EXPECTS = re.compile(r"\b(?:expects?|expected to (?:be|total|range|grow|\w+crease)|anticipates?)\b")
_SETS_SIDE_BY_SIDE = re.compile(r"reconcil|\bmeasures?\b|\binformation\b|\band\b", re.IGNORECASE)
_LOOKS_BACK = re.compile(r"\b(?:results|reports|announces)\b", re.IGNORECASE)


def basis_of(own: Sequence[str], titles: Sequence[str], is_past: bool) -> str:
    """From a figure's own words, or else the titles over it; each nearest first. Empty if as reported.

    The figure of a period that has ended is not guidance, whatever heading it stands under.
    """
    named = [basis for text in own for basis in _named(text)[::-1]]
    over = [basis for title in titles for basis in _of_title(title)]
    if not is_past and "guidance" in (*named, *over):
        return "guidance"
    return next((basis for basis in (*named, *over) if basis != "guidance"), "")


def basis_in_sentence(words_before: str, headings: Sequence[str], is_past: bool) -> str:
    """A heading such as "Outlook" speaks for the sentences under it. "Non-GAAP" does not."""
    if not is_past and _EXPECTS.search(words_before):
        return "guidance"
    titles = [heading for heading in headings[-1:] if "adjusted" not in _of_title(heading)]
    return basis_of([words_before], titles, is_past)


def basis_named(text: str) -> str | None:
    """The last basis that a text names: empty for "as reported", None if it names none."""
    return next(reversed(_named(text)), None)


@lru_cache(maxsize=8192)
def _named(text: str) -> tuple[str, ...]:
    return tuple(list(_WORDS)[(found.lastindex or 1) - 1] for found in _BASIS.finditer(text))


@lru_cache(maxsize=4096)
def _of_title(title: str) -> tuple[str, ...]:
    """A reconciliation's title names the adjusted measure, yet the table starts from the reported one."""
    if len(set(_named(title))) > 1 and "guidance" not in _named(title):
        return ()
    doubted = {"adjusted": _SETS_SIDE_BY_SIDE.search(title), "guidance": _LOOKS_BACK.search(title)}
    return tuple(basis for basis in _named(title) if not doubted.get(basis))
