"""The ledger holds all that a run may cite or open. Models only ever name its entries by label."""

import re
from collections.abc import Iterable, Sequence

from core.evidence.grids import grid_of
from core.evidence.statement_pages import primary_statements
from core.evidence.terms import terms
from core.schemas.evidence import Document, Excerpt, Passage, page_name
from core.schemas.journal import Journal


def _label_number(label: str) -> int:
    found = re.fullmatch(r"\W*[A-Za-z]?(\d{1,5})\W*", label)
    return int(found[1]) if found else 0


def _passage_numbers(label: str) -> list[str]:
    """Models write "P1", "[p1]", "passage 1", "P1 and P2", "P1 (page 4)" or a bare "1, 2"."""
    named = re.findall(r"(?i)\b(?:p|passage)[ _-]?(\d{1,5})\b", label)
    return named or ([] if re.search(r"[^\W\d]", label) else re.findall(r"\b\d{1,5}\b", label))


class Ledger:
    def __init__(
        self, journal: Journal, earlier: Iterable[Excerpt] = (), files: Iterable[Document] = ()
    ) -> None:
        self._files = {file.source.id: file for file in files}
        self._statements: dict[str, list[Excerpt]] = {}
        self._journal = journal
        self._excerpts = {excerpt.passage.id: excerpt for excerpt in earlier}
        self._addresses: list[str] = []
        self._address_numbers: dict[str, int] = {}

    def add(self, excerpts: Iterable[Excerpt]) -> None:
        new = {e.passage.id: e for e in excerpts if e.passage.id not in self._excerpts}
        self._excerpts.update(new)
        self._journal.keep(new.values())

    def get(self, passage_ids: Iterable[str]) -> list[Excerpt]:
        return [self._excerpts[id_] for id_ in dict.fromkeys(passage_ids) if id_ in self._excerpts]

    def statements(self, source_id: str) -> list[Excerpt]:
        """The primary financial statements of an uploaded filing."""
        if source_id not in self._statements and (file := self._files.get(source_id)):
            places = [n for at in primary_statements(file.passages).values() for n in at]
            self._statements[source_id] = [
                Excerpt(passage=file.passages[n], source=file.source) for n in places
            ]
        return self._statements.get(source_id, [])

    def allow(self, url: str) -> str:
        """Label an address that came from the user, a search result or a page's links."""
        if url not in self._address_numbers:
            self._addresses.append(url)
            self._address_numbers[url] = len(self._addresses)
        return f"A{self._address_numbers[url]}"

    def address(self, label: str) -> str | None:
        """A model can pick an address but not spell one, so it cannot smuggle data out in it."""
        number = _label_number(label)
        return self._addresses[number - 1] if 0 < number <= len(self._addresses) else None


class Handout:
    """The passages that one agent was shown, labelled P1, P2 and so on. It can cite no others."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self.passage_ids: list[str] = []

    @property
    def excerpts(self) -> list[Excerpt]:
        return self._ledger.get(self.passage_ids)

    def label(self, excerpt: Excerpt) -> str:
        if excerpt.passage.id not in self.passage_ids:
            self._ledger.add([excerpt])
            self.passage_ids.append(excerpt.passage.id)
        return f"P{self.passage_ids.index(excerpt.passage.id) + 1}"

    def labels(self, passage_ids: Iterable[str]) -> list[str]:
        return [self.label(excerpt) for excerpt in self._ledger.get(passage_ids)]

    def show(self, excerpts: Iterable[Excerpt], room: int) -> str:
        """Set out the passages, best first, as far as `room` characters allow."""
        shown: list[str] = []
        for excerpt in excerpts:
            content = re.sub(r"(?i)<(?=\s*/?\s*passage)", "‹", _with_addresses(excerpt.passage))
            origin = _origin(excerpt)
            if shown and len(content) + len(origin) > room:
                continue
            shown.append(
                f'<passage id="{self.label(excerpt)}" from="{origin}">\n{content[:room]}\n</passage>'
            )
            room -= len(shown[-1])
        return "\n".join(shown)

    def resolve(self, labels: Iterable[str]) -> tuple[str, ...]:
        """Passage ids for the labels. A label that was never handed out names nothing."""
        numbers = (int(number) for label in labels for number in _passage_numbers(label))
        return tuple(
            dict.fromkeys(self.passage_ids[n - 1] for n in numbers if 0 < n <= len(self.passage_ids))
        )

    def passage_id(self, label: str) -> str:
        """Empty for a label that was never handed out."""
        return next(iter(self.resolve([label])), "")

    def closest(self, text: str) -> tuple[str, ...]:
        """The passage sharing most words with a sentence, for models too small to cite reliably."""
        words = set(terms(text))
        shared = {e.passage.id: len(words.intersection(terms(e.passage.content))) for e in self.excerpts}
        best = max(shared, key=shared.__getitem__, default=None)
        return (best,) if best and shared[best] else ()


def _with_addresses(passage: Passage) -> str:
    """A table's rows are r1, r2... and its columns c1, c2..., so that a writer can point at a cell."""
    grid = grid_of(passage) if passage.table else None
    if grid is None:
        return passage.content
    header = [grid.columns[0], *(f"c{n}: {column}" for n, column in enumerate(grid.columns[1:], 1))]
    rows = (" | ".join([f"r{n}", *row]).rstrip(" |") for n, row in enumerate(grid.rows, 1))
    return "\n".join([*grid.caption, " | ".join(["row", *header]), *rows])


def _origin(excerpt: Excerpt) -> str:
    source, passage = excerpt.source, excerpt.passage
    parts: Sequence[object] = (
        source.title,
        source.entity,
        source.published,
        page_name(source.title, passage.page),
        *(heading for heading in passage.headings[-3:] if heading.casefold() not in source.title.casefold()),
        passage.hidden and "hidden or struck out",
    )
    return re.sub(r'["<>\s]+', " ", ", ".join(str(part)[:90] for part in parts if part))
