"""The library's index: for each file and term, the passages that hold the term, with their BM25 weights.

Not the databases' own full-text search. The two would stem and rank differently, and SQLite's index keeps
the words of deleted rows.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from heapq import nlargest
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import sqlalchemy as sa
from numpy.typing import NDArray

from core.evidence.terms import terms
from core.schemas.evidence import Document, Passage
from core.schemas.library import LibraryFile, LibraryMatch
from core.store.columns import as_json
from core.store.tables import library, passages, postings

_HIT = np.dtype([("number", "<u4"), ("weight", "<f2")])
_K1, _B = 1.2, 0.6
_LONGEST_TERM = 60
_MOST_TERMS = 12
_REREAD = 100
"""So many of the best passages are read, to put those that have the words side by side first."""
_FEWEST_A_FILE = 3
_A_WORD = 1000
"""What each word that a passage holds adds to its score: more than all weights together."""


class FileIndex(NamedTuple):
    passages: list[str]
    hits: dict[str, bytes]


class _Candidate(NamedTuple):
    score: float
    file_id: str
    number: int


def index_of(document: Document) -> FileIndex:
    """Made apart from `save`, so that the database is not locked meanwhile."""
    counts = [Counter(terms(" ".join([*p.headings[-1:], p.content]))) for p in document.passages]
    usual = max(sum(count.total() for count in counts) / max(len(counts), 1), 1)
    hits = defaultdict(list)
    for number, count in enumerate(counts):
        damping = _K1 * (1 - _B + _B * count.total() / usual)
        for term, times in count.items():
            hits[term].append((number, times / (times + damping)))
    return FileIndex(
        [as_json(passage.model_copy(update={"grid": None})) for passage in document.passages],
        {term: np.array(found, _HIT).tobytes() for term, found in hits.items() if len(term) <= _LONGEST_TERM},
    )


def save(db: sa.Connection, file_id: str, index: FileIndex) -> None:
    _replace(db, passages, file_id, [{"number": n, "passage": json} for n, json in enumerate(index.passages)])
    _replace(
        db, postings, file_id, [{"term": term, "hits": hits} for term, hits in sorted(index.hits.items())]
    )


def _replace(db: sa.Connection, table: sa.Table, file_id: str, rows: Sequence[Mapping[str, object]]) -> None:
    db.execute(table.delete().where(table.c.file_id == file_id))
    if rows:
        db.execute(table.insert(), [{"file_id": file_id, **row} for row in rows])


def search(db: sa.Connection, files: Sequence[LibraryFile], words: str, top: int) -> list[LibraryMatch]:
    """The best passages that hold the most of the words. A file's company, form and year count too."""
    wanted = list(dict.fromkeys(terms(words)))[:_MOST_TERMS]
    by_id = {file.id: file for file in files}
    read = _passages(db, _candidates(db, by_id, wanted))
    ranked = sorted(read, key=lambda c: -(c.score % _A_WORD) * (1 + _side_by_side(wanted, read[c])))
    room = max(_FEWEST_A_FILE, top // max(len({candidate.file_id for candidate in ranked}), 1))
    shown: Counter[str] = Counter()
    matches = []
    for candidate in ranked:
        shown[candidate.file_id] += 1
        if shown[candidate.file_id] <= room:
            matches.append(LibraryMatch(file=by_id[candidate.file_id], passage=read[candidate]))
    return matches[:top]


def _candidates(
    db: sa.Connection, files: Mapping[str, LibraryFile], wanted: Sequence[str]
) -> list[_Candidate]:
    held: dict[str, dict[str, NDArray[np.void]]] = defaultdict(dict)
    frequency: Counter[str] = Counter()
    rows = db.execute(sa.select(postings).where(postings.c.file_id.in_(files), postings.c.term.in_(wanted)))
    for file_id, term, hits in rows.all():
        held[file_id][term] = np.frombuffer(hits, _HIT)
        frequency[term] += len(hits) // _HIT.itemsize
    total = db.scalar(sa.select(sa.func.sum(library.c.passages)).where(library.c.id.in_(files))) or 0
    rarity = {term: math.log(1 + total / count) for term, count in frequency.items()}
    scores = {file_id: _scores(files[file_id], hits, wanted, rarity) for file_id, hits in held.items()}
    best = np.sort(np.concatenate([np.zeros(1), *scores.values()]))[-_REREAD:]
    least = max(best[0], best[-1] // _A_WORD * _A_WORD, _A_WORD)
    found = (
        _Candidate(float(of_file[number]), file_id, number)
        for file_id, of_file in scores.items()
        for number in np.flatnonzero(of_file >= least).tolist()
    )
    return nlargest(_REREAD, found)


def _scores(
    file: LibraryFile,
    held: Mapping[str, NDArray[np.void]],
    wanted: Sequence[str],
    rarity: Mapping[str, float],
) -> NDArray[np.float64]:
    """By the passage's number; 0 for one that holds no word."""
    named = set(terms(f"{file.company} {file.form} {file.period_end.year if file.period_end else ''}"))
    implied = named.intersection(wanted) if set(wanted) - named else set()
    scores = np.zeros(max(int(hits["number"][-1]) for hits in held.values()) + 1)
    for term in sorted(held.keys() - implied):
        scores[held[term]["number"]] += _A_WORD + rarity[term] * held[term]["weight"].astype(float)
    return np.where(scores > 0, scores + _A_WORD * len(implied), 0)


def _passages(db: sa.Connection, candidates: Sequence[_Candidate]) -> dict[_Candidate, Passage]:
    by_place = {(candidate.file_id, candidate.number): candidate for candidate in candidates}
    places = ((passages.c.file_id == file_id) & (passages.c.number == number) for file_id, number in by_place)
    rows = db.execute(sa.select(passages).where(sa.or_(sa.false(), *places)).order_by(*passages.primary_key))
    return {by_place[row.file_id, row.number]: Passage.model_validate_json(row.passage) for row in rows}


def _side_by_side(wanted: Sequence[str], passage: Passage) -> float:
    """The share of the search's neighbouring words that are neighbours in the passage too."""
    pairs = set(pairwise(wanted))
    return len(pairs.intersection(pairwise(terms(passage.content)))) / max(len(pairs), 1)
