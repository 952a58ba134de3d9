"""What a team was asked, and what happened when it met."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from core.agents.statements import distinct, plain, take
from core.checking.references import Cited
from core.evidence.ledger import Handout
from core.schemas.claims import Ruling
from core.schemas.events import Usage
from core.schemas.evidence import Excerpt
from core.teams.definition import Member
from core.teams.replies import Reply


@dataclass(frozen=True)
class Agenda:
    question: str
    evidence: Sequence[Excerpt] = ()
    """Passages for the question as a whole."""
    earlier: Sequence[Cited] = ()
    """The claims of the report that the team is to work on."""
    positions: Mapping[str, Sequence[Cited]] = field(default_factory=dict)
    """In a debate, what each side starts from."""
    focus: Sequence[str] = ()
    house_style: str = ""


@dataclass(frozen=True)
class Contribution:
    """An agent's reply, with its labels resolved to passages. Nothing here is checked yet."""

    findings: Sequence[Cited] = ()
    sections: Mapping[str, Sequence[Cited]] = field(default_factory=dict)
    recommendations: Sequence[Cited] = ()
    gaps: Sequence[str] = ()
    ruling: Ruling = "open"
    reason: str = ""

    @classmethod
    def of(cls, reply: Reply, handout: Handout, *, cited: bool) -> "Contribution":
        if not cited:
            text = "\n".join(map(plain, reply.answer.splitlines())).strip()
            return cls([Cited(text, ())] if text else [])
        sections: dict[str, list[Cited]] = {}
        for part in reply.sections:
            sections.setdefault(plain(part.heading) or "Findings", []).extend(take(part.findings, handout))
        return cls(
            distinct(take([*reply.summary, *reply.findings], handout)),
            sections,
            [replace(advice, judgement=True) for advice in take(reply.recommendations, handout)],
            [plain(gap) for gap in reply.gaps if plain(gap)],
            reply.ruling,
            plain(reply.reason),
        )

    @property
    def statements(self) -> list[Cited]:
        return distinct([*self.findings, *(cited for part in self.sections.values() for cited in part)])


@dataclass
class Turn:
    """One agent run: the agent holds the work, or answers a colleague who does."""

    member: Member
    step: str
    heard: Sequence["Turn"] = ()
    """The conversation that reached it."""
    note: str = ""
    thinking: str = ""
    """Like `note`, from the agent that handed off to it."""
    askers: tuple[str, ...] = ()
    """Who waits for its answer, the one that asked last."""
    asked: str = ""
    corrections: Sequence[str] = ()
    consulted: dict[str, "Turn"] = field(default_factory=dict)
    said: Contribution = field(default_factory=Contribution)

    def with_consulted(self) -> Iterator["Turn"]:
        """In the order they spoke: its consultants, then itself."""
        for consultant in self.consulted.values():
            yield from consultant.with_consulted()
        yield self

    def path(self) -> Iterator[str]:
        yield self.member.name
        for consultant in self.consulted.values():
            yield from consultant.path()
            yield self.member.name


@dataclass(frozen=True)
class Minutes:
    turns: Sequence[Turn]
    """Consultations included."""
    output: Contribution | None
    """The final agent's result, if the team got that far."""
    final_agent: str
    """The agent that held the work last."""
    path: tuple[str, ...]
    usage: Mapping[str, Usage]
    memories: Mapping[str, Sequence[Cited]]
    setbacks: Sequence[str]
    """Why the team stopped early, and which consultations failed."""
