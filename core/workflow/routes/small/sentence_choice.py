"""Chooses the sources' own sentences as findings, for models too small to be trusted with rewording them."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from core.checking.references import Cited
from core.evidence.file_choice import is_named, name_words
from core.evidence.glossary import canonical
from core.evidence.question import parse_question
from core.evidence.sentences import sentences
from core.evidence.terms import terms
from core.schemas.evidence import Excerpt
from core.workflow.routes.small.cells import table_sentences

LONGEST = 700
# What a word counts for when it stands in the sentence before, or in the heading, against 1 in the sentence.
BEFORE, HEADING = 0.3, 0.9
# For a sentence outside the best passage, and again for one without the number or reason that is asked for.
HANDICAP = 0.7
_FOR_A_NUMBER = re.compile(
    r"(?i)\b(?:how (?:many|much|long|old)|wh(?:at|ich) (?:year|percent\w*|date))\b|^when\b"
)
_NUMBER = re.compile(
    r"\d.*|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelv|half|hundr|thousand|million"
)
_FOR_A_REASON = re.compile(r"(?i)^why\b|\bwhat (?:drove|caused)\b")
_REASON = re.compile(
    r"(?i)\b(?:because|due to|dr[io]ve|reflect|caus|result|attribut|reason|since|mainly|primarily|so\b)"
)
# A sentence that opens like this leans on the one before it.
_DEPENDENT = re.compile(
    r"(?i)(?:he|she|it|they|his|her|its|their|this|these|that|those|such|however|but|and)\b"
)


class Candidate(NamedTuple):
    score: float
    cited: Cited


class _Sentence(NamedTuple):
    cited: Cited
    rank: int
    words: dict[str, float]
    own: frozenset[str]


def candidates(excerpts: Sequence[Excerpt], question: str) -> list[Candidate]:
    """Best first, by the question's rarer words. A sentence needs a quarter of its words to count."""
    parsed = parse_question(question)
    names = {word for excerpt in excerpts for word in name_words(excerpt.source)}
    asked = {word: parsed.weights.get(word, 1) ** 3 for word in canonical(question) if word not in names}
    anyone_named = any(is_named(excerpt.source, parsed.words) for excerpt in excerpts)
    found = [
        sentence
        for rank, excerpt in enumerate(excerpts)
        if not (anyone_named and excerpt.source.entity) or is_named(excerpt.source, parsed.words)
        for sentence in _sentences(excerpt, rank, question)
    ]
    holding = Counter(word for sentence in found for word in sentence.own)
    weights = {
        word: weight * math.log(1 + len(found) / max(holding[word], 1)) for word, weight in asked.items()
    }
    wants_number = bool(_FOR_A_NUMBER.search(question))
    wants_reason = bool(_FOR_A_REASON.search(question))
    scored = []
    for sentence in found:
        if 4 * sum(weight for word, weight in asked.items() if word in sentence.words) >= sum(asked.values()):
            score = sum(weight * sentence.words.get(word, 0) for word, weight in weights.items())
            numberless = wants_number and not any(map(_NUMBER.fullmatch, sentence.own.difference(asked)))
            reasonless = wants_reason and not _REASON.search(sentence.cited.text)
            handicaps = bool(sentence.rank) + numberless + 2 * reasonless
            scored.append(Candidate(score * HANDICAP**handicaps, sentence.cited))
    return sorted(scored, key=lambda candidate: -candidate.score)


def extracts(excerpts: Sequence[Excerpt], question: str, most: int) -> list[Cited]:
    """The best sentences, without those that are far behind the first."""
    ranked = candidates(excerpts, question)[:most]
    return [cited for score, cited in ranked if score >= 0.55 * ranked[0].score]


def pointed_at(answer: str, question: str, shown: Sequence[Cited]) -> Cited:
    """The sentence that the model's answer came from. Unless that is plain, the first one stands."""
    new = set(terms(answer)).difference(terms(question))
    held = [len(new.intersection(terms(cited.text))) for cited in shown]
    return shown[held.index(max(held))] if max(held) - held[0] > len(new) / 2 else shown[0]


def _sentences(excerpt: Excerpt, rank: int, question: str) -> Iterator[_Sentence]:
    passage = excerpt.passage
    cells = {cited.text: cited for cited in table_sentences(excerpt, question)} if passage.table else {}
    texts = list(cells) if passage.table else [" ".join(text.split()) for text in sentences(passage.text)]
    # A title names the subject of the whole document, and tells no sentence from another.
    headings = [h for h in passage.headings[-1:] if not set(terms(h)) <= set(terms(excerpt.source.title))]
    around = dict.fromkeys(canonical(" ".join(headings)), HEADING)
    for before, text in zip(["", *texts], texts, strict=False):
        own = frozenset(canonical(text))
        words = (
            dict.fromkeys(canonical("" if passage.table else before), BEFORE) | around | dict.fromkeys(own, 1)
        )
        whole = (
            f"{before} {text}".strip() if _DEPENDENT.match(text) and len(before + text) < LONGEST else text
        )
        if 20 < len(whole) <= LONGEST and re.search(r"[.!。]\S{0,12}$", whole):
            yield _Sentence(cells.get(text) or Cited(whole, (passage.id,)), rank, words, own)
