"""Rewrites turns of phrase into the plain words that sources use, before words are compared."""

import re
from collections.abc import Sequence

from core.checking.figures.vocabulary import FALL, RISE
from core.evidence.glossary import LINE_ITEMS
from core.evidence.terms import STOP_WORDS, terms
from core.evidence.units import CURRENCY_SIGNS

_PRAISE = r"(?:(?:larg|bigg|small|strong|weak|fast)est|dominant|leading|main|top|core|standout)"
_PROFIT = r"(?:net )?(?:earn\w+|income|profit|loss|lost)"

# Each rule opens with words of which one must be in the text, since most rules apply to few texts.
_RULES = (
    ("before", rf"\bbefore (?=(?:{RISE.pattern}|{FALL.pattern}|reaching|ending)\b)", ""),
    ("(", r"\((?:\d|[a-z])\)", ""),
    (
        "the its",
        rf"(?:,|\b(?:is|was|are|were|remain(?:s|ed)?)) (?:by far )?(?:the|its) (?:\w+['’]s )?(?:[a-z]+-)?"
        rf"{_PRAISE}\b(?:[ -](?!(?:in|for|at|with) [a-z])[a-z]+){{0,4}}[ ¤]*(?:,|\.$|\b(?=(?:at|with)\b))",
        ",",
    ),
    (",", r"\b(?:was|were|remained|proved) (?:an?|the|another)(?: [a-z]+){1,2}, (?=with |[a-z]+ing )", ", "),
    (
        "began start opened enter into",
        r"\b(?:began|started|opened|entered) (?:the )?(?:year|quarter|¤+) (?=with|at)|\bthe start of\b"
        r"|\b(?:(?:going|heading|coming) into|entering)(?= ¤)",
        "beginning ",
    ),
    ("terms base", r"(?i)\bin (?:dollar|absolute|nominal|relative) terms\b|(?<=¤ )base(?:line)?(?= of)", ""),
    ("paid", r"\bpaid (?:back|off|down)\b", "repaid"),
    ("back", r"\b(?:bought|buy(?:ing)?) back\b", "repurchased"),
    ("back", r"(?i)\bbuy-back", "buyback"),
    ("flow", r"(?i)\b(operating|investing|financing)(?: cash)? (?:in|out)flows?\b", r"\1 cash flow"),
    ("works", r"\bworks out\b", ""),
    ("nol", r"\bNOLs?\b", "net operating loss"),
    (
        "pe p/e price",
        r"\b(?:P/?E|(?i:price[\s/-](?:to[\s-])?earnings))\b(?i: ratio| multiple)?",
        "price earnings",
    ),
    (
        "consumed absorbed used burn",
        r"\b(?:consumed|absorbed|used up|burn(?:ed|t)(?: through)?(?=.*cash))\b",
        "used",
    ),
    (
        "profit loss",
        r"\b(?:returned|swung|moved|slipped|fell) (?:back )?(?:in)?to (?:an? )?(?=profit|loss)",
        "",
    ),
    (
        "overtook outsold eclipsed",
        r"\b(?:overtook|outsold|eclipsed)(?: the)?(?: [A-Z][\w.&]*\b)+(?!['’]| [A-Z])",
        "",
    ),
    ("market", r"(?i)\bmarket capitali[sz]ation", "market cap"),
    ("trade", r"\btrade[sd] (?:at|on(?= an? ))\b", "at"),
    (
        "notes accounts",
        r"(?i)\b(?:in|to|per) the (?:notes(?: to the (?:accounts|financial statements))?"
        r"|accounts)\b(?! (?:pay|rec|due))",
        "",
    ),
    ("non", r"(?i)\bnon[\s-](?=current|controlling|cash|operating|recurring)", "non"),
    ("carry", r"(?i)\bcarry[\s-](?=forward|over)", "carry"),
    ("tax", r"(?i)\bpre-?tax\b", "before tax"),
    ("tax", r"(?i)\b(?:(?:after|post)-tax\b|after tax(?=,))", "net"),
    (
        "operations",
        r"\b[Oo]perations (?:generated|provided|produced)[\s¤]+(?:of|in) cash",
        "operating cash flow",
    ),
    ("united", r"(?i)\bUnited States\b", "U.S."),
    ("united", r"(?i)\bUnited Kingdom\b", "U.K."),
    ("progress", r"(?i)(?<=in[ -])progress\b", "process"),
    ("bad", r"(?i)\bbad[ -]debts?(?= (?:allowance|reserve))|(?<=for )bad debts?", "doubtful accounts"),
    ("comp", r"(?i)\b(?:stock|equity)(?:[ -]based)? comp\b", "stock-based compensation"),
    ("amorti", r"(?i)\b(amorti[sz]ation) and (depreciation)\b", r"\2 and \1"),
    (
        "exchange fx forex",
        r"(?i)\b(?:(?:foreign )?currency exchange|foreign[ -]exchange|fx|forex)\b",
        "foreign currency exchange",
    ),
    ("translation", r"(?i)(?<!foreign )\bcurrency translation", "foreign currency translation"),
    ("owed", r"\bowed by\b", "due from"),
    ("owed", r"\bowed to\b", "due to"),
    (
        "share",
        rf"(?i)\b({_PROFIT})(?: of)?[\s¤]+(?:per|an?) (basic|diluted) (?:common )?share",
        r"\2 net \1 per share",
    ),
    ("attributable", r"(?i) (?:attributable|available) to [^,¤]{1,50}?(?= per (?:\w+ )?share)", ""),
    ("up down", r"\b(?:built|drawn|drew|ramped|scaled|worked|dialed) (?=up|down)", ""),
    (
        "digit",
        r"\b(?:at an? |by )?(?:(?:low|mid|high)[ -])?"
        r"(?:single|double|triple)[ -]digits?(?: (?:pace|rate|clip))?",
        "",
    ),
    ("short", r"\b(?:fell|falling|came up) short of\b", "trailed"),
    ("invested", r"\binvested(?=[\s¤]+in (?:R&D|research|marketing))", "spent"),
    ("way", r"\bled the way\b", ""),
    ("count", r"(?i)\b(share|store|employee|subscriber|customer) count\b", r"\1s"),
    (
        "sheet statement report 10-",
        r"(?i)\b(?:balance sheet|income statement|cash flow statement|annual report"
        r"|(?:form )?10-[KQ])s?\b(?= ?(?:shows?|list|report|put|record|state|,|$))",
        "",
    ),
    ("' ’", r"(?<=\w)['’](?:re|ve|d|ll|t)\b", ""),
)
_COMPILED = [(cue, re.compile(pattern), plain) for cues, pattern, plain in _RULES for cue in cues.split()]
_INITIALS = re.compile(r"\b([A-Z]{3,5})s?\b")


def respelled(text: str) -> str:
    lower = text.lower()
    for cue, pattern, plain in _COMPILED:
        if cue in lower:
            text = pattern.sub(plain, text)
    return text


def spelled_out(claim: str, passages: Sequence[str]) -> str:
    """Writes out initials that the passages give only in full: "RSUs", for "restricted stock units"."""

    def in_full(found: re.Match[str]) -> str:
        if (
            found[1] in CURRENCY_SIGNS
            or any(found[1] in text for text in passages)
            or LINE_ITEMS.meanings(terms(found[1]))
        ):
            return found[0]
        phrase = re.compile(r"(?i)\b" + r",?[ -](?:(?:of|and) )?".join(f"{c}[a-z]+" for c in found[1]))
        for words in (match[0] for text in passages for match in phrase.finditer(text)):
            first, *_, last = re.split("[ -]", words.lower())
            if not {first, last} & STOP_WORDS:
                return words.lower()
        return found[0]

    return _INITIALS.sub(in_full, claim)
