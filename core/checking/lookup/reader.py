"""Looks up claims in the order in which they are read, so that each has the context of those before."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from core.checking.lookup.candidates import Candidate
from core.checking.lookup.features import AT_ODDS, features
from core.checking.lookup.index import FactIndex
from core.checking.lookup.mentions import Context, Mention, mentions_in
from core.checking.lookup.naming import Features
from core.checking.lookup.outcomes import Option
from core.checking.lookup.scorer import Scorer, as_table, fitted
from core.checking.lookup.search import Anchors, Search, neighbours, searches

_CLAIMS_REMEMBERED = 6
_AMOUNT = re.compile(r"[$€£]?\d[\d,]*(?:\.\d+)?(?: \w+illion)?")
_FIGURES_REMEMBERED = 3


@dataclass(frozen=True, eq=False)
class Lookup:
    """One figure's candidates, ready to be scored."""

    search: Search
    features: Sequence[Features]

    @property
    def mention(self) -> Mention:
        return self.search.mention

    def options(self, scorer: Scorer | None = None) -> list[Option]:
        """The likeliest first."""
        scorer = scorer or fitted()
        chances = scorer.probabilities(as_table(self.features, scorer.names)).tolist()
        results = self.search.results.items()
        found = [
            Option(candidate, result, chance, candidate.kind != "span" and any(map(its.get, AT_ODDS)))
            for (candidate, result), chance, its in zip(results, chances, self.features, strict=False)
        ]
        measures = [one.candidate for one in found if self._is_named_measure(one.candidate)]
        found = [
            one._replace(is_at_odds=True)
            if self._is_displaced(one) or _inverts(one.candidate, measures)
            else one
            for one in found
        ]
        if quoted := next(filter(self._is_quoted, found), None):
            return [quoted._replace(probability=1)]
        return sorted(found, key=lambda option: -option.probability)

    def _is_named_measure(self, candidate: Candidate) -> bool:
        row = candidate.entry.row
        return candidate.kind == "level" and row.form == "measure" and row.name <= self.mention.subject

    def _is_displaced(self, option: Option) -> bool:
        """The claim repeats the source's sentence, but has this number in another's place."""
        entry, mention = option.candidate.entry, self.mention
        if option.result != "agrees" or option.candidate.kind != "level" or entry.clause is None:
            return False
        ours = _around(mention.text, mention.figure.start)
        theirs = _around(entry.row.title, entry.clause.stated.quantity.start)
        return ours != theirs and "".join(ours) == "".join(theirs)

    def _is_quoted(self, option: Option) -> bool:
        """A claim that repeats the source's sentence about the whole company leaves nothing to weigh."""
        entry, mention = option.candidate.entry, self.mention
        in_place = entry.clause is not None and entry.clause.stated.quantity.start == mention.figure.start
        is_plain = option.candidate.kind == "level" and not (option.is_at_odds or entry.row.fact.scope)
        return option.result == "agrees" and is_plain and in_place and entry.row.title == mention.text


def _inverts(candidate: Candidate, measures: Sequence[Candidate]) -> bool:
    """Whether it is one of the ratios upside down."""
    return candidate.kind == "ratio" and any(
        math.isclose(candidate.quantity.value * measure.quantity.value, 1) for measure in measures
    )


def _around(text: str, place: int) -> tuple[str, str]:
    """The words before and after a place, without the amounts."""
    return _AMOUNT.sub("", text[:place]), _AMOUNT.sub("", text[place:])


@dataclass
class Reader:
    index: FactIndex
    context: Context = field(default_factory=Context)
    recent: tuple[Anchors, ...] = ()

    def read(self, claims: Sequence[str], headings: tuple[str, ...] = ()) -> list[list[Lookup]]:
        """For each claim, a lookup for each figure. The claims are one sentence, or the cells of one row."""
        if headings != self.context.headings:
            named = (self.index.names.companies(heading) for heading in reversed(headings))
            self.context = Context(headings, (), next(filter(None, named), self.context.companies))
            self.recent = ()
        mentions = [mentions_in(claim, self.context, self.index) for claim in claims]
        found = searches([mention for some in mentions for mention in some], self.index, self.recent)
        lookups = iter(
            Lookup(search, features(search, neighbours(found, n), self.recent, self.index))
            for n, search in enumerate(found)
        )
        result = [[next(lookups) for _ in some] for some in mentions]
        text = " ".join(claims)
        self.recent = (*self.recent, *(search.anchors for search in found))[-_FIGURES_REMEMBERED:]
        self.context = replace(
            self.context,
            before=(*self.context.before, text)[-_CLAIMS_REMEMBERED:] if len(claims) == 1 else (),
            companies=self.index.names.companies(text) or self.context.companies,
        )
        return result
