"""The tools that agents may call. Each returns passages under labels, which the agent can then cite."""

import asyncio
import functools
from collections.abc import Awaitable, Callable, Iterable, Sequence
from datetime import date
from typing import Any, Concatenate, ParamSpec

from pydantic_ai import RunContext, Tool

from core.agents.crew import Crew, Desk
from core.agents.fact_checker import description
from core.agents.spread_lines import standard_lines
from core.agents.statements import brief
from core.analysis.redline.digest import digest_of
from core.checking import calculator
from core.evidence.facts import facts_of
from core.evidence.library import interleave, into_document, rank, whole
from core.evidence.outline import outline_of, pages_of, section_of
from core.evidence.terms import terms
from core.schemas.errors import FootnoteError, SourceFailed
from core.schemas.evidence import Excerpt, Failure, Link, Reading
from core.sources import sql
from core.sources.data import papers, sec, world_bank
from core.sources.data import weather as open_meteo
from core.sources.mcp_servers import ServerTool
from core.sources.web import Web

Arguments = ParamSpec("Arguments")
Context = RunContext[Desk]

SHOWN_ADDRESSES = 8


def addresses(desk: Desk, links: Iterable[tuple[str, str]]) -> list[str]:
    """Addresses that code took from a search or a page, each under the label that opens it."""
    shown = list(links)[:SHOWN_ADDRESSES]
    return [
        f"{desk.crew.ledger.allow(url)} {' '.join(title.split())[:80]} ({url[:100]})" for url, title in shown
    ]


def _room(desk: Desk) -> int:
    """The characters that one reply may take: about a fifth of the window, if the run can afford it."""
    return min(desk.crew.budget.room, desk.crew.models.for_role("researcher").context_tokens * 2 // 3)


def _reply(desk: Desk, excerpts: Sequence[Excerpt], links: Iterable[tuple[str, str]] = ()) -> str:
    """The passages that the agent has not seen, and where they were cut short."""
    handout, room = desk.handout, _room(desk)
    new = [excerpt for excerpt in excerpts if excerpt.passage.id not in handout.passage_ids]
    shown = handout.show(new, room) or "Nothing new."
    left = [excerpt.passage for excerpt in new if excerpt.passage.id not in handout.passage_ids]
    unshown = f"{len(left)} passages" + (f", from page {left[0].page}" if left and left[0].page else "")
    return brief(passages=shown, no_room_for=unshown if left else "", addresses=addresses(desk, links))


def _tool(function: Callable[Concatenate[Context, Arguments], Awaitable[str]]) -> Tool[Desk]:
    """A source's failure is told to the model, which can try another way."""

    @functools.wraps(function)
    async def reporting(context: Context, /, *arguments: Arguments.args, **named: Arguments.kwargs) -> str:
        try:
            return await function(context, *arguments, **named)
        except FootnoteError as error:
            return f"Failed: {error}"

    return Tool(reporting, takes_ctx=True)


@_tool
async def search(context: Context, keywords: str, file: str = "") -> str:
    """Search the analyst's files and, if it is on, the web. With `file`, search that file alone."""
    desk, library = context.deps, context.deps.crew.library
    if file:
        return _reply(desk, await library.search_held(keywords, library.file(file)))
    known = len(library.failures)
    held, online = await asyncio.gather(library.search_held(keywords), library.search_web(keywords))
    reply = _reply(desk, interleave(held, online.excerpts), ((hit.url, hit.title) for hit in online.unread))
    return "\n".join([reply, *(f"Failed: {failure.reason}" for failure in library.failures[known:])])


@_tool
async def outline(context: Context, file: str) -> str:
    """The headings of one of the analyst's files, with their pages."""
    return outline_of(context.deps.crew.library.file(file)) or "It has no headings."


@_tool
async def read_file(
    context: Context, file: str, section: str = "", first_page: int = 0, last_page: int = 0
) -> str:
    """Read a whole section of a file, by words of its heading, or a range of its pages."""
    document = context.deps.crew.library.file(file)
    found = (
        section_of(document, section) if section else pages_of(document, first_page, last_page or first_page)
    )
    return _reply(context.deps, found) if found else "There is no such section or page. Look at the outline."


@_tool
async def statement_lines(context: Context, names: list[str]) -> str:
    """Standard lines and measures of the analyst's filings by period, such as revenue, capex or net debt."""
    set_out = await standard_lines(context.deps, " ; ".join(names))
    return set_out(_room(context.deps)) or "The statements have no such standard line. Search for it."


@_tool
async def compare_files(
    context: Context, old: str, new: str, section: str = "", rewordings: bool = False
) -> str:
    """What is new or removed between two files, in a section such as "Risk Factors".

    Only these passages can show that a file lacks something. Call it again for more of them, or with
    `rewordings` for the sentences that were only reworded.
    """
    library = context.deps.crew.library
    found = await asyncio.to_thread(digest_of, library.file(old), library.file(new), section, rewordings)
    return _reply(context.deps, found)


@_tool
async def read_page(context: Context, address: str, looking_for: str) -> str:
    """Read a web page. `address` is a label such as A1, from a list of addresses that you were given."""
    desk = context.deps
    url = desk.crew.ledger.address(address)
    if url is None:
        return "Refused: only an address label that you were given, such as A1, can be opened."
    page = await desk.crew.library.read(url)
    excerpts = await rank([page], looking_for) or whole(page)
    return _reply(desk, excerpts, _relevant(page.links, looking_for))


def _relevant(links: Sequence[Link], looking_for: str) -> list[tuple[str, str]]:
    words = set(terms(looking_for))
    ranked = sorted(links, key=lambda link: -len(words.intersection(terms(link.text))))
    return [(link.url, link.text) for link in ranked]


def _web(desk: Desk) -> Web:
    if desk.crew.library.web is None:
        raise SourceFailed("The web is switched off for this run.")
    return desk.crew.library.web


async def _live(desk: Desk, service: str, fetch: Callable[[Web], Awaitable[Reading]]) -> str:
    library = desk.crew.library
    web = _web(desk)
    try:
        document = await into_document(await fetch(web))
    except SourceFailed as error:
        library.fail(Failure(name=service, reason=str(error)))
        raise
    return _reply(desk, whole(document), ((link.url, link.text) for link in document.links))


@_tool
async def company_financials(
    context: Context,
    company: str,
    measures: list[str],
    quarterly: bool = False,
    first_year: int | None = None,
) -> str:
    """Reported figures of a US-listed company, by name or ticker, from SEC EDGAR."""
    settings = context.deps.crew.settings
    return await _live(
        context.deps,
        "SEC EDGAR",
        lambda web: sec.company_financials(web, settings, company, measures, quarterly, first_year),
    )


@_tool
async def company_filings(context: Context, company: str, form: str = "10-K", words: str = "") -> str:
    """Addresses of a company's SEC filings, optionally those that contain some words."""
    settings = context.deps.crew.settings
    return await _live(
        context.deps, "SEC EDGAR", lambda web: sec.filings(web, settings, company, form, words)
    )


@_tool
async def country_indicator(
    context: Context,
    countries: list[str],
    name: str,
    first_year: int | None = None,
    last_year: int | None = None,
) -> str:
    """A World Bank indicator, by plain name (GDP, inflation, population) or code."""
    settings = context.deps.crew.settings
    return await _live(
        context.deps,
        "World Bank",
        lambda web: world_bank.indicator(web, settings, countries, name, first_year, last_year),
    )


@_tool
async def exchange_rate(context: Context, currencies: list[str], first_year: int | None = None) -> str:
    """Official yearly average rates against the US dollar, for currency codes such as EUR."""
    settings = context.deps.crew.settings
    return await _live(
        context.deps,
        "World Bank",
        lambda web: world_bank.exchange_rate(web, settings, currencies, first_year),
    )


@_tool
async def weather(context: Context, place: str, start: date | None = None, end: date | None = None) -> str:
    """The weather now and the forecast, or the weather between two dates."""
    settings = context.deps.crew.settings
    return await _live(
        context.deps, "Open-Meteo", lambda web: open_meteo.weather(web, settings, place, start, end)
    )


@_tool
async def search_papers(context: Context, keywords: str) -> str:
    """Abstracts of scholarly papers, from OpenAlex and arXiv. Never rely on one marked RETRACTED."""
    desk = context.deps
    readings, failures = await papers.search_papers(_web(desk), desk.crew.settings, keywords)
    for failure in failures:
        desk.crew.library.fail(failure)
    excerpts = [excerpt for reading in readings for excerpt in whole(await into_document(reading))]
    reply = _reply(desk, excerpts, ((str(paper.source.url), paper.source.title) for paper in readings))
    return "\n".join([reply, *(f"Failed: {failure.reason}" for failure in failures)])


def _server_tool(tool: ServerTool) -> Tool[Desk]:
    async def call(context: Context, /, **arguments: Any) -> str:
        try:
            return await _live(context.deps, tool.server, lambda web: web.call(tool, arguments))
        except SourceFailed as error:
            return f"Failed: {error}"

    described = Tool.from_schema(call, tool.full_name, tool.description, tool.parameters, takes_ctx=True)
    # Another program's schema need not keep to the subset that strict mode allows.
    described.strict = False
    return described


@_tool
async def extract_figures(context: Context, passage: str) -> str:
    """List the figures of a passage, such as P1, each with its name, unit and period."""
    desk = context.deps
    excerpts = desk.crew.ledger.get(desk.handout.resolve([passage]))
    figures = [description(fact) for excerpt in excerpts for fact in facts_of(excerpt)]
    return "\n".join(figures[:60]) or "No figures."


@_tool
async def calculate(context: Context, expression: str) -> str:
    """Work out arithmetic such as (1452.4 - 1146.2) / 1146.2."""
    return f"{calculator.calculate(expression, {}):.10g}"


@_tool
async def query_tables(context: Context, select: str) -> str:
    """Run one DuckDB SELECT over the analyst's spreadsheets. An empty query describes them."""
    files = context.deps.crew.library.files
    if not select.strip():
        return await asyncio.to_thread(sql.describe, files)
    result = await into_document(await asyncio.to_thread(sql.run_query, files, select))
    context.deps.crew.library.results[result.source.id] = result
    return _reply(context.deps, whole(result))


FILE_TOOLS = (outline, read_file, statement_lines)
WEB_TOOLS = (
    read_page,
    company_financials,
    company_filings,
    country_indicator,
    exchange_rate,
    weather,
    search_papers,
)


def server_tools(crew: Crew) -> Sequence[Tool[Desk]]:
    """Those of the operator's MCP servers."""
    return [_server_tool(tool) for tool in crew.library.web.server_tools] if crew.library.web else []


def research_tools(crew: Crew) -> Sequence[Tool[Desk]]:
    library = crew.library
    online = (*WEB_TOOLS, *server_tools(crew)) if library.web else ()
    comparing = (compare_files,) if len(library.files) > 1 else ()
    querying = (query_tables,) if library.spreadsheets else ()
    return (search, *(FILE_TOOLS if library.files else ()), *comparing, *querying, *online)


def team_tools(crew: Crew) -> Sequence[Tool[Desk]]:
    return (*research_tools(crew), extract_figures, calculate)
