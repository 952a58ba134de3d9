"""Runs a team. Consulting is a tool call that runs another agent; a hand-off is an agent's output."""

import asyncio
from collections.abc import Callable, Sequence

from pydantic_ai import Agent, RunContext, Tool
from pydantic_ai.messages import ModelMessage, ThinkingPart

from core.agents.crew import Crew, Desk
from core.agents.runner import Assignment, carry_out
from core.agents.statements import Statement, brief, plain, taken
from core.checking.references import Cited
from core.evidence.glossary import canonical
from core.evidence.library import Found, interleave
from core.models.choice import Choice
from core.schemas.errors import LimitReached, ModelFailed
from core.schemas.events import Usage
from core.schemas.record import Record, content_id
from core.teams.briefing import Briefing, said
from core.teams.definition import NOBODY, Carried, Team
from core.teams.equipment import Equipment, PromptContext, model_of
from core.teams.minutes import Agenda, Contribution, Minutes, Turn
from core.teams.replies import Form, Reply

TOOL_ROUNDS = 3
ANSWER_CHARACTERS = 3000


class _Aside(Record):
    """What a turn did besides replying. A resumed run needs it, and no model writes it."""

    consulted: tuple[tuple[str, str], ...] = ()
    thinking: str = ""


class Meeting:
    def __init__(
        self,
        team: Team,
        crew: Crew,
        briefing: Callable[[Choice], type[Briefing]],
        equipment: Equipment | None = None,
        step: str = "team",
    ) -> None:
        """Raises FaultyTeam if the run's models cannot do what the team needs."""
        self._team, self._crew, self._step = team, crew, step
        self._briefing = briefing
        self._equipment = equipment or Equipment()
        self._equipment.check(team, crew)
        self._held: list[Turn] = []
        self._output: Contribution | None = None
        self._memories: dict[str, list[Cited]] = {name: [] for name in team.memories}
        self._setbacks: list[str] = []
        self.cause: LimitReached | ModelFailed | None = None
        """What ended the meeting early."""

    @property
    def minutes(self) -> Minutes:
        """Valid at any moment, so a stopped run keeps what it has."""
        turns = [turn for held in self._held for turn in held.with_consulted()]
        usage: dict[str, Usage] = {}
        for turn in turns:
            step, name = self._crew.finished(turn.step), turn.member.name
            usage[name] = usage.get(name, Usage()) + (step.usage if step else Usage())
        last = self._held[-1].member.name if self._held else self._team.first_agent
        path = tuple(name for turn in self._held for name in turn.path())
        return Minutes(turns, self._output, last, path, usage, self._memories, self._setbacks)

    async def hold(self, agenda: Agenda) -> Minutes:
        self._agenda = agenda
        return await self._work(Turn(self._team.member(self._team.first_agent), f"{self._step}-1"))

    async def revise(self, corrections: Sequence[str]) -> Minutes:
        """Have the final agent write its result again."""
        last = self._held[-1]
        heard = [*last.heard, *last.with_consulted()]
        step = f"{self._step}-{len(self._held) + 1}"
        return await self._work(Turn(last.member, step, heard, last.note, corrections=corrections))

    async def _work(self, turn: Turn) -> Minutes:
        try:
            while True:
                targets = self._targets(turn)
                self._held.append(turn)
                reply, thinking = await self._take(turn, targets)
                target = reply.hand_off_to or next(iter(targets), None)
                if target == NOBODY:
                    self._output = turn.said
                    break
                turn = self._hand_off(turn, target, reply, thinking)
        except (LimitReached, ModelFailed) as error:
            self.cause = error
            self._setbacks.append(str(error))
            self._crew.lane(turn.member.name, turn.step).emit("failure", str(error), key="ended")
        return self.minutes

    def _targets(self, turn: Turn) -> tuple[str, ...]:
        team, name = self._team, turn.member.name
        held = [earlier.member.name for earlier in self._held]
        others = [
            other
            for other in team.hands_off_to(name)
            if (most := team.member(other).turns) is None or held.count(other) < most
        ]
        return (*[NOBODY] * (name == team.final_agent), *(() if turn.corrections else others))

    def _hand_off(self, turn: Turn, target: str | None, reply: Reply, thinking: str) -> Turn:
        name, carries, limit = turn.member.name, self._team.hand_off, self._team.limits.hand_offs
        if target is None:
            raise LimitReached(f"Everyone that {name} may hand off to has used up their turns.")
        if len(self._held) > limit:
            raise LimitReached(
                f"The team reached its limit of {limit} hand-offs (limits.hand_offs) "
                f"when {name} tried to hand off to {target}."
            )
        note = plain(reply.note)
        self._crew.lane(name, turn.step).emit("handover", note, key="hand-off", to=target)
        conversation = [*turn.heard, *turn.with_consulted()]
        return Turn(
            self._team.member(target),
            f"{self._step}-{len(self._held) + 1}",
            conversation if _carried(carries.conversation, reply.pass_on_conversation) else (),
            note,
            thinking if _carried(carries.thinking, reply.pass_on_thinking) else "",
        )

    async def _take(self, turn: Turn, targets: tuple[str, ...] = ()) -> tuple[Reply, str]:
        """Run one agent. Returns its reply and its thinking."""
        team, crew, member = self._team, self._crew, turn.member
        desk, kind = Desk.of(crew, member.name, turn.step), self._briefing(model_of(team, member, crew))
        form: Form = team.ends_in if NOBODY in targets or team.ends_in == "answer" else "findings"
        # An agent that waits for an answer cannot be asked for one.
        consultants = [name for name in team.consults(member.name) if name not in turn.askers]
        found = Found() if crew.finished(turn.step) else await self._first_passages(turn)
        path = [held.member.name for held in self._held]
        briefing = kind(team, self._agenda, turn, desk, found, self._memories, path, consultants, targets)
        tools = self._equipment.tools_for(member, crew)
        writable = tuple(name for name, access in member.memories.items() if access == "read-write")
        assignment = Assignment(
            self._agent(briefing, form),
            briefing.prompt,
            briefing.reply_type(form, writable),
            team.role(member.name),
            turn.asked or member.description or self._agenda.question,
            [*tools, self._consulting(briefing)] if consultants else tools,
            TOOL_ROUNDS + len(consultants),
            max_tokens=briefing.MAX_TOKENS,
            room=briefing.ROOM,
            model=member.model,
        )
        reply = Reply.model_validate((await carry_out(assignment, desk)).model_dump())
        aside = await self._aside(turn, assignment.messages)
        turn.said = briefing.contribution(reply, form)
        for entry in reply.remember:
            self._memories[entry.memory].append(
                taken(Statement(text=entry.text, passages=entry.passages), desk.handout)
            )
        return reply, f"{aside.thinking}\n{reply.reasoning}".strip()

    def _agent(self, briefing: Briefing, form: Form) -> Agent[Desk, str]:
        turn, text = briefing.turn, briefing.instructions(form)
        if build := self._equipment.prompt_builder:
            text = build(PromptContext(self._team, turn.member, self._equipment.deps, text))
        return Agent(name=turn.member.name, instructions=text, deps_type=Desk)

    async def _aside(self, turn: Turn, messages: Sequence[ModelMessage]) -> _Aside:
        """Store what a new turn did, or play a recalled turn's consultations back."""
        key = f"{turn.step}-aside"
        if stored := self._crew.journal.recall(key):
            aside = _Aside.model_validate_json(stored)
            for name, question in aside.consulted:
                await self._consult(turn, name, question)
            return aside
        parts = [part for message in messages for part in message.parts]
        answered = [other for other in turn.consulted.values() if self._crew.finished(other.step)]
        aside = _Aside(
            consulted=tuple((other.member.name, other.asked) for other in answered),
            thinking="\n".join(part.content for part in parts if isinstance(part, ThinkingPart)),
        )
        if aside != _Aside():
            await self._crew.journal.remember(key, aside.model_dump_json())
        return aside

    def _consulting(self, briefing: Briefing) -> Tool[Desk]:
        async def consult(context: RunContext[Desk], agent: str, question: str) -> str:
            """Ask a colleague, by name, a question that stands alone. You get their answer and go on."""
            if agent not in briefing.consultants:
                return f"Refused: you may consult only {', '.join(briefing.consultants)}."
            try:
                answer = await self._consult(briefing.turn, agent, question)
            except ModelFailed as error:
                self._setbacks.append(f"{agent} could not answer. {error}")
                return f"Failed: {error}"
            return brief(
                answer=said(answer, context.deps.handout, ANSWER_CHARACTERS),
                shared_memories=briefing.remembered(ANSWER_CHARACTERS),
            )

        return Tool(consult)

    async def _consult(self, asker: Turn, name: str, question: str) -> Turn:
        askers, limit = (*asker.askers, asker.member.name), self._team.limits.depth
        if len(askers) > limit:
            raise LimitReached(
                f"The team reached its consultation depth of {limit} (limits.depth) "
                f"when {asker.member.name} tried to consult {name}."
            )
        step = f"{self._step}-{content_id(asker.step, name, question)}"
        if step not in asker.consulted or not self._crew.finished(step):
            turn = asker.consulted[step] = Turn(self._team.member(name), step, askers=askers, asked=question)
            lane = self._crew.lane(asker.member.name, asker.step)
            lane.emit("handover", f"Consults: {question}", key=step, to=name)
            await self._take(turn)
        return asker.consulted[step]

    async def _first_passages(self, turn: Turn) -> Found:
        """Code searches before the agent starts, so a model without tools has passages too."""
        library, member = self._crew.library, turn.member
        question = turn.asked or self._agenda.question
        if not (member.focus or turn.asked):
            return Found(self._agenda.evidence)
        words = f"{question} {member.focus}".strip()
        searches = "search" in (*member.tools, *member.optional_tools)
        held, online = await asyncio.gather(
            library.search_held(words), library.search_web(words) if searches else asyncio.sleep(0, Found())
        )
        # The question's many words decide what is found, and the focus decides what comes first.
        focus = set(canonical(member.focus))
        ranked = sorted(
            interleave(held, online.excerpts), key=lambda e: -len(focus & set(canonical(e.passage.content)))
        )
        return Found([*ranked, *self._agenda.evidence], online.unread)


def _carried(setting: Carried, chosen: bool) -> bool:
    return setting == "always" or (setting == "choice" and chosen)
