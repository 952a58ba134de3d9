"""Balanced accuracy of the full claim check on Factcheck-GPT pairs. docs/benchmarks.md gives the method."""

import argparse
import asyncio
import json
import random
import sys
import time
import tomllib
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean, quantiles
from typing import NamedTuple

from core.agents.crew import Crew
from core.checking.claims import by_value, check_claims
from core.evidence.passages import text_excerpt
from core.evidence.terms import terms
from core.schemas.claims import Claim
from core.schemas.errors import FootnoteError
from core.schemas.journal import MemoryJournal
from core.settings import load_settings
from core.workflow.routes.small.staff import judge_for

PER_CLASS = 250
SUPPORTED = {"completely-support": True, "refute": False, "irrelevant": False}
EDITS = Path(__file__).with_name("claims_edits.toml")


class LabelledPair(NamedTuple):
    claim: str
    evidence: str
    stance: str

    @property
    def supported(self) -> bool:
        return SUPPORTED[self.stance]


class FileJournal(MemoryJournal):
    """Keeps the model's answers in a file, so that an interrupted benchmark goes on where it stopped."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self._path = path
        if path.exists():
            self.results.update(map(json.loads, path.read_text().splitlines()))

    async def remember(self, step: str, result: str) -> None:
        with self._path.open("a") as file:
            print(json.dumps([step, result]), file=file)


def split(pairs: Sequence[LabelledPair], seed: int) -> tuple[list[LabelledPair], list[LabelledPair]]:
    """Pairs for tuning, and a sample to measure on. No claim is in both."""
    chance = random.Random(seed)
    claims = sorted({pair.claim for pair in pairs})
    chance.shuffle(claims)
    supporting = Counter(pair.claim for pair in pairs if pair.supported)
    spare, set_aside = supporting.total() - PER_CLASS, set()
    for claim in claims:
        spare -= supporting[claim]
        if spare < 0:
            break
        set_aside.add(claim)
    sample = []
    for supported in (True, False):
        left = [pair for pair in pairs if pair.supported == supported and pair.claim not in set_aside]
        sample += chance.sample(left, min(PER_CLASS, len(left)))
    chance.shuffle(sample)
    return [pair for pair in pairs if pair.claim in set_aside], sample


def edited_pairs() -> list[LabelledPair]:
    """Their stance is "true", or the kind of change that made them false."""
    passages = tomllib.loads(EDITS.read_text(encoding="utf-8"))["passage"]
    return [
        LabelledPair(claim, passage["text"], kind)
        for passage in passages
        for kind in passage
        if kind != "text"
        for claim in passage[kind]
    ]


def word_overlap(pair: LabelledPair) -> float:
    words = set(terms(pair.claim))
    return len(words.intersection(terms(pair.evidence))) / max(1, len(words))


def balanced_accuracy(pairs: Sequence[LabelledPair], passed: Sequence[bool]) -> float:
    results = list(zip(pairs, passed, strict=True))
    return fmean(
        fmean(said == truth for pair, said in results if pair.supported == truth) for truth in (True, False)
    )


def resampled(pairs: Sequence[LabelledPair], passed: Sequence[bool]) -> list[float]:
    """A bootstrap over claims, because the pairs of one claim are not independent."""
    by_claim = defaultdict(list)
    for pair, said in zip(pairs, passed, strict=True):
        by_claim[pair.claim].append((pair, said))
    chance, groups = random.Random(0), list(by_claim.values())
    draws = ([row for group in chance.choices(groups, k=len(groups)) for row in group] for _ in range(2000))
    return [balanced_accuracy([pair for pair, _ in rows], [said for _, said in rows]) for rows in draws]


def interval(scores: Sequence[float]) -> str:
    cuts = quantiles(scores, n=40)
    return f"(95% interval {cuts[0]:.3f} to {cuts[-1]:.3f})"


async def check(pairs: Sequence[LabelledPair], model: str | None, resume: Path | None) -> list[Claim]:
    unlimited = {"run_requests": sys.maxsize, "run_tokens": sys.maxsize, "run_cost": sys.maxsize}
    async with Crew.alone(load_settings().model_copy(update=unlimited), model=model) as crew:
        if resume:
            crew = replace(crew, journal=FileJournal(resume))
        choice = crew.models.for_role("fact_checker")
        await choice.prepare(lambda text, _: print(text, file=sys.stderr))
        drafts = [(pair.claim, [text_excerpt(pair.evidence)]) for pair in pairs]
        claims = await check_claims([by_value(*draft) for draft in drafts], judge_for(crew))
        if crew.failed_usage.requests:
            raise FootnoteError(f"{choice.name} did not judge every pair, so there is no score.")
        usage = crew.usage
        print(f"{choice.name}: {usage.requests} requests, {usage.output_tokens:,} output tokens")
        return claims


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds claims.jsonl")
    parser.add_argument("--model", help="any model name; by default the fact-checker's")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--resume", type=Path, help="a file that keeps the model's answers between runs")
    options = parser.parse_args()
    rows = map(json.loads, (options.data / "claims.jsonl").read_text(encoding="utf-8").splitlines())
    pairs = [
        LabelledPair(row["claim"], row["evidence"], row["stance"])
        for row in rows
        if row["stance"] in SUPPORTED
    ]
    tuning, sample = split(pairs, options.seed)
    asked = sample + edited_pairs()

    started = time.monotonic()
    try:
        claims = asyncio.run(check(asked, options.model, options.resume))
    except FootnoteError as error:
        sys.exit(str(error))
    print(f"{len(asked)} pairs, {len(sample)} of them sampled, in {time.monotonic() - started:.0f} s")
    verdicts: defaultdict[str, Counter[str | None]] = defaultdict(Counter)
    for pair, claim in zip(asked, claims, strict=True):
        verdicts[pair.stance][claim.verdict] += 1
    for stance, counts in verdicts.items():
        print(f"  {stance}: " + ", ".join(f"{n} {verdict}" for verdict, n in counts.most_common()))

    fitted = tuning if len({pair.supported for pair in tuning}) == 2 else sample
    shares = [word_overlap(pair) for pair in fitted]
    cut = max(sorted(set(shares)), key=lambda at: balanced_accuracy(fitted, [s >= at for s in shares]))
    verified = [claim.verdict == "verified" for claim in claims[: len(sample)]]
    overlapping = [word_overlap(pair) >= cut for pair in sample]
    ours, theirs = resampled(sample, verified), resampled(sample, overlapping)
    score, baseline = balanced_accuracy(sample, verified), balanced_accuracy(sample, overlapping)
    print(f"Claim check: balanced accuracy {score:.3f} {interval(ours)}")
    print(f"Word overlap of {cut:.2f} or more: {baseline:.3f} {interval(theirs)}")
    print(
        f"Difference: {score - baseline:+.3f} {interval([a - b for a, b in zip(ours, theirs, strict=True)])}"
    )


if __name__ == "__main__":
    main()
