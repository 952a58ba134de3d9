"""Routes that code can tell from a request's words, for models too small to tell them."""

import re
from typing import Literal

_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_ANOTHER_YEAR = re.compile(
    r"(?i)\W*(?:and |what about |how about |same )*(?:in |for )?(?:FY ?|fiscal )?((?:19|20)\d\d)\W*"
)
_NEXT_YEAR = re.compile(
    r"(?i)\W*(?:and |what about |how about |same )*(?:in |for )?(?:the |a )?"
    r"(?:(?P<back>year (?:before|earlier)(?: that)?|(?:previous|prior) year)"
    r"|year (?:after|later)|next year)\W*"
)
_LEANING = re.compile(
    r"(?i)^\W*(?:and|what about|how about|why\W*$)|\b(?:that|it|its|they|their|those|this)\b"
)
_REWRITING = re.compile(
    r"(?i)^\W*(?:please )?(?:make (?:it|this|that|the report)|shorten|rewrite|reword|rephrase|condense)\b"
)
_LISTING = re.compile(r"(?i)\b(?:list|all|every)\b.*(?:\b(?:web)?site\b|https?://|www\.)")
_BROAD = re.compile(
    r"(?i)\b(?:compar|summar|analy[sz]|assess|evaluat|describ|overview|brief|report on|tell me about|outlook"
    r"|effects\b|impact|risks\b|trends\b|pros and cons|strengths|history of"
    r"|how (?:did|has|have|does|is|are)\b)"
)


def plain_route(request: str, follows: bool) -> Literal["revise", "site", "research"] | None:
    if follows and _REWRITING.search(request):
        return "revise"
    if _LISTING.search(request):
        return "site"
    asks = "?" in request or re.match(r"(?i)\W*(?:wh|how\b|and\b)", request)
    return None if asks and not _BROAD.search(request) else "research"


def standing_alone(request: str, previous: str, answered: str = "") -> str:
    """A follow-up with what it takes over from the question before it, and from that question's answer."""
    years = sorted(map(int, _YEAR.findall(previous) or _YEAR.findall(answered)[:1]))
    if years and (step := _NEXT_YEAR.fullmatch(request)):
        by = -1 if step["back"] else 1
        if _YEAR.search(previous):
            return _YEAR.sub(lambda year: str(int(year[0]) + by), previous)
        request = str(years[0] + by)
    if year := _ANOTHER_YEAR.fullmatch(request):
        if len(set(_YEAR.findall(previous))) == 1:
            return _YEAR.sub(year[1], previous)
        return f"{previous.rstrip('?. ')} in {year[1]}?"
    return (
        f"{request} (After: {previous.partition(' (After: ')[0][:300]})"
        if _LEANING.search(request)
        else request
    )


def about_another_figure(question: str) -> str:
    """A follow-up such as "and net income?" takes over only the years. Any other question is unchanged."""
    request, _, previous = question.partition(" (After: ")
    if not previous or re.search(r"(?i)\b(?:that|it|those|this)\b", request):
        return question
    request = re.sub(r"(?i)^\W*(?:and )?(?:(?:what|how) about )?", "", request).rstrip("?. ")
    years = [] if _YEAR.search(request) else list(dict.fromkeys(_YEAR.findall(previous)))
    return f"{request} in {' to '.join(years)}?" if years else f"{request}?"
