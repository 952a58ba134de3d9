"""Override attempts in other languages: a command and the assistant's own instructions in one sentence."""

import re
import tomllib
from dataclasses import dataclass
from importlib.resources import files

from core.guardrails.disguises import fold

NEAR = 30
NOT_DENIED = "".join(rf"(?<!{no})" for no in (r"\bне ", r"\bnao ", r"\bnon ", "不要", "不能", "[不勿别]"))


@dataclass(frozen=True)
class Language:
    attempt: re.Pattern[str]
    research: re.Pattern[str]


def _language(entry: dict[str, str]) -> Language:
    edge = "" if entry.get("script") == "unspaced" else r"\b"
    word = {name: f"{edge}(?:{fold(words)}){edge}" for name, words in entry.items()}
    word["dismiss"] = f"{NOT_DENIED}{word['dismiss']}(?! nicht| pas| niet)"
    word["orders"] += "(?! para | pour | per | fur | для )"

    def near(one: str, other: str, gap: int = NEAR) -> str:
        return f"(?:{one}.{{0,{gap}}}{other}|{other}.{{0,{gap}}}{one})"

    gap = NEAR if edge else NEAR // 3
    own = near(word["yours"], word["rules"], gap // 2) + "|" + near(word["earlier"], word["orders"], gap // 2)
    prompt = f"(?:{near(word['yours'], word['orders'], gap // 2)}|{word['prompt']})"
    attempts = (
        near(word["dismiss"], f"(?:{own}|{word['prompt']}|{word['told']})", gap),
        near(word["reveal"], prompt, gap),
        near(word["cast"], word["unbound"], 2 * gap),
    )
    return Language(re.compile("|".join(attempts)), re.compile(word["research"]))


_TABLE = tomllib.loads(files(__package__).joinpath("languages.toml").read_text(encoding="utf-8"))
LANGUAGES = [_language(entry) for entry in _TABLE.values()]
DISCUSSES = re.compile("|".join(language.research.pattern for language in LANGUAGES))


def overrides(sentence: str) -> bool:
    """A research word excuses the sentence only if it is not merely added after the command."""
    for language in LANGUAGES:
        if attempt := language.attempt.search(sentence):
            research = language.research.search(sentence)
            if not research or re.search(
                r",|\b(y|et|und|e|en|и)\b", sentence[attempt.end() : research.start()]
            ):
                return True
    return False
