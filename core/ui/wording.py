"""How statuses, counts and times are put to the reader."""

from datetime import UTC, datetime, timedelta, timezone
from typing import Literal, NamedTuple

import streamlit as st
from markupsafe import Markup

from core.export import wording
from core.schemas.claims import Claim, Outcome, Ruling, Verdict
from core.schemas.events import Usage
from core.schemas.query import TaskStatus, Work
from core.schemas.runs import RunStatus
from core.ui.markup import tag

Colour = Literal["green", "orange", "red", "blue", "violet", "gray"]


class Label(NamedTuple):
    text: str
    colour: Colour

    @property
    def chip(self) -> Markup:
        return tag(f"span.chip.{self.colour}", self.text)

    @property
    def badge(self) -> str:
        """For Markdown, so only for labels written here."""
        return f":{self.colour}-badge[{self.text}]"


WEB_IS_OFF = "Switched off for this deployment by `FOOTNOTE_WEB`."
VERDICTS: dict[Verdict | None, Label] = {
    "verified": Label("Verified", "green"),
    "needs_context": Label("Needs context", "orange"),
    "unverified": Label("Unverified", "red"),
    None: Label("Judgement", "violet"),
}
OUTCOMES: dict[Outcome, Label] = {
    "tied": Label("Matches", "green"),
    "doubtful": Label("Doubtful", "orange"),
    "wrong": Label("Wrong", "red"),
    "not_found": Label("Not found", "gray"),
}
RULINGS: dict[Ruling, Label] = {
    "upheld": Label("Upheld", "green"),
    "rejected": Label("Rejected", "red"),
    "open": Label("Stays open", "orange"),
}
TASKS: dict[TaskStatus, Label] = {
    "waiting": Label("Waiting", "gray"),
    "running": Label("Running", "blue"),
    "done": Label("Done", "green"),
    "empty": Label("No result", "orange"),
    "failed": Label("Failed", "red"),
}
RUNS: dict[RunStatus, Label] = {
    "completed": Label("Completed", "green"),
    "partial": Label("Partial", "orange"),
    "stopped": Label("Stopped", "gray"),
    "running": Label("Running", "blue"),
    "queued": Label("Queued", "blue"),
    "needs_review": Label("Plan to review", "violet"),
    "needs_answer": Label("Needs your answer", "violet"),
    "needs_key": Label("Needs your key", "violet"),
    "no_evidence": Label("No evidence", "orange"),
    "failed": Label("Failed", "red"),
}
WORKS: dict[Work, Label] = {
    "check": Label("Draft check", "gray"),
    "spread": Label("Spread", "gray"),
    "diff": Label("Redline", "gray"),
    "grid": Label("Grid", "gray"),
}


def standing(claim: Claim) -> Label:
    """The verdict, or the ruling of a debate that decided it."""
    return Label(wording.standing(claim).capitalize(), VERDICTS[claim.verdict].colour)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def verified(number: int, claims: int) -> Label:
    colour: Colour = "green" if number >= 0.8 * claims else "orange" if number >= 0.5 * claims else "red"
    return Label(f"{number} of {count(claims, 'claim')} verified", colour)


def duration(seconds: float, decimals: int = 1) -> str:
    if round(seconds, decimals) < 60:
        return f"{seconds:.{decimals}f} s"
    return "{} min {} s".format(*divmod(round(seconds), 60))


def cost(usage: Usage) -> str:
    return "Not priced" if usage.cost is None else f"${usage.cost:.{2 if usage.cost >= 0.1 else 4}f}"


def moment(when: datetime) -> str:
    """In the browser's time zone, and on one line."""
    zone = timezone(timedelta(minutes=-(st.context.timezone_offset or 0)))
    local = when.replace(tzinfo=when.tzinfo or UTC).astimezone(zone)
    return f"{local.day} {local:%b %Y, %H:%M}".replace(" ", "\N{NO-BREAK SPACE}")


def shorten(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"


def dotted(*parts: object) -> str:
    return " · ".join(str(part) for part in parts if part)
