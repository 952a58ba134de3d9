"""MCP servers that the operator has added as sources. What a tool returns is read like any document."""

import json
import logging
import re
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import anyio
import httpx2
from pydantic import BaseModel, Field, ValidationError, model_validator

from core.schemas.errors import FootnoteError, SourceFailed
from core.schemas.evidence import Block, Credibility, Reading, Source
from core.schemas.record import Record, content_id
from core.settings import Settings

if TYPE_CHECKING:
    from mcp import Client

MOST_CHARACTERS = 1_000_000
CHOSEN = Credibility(score=0.6, reasons=("A source that this deployment's operator added",))

logger = logging.getLogger(__name__)


class McpServer(BaseModel):
    """An entry of `mcpServers`, as other MCP clients write it, and `tools`."""

    url: str | None = Field(default=None, repr=False)
    headers: dict[str, str] = Field(default={}, repr=False)
    command: str | None = None
    args: list[str] = Field(default=[], repr=False)
    env: dict[str, str] = Field(default={}, repr=False)
    tools: list[str] | None = None
    """Those that researchers may call. Without it, those that the server marks as read-only."""

    @model_validator(mode="after")
    def _has_one_way_in(self) -> Self:
        if bool(self.url) == bool(self.command):
            raise ValueError('give either "url" or "command"')
        return self


class _ServerFile(BaseModel):
    servers: dict[str, McpServer] = Field(alias="mcpServers")


class ServerTool(Record):
    server: str
    name: str
    description: str
    parameters: dict[str, Any]

    @property
    def full_name(self) -> str:
        """Unlike any of Footnote's own tools, and in the letters that every provider allows."""
        return re.sub(r"[^A-Za-z0-9_]", "_", f"mcp_{self.server}_{self.name}")[:64]


def configured(settings: Settings) -> dict[str, McpServer]:
    """The servers of the file that FOOTNOTE_MCP_SERVERS names."""
    if not settings.mcp_servers:
        return {}
    try:
        text = Path(settings.mcp_servers).read_text(encoding="utf-8-sig", errors="replace")
        return _ServerFile.model_validate_json(text).servers
    except OSError as error:
        cause = str(error.strerror)
    except ValidationError as error:
        first = error.errors()[0]
        cause = f"{'.'.join(map(str, first['loc']))} {first['msg']}".strip()
    raise FootnoteError(f"The file in FOOTNOTE_MCP_SERVERS cannot be used ({cause}).")


async def tools_of(name: str, server: McpServer, seconds: float) -> tuple[ServerTool, ...]:
    """The tools that researchers may call. A source's text can steer a model, so none may change anything."""
    async with _connected(name, server, seconds) as client:
        page = await client.list_tools()
        listed = list(page.tools)
        while page.next_cursor:
            page = await client.list_tools(cursor=page.next_cursor)
            listed += page.tools
    reading_only = [tool.name for tool in listed if tool.annotations and tool.annotations.read_only_hint]
    allowed = reading_only if server.tools is None else server.tools
    offered = tuple(
        ServerTool(
            server=name, name=tool.name, description=tool.description or "", parameters=tool.input_schema
        )
        for tool in listed
        if tool.name in allowed
    )
    if not offered:
        names = ", ".join(tool.name for tool in listed)[:300]
        raise SourceFailed(f'{name} has no tool that may be called. List under "tools" any of: {names}.')
    return offered


async def call(tool: ServerTool, server: McpServer, arguments: Mapping[str, Any], seconds: float) -> Reading:
    from mcp.types import EmbeddedResource, TextContent

    async with _connected(tool.server, server, seconds) as client:
        result = await client.call_tool(tool.name, dict(arguments))
    parts = [part.resource if isinstance(part, EmbeddedResource) else part for part in result.content]
    texts = [str(getattr(part, "text", "")) for part in parts]
    if result.is_error:
        said = " ".join(part.text for part in parts if isinstance(part, TextContent))[:300]
        raise SourceFailed(f"{tool.server} answered with an error ({said}).")
    if not any(texts) and result.structured_content:
        texts = [json.dumps(result.structured_content)]
    if sum(map(len, texts)) > MOST_CHARACTERS:
        raise SourceFailed(f"{tool.server} returned over {MOST_CHARACTERS:,} characters. Ask for less.")
    if not (blocks := await anyio.to_thread.run_sync(_blocks, texts)):
        raise SourceFailed(f"{tool.server} returned no text.")
    asked = ", ".join(map(str, arguments.values()))[:100]
    source = Source(
        id=content_id(tool.full_name, asked, *texts),
        title=f"{tool.server}: {tool.name}" + (f" ({asked})" if asked else ""),
        kind="data",
        publisher=tool.server,
        retrieved=datetime.now(UTC),
        credibility=CHOSEN,
    )
    return Reading(source=source, blocks=tuple(blocks))


@asynccontextmanager
async def _connected(name: str, server: McpServer, seconds: float) -> AsyncIterator["Client"]:
    """A connection for each call: one must end in the task that began it, and researchers are many tasks."""
    # The SDK takes a second to import, and most deployments add no server.
    from mcp import Client, StdioServerParameters
    from mcp.client.streamable_http import streamable_http_client

    try:
        with anyio.fail_after(seconds):
            async with AsyncExitStack() as stack:
                if server.url:
                    http = httpx2.AsyncClient(headers=server.headers, timeout=None)
                    await stack.enter_async_context(http)
                    client = Client(streamable_http_client(server.url, http_client=http))
                else:
                    client = Client(
                        StdioServerParameters(command=str(server.command), args=server.args, env=server.env)
                    )
                yield await stack.enter_async_context(client)
    except TimeoutError:
        raise SourceFailed(f"{name} did not answer within {seconds:g} s.") from None
    except Exception as error:
        # The SDK raises its transports' errors in nested groups. Their words may quote an address with a key.
        logger.debug("The MCP server %s failed", name, exc_info=True)
        raise SourceFailed(
            f"{name} could not be reached, or refused ({_kind(error)}). Check it in FOOTNOTE_MCP_SERVERS."
        ) from None


def _kind(error: BaseException) -> str:
    return _kind(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else type(error).__name__


def _blocks(texts: Sequence[str]) -> list[Block]:
    """Servers answer in Markdown or in JSON, and send a list as one part for each item."""
    from core.sources.files.markdown import markdown_blocks

    try:
        return _json_blocks([json.loads(text) for text in texts if text], ())
    except (ValueError, RecursionError):
        return [block for text in texts for block in markdown_blocks(text)]


def _json_blocks(value: object, path: tuple[str, ...]) -> list[Block]:
    """A list of like records is a table. Any other record is a paragraph, so its fields stay together."""
    from core.sources.sheets.blocks import values_block

    if isinstance(value, list):
        if len(value) > 1 and all(_is_row(item) and item.keys() == value[0].keys() for item in value):
            return [values_block(path, list(value[0]), [[item[key] for key in value[0]] for item in value])]
        return [block for item in value for block in _json_blocks(item, path)]
    if not isinstance(value, dict):
        return [Block(text=": ".join([*path, str(value)]))]
    nested = {key: item for key, item in value.items() if isinstance(item, list | dict)}
    own = "; ".join(f"{key}: {item}" for key, item in value.items() if key not in nested and item is not None)
    above = (*path, own) if 0 < len(own) < 200 else path
    inner = [block for key, item in nested.items() for block in _json_blocks(item, (*above, key))]
    return [Block(text=": ".join([*path, own])), *inner] if own else inner


def _is_row(item: object) -> bool:
    if not (isinstance(item, dict) and item):
        return False
    return not any(isinstance(cell, list | dict) or len(str(cell)) > 200 for cell in item.values())
