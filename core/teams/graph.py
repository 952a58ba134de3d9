"""Draws a team as a Mermaid flowchart."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, permutations
from typing import NamedTuple

from core.teams.definition import Team

TAKEN = "stroke:#d97706,stroke-width:3px"
ARROWS = {"hands off": "-->", "consults": "-.->", "consults or hands off": "-->"}


class _Link(NamedTuple):
    start: str
    end: str
    kind: str
    mutual: bool


def mermaid(team: Team, path: Sequence[str] = ()) -> str:
    """`path` is the agents in the order they acted. They and the links between them are highlighted."""
    ids = {name: f"agent{number}" for number, name in enumerate(team.names, 1)}
    links = list(_links(team))
    lines = ["flowchart TD", '  question(["Question"])', f'  result(["{team.ends_in.capitalize()}"])']
    lines += [f'  {id_}["{_text(name)}"]' for name, id_ in ids.items()]
    lines += [
        f"  {ids[link.start]} {'<' * link.mutual}{ARROWS[link.kind]}|{link.kind}| {ids[link.end]}"
        for link in links
    ]
    lines += [f"  question --> {ids[team.first_agent]}", f"  {ids[team.final_agent]} --> result"]
    for number, memory in enumerate(team.memories, 1):
        lines.append(f'  memory{number}[("{_text(memory)}")]')
        lines += [
            f"  {ids[member.name]} -.-|{member.memories[memory]}| memory{number}"
            for member in team.agents
            if memory in member.memories
        ]
    if acted := [id_ for name, id_ in ids.items() if name in path]:
        lines += [f"  classDef taken {TAKEN}", f"  class {','.join(acted)} taken"]
    moves = set(pairwise(path))
    if taken := [
        str(number)
        for number, link in enumerate(links)
        if (link.start, link.end) in moves or (link.mutual and (link.end, link.start) in moves)
    ]:
        lines.append(f"  linkStyle {','.join(taken)} {TAKEN}")
    return "\n".join(lines)


def _links(team: Team) -> Iterator[_Link]:
    """One link for two agents that treat each other alike, or a mesh would be unreadable."""

    def kind(start: str, end: str) -> str:
        ways = {"consults": team.consults(start), "hands off": team.hands_off_to(start)}
        return " or ".join(way for way, names in ways.items() if end in names)

    for start, end in permutations(team.names, 2):
        mutual = kind(start, end) == kind(end, start)
        if kind(start, end) and not (mutual and team.names.index(end) < team.names.index(start)):
            yield _Link(start, end, kind(start, end), mutual)


def _text(name: str) -> str:
    """Written as character codes, punctuation cannot end a label or start markup."""
    return re.sub(r"[^\w ]|_", lambda sign: f"#{ord(sign[0])};", name)
