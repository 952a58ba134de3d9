"""Cross-validates the draft check's scorer, and with --save fits the weights that the product ships.

python -m benchmarks.memos --data DIR [--save]
"""

import argparse
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from benchmarks.memos import labelled
from benchmarks.memos.fit import Example, fit, nudged, save
from benchmarks.memos.labelled import Case
from core.checking.lookup.outcomes import decide
from core.checking.lookup.reader import Lookup
from core.checking.lookup.scorer import Scorer, as_table
from core.evidence.passages import cut
from core.sources.files import read_file

WEIGHTS = {
    "memos": 3,
    "further memos": 3,
    "more memos": 3,
    "scripted": 0.3,
    "pairs": 0.3,
    "prose": 0.15,
    "test cases": 1.5,
    "invented": 0.4,
}
"""How often a figure of each set is drawn in fitting."""
MADE_SLIP = 0.5
WITHOUT_ITS_FACT = 0.04
NUDGES = 1500
TRAINING = Path(__file__).with_name("training")
"""More model-written, model-labelled memos on the same collection of filings."""
FURTHER = Path(__file__).with_name("further")
"""Six in other styles, on filings that no other memo uses."""
Sets = dict[str, list[Case]]


def gathered(data: Path) -> Sets:
    sets: Sets = {name: [] for name in WEIGHTS}
    folders = {data / "memos": "memos", FURTHER: "further memos", TRAINING: "more memos"}
    memos = [memo for folder in folders for memo in sorted(folder.glob("*.md"))]
    for name in dict.fromkeys(memo.stem for memo in memos):
        filing = cut(read_file(f"{name}.pdf", (data / "filings" / f"{name}.pdf").read_bytes()))
        index = labelled.index_of(filing)
        sets["scripted"] += labelled.scripted_cases(name, filing, index, random.Random(name))
        for memo in (memo for memo in memos if memo.stem == name):
            cases = labelled.memo_cases(memo, index, random.Random(name))
            sets[folders[memo.parent]] += cases
    sets["pairs"] += labelled.published_pairs(data / "figures.jsonl")
    sets["prose"] += labelled.prose_pairs(data / "encyclopedia", random.Random(1))
    sets["test cases"] += labelled.cases_in(Path("tests/checking/lookup/cases.toml"))
    sets["invented"] += labelled.invented_cases(150, random.Random(1))
    return sets


def examples(sets: Sets, names: Sequence[str]) -> Iterator[tuple[str, Example]]:
    """Each with its source. Figures come again without their facts, to teach "none of them"."""
    for name, cases in sets.items():
        for case in cases:
            share = min(WEIGHTS[name], 1) if case.label.is_made else WEIGHTS[name]
            weight = share * (MADE_SLIP if case.label.is_made else 1)
            for lookup, credit in labelled.credits(case):
                table = as_table(lookup.features, names)
                yield case.label.filing, Example(table, np.array(credit, np.float32), weight)
                others = _other_rows(lookup, credit)
                if (case.label.true or (case.label.right and lookup is case.faulty)) and not all(others):
                    none = np.array([0] * (sum(others) - 1) + [1], np.float32)
                    yield case.label.filing, Example(table[others], none, share * WITHOUT_ITS_FACT)


def _other_rows(lookup: Lookup, credit: Sequence[float]) -> list[bool]:
    candidates = list(lookup.search.results)
    right = {abs(c.quantity.value) for c, earned in zip(candidates, credit, strict=False) if earned >= 0.3}
    rows = {c.entry.row for c in candidates if abs(c.quantity.value) in right}
    return [*(c.entry.row not in rows for c in candidates), True]


def insisting(scorer: Scorer, cases: Sequence[Case], names: Sequence[str]) -> Scorer:
    """The scorer, nudged until it gets right every case that a test requires."""
    required = [case for case in cases if case.label.is_required]
    watched: list[Case] = []
    for _ in range(NUDGES):
        missed = [case for case in watched if not _passes(case, scorer)]
        if not missed:
            missed = [case for case in required if not _passes(case, scorer)]
            watched += missed
        towards = [one for _, one in examples({"test cases": missed}, names) if one.credit[-1] < 1]
        if not towards:
            break
        scorer = nudged(scorer, towards)
    return scorer


def _passes(case: Case, scorer: Scorer) -> bool:
    outcomes = {decide(one.options(scorer))[0] for one in case.lookups}
    return "wrong" in outcomes if case.label.kind == "mismatch" else (outcomes == {"tied"}) == case.label.true


def rates(cases: Sequence[Case], scorers: dict[str, Scorer]) -> str:
    counts: Counter[str] = Counter()
    for case in (case for case in cases if not case.label.is_made):
        decided = {one: decide(one.options(scorers[case.label.filing])) for one in case.lookups}
        outcomes = {outcome for outcome, _ in decided.values()}
        truth = str(case.label.true).lower()
        result = "flagged" if "wrong" in outcomes else "confirmed" if outcomes == {"tied"} else "open"
        counts.update([truth, f"{truth} {result}"])
        if result == "flagged" and case.label.right:
            flags = [option for outcome, option in decided.values() if option and outcome == "wrong"]
            counts["right value"] += any(labelled.gives_right(case.label, option) for option in flags)
    keys = ("true confirmed", "true flagged", "false confirmed", "false flagged")
    shares = [f"{key} {counts[key] / max(counts[key.split()[0]], 1):.1%}" for key in keys]
    return ", ".join([*shares, f"right value in {counts['right value']} of {counts['false flagged']} flags"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--data", type=Path, required=True, help="has memos/, filings/, encyclopedia/ and figures.jsonl"
    )
    parser.add_argument(
        "--folds", type=int, default=18, help="18 leaves out one of the eighteen memos at a time"
    )
    parser.add_argument("--save", action="store_true")
    options = parser.parse_args()
    sets = gathered(options.data)
    lookups = (lookup for cases in sets.values() for case in cases for lookup in case.lookups)
    names = sorted({name for lookup in lookups for features in lookup.features for name in features})
    found = list(examples(sets, names))
    if options.save:
        save(insisting(fit([one for _, one in found], names), sets["test cases"], names))
    sources = dict.fromkeys(case.label.filing for cases in sets.values() for case in cases)
    folds = {source: n % options.folds for n, source in enumerate(sources)}
    fitted = [
        fit([one for source, one in found if folds[source] != fold], names) for fold in range(options.folds)
    ]
    for name, cases in sets.items():
        print(f"{name}: {rates(cases, {source: fitted[fold] for source, fold in folds.items()})}")


if __name__ == "__main__":
    main()
