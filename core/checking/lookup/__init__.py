"""Ties figures to facts with no model: by value first, with a small scorer to choose the fact that is meant.

docs/check-a-draft.md describes the method.
"""

from collections.abc import Sequence
from functools import lru_cache

from core.checking.lookup.clauses import LONGEST_SENTENCE
from core.checking.lookup.index import FactIndex
from core.checking.lookup.outcomes import Asked, tie_for, unread
from core.checking.lookup.reader import Reader
from core.checking.lookup.shown_working import with_working
from core.schemas.claims import Tie
from core.schemas.evidence import Excerpt

__all__ = ["ties_by_value"]


def ties_by_value(text: str, excerpts: Sequence[Excerpt]) -> list[Tie]:
    """One tie for each of `figures_in(text)`, in order."""
    if len(text) > LONGEST_SENTENCE:
        return unread(text)
    (lookups,) = Reader(_index(tuple(excerpts))).read([text])
    figures = [Asked(lookup.mention, lookup.options()) for lookup in lookups]
    return with_working(text, figures, [tie_for(*asked) for asked in figures], {})


_index = lru_cache(maxsize=64)(FactIndex)
