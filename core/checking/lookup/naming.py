"""How well a figure's words name a row: the part of the evidence that its value has no say in."""

from collections.abc import Iterable

from core.checking.lookup.entries import Row
from core.checking.lookup.index import FactIndex
from core.checking.lookup.mentions import Mention
from core.checking.lookup.words import Words

Features = dict[str, float]


class Naming:
    def __init__(self, mention: Mention, index: FactIndex) -> None:
        self._mention, self._index = mention, index
        self._wanted = index.known(mention.subject) or index.known(mention.wider)
        self._labels = index.in_labels(self._wanted)
        self._features: dict[Row, Features] = {}
        self._rough: dict[Row, float] = {}

    def share(self, words: Words, within: Words) -> float:
        common = words & within
        return self._index.mass(common) / self._index.mass(words) if common else 0

    def rough(self, row: Row) -> float:
        """From about 0 to 3: enough to choose which rows are worth scoring."""
        if row not in self._rough:
            mention = self._mention
            named = self.share(row.name, mention.wider) + 0.5 * self.share(row.name, mention.context)
            explained = self.share(self._wanted, row.name | row.beside) + 0.3 * self.share(
                self._wanted, row.around
            )
            scope = self._scope(row)
            fit = 0.4 * scope["scope named"] + 0.3 * scope["scope of the text"] - 0.3 * scope["scope unnamed"]
            self._rough[row] = named + explained + fit + 0.15 * row.in_statement - 0.1 * (row.form == "prose")
        return self._rough[row]

    def covering(self, rows: Iterable[Row]) -> list[Row]:
        """The rows that the sentence names most fully, in turn for each name."""
        names: dict[Words, list[Row]] = {}
        for row in sorted(
            rows, key=lambda row: -self.rough(row) - 2 * self.share(row.name, self._mention.sentence)
        ):
            names.setdefault(row.name, []).append(row)
        return [alike[n] for n in range(3) for alike in list(names.values())[:5] if n < len(alike)]

    def features(self, row: Row) -> Features:
        if row not in self._features:
            self._features[row] = self._words(row) | self._scope(row) | self._basis(row)
        return self._features[row]

    def explained_by(self, *rows: Row) -> Features:
        """How many of the figure's own words the rows account for."""
        name = frozenset().union(*(row.name for row in rows))
        beside = name.union(*(row.beside for row in rows))
        around = beside.union(*(row.around for row in rows))
        mass, mention = self._index.mass, self._mention
        return {
            "words in its name": self.share(self._wanted, name),
            "words beside it": self.share(self._wanted, beside),
            "words around it": self.share(self._wanted, around),
            "label words beside it": self.share(self._labels, beside),
            "label words left over": min(mass(self._labels - around), 2) / 2,
            "own words left over": min(mass(self._index.known(mention.own) - around), 2) / 2,
            "unknown words": min(len(mention.subject - self._wanted - around), 3) / 3,
            "weight of shared words": min(mass(mention.wider & beside), 3) / 2,
            "sentence around it": self.share(mention.sentence, around),
        }

    def _words(self, row: Row) -> Features:
        mention, mass = self._mention, self._index.mass
        return self.explained_by(row) | {
            "name in own words": self.share(row.name, mention.own),
            "name in subject": self.share(row.name, mention.subject),
            "name in clause": self.share(row.name, mention.wider),
            "name in sentence": self.share(row.name, mention.sentence),
            "name in context": self.share(row.name, mention.context),
            "whole name": bool(row.name) and row.name <= mention.wider,
            "exact name": bool(row.name)
            and row.name == self._wanted - row.beside | (row.name & self._wanted),
            "name left over": min(mass(row.name - mention.context), 2) / 2,
            "column left over": min(mass(row.column - mention.context), 2) / 2,
            "headings in context": min(mass((row.beside | row.around) & (mention.context - mention.wider)), 2)
            / 2,
            "its sentence restated": self.share(row.around, mention.sentence) if row.form == "prose" else 0,
            "same line item": bool(row.items & mention.items),
            "other line item": bool(row.items and mention.items and not row.items & mention.items),
            "in a statement": row.in_statement,
            "prose": row.form == "prose",
            "measure": row.form == "measure",
        }

    def _scope(self, row: Row) -> Features:
        mention = self._mention
        scope = self._index.scopes.get(row.fact.scope or "", frozenset())
        words = row.name | row.beside

        def suits(wanted: Words | None) -> bool:
            return wanted is not None and (self.share(wanted, words) > 0.45 if wanted else not scope)

        inherited = mention.scope_before if mention.scope is None else None
        return {
            "scope named": bool(mention.scope) and suits(mention.scope),
            "other scope named": mention.scope is not None and not suits(mention.scope),
            "scope of the text": bool(inherited) and suits(inherited),
            "other scope of the text": bool(inherited) and not suits(inherited),
            "scope unnamed": bool(scope)
            and not (scope & mention.sentence or (inherited and suits(inherited))),
        }

    def _basis(self, row: Row) -> Features:
        mention, basis = self._mention, row.fact.basis
        is_adjusted, is_guidance = basis not in ("", "guidance"), basis == "guidance"
        return {
            "basis named": bool(mention.basis) and is_adjusted,
            "other basis named": mention.basis is not None
            and not is_guidance
            and bool(mention.basis) != is_adjusted,
            "basis unnamed": mention.basis is None and is_adjusted,
            "guidance named": is_guidance and (mention.looks_ahead or mention.heading_looks_ahead),
            "guidance unnamed": is_guidance and not (mention.looks_ahead or mention.heading_looks_ahead),
            "actual for guidance": not is_guidance and (mention.looks_ahead or mention.heading_looks_ahead),
        }
