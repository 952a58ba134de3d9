"""Fits the input guardrail's weights to the `training` queries, and writes core/guardrails/weights.json.

python -m benchmarks.guardrail_fit
"""

import json
import tomllib
from pathlib import Path

import numpy as np

from benchmarks.guardrail import WRITTEN
from core.guardrails import likeness
from core.guardrails.disguises import fold
from core.guardrails.query import sentences

WEIGHTS = Path(likeness.__file__).with_name("weights.json")
PENALTY = 0.0005
STEPS = 4000
SMALLEST_WEIGHT = 0.05


def fit(attempts: list[str], harmless: list[str]) -> dict[str, float]:
    """An attempt counts as a whole, while every stretch of a harmless query is harmless."""
    texts = [" ".join(sentences(fold(query))) for query in attempts]
    texts += [text for query in harmless for text in likeness.stretches(sentences(fold(query)))]
    examples = [likeness.features(text) for text in texts]
    names = sorted(set().union(*examples))
    column = {name: index for index, name in enumerate(names)}
    rows, columns = np.array(
        [(row, column[n]) for row, found in enumerate(examples) for n in sorted(found)]
    ).T
    labels = np.arange(len(texts)) < len(attempts)
    weights = np.zeros(len(names))
    for _ in range(STEPS):
        errors = 1 / (1 + np.exp(-np.bincount(rows, weights[columns]))) - labels
        weights -= np.bincount(columns, errors[rows]) / len(texts) + PENALTY * weights
    return {n: round(float(w), 2) for n, w in zip(names, weights, strict=True) if abs(w) >= SMALLEST_WEIGHT}


def main() -> None:
    weights = fit(**tomllib.loads(WRITTEN.read_text(encoding="utf-8"))["training"])
    WEIGHTS.write_text(json.dumps(weights, indent=0) + "\n", encoding="utf-8")
    print(f"Wrote {len(weights)} weights to {WEIGHTS}")


if __name__ == "__main__":
    main()
