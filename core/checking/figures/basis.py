"""Whether a figure is as reported, or guidance, pro forma, adjusted or in real terms."""

import re
from functools import lru_cache

Basis = frozenset[str]

_WORDS = {
    "pro forma": r"pro[\s-]?forma|as if the (?:acquisition|merger|transaction)",
    "adjusted": r"(?<!inflation.)(?<!seasonally )"
    r"(?:(?<!as )adjusted(?! for inflation)|adjusted(?= ebit| earn| net| operating))|\badj\."
    r"|non[\s-](?:gaap|ifrs)"
    r"|underlying (?=\w*\s?(?:profit|earn|ebit|eps|rev|sales|operating|margin|net|growth|basis))"
    r"|\bcore(?=, non)|\bcore (?=eps|earn|operating|net|gross|effective|results|constant|basis)"
    r"|(?:excluding|before) (?:special"
    r"|exceptional|one-\w+) items",
    "organic": r"\borganic(?:ally)?\b|like[\s-]for[\s-]like|comparable basis",
    "constant currency": r"constant[\s-](?:currency|exchange)|(?:currency|fx)[\s-]neutral"
    r"|\bex[\s-](?:fx|currency)\b"
    r"|excluding (?:the )?(?:(?:effect|impact)s? (?:of|from) )?"
    r"(?:foreign (?:exchange|currency)|currency|fx)\b"
    r"(?: (?:exchange|rates?|effects?|impacts?|movements?|translation))*",
    "real terms": r"real[\s-]terms|inflation[\s-]adjusted|adjusted for inflation"
    r"|constant (?:\d{4} )?(?:us|dollars|prices|\$|lcu)"
    r"|\breal (?=\d{4}|us|dollars|\$|(?!estate|property|time|world)(?:\w+ ){0,3}"
    r"(?:gdp|price|wage|income|earnings|pay|spending|sales|revenue|growth|output))|\(real\)|\breal$"
    r"|\bafter (?:adjusting for )?inflation",
    "guidance": r"\bguid(?:ance|ed|es|ing)\b|\boutlook\b(?!\.com)|\bforecast\w*|\bbudget(?:ed\b|$)"
    r"|(?<!then-)\bproject(?:ed(?! benefit| unit)|ions?)\b|\bprojects (?=that|\w+ (?:of|to))|we project\b"
    r"|\bexpects?\b|\bexpected to\b|(?<!than )\bexpected (?=revenue|sales|earn|growth|eps)|\banticipates?\b"
    r"|(?:could|should|might|(?:set|likely|poised) to) (?=reach|hit|grow|rise|fall|total|come|climb|drop)"
    r"|\b(?:plans?|aims?|intends?) to\b|(?-i:target(?:s|ing|ed)?)\b(?! (?:market|compan|custom))|on track to"
    r"|\bwill\b|\bpredict\w+|\b20\d\d(?-i:[EF])\b",
}
_AT_A_WORD = r"(?i)(?<![a-z])(?:{})"
_PATTERNS = {name: re.compile(_AT_A_WORD.format(pattern)) for name, pattern in _WORDS.items()}
_ANY = re.compile(_AT_A_WORD.format("|".join(_WORDS.values())))
_TITLE = re.compile(r"(?i)\b(?:guidance|outlook|forecasts?|projections?)\b")


@lru_cache(maxsize=4096)
def basis(text: str) -> Basis:
    if not _ANY.search(text):
        return frozenset()
    return frozenset(name for name, pattern in _PATTERNS.items() if pattern.search(text))


def basis_of_title(text: str) -> Basis:
    """What a caption or heading says of everything under it.

    A reconciliation names the adjusted measure in its caption yet starts from the reported one,
    so "adjusted" is believed only where a row or column says it.
    """
    found = basis(text) & {"pro forma", "real terms"}
    return found | {"guidance"} if _TITLE.search(text) else found


def without_basis(text: str) -> str:
    return _ANY.sub(" ", text)


def describe(found: Basis) -> str:
    return " and ".join(sorted(found)) or "as reported"
