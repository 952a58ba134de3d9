"""What the agents of one run share."""

from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from core.agents.budget import Budget
from core.agents.trace import Lane
from core.evidence.ledger import Handout, Ledger
from core.evidence.library import Library
from core.models.choice import Models
from core.schemas.errors import ModelFailed
from core.schemas.events import Usage
from core.schemas.evidence import Excerpt
from core.schemas.journal import Journal, MemoryJournal
from core.schemas.record import Record
from core.settings import Role, Settings


class Step(Record):
    """A finished agent run, as the journal keeps it."""

    output: str
    passage_ids: tuple[str, ...] = ()
    """What its labels P1, P2... stood for."""
    agent: str
    role: Role
    model: str
    usage: Usage


@dataclass
class Crew:
    settings: Settings
    models: Models
    journal: Journal
    ledger: Ledger
    library: Library
    budget: Budget
    quota: str = ""
    """Tells a visitor's own rate limit from the operator's."""
    steps: dict[str, Step] = field(default_factory=dict)
    failed_usage: Usage = field(default_factory=Usage)
    unusable: dict[str, ModelFailed] = field(default_factory=dict)
    """Models that this run must not ask again, with the reason."""
    failed_checks: set[str] = field(default_factory=set)
    """Why the fact-checker gave no answer."""

    @classmethod
    @asynccontextmanager
    async def alone(
        cls,
        settings: Settings,
        api_key: str | None = None,
        model: str | None = None,
        *,
        library: Library | None = None,
        evidence: Iterable[Excerpt] = (),
    ) -> AsyncIterator["Crew"]:
        """A crew for work that is not a stored run."""
        journal = MemoryJournal()
        async with Models(settings, api_key, model) as models:
            library = library or Library()
            ledger = Ledger(journal, evidence, library.files)
            yield cls(settings, models, journal, ledger, library, Budget(settings))

    @property
    def usage(self) -> Usage:
        return sum((step.usage for step in self.steps.values()), self.failed_usage)

    @property
    def model_names(self) -> tuple[str, ...]:
        """The models that answered, the writer's first."""
        steps = sorted(self.steps.values(), key=lambda step: step.role != "writer")
        return tuple(dict.fromkeys(step.model for step in steps))

    def lane(self, agent: str, step: str) -> Lane:
        return Lane(self.journal, agent, step)

    def finished(self, step: str) -> Step | None:
        if step not in self.steps and (stored := self.journal.recall(step)):
            self.steps[step] = Step.model_validate_json(stored)
        return self.steps.get(step)


@dataclass(frozen=True)
class Desk:
    """One agent's dependencies, which its tools receive."""

    crew: Crew
    handout: Handout
    lane: Lane

    @classmethod
    def of(cls, crew: Crew, agent: str, step: str) -> "Desk":
        return cls(crew, Handout(crew.ledger), crew.lane(agent, step))
