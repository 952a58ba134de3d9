"""Turns a question into what to search for: weighted terms, and the statement lines that it needs."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from core.evidence.glossary import INPUTS, LINE_ITEMS, RELATED, STATEMENT_LINES, STATEMENTS, canonical
from core.evidence.sentences import sentences
from core.evidence.terms import terms

# Weights, against 1 for a word of the question.
_GENERAL = 0.6
_PAIR = 0.3
_INPUT = 0.6
_RELATED = 0.45
_ASIDE = 0.15

# "Round your answer to two decimal places" says how to answer, and nothing of where to look.
_INSTRUCTION = re.compile(
    r"\b(?:your? (?:are|answers?|judgments?|responses?|only)|decimal places?|the question|answer in|round to"
    r"|state (?:that|so|\d)|explain why|assum\w+ (?:that you|the perspective)|we (?:need|want) to"
    r"|only the)\b",
    re.IGNORECASE,
)
_FILLER_WORDS = """
answer question please calculate compute round decimal unit usd using based provided primarily information
shown according defined define fy fiscal roughly approximately reasonably tell give explain describe
summarize whether
"""
_FILLER = frozenset(terms(_FILLER_WORDS))
_MEASURING_WORDS = """
amount total net year end average change growth grow increase decrease decline improve trend ratio margin
percent percentage million billion thousand cagr over between during unadjusted report company value profile
positive negative healthy higher lower prior previous last primary major main key type data period have
spend spent pay paid earn make made generate large big high low versus vs compare
"""
_MEASURING = frozenset(terms(_MEASURING_WORDS))
# Causes, breakdowns and forecasts are in a filing's discussion and notes, and not in its statements.
_BEYOND_STATEMENTS = re.compile(
    r"\b(?:why|dr[io]ve[ns]?|drivers?|caused?|reasons?|factors?|segments?|divisions?|regions?"
    r"|categor(?:y|ies)"
    r"|expect\w*|forecast\w*|guidance|outlook)\b",
    re.IGNORECASE,
)
_SHORT_YEAR = re.compile(r"\b(?:FY|CY) ?['’]?(\d\d)(?!\d)", re.IGNORECASE)


@dataclass(frozen=True)
class Question:
    weights: dict[str, float]
    words: frozenset[str]
    years: frozenset[int]
    statements: dict[str, list[str]]
    """For each statement that bears on the question, the lines wanted from it."""
    statements_first: bool
    """The statements hold the answer, rather than the background to it."""


def search_terms(words: Sequence[str]) -> list[str]:
    """What a text is found by: its words, its pairs of words, and the line items that it names."""
    return [*words, *_pairs(words), *LINE_ITEMS.meanings(words)]


def item_term(name: str) -> str:
    """The one search term that stands for a line item."""
    words = terms(name)
    return next(iter(LINE_ITEMS.meanings(words)), " ".join(words))


def _pairs(words: Iterable[str]) -> list[str]:
    return [f"{a} {b}" for a, b in pairwise(words) if not (a[0].isdigit() and b[0].isdigit())]


_STATEMENT_OF = {item_term(line): kind for kind, lines in STATEMENT_LINES.items() for line in lines}


def parse_question(text: str, names: frozenset[str] = frozenset()) -> Question:
    """`names` are the words of the issuers' names, which say nothing of the subject."""
    text = _SHORT_YEAR.sub(r"FY 20\1", re.sub(r"\bU\.S\.", "USA", re.sub(r"\bUS\b", "USA", text)))
    parts = sentences(text)
    asked = [part for part in parts if part.endswith("?") or not _INSTRUCTION.search(part)] or parts
    everything, words = terms(text), terms(" ".join(asked))
    wordings = words, terms(" ".join(canonical(" ".join(asked))))
    inputs = [item_term(name) for wording in wordings for entry in INPUTS.meanings(wording) for name in entry]
    related = [terms(name) for wording in wordings for entry in RELATED.meanings(wording) for name in entry]

    if re.search(r"(?i)\bwhy\b", " ".join(asked)):  # A stop word, so the glossary cannot hold it.
        related += [terms(name) for entry in RELATED.meanings(terms("reasons")) for name in entry]

    weights = dict.fromkeys(everything, _ASIDE)
    for phrase in related:
        found_by = _pairs(phrase) or phrase
        weights |= dict.fromkeys(found_by, _RELATED / len(found_by))
    weights |= dict.fromkeys(inputs, _INPUT)
    weights |= {pair: max(_PAIR, weights.get(pair, 0)) for pair in _pairs(words)}
    weights |= {
        word: _ASIDE if word in _FILLER else _GENERAL if word in _MEASURING else 1.0 for word in words
    }
    weights |= dict.fromkeys(LINE_ITEMS.meanings(words), 1.0)

    named = STATEMENTS.meanings(everything)
    statements: dict[str, list[str]] = {kind: [] for kind in named}
    for item in dict.fromkeys([*inputs, *LINE_ITEMS.meanings(words), *words, *_pairs(words)]):
        if item in _STATEMENT_OF:
            statements.setdefault(_STATEMENT_OF[item], []).append(item)
    plain = len(_other_words(words) - names) <= (4 if inputs else 0)
    return Question(
        weights=weights,
        words=frozenset(everything),
        years=frozenset(int(word) for word in everything if re.fullmatch(r"(?:19|20)\d\d", word)),
        statements=statements,
        statements_first=bool(named) or (plain and not _BEYOND_STATEMENTS.search(" ".join(asked))),
    )


def _other_words(words: Sequence[str]) -> set[str]:
    """What the question speaks of besides measures and dates: a segment or a product, say."""
    spans = [*LINE_ITEMS.find(words), *INPUTS.find(words)]
    measures = {word for start, end, _ in spans for word in words[start:end]}
    measures.update(
        word for item in (*words, *_pairs(words)) if item in _STATEMENT_OF for word in item.split()
    )
    return {word for word in words if not word[0].isdigit()} - measures - _FILLER - _MEASURING
