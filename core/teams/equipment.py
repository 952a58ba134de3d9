"""The tools that a team's agents hold, and what a program adds to a team."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Any

from pydantic_ai import RunContext, Tool
from pydantic_core import to_json

from core.agents import tools as standard
from core.agents.crew import Crew, Desk
from core.evidence.library import into_document, whole
from core.models.choice import Choice
from core.schemas.evidence import Block, Reading, Source
from core.schemas.record import content_id
from core.teams.definition import TOOLS, Member, Team, refusal, unknown

CONSULT = "consult"
SHOWN_RESULT_CHARACTERS = 7000


@dataclass(frozen=True)
class TeamTool:
    """A function for the named agents, or for all. It may take a RunContext first, as in PydanticAI."""

    function: Callable[..., Any]
    agents: Collection[str] | None = None


@dataclass(frozen=True)
class PromptContext:
    team: Team
    agent: Member
    deps: Any
    instructions: str
    """What the agent would be told without a prompt builder."""


@dataclass(frozen=True)
class Equipment:
    tools: Sequence[TeamTool] = field(default_factory=tuple)
    deps: Any = None
    prompt_builder: Callable[[PromptContext], str] | None = None

    def tools_for(self, member: Member, crew: Crew) -> list[Tool[Desk]]:
        """Tools with nothing to work on in this run are left out."""
        usable = standard.team_tools(crew)
        return [
            *(tool for tool in usable if tool.name in (*member.tools, *member.optional_tools)),
            *(standard.server_tools(crew) if "search" in (*member.tools, *member.optional_tools) else ()),
            *(_as_source(tool.function, self.deps) for tool in self._added(member)),
        ]

    def check(self, team: Team, crew: Crew) -> None:
        """Refuse a team that could not do its work, before any model is asked."""
        faults, taken = [], [*TOOLS, CONSULT]
        for tool in self.tools:
            name = tool.function.__name__
            faults += unknown(f'Tool "{name}"', "agent", tool.agents or (), team.names)
            faults += [f'Tool "{name}": another tool has this name.'] if name in taken else []
            taken.append(name)
        lacking: dict[str, list[str]] = {}
        for member in team.agents:
            needs_tools = member.tools or team.consults(member.name) or self._added(member)
            if not (choice := model_of(team, member, crew)).tools and needs_tools:
                lacking.setdefault(choice.name, []).append(f'"{member.name}"')
        faults += [
            f"The model {model} cannot call tools, and {', '.join(names)} must use tools or consult. "
            "Choose a model that can, or a team such as market-brief."
            for model, names in lacking.items()
        ]
        if faults:
            raise refusal(faults)

    def _added(self, member: Member) -> list[TeamTool]:
        return [tool for tool in self.tools if tool.agents is None or member.name in tool.agents]


def model_of(team: Team, member: Member, crew: Crew) -> Choice:
    return crew.models.named(member.model) if member.model else crew.models.for_role(team.role(member.name))


def _as_source(function: Callable[..., Any], deps: Any) -> Tool[Desk]:
    """The function gets the caller's dependencies, and its result becomes passages that claims can cite."""
    given: Tool[Any] = Tool(function)

    async def call(context: RunContext[Desk], /, **arguments: Any) -> str:
        result = await given.function_schema.call(dict(arguments), replace(context, deps=deps))
        text = result if isinstance(result, str) else to_json(result, fallback=str).decode()
        title = f"{given.name}({', '.join(map(str, arguments.values()))})"[:200]
        source = Source(id=content_id(title, text), title=title, kind="data", retrieved=datetime.now(UTC))
        document = await into_document(Reading(source=source, blocks=(Block(text=text),)))
        return context.deps.handout.show(whole(document), SHOWN_RESULT_CHARACTERS) or "No result."

    schema = replace(
        given.function_schema, function=call, takes_ctx=True, is_async=True, positional_fields=[]
    )
    return Tool(call, takes_ctx=True, name=given.name, description=given.description, function_schema=schema)
