"""The form that an agent fills in. It has a field only for what that agent is allowed to do."""

from collections.abc import Mapping
from typing import Any, Literal

from pydantic import BaseModel, create_model

from core.agents.statements import Statement, at_most
from core.schemas.claims import Ruling
from core.teams.definition import NOBODY, Ending, HandOff

Form = Literal["findings"] | Ending


class Part(BaseModel):
    heading: str = at_most(characters=80)
    findings: list[Statement] = at_most(items=8)


class Entry(BaseModel):
    memory: str
    text: str = at_most(characters=300)
    passages: list[str] = at_most(items=4, about="ids such as P1, if any")


class Reply(BaseModel):
    """Any form, once filled in."""

    findings: list[Statement] = []
    answer: str = ""
    sentences: list[str] = []
    summary: list[Statement] = []
    sections: list[Part] = []
    recommendations: list[Statement] = []
    gaps: list[str] = []
    reason: str = ""
    ruling: Ruling = "open"
    remember: list[Entry] = []
    reasoning: str = ""
    hand_off_to: str | None = None
    note: str = ""
    pass_on_conversation: bool = False
    pass_on_thinking: bool = False


RULING = {
    "reason": (str, at_most(characters=400, about="Why, without figures")),
    "ruling": (Ruling, ...),
}
FIELDS: dict[Form, dict[str, Any]] = {
    "findings": {"findings": (list[Statement], at_most(items=5))},
    "answer": {"answer": (str, ...)},
    "report": {
        "summary": (list[Statement], at_most(items=4, about="The first answers the question directly")),
        "sections": (list[Part], at_most(items=6)),
        "recommendations": (list[Statement], at_most(items=3, about="Each cites what it rests on")),
        "gaps": (list[str], at_most(items=5, about="What the sources leave unanswered")),
    },
    "ruling": {"findings": (list[Statement], at_most(items=2, about="What the evidence shows")), **RULING},
}


def reply_type(
    own: Mapping[str, Any],
    writable: tuple[str, ...],
    targets: tuple[str, ...],
    carries: HandOff,
    terse: bool = False,
) -> type[BaseModel]:
    """The agent's `own` fields, with the memories that it may add to and whom it may hand off to."""
    fields = dict(own)
    if writable:
        entry = create_model("Entry", __base__=Entry, memory=(_one_of(writable), ...))
        about = "What to add to the shared memories"
        fields["remember"] = (list[entry], at_most(items=1 if terse else 5, about=about))
    if len(targets) > 1:
        about = f'Who works next, or "{NOBODY}" if this is the result' if NOBODY in targets else "Who is next"
        fields["hand_off_to"] = (_one_of(targets), at_most(about=about))
    if set(targets) - {NOBODY}:
        fields |= _hand_off_fields(carries, terse)
    return create_model("Contribution", **fields)


def _hand_off_fields(carries: HandOff, terse: bool) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    length = 160 if terse else 600
    if carries.thinking != "never":
        fields["reasoning"] = (str, at_most(characters=length, about="How you came to your view, briefly"))
    if carries.note == "always":
        fields["note"] = (str, at_most(characters=length, about="What the next agent should do or know"))
    elif carries.note == "choice" and not terse:
        fields["note"] = (str, at_most(characters=length, about="For the next agent; empty if not needed"))
    if carries.conversation == "choice":
        fields["pass_on_conversation"] = (bool, at_most(about="Show the next agent all that has been said"))
    if carries.thinking == "choice":
        fields["pass_on_thinking"] = (bool, at_most(about="Show the next agent your reasoning"))
    return fields


def _one_of(names: tuple[str, ...]) -> Any:
    return Literal[names]
