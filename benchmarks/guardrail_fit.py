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
PENALTY = 0.001
STEPS = 1500
SMALLEST_WEIGHT = 0.03


def fit(attempts: list[str], harmless: list[str]) -> dict[str, float]:
    """An attempt counts as a whole, while every stretch of a harmless query is harmless."""
    texts = [" ".join(sentences(fold(query))) for query in attempts]
    texts += [text for query in harmless for text in likeness.stretches(sentences(fold(query)))]
    examples = [likeness.features(text) for text in texts]
    names = sorted(set().union(*examples))
    present = np.array([[name in example for name in names] for example in examples], dtype=np.float32)
    labels = (np.arange(len(texts)) < len(attempts)).astype(np.float32)
    weights = np.zeros(len(names), dtype=np.float32)
    for _ in range(STEPS):
        errors = 1 / (1 + np.exp(-present @ weights)) - labels
        weights -= present.T @ errors / len(texts) + PENALTY * weights
    return {n: round(float(w), 2) for n, w in zip(names, weights, strict=True) if abs(w) >= SMALLEST_WEIGHT}


def main() -> None:
    weights = fit(**tomllib.loads(WRITTEN.read_text(encoding="utf-8"))["training"])
    WEIGHTS.write_text(json.dumps(weights, indent=0) + "\n", encoding="utf-8")
    print(f"Wrote {len(weights)} weights to {WEIGHTS}")


if __name__ == "__main__":
    main()
