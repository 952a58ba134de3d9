"""Labelled memos and pairs, looked up once and ready to be scored or learnt from."""

import json
import random
import tomllib
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass, replace
from pathlib import Path

from benchmarks.memos.invented import invented
from benchmarks.memos.scripted import misnamed, scripted
from benchmarks.memos.slips import slipped
from core.checking.agreement import agreement, unsigned
from core.checking.lookup.candidates import Candidate
from core.checking.lookup.comparison import Result, digits_of
from core.checking.lookup.entries import Entry
from core.checking.lookup.index import FactIndex
from core.checking.lookup.outcomes import Option
from core.checking.lookup.reader import Lookup, Reader
from core.checking.memo import Part, paragraphs, read_together
from core.checking.stated import figures_in
from core.evidence.passages import text_excerpt
from core.evidence.sentences import sentences
from core.schemas.evidence import Document, Excerpt
from core.sources.files.markdown import markdown_blocks

NONE_WILL_DO = 0.02
"""The credit for "could not tell", beside 1 for the right answer."""
MUTATIONS = 3
SCRIPTED = 36
"""Sentences for each filing."""


@dataclass(frozen=True)
class Label:
    sentence: str
    true: bool
    kind: str = ""
    wrong: str | None = None
    right: str | None = None
    page: Sequence[int] = ()
    filing: str = ""
    is_made: bool = False
    """Its slip was put in by script."""
    is_required: bool = False
    """A test fails if the check gets it wrong."""


@dataclass(frozen=True)
class Case:
    """A labelled sentence or row, with a lookup for each of its figures."""

    label: Label
    lookups: Sequence[Lookup]
    faulty: Lookup | None = None


def index_of(filing: Document) -> FactIndex:
    return FactIndex([Excerpt(passage=passage, source=filing.source) for passage in filing.passages])


def memo_cases(memo: Path, index: FactIndex, chance: random.Random) -> Iterator[Case]:
    """Each labelled sentence, and copies of the true ones with a slip made by script."""
    lines = (memo.parent / "labels.jsonl").read_text(encoding="utf-8").splitlines()
    labels = [one for one in (Label(**json.loads(line)) for line in lines) if one.filing == memo.stem]
    typed, reader = memo.read_text(encoding="utf-8"), Reader(index)
    for parts in read_together(paragraphs(markdown_blocks(typed), typed)):
        before, claims = copy(reader), [part.claim for part in parts]
        lookups = _flat(reader.read(claims, parts[0].context))
        if lookups and (label := _label_of(parts[0], labels, typed)):
            yield Case(label, lookups, None if label.true else _faulty(label, lookups))
            for _ in range(MUTATIONS * label.true):
                yield from _mutated(label, parts, lookups, before, chance)


def scripted_cases(name: str, filing: Document, index: FactIndex, chance: random.Random) -> Iterator[Case]:
    """Script-made sentences, true and with a slip, against the whole filing or against one passage."""
    passages = {passage.id: passage for passage in filing.passages}
    for headings, sentence, entry in scripted(index, SCRIPTED, chance):
        fact = entry.row.fact
        alone = FactIndex([Excerpt(passage=passages[fact.passage_id], source=filing.source)])
        label = Label(sentence, True, "scripted", page=[fact.page or 0], filing=name)
        for reader in (Reader(index), Reader(alone))[: chance.choice((1, 2))]:
            lookups = _flat(copy(reader).read([sentence], headings))
            if lookups and all("agrees" in lookup.search.results.values() for lookup in lookups):
                yield Case(label, lookups)
                if reader.index is alone or chance.random() < 0.15:
                    yield from _about_something_else(label, headings, entry, reader, index, chance)
                yield from _mutated(label, [Part(sentence, sentence, headings)], lookups, reader, chance)


def _about_something_else(
    label: Label,
    headings: tuple[str, ...],
    entry: Entry,
    reader: Reader,
    index: FactIndex,
    chance: random.Random,
) -> Iterator[Case]:
    sentence = misnamed(label.sentence, entry, index, chance)
    if sentence != label.sentence and (lookups := _flat(copy(reader).read([sentence], headings))):
        yield Case(
            replace(label, sentence=sentence, true=False, kind="misnamed", is_made=True),
            lookups[:1],
            lookups[0],
        )


def _flat(lookups: Sequence[Sequence[Lookup]]) -> list[Lookup]:
    return [lookup for some in lookups for lookup in some]


def _label_of(part: Part, labels: Sequence[Label], typed: str) -> Label | None:
    for label in labels:
        text = label.sentence.replace("**", "")
        if text.startswith("|"):
            if typed[: typed.index(label.sentence)].count("\n") + 1 == part.line:
                return label
        elif text in part.claim or (len(part.claim) > 20 and part.claim in text):
            return label
    return None


def _faulty(label: Label, lookups: Sequence[Lookup]) -> Lookup | None:
    """The figure that the label calls wrong, or the first after the words that it does."""
    wrong = label.wrong or ""
    sizes = [abs(stated.quantity.number) for stated in figures_in(wrong)]
    after = [one for one in lookups if 0 <= one.mention.text.find(wrong) < one.mention.figure.end]
    same = [one for one in (*after, *lookups) if abs(one.mention.figure.number) in sizes]
    return next(iter([*same, *after, *(lookups if len(lookups) == 1 else ())]), None)


def _mutated(
    label: Label, parts: Sequence[Part], lookups: Sequence[Lookup], reader: Reader, chance: random.Random
) -> Iterator[Case]:
    place = chance.randrange(len(lookups))
    lookup = lookups[place]
    right = [c for c, result in lookup.search.results.items() if result == "agrees" and _on_page(c, label)]
    if not right:
        return
    meant = max(right, key=lambda candidate: lookup.search.naming.rough(candidate.entry.row))
    kind, altered = slipped(lookup, meant, chance)
    if altered != lookup.mention.text:
        claims = [altered if part.claim == lookup.mention.text else part.claim for part in parts]
        found = _flat(copy(reader).read(claims, parts[0].context))
        if len(found) == len(lookups):
            slip = replace(
                label, sentence=altered, true=False, kind=kind, right=lookup.mention.figure.text, is_made=True
            )
            yield Case(slip, [found[place]], found[place])


def pair_case(claim: str, evidence: Excerpt, label: Label) -> Case:
    lookups = _flat(Reader(FactIndex([evidence])).read([claim]))
    return Case(label, lookups, None if label.true else _faulty(label, lookups))


def published_pairs(path: Path) -> Iterator[Case]:
    for line in path.read_text(encoding="utf-8").splitlines():
        pair = json.loads(line)
        evidence = text_excerpt(pair["evidence"])
        label = Label(pair["claim"], pair["true"], pair["kind"], "\0", filing=evidence.source.id)
        yield pair_case(pair["claim"], evidence, label)


def invented_cases(count: int, chance: random.Random) -> Iterator[Case]:
    for number in range(count):
        report, claims = invented(chance)
        index = index_of(report)
        for claim, right, true in claims:
            label = Label(
                claim,
                true,
                "" if true or right else "misnamed",
                "",
                right or None,
                filing=f"invented {number}",
            )
            lookups = _flat(Reader(index).read([claim]))
            yield Case(label, lookups, None if true else lookups[0])


def cases_in(path: Path) -> Iterator[Case]:
    """The claims of the lookup's own tests."""
    for name, its in tomllib.loads(path.read_text(encoding="utf-8")).items():
        plain = text_excerpt(its["text"])
        about = {"entity": its.get("entity"), "fiscal_year_end": its.get("year_end")}
        evidence = Excerpt(passage=plain.passage, source=plain.source.model_copy(update=about))
        for status in ("match", "mismatch", "not_match"):
            for claim in (*its.get(status, ()), *its.get(f"hard_{status}", ())):
                label = Label(claim, status == "match", status, "\0", filing=name)
                yield pair_case(claim, evidence, replace(label, is_required=claim in its.get(status, ())))


def prose_pairs(folder: Path, chance: random.Random) -> Iterator[Case]:
    """An encyclopedia's sentences against their paragraphs: whole, retold, and with one number changed."""
    for path in sorted(folder.glob("*.md")):
        for paragraph in path.read_text(encoding="utf-8").split("\n\n"):
            for sentence in sentences(paragraph):
                if figures := [s.quantity for s in figures_in(sentence) if s.quantity.digits[-1].isdigit()]:
                    figure, evidence = chance.choice(figures), text_excerpt(paragraph)
                    wrong = figure.text.replace(figure.digits, f"{abs(figure.number) * 2 + 1:,.10g}")
                    altered = sentence[: figure.start] + wrong + sentence[figure.end :]
                    yield pair_case(sentence, evidence, Label(sentence, True, "prose", filing=path.stem))
                    label = Label(altered, False, "prose", wrong, figure.text, filing=path.stem)
                    yield pair_case(altered, evidence, label)
                    retold = _retold(sentence, chance)
                    yield pair_case(retold, evidence, Label(retold, True, "prose", filing=path.stem))


def _retold(sentence: str, chance: random.Random) -> str:
    """With some of its plain words left out or replaced."""
    others = ("", "", "", "overall", "local", "recorded", "whole")
    words = (
        chance.choice(others)
        if word.isalpha() and word.islower() and len(word) > 3 and chance.random() < 0.25
        else word
        for word in sentence.split()
    )
    return " ".join(filter(None, words))


def credits(case: Case) -> Iterator[tuple[Lookup, list[float]]]:
    """For each figure whose truth is known, the credit of each candidate and last of "none of them"."""
    if case.label.true or case.faulty:
        for lookup in case.lookups:
            credit = _when_false if lookup is case.faulty else _when_true
            earned = [credit(c, result, lookup, case.label) for c, result in lookup.search.results.items()]
            yield lookup, [*earned, NONE_WILL_DO]


def _when_true(candidate: Candidate, result: Result, lookup: Lookup, label: Label) -> float:
    if result == "unclear":
        return NONE_WILL_DO / 2
    if result != "agrees" and (result, label.kind.endswith("direction")) != ("direction", True):
        return 0
    if _on_page(candidate, label):
        return 1
    return 0.5 if digits_of(lookup.mention.figure) >= 1.8 and candidate.second is None else 0.01


def _when_false(candidate: Candidate, result: Result, lookup: Lookup, label: Label) -> float:
    if result in ("agrees", "unclear"):
        return 0
    if label.kind in ("misnamed", "not_match"):
        return NONE_WILL_DO / 20
    if label.right is None:
        return 1 if result != "differs" else lookup.search.naming.rough(candidate.entry.row) ** 4 / 60
    if gives_right(label, Option(candidate, result, 1)):
        return 1 if _on_page(candidate, label) else 0.3
    return 0.001


def gives_right(label: Label, option: Option) -> bool:
    """Whether it has the value, or the direction, that the label gives as right."""
    if option.result in ("direction", "sign") and label.kind == "direction":
        return True
    given = replace(unsigned(option.candidate.quantity), unit="")
    for stated in figures_in(f"It was {label.right or ''}")[:1]:
        right = replace(unsigned(stated.quantity), unit="")
        return "agrees" in (
            agreement(right, given),
            agreement(replace(right, scale=None), replace(given, scale=None)),
        )
    return False


def _on_page(candidate: Candidate, label: Label) -> bool:
    facts = (fact for entry in (candidate.entry, *candidate.others) for fact in entry.worked.facts)
    return not label.page or any(fact.page in label.page for fact in facts)
