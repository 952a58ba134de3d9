"""`footnote mcp`: the commands as tools for any assistant.

Each call runs its command in a process of its own. So a tool answers exactly as its command does, its
lines of progress are the command's, and cancelling it ends the work.
"""

import asyncio
import json
import os
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Annotated, Any, Literal

from mcp.server import MCPServer
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import Field

from core.schemas.errors import FootnoteError

# Clients give up on a call that stays silent.
QUIET_SECONDS = 5

Files = Annotated[list[str], Field(description="Paths of source files: filings, workbooks, notes.")]
Rows = list[dict[str, Any]]


@dataclass(frozen=True)
class Tools:
    folders: tuple[Path, ...]

    async def ask(
        self,
        context: Context,
        question: str,
        files: Files = [],  # noqa: B006 - the schema's default, never changed
        depth: Literal["quick", "standard", "deep"] = "quick",
        web: bool = True,
    ) -> str:
        """Research a question in files and on the web. Returns a cited, checked report."""
        options = ["--depth", depth, *([] if web else ["--no-web"]), *self._sources(files)]
        return await _run(context, "ask", *options, "--", question)

    async def check(
        self,
        context: Context,
        files: Files,
        draft: Annotated[str, Field(description="The path of a memo.")] = "",
        text: Annotated[str, Field(description="Or the text itself, such as your own answer.")] = "",
        use_model: Annotated[bool, Field(description="Also have a model judge the wording.")] = False,
    ) -> Rows:
        """Check each claim and figure of a draft against source files. Returns cited verdicts."""
        if bool(draft) == bool(text):
            raise ToolError("Give either draft or text.")
        options = ["--json", *([] if use_model else ["--no-model"]), *self._sources(files)]
        with tempfile.TemporaryDirectory() as scratch:
            typed = Path(scratch) / "draft.md"
            typed.write_text(text, encoding="utf-8", errors="replace")
            lines = await _run(context, "check", self._allowed(draft) if draft else str(typed), *options)
        return [json.loads(line) for line in lines.splitlines()]

    async def find(
        self, context: Context, question: str, files: Files, top: Annotated[int, Field(ge=1, le=50)] = 5
    ) -> Rows:
        """Find the passages of the files that best answer a question, with their pages."""
        return await _rows(context, "find", "--top", str(top), *self._sources(files), "--", question)

    async def spread(self, context: Context, files: Files) -> Rows:
        """Set out filings' statements and standard measures: a row for each value, in whole units."""
        return await _rows(context, "spread", *self._sources(files))

    async def diff(self, context: Context, old: str, new: str) -> Rows:
        """List what was added, removed and changed between two filings, given their paths."""
        return await _rows(context, "diff", self._allowed(old), self._allowed(new))

    def _sources(self, files: Sequence[str]) -> list[str]:
        return [f"--file={self._allowed(name)}" for name in files]

    def _allowed(self, name: str) -> str:
        """The file's real path, after any link. A relative one is looked for in each folder."""
        for folder in self.folders:
            with suppress(OSError, ValueError, RuntimeError):
                path = (folder / Path(name).expanduser()).resolve()
                if any(map(path.is_relative_to, self.folders)) and path.is_file():
                    return str(path)
        raise ToolError(f"{name[:200]} is not a file under {' or '.join(map(str, self.folders))}.")


def serve(folders: Sequence[Path]) -> None:
    # Some clients start their servers in the root or the home folder, which nobody means to offer.
    if not folders and Path.home().resolve().is_relative_to(Path.cwd()):
        raise FootnoteError("Name the folders that it may read: footnote mcp FOLDER...")
    tools = Tools(tuple(folder.expanduser().resolve() for folder in folders or [Path.cwd()]))
    if missing := [folder for folder in tools.folders if not folder.is_dir()]:
        raise FootnoteError(f"{missing[0]} is not a folder.")
    readable = ", ".join(map(str, tools.folders))
    server = MCPServer(
        "footnote",
        instructions=f"Checks figures against their sources. It reads files under: {readable}.",
        log_level="WARNING",
    )
    server.add_tool(tools.ask)
    for tool in (tools.check, tools.find, tools.spread, tools.diff):
        server.add_tool(tool, annotations=ToolAnnotations(read_only_hint=True))
    server.run()


async def _rows(context: Context, command: str, *arguments: str) -> Rows:
    rows: Rows = json.loads(await _run(context, command, "--json", *arguments))
    return rows


async def _run(context: Context, *arguments: str) -> str:
    """What the command prints. Raises ToolError with its last words if it fails."""
    with tempfile.TemporaryFile() as output:
        try:
            process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-P", "-m", "core.cli", *arguments),
                # This very package, though the client's folder may hold another called "core".
                env=os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])},
                stdin=asyncio.subprocess.DEVNULL,
                stdout=output,
                stderr=asyncio.subprocess.PIPE,
            )
        except (OSError, ValueError) as error:
            raise ToolError(f"The arguments cannot be passed on ({error}).") from None
        try:
            assert process.stderr
            said = await _relay(process.stderr, context)
            if await process.wait():
                raise ToolError(" ".join(said[-2:]) or "Footnote ended without a word. Is memory short?")
        finally:
            with suppress(ProcessLookupError):
                process.terminate()
        output.seek(0)
        return output.read().decode()


async def _relay(notes: asyncio.StreamReader, context: Context) -> list[str]:
    """Reports each line as progress, and returns them all."""
    said: list[str] = []
    await context.report_progress(0, message="Started")
    for step in count(1):
        with suppress(TimeoutError):
            if not (line := await asyncio.wait_for(notes.readline(), QUIET_SECONDS)):
                break
            said.append(line.decode(errors="replace").strip())
        await context.report_progress(step, message=said[-1] if said else "Reading")
    return said
