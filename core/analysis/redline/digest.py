"""A redline in brief, as passages that an agent can cite. Each says what is in one file and not the other."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby, takewhile
from typing import Literal, get_args

from core.analysis.redline.likeness import SentenceFinder, word_weights
from core.analysis.redline.pairing import SentencePair, pairs_of
from core.analysis.redline.sentences import Sentence, sentences_of
from core.analysis.redline.subjects import SubjectFinder
from core.evidence.outline import section_of
from core.schemas.errors import SourceFailed
from core.schemas.evidence import Credibility, Document, Excerpt, Passage, Source
from core.schemas.record import content_id

MOSTLY = 0.6
"""The share of a paragraph that must be new for it to be called so."""
RESEMBLES = 0.45
"""Lower than a redline's own mark, since a report will state that there is nothing like the sentence."""
MOST_UNDER_A_HEADING = 30
"""Sentences, on average. With more, the reader has missed the headings that are whole sentences."""
COMPARED = Credibility(score=0.7, reasons=("Computed by comparing two files supplied by you",))

Paragraph = Sequence[Sentence]
Extent = Literal["whole", "part", "rewritten"]


@dataclass(frozen=True)
class _Side:
    """One file's part of the section in question, seen against the whole of the other file."""

    source: Source
    other: str
    verb: str
    paragraphs: Sequence[Paragraph]
    titles: frozenset[int]
    """The numbers of the paragraphs that head others."""
    alone: frozenset[Sentence]
    """The sentences that have nothing like them in the other file."""
    resembling: Mapping[Sentence, Sentence]
    """Those that a redline leaves unpaired though they have."""

    def share(self, paragraph: Paragraph) -> float:
        return sum(len(s.text) for s in paragraph if s in self.alone) / sum(len(s.text) for s in paragraph)

    def excerpt(self, text: str, at: Sentence | None = None) -> Excerpt:
        passage = Passage(
            id=content_id(self.source.id, text),
            source_id=self.source.id,
            text=text,
            end=len(text),
            page=at.page if at else None,
            headings=at.headings if at else (),
        )
        return Excerpt(passage=passage, source=self.source)

    def quoting(self, what: str, paragraph: Paragraph, remark: str = "") -> Excerpt:
        alone = [sentence for sentence in paragraph if sentence in self.alone]
        runs = (run for is_alone, run in groupby(paragraph, self.alone.__contains__) if is_alone)
        words = " … ".join(" ".join(sentence.text for sentence in run) for run in runs)
        absent = f"No sentence like it is anywhere in {self.other}."
        return self.excerpt(f"{self.verb} {what}: “{words}”\n{absent}{remark}", alone[0])


def digest_of(old: Document, new: Document, section: str = "", rewordings: bool = False) -> list[Excerpt]:
    """A tally, then headings, paragraphs and sentences within them; or else the reworded sentences."""
    before, after = sentences_of(old), sentences_of(new)
    pairs = [pair for pair in pairs_of(before, after) if not pair.rolled]
    unpaired = {pair.sentence for pair in pairs if not (pair.old and pair.new)}
    added = _side(new, old, "New", _prose(new, after, section), unpaired, before)
    gone = _side(old, new, "Removed", _prose(old, before, section), unpaired, after)
    if not added.paragraphs and not gone.paragraphs:
        raise SourceFailed("Neither file has such a section. Look at the outline.")
    wanted = {sentence for paragraph in added.paragraphs for sentence in paragraph}
    reworded = [pair for pair in pairs if pair.old and pair.new in wanted]
    reworded += [SentencePair(was, now) for now, was in added.resembling.items()]
    titles = [pair for pair in reworded if pair.sentence.paragraph in added.titles]
    come, went = _paragraphs(added, gone), _paragraphs(gone, added)
    found = {
        "new headings": _titles(added),
        "removed headings": _titles(gone),
        "paragraphs that are wholly or mostly new": come["whole"],
        "paragraphs wholly or mostly removed": went["whole"],
        "reworded headings": _rewordings(added, titles),
        "old paragraphs with new sentences": come["part"],
        "paragraphs with new wording on an old subject": come["rewritten"],
        "paragraphs that lost sentences": went["part"],
    }
    sentences = _rewordings(added, [p for p in reworded if p.sentence.paragraph not in added.titles])
    if rewordings:
        return sentences
    counts = [
        *(f"{len(excerpts)} {name}" for name, excerpts in found.items()),
        f"{len(sentences)} reworded sentences",
    ]
    tally = (
        f"{gone.other} was compared with {added.other}, sentence by sentence, in "
        f"{f'the section “{section}”' if section else 'all sections'}. Tables, moved text and changes of "
        "dates or figures alone are left out. Wording is compared, not meaning: new words may restate an old "
        f"subject. Found: {'; '.join(counts)}."
    )
    return [added.excerpt(tally), *(excerpt for excerpts in found.values() for excerpt in excerpts)]


def _prose(document: Document, sentences: Sequence[Sentence], section: str) -> list[Sentence]:
    paths = {excerpt.passage.headings for excerpt in section_of(document, section)}
    return [s for s in sentences if s.form != "row" and (s.headings in paths or not section.strip())]


def _side(
    own: Document,
    other: Document,
    verb: str,
    sentences: Sequence[Sentence],
    unpaired: set[Sentence],
    others: Sequence[Sentence],
) -> _Side:
    source = own.source.model_copy(
        update={
            "id": content_id("compared", own.source.id, other.source.id),
            "title": f"{own.source.title}, compared with {other.source.title}",
            "kind": "computed",
            "credibility": COMPARED,
            "caveats": (),
        }
    )
    # A redline pairs only what changed, but an addition may also resemble a sentence that stayed.
    finder = SentenceFinder(enumerate(others), word_weights([*sentences, *others]))
    resembling = {}
    for sentence in filter(unpaired.__contains__, sentences):
        likes = [like for like in finder.like(sentence, 0) if like.common >= RESEMBLES or like.is_rewording]
        if likes:
            resembling[sentence] = others[max(likes, key=lambda like: like.common).place]
    paragraphs = [list(group) for _, group in groupby(sentences, lambda sentence: sentence.paragraph)]
    alone = frozenset(unpaired.intersection(sentences) - resembling.keys())
    return _Side(source, other.source.title, verb, paragraphs, _title_numbers(paragraphs), alone, resembling)


def _title_numbers(paragraphs: Sequence[Paragraph]) -> frozenset[int]:
    titles = {paragraph[0].paragraph for paragraph in paragraphs if paragraph[0].form == "heading"}
    if sum(map(len, paragraphs)) > MOST_UNDER_A_HEADING * max(len(titles), 1):
        titles |= {first.paragraph for first, *rest in paragraphs if not rest and first.text.endswith(".")}
    return frozenset(titles)


def _titles(side: _Side) -> list[Excerpt]:
    """A new heading over old text is only a new arrangement, so each says how much under it is new."""
    found = []
    for n, paragraph in enumerate(side.paragraphs):
        if paragraph[0].paragraph in side.titles and side.share(paragraph) >= MOSTLY:
            following = (side.paragraphs[place] for place in range(n + 1, len(side.paragraphs)))
            body = [s for p in takewhile(lambda p: p[0].paragraph not in side.titles, following) for s in p]
            alone = len(side.alone.intersection(body))
            remark = (
                f" Of the {len(body)} sentences under it, {alone} have no counterpart there either, and "
                f"{len(body) - alone} are there in the same or similar words."
            )
            what = "heading" if paragraph[0].form == "heading" else "heading or one-sentence paragraph"
            found.append(side.quoting(what, paragraph, remark if body else ""))
    return found


def _paragraphs(side: _Side, other: _Side) -> dict[Extent, list[Excerpt]]:
    """Those with sentences that the other file lacks. Of each kind, the one with most such text is first."""
    subjects, under = SubjectFinder(other.paragraphs), ""
    found: list[tuple[int, Extent, Excerpt]] = []
    for paragraph in side.paragraphs:
        if paragraph[0].paragraph in side.titles:
            under = f" It stands under “{paragraph[0].text}”"
        elif alone := [sentence for sentence in paragraph if sentence in side.alone]:
            share = side.share(paragraph)
            extent: Extent = "whole" if share >= MOSTLY else "part"
            what = "paragraph" if share == 1 else "text, in a paragraph of which part is in both files"
            remark = under
            if close := subjects.closest(alone):
                extent, what = "rewritten", "wording, on a subject that both files treat"
                remark = f" But that file says: “{close.text}”{under}"
            found.append((sum(len(s.text) for s in alone), extent, side.quoting(what, paragraph, remark)))
    found.sort(key=lambda entry: -entry[0])
    return {kind: [excerpt for _, extent, excerpt in found if extent == kind] for kind in get_args(Extent)}


def _rewordings(side: _Side, pairs: Sequence[SentencePair]) -> list[Excerpt]:
    """Those that gained most words first."""
    reworded = [(pair.old, pair.new) for pair in pairs if pair.old and pair.new]
    return [
        side.excerpt(f"Reworded, not new: “{now.text}”\nIn {side.other} it read: “{was.text}”", now)
        for was, now in sorted(reworded, key=lambda both: -len({*both[1].words} - {*both[0].words}))
    ]
