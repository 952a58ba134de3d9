"""What the analyst asks, and the plan made for it."""

from typing import Literal

from core.schemas.record import Record

Depth = Literal["quick", "standard", "deep"]
Work = Literal["check", "spread", "diff", "grid"]
"""Runs that answer no question, and so need no plan."""
Route = Literal["lookup", "research", "files", "site", "answer", "extend", "revise", "team", "debate", Work]
TaskStatus = Literal["waiting", "running", "done", "empty", "failed"]


class SearchFilters(Record):
    recency: Literal["day", "week", "month", "year"] | None = None
    include_domains: tuple[str, ...] = ()
    exclude_domains: tuple[str, ...] = ()


class Query(Record):
    text: str
    depth: Depth = "standard"
    focus: tuple[str, ...] = ()
    web: bool = True
    filters: SearchFilters = SearchFilters()
    fresh: bool = False
    """Ignore cached searches and pages."""
    review_plan: bool = False
    may_clarify: bool = False
    """Someone is there to answer one clarifying question."""
    clarification: str = ""
    model: str | None = None
    """Overrides the configured models. Only accepted with the visitor's own key."""
    team: str | None = None
    """A team's definition as TOML, so that a run does not change when the saved team does."""
    house_style: str = ""
    challenge: str | None = None
    """The id of a claim in an earlier report of the conversation, to be debated."""
    work: Work | None = None
    """With this, `text` is only the run's title."""
    use_model: bool = True
    """False for work that code does alone."""
    questions: tuple[str, ...] = ()
    """A grid's columns. Its rows are its files or, with `by_company`, their companies."""
    by_company: bool = False


class Task(Record):
    id: int
    question: str
    search: str = ""
    """Keywords for the first search; the question itself when empty."""
    section: str = ""
    """The heading under which its findings are written up; several tasks may share one."""
    needs: tuple[int, ...] = ()
    status: TaskStatus = "waiting"


class Plan(Record):
    route: Route
    question: str
    """The request, reworded to stand without the conversation before it."""
    title: str = ""
    tasks: tuple[Task, ...] = ()
    entities: tuple[str, ...] = ()
    """With `measures`, the rows and columns of a comparison, or of a table taken from a site."""
    measures: tuple[str, ...] = ()
