"""What a team is: its agents, and the graph of who consults or hands off to whom."""

from collections.abc import Collection, Iterable
from difflib import get_close_matches
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, model_validator

from core.schemas.errors import FootnoteError

TOOLS = (
    "search",
    "outline",
    "read_file",
    "statement_lines",
    "compare_files",
    "read_page",
    "company_financials",
    "company_filings",
    "country_indicator",
    "exchange_rate",
    "weather",
    "search_papers",
    "extract_figures",
    "calculate",
    "query_tables",
)
NOBODY = "nobody"
"""Whom the final agent hands off to when the work is done."""

Name = Annotated[str, StringConstraints(min_length=1, max_length=60, pattern=r"^[^\p{Cc}\p{Zl}\p{Zp}]*$")]
Line = Annotated[str, StringConstraints(max_length=400)]
Carried = Literal["always", "never", "choice"]
Ending = Literal["report", "answer", "ruling"]


class FaultyTeam(FootnoteError):
    """A definition that cannot run. The message names the place."""

    fault = "team"


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", str_strip_whitespace=True)


class Member(_Part):
    """One agent of a team."""

    name: Name
    instructions: str = Field(min_length=1, max_length=6000)
    description: Line = ""
    """What its colleagues are told about it."""
    focus: Line = ""
    """Its subject, which code adds to the question when it searches for the agent's first passages."""
    model: Line | None = None
    tools: tuple[str, ...] = ()
    optional_tools: tuple[str, ...] = ()
    """Offered when the model can call tools, and done without when it cannot."""
    consults: tuple[str, ...] = ()
    hands_off_to: tuple[str, ...] = ()
    memories: dict[str, Literal["read", "read-write"]] = Field(default_factory=dict)
    turns: int | None = Field(default=None, ge=1)
    """How often it may hold the work. After that nobody can hand off to it."""
    side: Literal["for", "against"] | None = None
    """What it argues, in a team that ends in a ruling."""


class HandOff(_Part):
    """What a hand-off carries. With "choice", the agent that hands off decides."""

    conversation: Carried = "always"
    thinking: Carried = "never"
    note: Carried = "choice"


class Limits(_Part):
    hand_offs: int = Field(default=10, ge=0, le=100)
    depth: int = Field(default=3, ge=1, le=10)


class Team(_Part):
    name: Name
    description: Line = ""
    agents: tuple[Member, ...] = Field(min_length=1, max_length=20)
    shape: Literal["pipeline", "star", "mesh", "custom"] = "custom"
    """Links that are added to those the agents list themselves."""
    first: str | None = None
    final: str | None = None
    ends_in: Ending = "report"
    tell_shape: bool = True
    memories: dict[Name, Line] = Field(default_factory=dict, max_length=20)
    """Each shared memory's name, and what it is for."""
    hand_off: HandOff = HandOff()
    limits: Limits = Limits()

    @property
    def names(self) -> list[str]:
        return [member.name for member in self.agents]

    @property
    def first_agent(self) -> str:
        return self.first or self.names[0]

    @property
    def final_agent(self) -> str:
        return self.final or (self.first_agent if self.shape == "star" else self.names[-1])

    def member(self, name: str) -> Member:
        return self.agents[self.names.index(name)]

    def role(self, name: str) -> Literal["writer", "researcher"]:
        """Whose model an agent gets if it names none."""
        return "writer" if name == self.final_agent else "researcher"

    def consults(self, name: str) -> tuple[str, ...]:
        added = []
        if self.shape == "mesh":
            added = self.names
        elif self.shape == "star" and name == self.first_agent:
            added = [other for other in self.names if other != self.final_agent]
        return _others(name, added, self.member(name).consults)

    def hands_off_to(self, name: str) -> tuple[str, ...]:
        added = []
        if self.shape == "mesh":
            added = self.names
        elif self.shape == "pipeline":
            added = self.names[self.names.index(name) + 1 :][:1]
        elif self.shape == "star" and name == self.first_agent:
            added = [self.final_agent]
        return _others(name, added, self.member(name).hands_off_to)

    @model_validator(mode="after")
    def _can_run(self) -> Self:
        # The graph can only be walked once every name in it is known.
        if faults := [*self._wrong_names()] or [*self._dead_ends(), *self._missing_sides()]:
            raise refusal(faults)
        return self

    def _wrong_names(self) -> Iterable[str]:
        for key, name in (("first", self.first), ("final", self.final)):
            yield from unknown(key, "agent", [name] if name else [], self.names)
        for number, member in enumerate(self.agents):
            place = f'Agent "{member.name}"'
            if member.name in self.names[:number]:
                yield f"{place}: two agents have this name."
            if member.name == NOBODY:
                yield f"{place}: this name is reserved."
            for key, links in (("consults", member.consults), ("hands_off_to", member.hands_off_to)):
                yield from unknown(f"{place}, {key}", "agent", links, self.names)
                if member.name in links:
                    yield f"{place}, {key}: an agent cannot name itself."
            yield from unknown(f"{place}, tools", "tool", member.tools, TOOLS)
            yield from unknown(f"{place}, optional_tools", "tool", member.optional_tools, TOOLS)
            yield from unknown(f"{place}, memories", "memory", member.memories, self.memories)

    def _dead_ends(self) -> Iterable[str]:
        first, final = self.first_agent, self.final_agent
        if final not in self._reached_from(first):
            yield (
                f'final: no chain of hand-offs leads from "{first}" to the final agent "{final}". '
                "Add hands_off_to, or set a shape."
            )
            return
        for name in self._reached_from(first):
            if final not in self._reached_from(name):
                yield f'Agent "{name}", hands_off_to: work handed to it can never reach "{final}".'

    def _reached_from(self, start: str) -> list[str]:
        reached = [start]
        for name in reached:
            reached += [other for other in self.hands_off_to(name) if other not in reached]
        return reached

    def _missing_sides(self) -> Iterable[str]:
        for side in ("for", "against") if self.ends_in == "ruling" else ():
            if all(member.side != side for member in self.agents):
                yield f'ends_in: a ruling needs an agent with side = "{side}".'


def _others(name: str, *lists: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(other for names in lists for other in names if other != name))


def unknown(place: str, kind: str, names: Iterable[str], known: Collection[str]) -> list[str]:
    """A line for each name that is not known, with the likeliest one that was meant."""
    return [
        f'{place}: there is no {kind} "{name[:60]}". {_advice(name[:60], known)}'
        for name in names
        if name not in known
    ]


def _advice(name: str, known: Collection[str]) -> str:
    spellings = {other.casefold(): other for other in known}
    if close := get_close_matches(name.casefold(), spellings, n=1):
        return f'Did you mean "{spellings[close[0]]}"?'
    return f"Choose from: {', '.join(known)}." if known else "The team declares none."


def refusal(faults: Iterable[str]) -> FaultyTeam:
    return FaultyTeam(" ".join(["The team cannot run.", *list(dict.fromkeys(faults))[:8]]))
