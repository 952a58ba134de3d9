"""How financial statements announce themselves: their titles, and the scale of their figures."""

import re

SCALE = re.compile(
    r"\bin\s+(?:[^\s\d]{1,4}\s+)?(?:thousands|millions?|billions?|lakhs|crores?)\b"
    r"|\((?:thousands|millions|billions)\b"
    r"|\b(?:thousands|millions|billions) of (?:\S+ )?(?:dollars|euros|pounds)"
    r"|(?:[$€£¥]|\b(?:USD|EUR|GBP|CHF))\s?(?:['’]?000s?|mn?|bn|millions?|billions?|thousands?)\b|\(000['’]?s",
    re.IGNORECASE,
)

_KINDS = {
    "income statement": r"statements? of (?:consolidated )?(?:income|operations|earnings"
    r"|profit (?:or|and) loss|\(?loss\)?|net (?:income|earnings))|(?:income|earnings) statements?"
    r"|profit and loss (?:account|statement)"
    r"|(?<=consolidated )results of operations$",
    "comprehensive income statement": r"statements? of (?:consolidated )?comprehensive "
    r"\(?(?:income|loss|earnings)|comprehensive income statements?",
    "balance sheet": r"balance sheets?|statements? of (?:consolidated )?financial (?:position|condition)"
    r"|(?<=consolidated )financial position",
    "cash flow statement": r"statements? of (?:consolidated )?cash ?flows?|cash ?flows? statements?",
    "equity statement": r"statements? of (?:consolidated )?(?:changes in )?"
    r"(?:\S+holders\S* |shareowners\S* )?equity|\S+holders\S* equity statements?",
}
_BEFORE = r"(?:(?:.{0,60} )?(?:consolidated|combined) |(?:condensed|unaudited|interim|group|u\.s\. gaap) )*"
_AFTER = (
    r"(?: ?(?:\([^()]{0,60}\)|(?:and|&) (?:other )?comprehensive \S+"
    r"|[-–—,]|continued|unaudited|income|loss))*"
)
_TITLES = {kind: re.compile(rf"{_BEFORE}(?:{title}){_AFTER}") for kind, title in _KINDS.items()}
_MENTION = re.compile("statement|balance sheet|consolidated|profit and loss")


def statement_of(title: str) -> str | None:
    """Which primary statement a heading names, if it names one and says nothing else."""
    title = " ".join(title.lower().split())
    if len(title) > 140 or not _MENTION.search(title):
        return None
    return next((kind for kind, pattern in _TITLES.items() if pattern.fullmatch(title)), None)
