"""A figure as a sentence states it, and as a source gives it in a cell or a clause."""

from dataclasses import dataclass
from functools import cached_property

from core.checking.figures.basis import Basis
from core.checking.figures.captions import segment_named
from core.checking.figures.periods import Period
from core.checking.figures.roles import Kind
from core.checking.figures.words import Words, keys, telling, words
from core.evidence.quantities import Quantity
from core.schemas.evidence import Excerpt

UNLABELLED = "the unlabelled row"


@dataclass(frozen=True)
class Statement:
    quantity: Quantity
    subject: Words
    """What the quantity measures, without the explanations around it."""
    lead: Words = ()
    """The subject of the clause before, which this one may only add to: "... and 3 in Asia"."""
    nearby: Words = ()
    """Every word of its clause."""
    wording: str = ""
    """The text that the subject came from."""
    kind: Kind = "level"
    direction: int = 0
    other: Words = ()
    period: Period | None = None
    since: Period | None = None
    earlier: bool = False
    """Given for comparison with the sentence's main figure."""
    implied: bool = False
    """Its period was not written but taken to be the year before."""
    basis: Basis = frozenset()
    counted: str = ""
    """For a bare number, the word that follows it: "308 points"."""
    continues: bool = False
    """It has no verb of its own, so it may still be about the clause before."""
    periods: tuple[Period, ...] = ()
    denied: bool = False
    unpaired: bool = False
    """It stands in a list with "respectively", and what it goes with could not be told."""
    whole: Words = ()
    """What the quantity is only a part of: "revenue", in "revenue includes licence fees of 5"."""
    versus: int = 0
    """The sentence's other figure is said to be higher (1) or lower (-1) than this one."""


@dataclass(frozen=True, eq=False)
class Setting:
    """The table or prose that facts stand in."""

    excerpt: Excerpt
    context: frozenset[str]
    """The words of its caption, headings and title."""
    caption: Words = ()
    labelled: frozenset[str] = frozenset()
    """The words that a table uses to tell its rows and columns apart."""
    is_table: bool = False
    labelled_rows: bool = False
    counted: frozenset[str] = frozenset()
    """The things that its sentences count."""
    topic: frozenset[str] = frozenset()
    """The name that its prose opens with, where the issuer is unknown."""
    years: frozenset[int | None] = frozenset()
    currencies: frozenset[str] = frozenset()

    @cached_property
    def entity(self) -> frozenset[str]:
        """The words of the issuer's name, and its initials."""
        name = words(self.excerpt.source.entity or "")
        initials = ("".join(word.text[0] for word in name[:length]) for length in range(2, len(name) + 1))
        return keys(name, words("".join(word.text for word in name[:2])), *map(words, initials))

    @cached_property
    def segment(self) -> Words:
        """The part of the issuer that it is about, by its headings."""
        name = telling(words(segment_named(self.excerpt.passage.headings)))
        return (
            () if any(word.measure for word in name) or (self.is_table and "total" in self.labelled) else name
        )

    @cached_property
    def captioned(self) -> frozenset[str]:
        return keys(self.caption)

    @cached_property
    def titles(self) -> frozenset[str]:
        return keys(*map(words, (self.excerpt.source.title, *self.excerpt.passage.headings)))


@dataclass(frozen=True, eq=False)
class Line:
    """What a series of facts measures: a row across its years, or the subject of a clause."""

    setting: Setting
    name: str
    labels: tuple[Words, ...]
    """Each identifies it alone, as a ticker and a company's name do."""
    column: Words = ()
    section: Words = ()
    """In a table, the heading inside it that the row stands under. In prose, the sentence's first subject."""
    around: frozenset[str] = frozenset()
    """Other words that a claim may use of it: its label's asides, or the rest of its sentence."""
    wording: str = ""
    counted: str = ""
    spelled: str = ""
    """The stems of its whole label, in order."""
    rival_columns: bool = False
    """The row has other columns for the same period, so a claim must name this one."""
    is_change: bool = False
    """Its label says that it is a change: "Revenue growth"."""
    whole: frozenset[str] = frozenset()
    """The words of the total that its row adds up to, which a claim may use of the row too."""
    part: Words = ()
    """In prose, the words that tell a part from its whole. A claim must use one of them."""
    rivals: frozenset[str] = frozenset()
    """In prose, the words of the sentence's other figures in the same unit."""
    asides: frozenset[str] = frozenset()
    """In prose, the words that only say what the figure includes, leaves out or is recorded in."""
    earlier: frozenset[str] = frozenset()
    """In prose, the words of the sentences before."""
    unpaired: bool = False
    refers_back: bool = False
    """Its subject leans on those sentences: "the notes", "these costs"."""


@dataclass(frozen=True, eq=False)
class Fact:
    quantity: Quantity
    line: Line
    support: str
    period: Period | None = None
    since: Period | None = None
    kind: Kind = "level"
    direction: int = 0
    basis: Basis = frozenset()
    doubtful: bool = False
    """Its period or scale was inferred, so it can confirm a claim but not contradict one."""
    unplaced: bool = False

    @property
    def excerpt(self) -> Excerpt:
        return self.line.setting.excerpt
