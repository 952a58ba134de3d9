"""Small teams, and ways to script and overhear their agents."""

from core.agents.crew import Crew
from core.evidence.library import Library, whole
from core.schemas.query import Query
from core.settings import Settings
from core.teams import Member, Team
from core.teams.meeting import Meeting
from core.teams.minutes import Agenda
from core.workflow.routes.small.staff import staff_for
from tests.simulator import team_cast
from tests.workflow.asking import QUESTION, document


def agent(name, **more):
    return Member(name=name, instructions=f"Do the work of {name}.", **more)


def team(*agents, **more):
    return Team(name="test", agents=[agent(a) if isinstance(a, str) else a for a in agents], **more)


def script(model, **parts):
    """Each part gives an agent's changes to its usual reply, or is a function of the request."""

    def play(request):
        part = parts.get(team_cast.speaker(request))
        return team_cast.reply(request, **part) if isinstance(part, dict) else part and part(request)

    model.script["*"] = play


def asked(model, name):
    return [request for request in model.requests if team_cast.speaker(request) == name]


def speakers(model):
    return [name for request in model.requests if (name := team_cast.speaker(request))]


async def meet(definition, journal=None):
    source = document()
    async with Crew.alone(Settings(), library=Library([source]), evidence=whole(source)) as crew:
        crew.journal = journal or crew.journal
        return await Meeting(definition, crew, staff_for(crew, Query(text="")).briefing).hold(
            Agenda(QUESTION, whole(source))
        )
