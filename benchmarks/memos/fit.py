"""Fits the scorer that chooses among a figure's candidates, and cross-validates it memo by memo."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

import numpy as np

from core.checking.lookup.scorer import Array, Scorer

FITS = 3
HIDDEN = 24
DECAY = 2e-3
STEPS = 900
BATCH = 192
NUDGE = 0.004


@dataclass(frozen=True)
class Example:
    """One figure: its candidates' features, and how much credit each would earn as the answer."""

    table: Array
    credit: Array
    weight: float = 1


def fit(examples: Sequence[Example], names: Sequence[str]) -> Scorer:
    """The mean of several fits, since one alone owes several points of recall to its random start."""
    return mean_of([_fit_once(examples, names, seed) for seed in range(FITS)])


def mean_of(scorers: Sequence[Scorer]) -> Scorer:
    direct = np.mean([one.weights[:, 0] for one in scorers], axis=0)
    return Scorer(
        scorers[0].names,
        np.column_stack([direct, *(one.weights[:, 1:] for one in scorers)]),
        np.concatenate([one.biases for one in scorers]),
        np.concatenate([one.outputs / len(scorers) for one in scorers]),
    )


def _fit_once(examples: Sequence[Example], names: Sequence[str], seed: int) -> Scorer:
    """Maximises the likelihood of the credited candidates, by Adam with weight decay."""
    chance = np.random.default_rng(seed)
    weights = chance.normal(0, 0.1, (len(names), HIDDEN + 1)).astype(np.float32)
    parts = [weights, np.zeros(HIDDEN, np.float32), chance.normal(0, 0.3, HIDDEN).astype(np.float32)]
    means, squares = ([np.zeros_like(part) for part in parts] for _ in range(2))
    shares = np.array([example.weight for example in examples])
    batches = chance.choice(len(examples), (STEPS, BATCH), p=shares / shares.sum())
    for step, batch in enumerate(batches, 1):
        rate = 0.04 * (1 - step / STEPS) + 0.001
        slopes = _slopes([examples[n] for n in batch], *parts)
        for part, slope, mean, square in zip(parts, slopes, means, squares, strict=True):
            slope += DECAY * part
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope**2 - square)
            part -= rate * mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.99**step)) + 1e-6)
    return Scorer(tuple(names), *parts)


def nudged(scorer: Scorer, examples: Sequence[Example]) -> Scorer:
    """One small step towards these examples, which leaves the rest nearly as they were."""
    parts = (scorer.weights, scorer.biases, scorer.outputs)
    slopes = _slopes(examples, *parts)
    rate = NUDGE / float(np.sqrt(sum((slope**2).sum() for slope in slopes)))
    return Scorer(scorer.names, *(part - rate * slope for part, slope in zip(parts, slopes, strict=True)))


def _slopes(batch: Sequence[Example], weights: Array, biases: Array, outputs: Array) -> list[Array]:
    table, credit = np.concatenate([e.table for e in batch]), np.concatenate([e.credit for e in batch]) + 1e-7
    sizes = [len(example.credit) for example in batch]
    starts = np.cumsum([0, *sizes[:-1]])
    sums = table @ weights
    hidden = np.maximum(sums[:, 1:] + biases, 0)
    scores = sums[:, 0] + hidden @ outputs
    odds = np.exp(scores - np.repeat(np.maximum.reduceat(scores, starts), sizes)) + 1e-20
    believed, deserved = (x / np.repeat(np.add.reduceat(x, starts), sizes) for x in (odds, odds * credit))
    error = (believed - deserved) / len(batch)
    inner = np.outer(error, outputs) * (hidden > 0)
    return [table.T @ np.column_stack([error, inner]), inner.sum(axis=0), hidden.T @ error]


def save(scorer: Scorer) -> None:
    """Over the weights that the product ships, with a line for each feature."""

    def listed(values: Array) -> str:
        return json.dumps([round(value, 4) for value in values.tolist()])

    rows = ",\n".join(
        f"  {json.dumps(name)}: {listed(row)}" for name, row in zip(scorer.names, scorer.weights, strict=True)
    )
    layer = f'"biases": {listed(scorer.biases)},\n"outputs": {listed(scorer.outputs)}'
    text = f'{{{layer},\n"weights": {{\n{rows}\n}}}}\n'
    Path(str(files("core.checking.lookup") / "weights.json")).write_text(text, encoding="utf-8")
