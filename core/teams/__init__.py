"""Teams of agents, defined as data. Importing this loads no model library; `meeting` runs a team."""

from core.teams.definition import FaultyTeam, HandOff, Limits, Member, Team
from core.teams.graph import mermaid
from core.teams.reading import DEBATE, PRESETS, parse_team

__all__ = ["DEBATE", "PRESETS", "FaultyTeam", "HandOff", "Limits", "Member", "Team", "mermaid", "parse_team"]
