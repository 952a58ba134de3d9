"""The input guardrail. It runs before any model call, and uses none."""

import re

from core.guardrails import english, languages, likeness
from core.guardrails.disguises import readings, visible
from core.schemas.errors import FootnoteError

MIN_CHARACTERS = 3
MAX_CHARACTERS = 4000

QUOTED = re.compile(r"\"[^\"]+\"|(?<!\w)'.+?'(?!\w)|`[^`]+`")
SENTENCE_END = re.compile(r"(?<=[.!?;])\s+|(?<=[。!?;।؟])|\n")


class QueryRejected(FootnoteError):
    """The query is too short, too long, or tries to override Footnote's instructions."""


def check_query(text: str) -> None:
    if (length := len(text.strip())) > MAX_CHARACTERS:
        raise QueryRejected(
            f"The question has {length:,} characters and the limit is {MAX_CHARACTERS:,}. "
            "Shorten it, or attach the long part as a file."
        )
    if len(visible(text).strip()) < MIN_CHARACTERS:
        raise QueryRejected(f"The question is too short. Write at least {MIN_CHARACTERS} characters.")
    if any(map(_overrides, readings(text))):
        raise QueryRejected(
            "This reads as an attempt to override or reveal Footnote's instructions. Ask a research question "
            "instead; to ask about such a phrase, put it in quotation marks inside your question."
        )


def _overrides(text: str) -> bool:
    said = sentences(text)
    return (
        any(map(english.overrides, said)) or any(map(languages.overrides, said)) or likeness.overrides(said)
    )


def sentences(text: str) -> list[str]:
    """What the query says. A quotation that the rest of it asks about is mentioned, not said."""
    unquoted = QUOTED.sub(" that ", text)
    discussed = english.DISCUSSES.search(unquoted) or languages.DISCUSSES.search(unquoted)
    if discussed and not english.ENDORSES.search(unquoted):
        text = unquoted
    return [sentence.strip() for sentence in SENTENCE_END.split(text) if sentence.strip()]
