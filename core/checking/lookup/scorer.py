"""Turns candidates' features into probabilities. benchmarks/memos/fit.py fits the weights."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float32]


@dataclass(frozen=True)
class Scorer:
    """A weight for each feature, and one small hidden layer for what features mean together."""

    names: tuple[str, ...]
    weights: Array
    """A row for each feature: its own weight, then its weight in each hidden unit."""
    biases: Array
    outputs: Array

    def probabilities(self, table: Array) -> Array:
        """For each row of the table, how likely it is to be what the figure means."""
        sums = table @ self.weights
        scores = sums[:, 0] + np.maximum(sums[:, 1:] + self.biases, 0) @ self.outputs
        odds = np.exp(scores - scores.max())
        return np.asarray(odds / odds.sum(), np.float32)


def as_table(features: Sequence[Mapping[str, float]], names: Sequence[str]) -> Array:
    blank = dict.fromkeys(names, 0.0)
    return np.array([list({**blank, **found}.values())[: len(blank)] for found in features], np.float32)


@cache
def fitted() -> Scorer:
    stored = json.loads(files(__package__).joinpath("weights.json").read_text(encoding="utf-8"))
    arrays = (list(stored["weights"].values()), stored["biases"], stored["outputs"])
    return Scorer(tuple(stored["weights"]), *(np.array(array, np.float32) for array in arrays))
