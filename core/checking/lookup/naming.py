"""How well a figure's words name a row: the part of the evidence that its value has no say in."""

import re
from collections.abc import Iterable
from functools import cache

from core.checking.lookup.entries import Row
from core.checking.lookup.index import FactIndex
from core.checking.lookup.mentions import Mention
from core.checking.lookup.words import Words, phrases_of, words_of

Features = dict[str, float]

_PROPER = re.compile(r"(?<=[a-z] )[A-Z][a-z]+|[A-Z]\w+(?=['’]s?\s| [A-Z][a-z]| [a-z]+ed [a-z])")
_ADJUSTED = words_of("adjusted organic constant")
_SHARE_COUNTS = words_of("basic diluted")
_EXCLUDING = words_of("excluding")


class Naming:
    def __init__(self, mention: Mention, index: FactIndex) -> None:
        self._mention, self._names, self._mass = mention, index.names, index.mass
        self._wanted = mention.subject & index.known or mention.wider & index.known
        self._own, self._labels = mention.own & index.known, self._wanted & index.in_labels
        self._phrases = phrases_of(mention.clause.subject)
        proper = _PROPER.findall(mention.clause.wider)
        self._proper = index.names.words(" ".join(filter(index.names.is_strange, proper))) - index.known
        # A name that the passages have, though beside no number, is what they are about.
        familiar = index.names.words(" ".join(proper)) - self._proper - index.known
        self._subject, self._wider, self._sentence = (
            words - familiar for words in (mention.subject, mention.wider, mention.sentence)
        )
        self.rough, self.features = cache(self._rough), cache(self._features)
        self._scope = cache(self._scope_features)

    def _share(self, words: Words, within: Words) -> float:
        common = words & within
        return self._mass(common) / self._mass(words) if common else 0

    def _weight(self, words: Words) -> float:
        return min(self._mass(words), 2) / 2

    def _rough(self, row: Row) -> float:
        """From about 0 to 3: enough to choose which rows are worth scoring."""
        mention, share = self._mention, self._share
        named = 0.5 * sum(
            share(row.name, words) for words in (mention.subject, mention.wider, mention.context)
        )
        explained = share(self._wanted, row.name | row.beside) + 0.3 * share(self._wanted, row.around)
        scope = self._scope(row.fact.scope)
        fit = 0.4 * scope["scope named"] + 0.4 * scope["scope of the text"] - 0.4 * scope["scope unnamed"]
        fit -= 0.4 * self._weight(row.column - mention.context) + 0.1 * (row.form == "prose")
        return named + explained + fit + 0.15 * row.in_statement

    def fully_named(self, rows: Iterable[Row]) -> list[Row]:
        """The rows that the sentence gives most of the name of: the best for each name, then the next."""
        names: dict[Words, list[Row]] = {}
        shares = {
            row: share for row in rows if (share := self._share(row.name, self._mention.sentence)) > 0.4
        }
        for row in sorted(shares, key=lambda row: -self.rough(row) - 2 * shares[row]):
            names.setdefault(row.name, []).append(row)
        return [alike[n] for n in range(3) for alike in list(names.values())[:4] if n < len(alike)]

    def place_of(self, row: Row) -> int:
        """How far into the sentence the row is named. One from the sentence before comes first."""
        words = [word for phrase in phrases_of(self._mention.text) for word in phrase]
        places = [n for n, word in enumerate(words) if word & row.name]
        return max(places, key=lambda n: self._mass(words[n] & row.name), default=-1)

    def _features(self, row: Row) -> Features:
        return self.explained_by(row) | self._words(row) | self._scope(row.fact.scope) | self._basis(row)

    def explained_by(self, *rows: Row) -> Features:
        """How many of the figure's own words the rows account for."""
        name = frozenset().union(*(row.name for row in rows))
        beside = name.union(*(row.beside for row in rows))
        around = beside.union(*(row.around for row in rows))
        mention, share = self._mention, self._share
        return {
            "words in its name": share(self._wanted, name),
            "words beside it": share(self._wanted, beside),
            "words around it": share(self._wanted, around),
            "wider words beside it": share(self._wider, beside),
            "label words in its name": share(self._labels, name),
            "label words beside it": share(self._labels, beside),
            "label words left over": self._weight(self._labels - around),
            "own words left over": self._weight(self._own - around),
            "modifiers left over": self._weight(self._modifiers(name) - around - self._names.of_companies),
            "names left over": bool(self._proper - around),
            "unknown words": min(len(self._subject - self._wanted - around), 3) / 3,
            "weight of shared words": min(self._mass(mention.wider & beside), 3) / 2,
            "no shared word": not mention.wider & beside,
            "sentence around it": share(self._sentence, around),
        }

    def _modifiers(self, name: Words) -> Words:
        """The words that stand straight before the name in the claim, as "deferred" before "revenue"."""
        found: Words = frozenset()
        for phrase in self._phrases:
            last = max((n for n, words in enumerate(phrase) if words & name), default=0)
            found = found.union(*phrase[:last])
        return found & self._mention.subject

    def _words(self, row: Row) -> Features:
        mention, share = self._mention, self._share
        return {
            "name in own words": share(row.name, mention.own),
            "name in subject": share(row.name, mention.subject),
            "name in clause": share(row.name, mention.wider),
            "name in sentence": share(row.name, mention.sentence),
            "name in context": share(row.name, mention.context),
            "whole name": bool(row.name) and row.name <= mention.subject,
            "exact name": bool(row.name)
            and row.name <= mention.subject
            and self._labels <= row.name | row.beside,
            "name left over": self._weight(row.name - mention.context),
            "column left over": self._weight(row.column - mention.context),
            "headings in context": self._weight(
                (row.beside | row.around) & (mention.context - mention.wider)
            ),
            "its sentence restated": share(row.around, mention.sentence) if row.form == "prose" else 0,
            "same line item": bool(row.items & mention.items),
            "other line item": bool(row.items and mention.items and not row.items & mention.items),
            "in a statement": row.in_statement,
            "prose": row.form == "prose",
            "measure": row.form == "measure",
        }

    def _scope_features(self, name: str | None) -> Features:
        scope, (own, last, over) = self._names.of_scope(name), self._mention.scopes
        before = over if last is None else last
        inherited = before if own is None else None

        def suits(wanted: Words | None) -> bool:
            return bool(wanted and scope and (wanted <= scope or scope <= wanted))

        is_named = suits(own) or self._share(scope, self._mention.wider) > 0.6
        return {
            "scope named": is_named,
            "other scope named": bool(own and scope) and not is_named,
            "whole for a scope named": bool(own) and not scope,
            "scope for the whole named": own is not None and bool(scope) and not (own or is_named),
            "scope of the text": suits(inherited),
            "other scope of the text": bool(inherited) and not (suits(inherited) or is_named),
            "scope of the heading": suits(over) and own is None,
            "other scope of the heading": bool(over) and own is None and not (suits(over) or is_named),
            "scope unnamed": bool(scope)
            and not (is_named or scope & self._mention.sentence or suits(before) or suits(over)),
        }

    def _basis(self, row: Row) -> Features:
        said, ahead, basis = self._mention.basis, self._mention.looks_ahead, row.fact.basis
        is_guidance = basis == "guidance"
        is_adjusted = bool(
            _ADJUSTED & (row.name | row.column) if is_guidance else basis or _ADJUSTED & row.column
        )
        claimed = _SHARE_COUNTS & self._mention.subject
        counted = _SHARE_COUNTS & row.name or _SHARE_COUNTS & row.beside
        is_qualified = row.form == "cell" and not is_guidance and row.beside >= _EXCLUDING
        return {
            "basis named": bool(said) and is_adjusted,
            "reported for adjusted": bool(said) and not (is_adjusted or is_qualified),
            "adjusted for reported": said == "" and (is_adjusted or is_qualified),
            "basis unnamed": said is None and is_adjusted,
            "basic for diluted": len(counted) == len(claimed) == 1 and counted != claimed,
            "guidance named": is_guidance and ahead,
            "guidance unnamed": is_guidance and not ahead,
            "actual for guidance": ahead and not is_guidance,
        }
