"""What code can tell about a claim's wording."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, NamedTuple

from core.checking.differences import objection, substitution
from core.checking.quotes import closest_sentences
from core.evidence.glossary import LINE_ITEMS
from core.evidence.sentences import sentences
from core.evidence.terms import terms
from core.schemas.claims import Confidence, Tie
from core.schemas.evidence import Excerpt
from core.schemas.record import content_id

Support = Literal["supported", "partly", "contradicted", "absent"]

# Shares of a claim's words that its passages hold.
UNRELATED = 0.3
HALF = 0.5
CLOSE = 0.75
EVIDENCE_CHARACTERS = 600

# Words that only frame a figure. Once the figure check has matched, it has accounted for them.
FRAMING = frozenset(
    terms("""
        according amount approximately around billion bn came cent change company compared dollar down end
        euro eur fiscal figure fy gbp had k level m million nearly over per percent percentage period
        point pound posted previous prior q1 q2 q3 q4 quarter reach recorded reported respectively roughly
        stood thousand total totaled totalled trillion under up us usd value versus year rose fell grew
        increase decrease decline drop growth higher lower january february march april june july august
        september october november december
    """)
)


@dataclass(frozen=True)
class Draft:
    """A claim whose figures have been checked, and whose wording has not."""

    text: str
    excerpts: tuple[Excerpt, ...]
    ties: tuple[Tie, ...] = ()
    cites: bool = False
    """Its writer chose the passages, so a figure that is in none of them is a fault."""
    judgement: bool = False
    by_code: bool = False
    """Code wrote it from its passages."""
    context: str = ""
    searched: bool = False
    """Code chose the passages from whole sources, so their silence proves nothing."""
    estimates: tuple[str, ...] = ()
    """Figures that are its author's own, and were left alone."""

    @property
    def figures_match(self) -> bool:
        return bool(self.ties) and all(tie.outcome == "tied" for tie in self.ties)

    @property
    def id(self) -> str:
        return content_id(self.text, *(excerpt.passage.id for excerpt in self.excerpts))


class Opinion(NamedTuple):
    """Of a claim's wording."""

    support: Support
    reason: str
    confidence: Confidence


class Overlap(NamedTuple):
    share: float
    """Of the claim's words, how many its passages hold."""
    evidence: str
    """The sentences closest to the claim."""
    objection: str
    """A difference that shared words would hide, if there is one."""
    substitution: str
    """A difference that may be only a synonym."""


def origin(excerpt: Excerpt) -> str:
    """What a passage is about without saying so: a filing says "we" for its issuer."""
    return ", ".join((excerpt.source.entity or excerpt.source.title, *excerpt.passage.headings[-2:]))


def is_verbatim(draft: Draft) -> bool:
    """Only whole sentences count, since a part can leave out "critics say" or "it is false that"."""
    wanted = _bare(draft.text)
    for excerpt in draft.excerpts:
        parts = sentences(excerpt.passage.text)
        if wanted in map(_bare, [*parts, *map(" ".join, pairwise(parts))]):
            return True
    return False


def _bare(sentence: str) -> str:
    return " ".join(sentence.casefold().split()).rstrip(".。")


def overlap(draft: Draft) -> Overlap:
    text = "\n\n".join(excerpt.passage.content for excerpt in draft.excerpts)
    origins = "; ".join(dict.fromkeys(origin(excerpt) for excerpt in draft.excerpts))
    wanted, stated, implied = set(terms(draft.text)), set(terms(text)), set(terms(origins))
    stated |= _in_other_words(draft.text, text)
    matched = draft.figures_match
    if matched:
        wanted = {term for term in wanted - FRAMING if not term[0].isdigit()}
    held = wanted & (stated | implied)
    share = len(held) / len(wanted) if wanted else float(matched)
    closest = closest_sentences(draft.text, text, most=2, room=EVIDENCE_CHARACTERS)
    evidence = " ".join(" ".join(closest).split())
    if held - stated:
        evidence = f"({origins[:120]}) {evidence}"
    missing = wanted - held
    issuers = {term for excerpt in draft.excerpts for term in terms(excerpt.source.entity or "")}
    return Overlap(
        share,
        evidence,
        objection(draft.text, closest, missing, matched, issuers),
        substitution(draft.text, closest, missing),
    )


def _in_other_words(claim: str, text: str) -> set[str]:
    """The claim's terms for line items that the text names otherwise: "capex" for "capital spending"."""
    named, words = set(LINE_ITEMS.meanings(terms(text))), terms(claim)
    return {term for start, end, item in LINE_ITEMS.find(words) if item in named for term in words[start:end]}


def by_overlap(draft: Draft) -> Opinion:
    """Shared words cannot show that the sense is the same, so alone they verify nothing."""
    found, matched = overlap(draft), draft.figures_match
    held = f"the passage holds {found.share:.0%} of the claim's {'other ' * matched}words"
    if not matched and found.share < (HALF if found.objection else UNRELATED):
        return Opinion("absent", f"No model judged the wording; {held}.", "low")
    doubt = found.objection or (found.substitution if matched else "")
    if matched and found.share >= CLOSE and not doubt:
        return Opinion("supported", f"No model judged the wording; {held}.", "medium")
    in_tables = all(fact.at for tie in draft.ties for fact in tie.facts)
    if matched and draft.searched and (in_tables or not found.objection):
        # A memo's comment around its figures is its author's, and no source would share its words.
        return Opinion("supported", "No model judged the wording.", "low")
    return Opinion("partly", f"No model judged the wording; {doubt or held}.", "low")
