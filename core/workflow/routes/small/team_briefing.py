"""A team's agent on a small model. Asked to write, it invents figures, so it picks the sources' sentences."""

import re
from collections.abc import Sequence
from typing import Any, ClassVar

from pydantic import BaseModel, Field

from core.agents.statements import at_most, brief, distinct, repeats
from core.checking.references import Cited
from core.evidence.glossary import canonical
from core.schemas.evidence import Excerpt
from core.teams.briefing import Briefing
from core.teams.minutes import Contribution
from core.teams.replies import RULING, Form, Reply, reply_type
from core.workflow.routes.small.sentence_choice import extracts
from core.workflow.routes.small.writing import attribute

CHOOSING = "Copy the facts that matter most for this, each once."
MOST_SENTENCES = 7
SAME_SUBJECT = 0.6
"""The share of a motion's words that a sentence needs to bear on it."""


class ShortBriefing(Briefing):
    MAX_TOKENS: ClassVar[int] = 600
    ROOM: ClassVar[int | None] = 1800

    def duties(self, form: Form) -> str:
        return f"{'Use only the facts given.' if form in ('answer', 'ruling') else CHOOSING} Reply in JSON."

    def reply_type(self, form: Form, writable: tuple[str, ...]) -> type[BaseModel]:
        fields = _fields(form, [fact.text for fact in self._facts()])
        return reply_type(fields, writable, tuple(self.targets), self.team.hand_off, terse=True)

    def contribution(self, reply: Reply, form: Form) -> Contribution:
        if not reply.sentences:
            return super().contribution(reply, form)
        offered = {fact.text: [fact] for fact in self._facts()}
        chosen = (offered.get(text) or attribute(text, self.desk.handout) for text in reply.sentences)
        return Contribution(distinct(cited for statements in chosen for cited in statements))

    def prompt(self, room: int) -> str:
        turn, facts = self.turn, self._facts()
        self.desk.crew.ledger.add(self.found.excerpts)
        self.desk.handout.labels(id_ for fact in facts for id_ in fact.passage_ids)
        sides = {c: f"{t.member.side}: " for t in turn.heard if t.member.side for c in t.said.statements}
        return brief(
            facts="\n".join(sides.get(fact, "").capitalize() + fact.text for fact in facts)[:room],
            shared_memories=self.remembered(room // 4),
            reasoning_of_the_last_agent=turn.thinking[-300:],
            note_for_you=turn.note,
            house_style=self.agenda.house_style[:300],
            question=(turn.asked or self.agenda.question)[:600],
            your_focus=turn.member.focus,
        )

    def _facts(self) -> list[Cited]:
        """What a small model reads: the sources' sentences, or its colleagues' if it has no subject."""
        turn, member = self.turn, self.turn.member
        heard = [cited for other in turn.heard for cited in other.said.statements]
        if not (member.focus or member.side) and (given := heard or self.agenda.earlier):
            return distinct(given)
        question, excerpts = turn.asked or self.agenda.question, self.found.excerpts
        if member.side:
            own = self.desk.crew.ledger.get(id_ for cited in self.position for id_ in cited.passage_ids)
            offered = _on_motion(question, own or excerpts)
            if member.side == "against" and (figures := _numbers(question)):
                offered = [cited for cited in offered if not figures <= _numbers(cited.text)]
        else:
            offered = _on_subject(member.focus or question, excerpts)
        told = [cited.text for cited in heard]
        return distinct(cited for cited in offered if not repeats(cited.text, told))[:MOST_SENTENCES]


def _fields(form: Form, sentences: Sequence[str]) -> dict[str, Any]:
    if form == "answer":
        return {"answer": (str, at_most(characters=600))}
    if form == "ruling":
        return RULING | {"reason": (str, at_most(characters=240))}
    # In the schema alone, so that a stored reply is valid whatever a later search finds.
    choice: dict[str, Any] = {"items": {"type": "string", "enum": list(sentences)}, "minItems": 1}
    most = min(len(sentences), 2 if form == "report" else 3)
    return {"sentences": (list[str], Field(json_schema_extra=(choice if most else {}) | {"maxItems": most}))}


def _on_subject(subject: str, excerpts: Sequence[Excerpt]) -> list[Cited]:
    offered = [*extracts(excerpts, subject, 3), *(c for e in excerpts for c in extracts([e], "", 2))]
    owners = _owners(excerpts)
    # Out of its document, a sentence that does not name its company is easily misread.
    return sorted(offered, key=lambda cited: owners[cited.passage_ids[0]] not in cited.text)


def _on_motion(motion: str, excerpts: Sequence[Excerpt]) -> list[Cited]:
    """Sentences in much the same words, and not from a company that the motion is not about."""
    words, owners = set(canonical(motion)), _owners(excerpts)
    named = {owner for owner in owners.values() if owner and owner in motion}
    return [
        cited
        for excerpt in excerpts
        for cited in extracts([excerpt], motion if excerpt.passage.table else "", len(excerpt.passage.text))
        if len(words.intersection(canonical(cited.text))) >= SAME_SUBJECT * len(words)
        and (not named or any(name in f"{owners[cited.passage_ids[0]]} {cited.text}" for name in named))
    ]


def _numbers(text: str) -> set[str]:
    return set(re.findall(r"\d+(?:[.,]\d+)*", text))


def _owners(excerpts: Sequence[Excerpt]) -> dict[str, str]:
    """For each passage, the first word of the company whose document it is in, if any."""
    return {excerpt.passage.id: (excerpt.source.entity or "").partition(" ")[0] for excerpt in excerpts}
