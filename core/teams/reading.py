"""Reads a team from TOML, and holds the teams that Footnote ships."""

import re
import tomllib
from importlib.resources import files
from typing import Any

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from core.teams.definition import HandOff, Limits, Member, Team, refusal, unknown

LONGEST_DEFINITION = 100_000

_FOLDER = files("core.teams")
PRESETS = {
    name: (_FOLDER / "presets" / f"{name}.toml").read_text("utf-8")
    for name in ("market-brief", "investment-review", "vendor-review")
}
DEBATE = (_FOLDER / "debate.toml").read_text("utf-8")

_TABLES: dict[str | int, type[BaseModel]] = {"agents": Member, "hand_off": HandOff, "limits": Limits}
_PLAIN_WORDS = {
    "missing": "this key is required",
    "tuple_type": "should be a list, in square brackets",
    "model_type": "should be a table",
    "dict_type": "should be a table",
    "too_short": "should not be empty",
    "string_too_short": "should not be empty",
    "string_pattern_mismatch": "should be one line of text",
}


def parse_team(toml: str) -> Team:
    """Raises FaultyTeam, which names the place of each fault."""
    if len(toml) > LONGEST_DEFINITION:
        raise refusal([f"Its definition is over {LONGEST_DEFINITION:,} characters."])
    try:
        data = tomllib.loads(toml.removeprefix("\ufeff"))
    except (ValueError, RecursionError) as error:
        raise refusal([f"It is not valid TOML: {error}."]) from None
    try:
        return Team.model_validate(data)
    except ValidationError as error:
        # A misspelt key also makes the right one missing, and is the more useful of the two to read first.
        errors = sorted(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
        raise refusal(line for fault in errors for line in _explained(fault, data)) from None


def _explained(fault: ErrorDetails, data: dict[str, Any]) -> list[str]:
    location, kind = fault["loc"], fault["type"]
    if kind == "extra_forbidden":
        table = _TABLES[location[0]] if location[1:] else Team
        key, place = str(location[-1]), _place(location[:-1], data)
        if table is not Team and key in Team.model_fields and key not in table.model_fields:
            return [f'{place}: "{key}" belongs to the team. Move it above the first [table].']
        return unknown(place, "key", [key], table.model_fields)
    if kind == "literal_error":
        choices = re.findall(r"'([^']+)'", fault["ctx"]["expected"])
        return unknown(_place(location, data), "value", [str(fault["input"])], choices)
    if kind == "too_short" and fault["input"]:
        return []  # Every agent was faulty, and has its own line.
    if location == ("agents",) and kind in ("missing", "tuple_type"):
        return ["agents: start each agent with a line [[agents]]."]
    return [f"{_place(location, data)}: {_PLAIN_WORDS.get(kind, fault['msg'])}."]


def _place(location: tuple[str | int, ...], data: dict[str, Any]) -> str:
    match location:
        case ("agents", int(number), *rest):
            agent = data["agents"][number]
            name = agent.get("name") if isinstance(agent, dict) else None
            who = f'Agent "{name[:60]}"' if name and isinstance(name, str) else f"Agent {number + 1}"
            return ", ".join([who, *(key for key in rest if isinstance(key, str))])
    return ".".join(map(str, location)) or "Top level"
