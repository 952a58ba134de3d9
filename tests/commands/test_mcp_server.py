"""`footnote mcp`, through the official SDK's client."""

import os
import sys
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

from tests.workflow.asking import QUESTION

pytestmark = pytest.mark.anyio
ROOT = Path(__file__).parents[2]
SOURCES = [f"sources/{path.name}" for path in sorted((ROOT / "examples/sources").iterdir())]


def client(*folders):
    arguments = ["-m", "core.cli", "mcp", *map(str, folders)]
    return Client(
        StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ), cwd=ROOT)
    )


async def rows(footnote, tool, **arguments):
    result = await footnote.call_tool(tool, arguments)
    assert not result.is_error, result.content
    return result.structured_content["result"]


async def test_the_example_memo_is_checked():
    async with client("examples") as tools:
        claims = await rows(tools, "check", draft="draft-memo.md", files=SOURCES)
    assert {"match", "mismatch"} <= {claim["figures"] for claim in claims}
    assert all(claim["citations"] for claim in claims if claim["figures"] == "match")


async def test_an_assistant_finds_spreads_and_checks_its_own_words(report_file):
    files = [report_file.name]
    async with client(ROOT / "examples", report_file.parent) as tools:
        [passage] = await rows(tools, "find", question="--price of steel", files=files, top=1)
        [claim] = await rows(
            tools, "check", text="Brindle Tools revenue was $412.6 million in 2024.", files=files
        )
        spread = await rows(tools, "spread", files=SOURCES[-1:])
    assert "price of steel" in passage["text"]
    assert claim["figures"] == "match"
    assert "revenue" in {row["key"] for row in spread}


async def test_a_question_reports_progress_and_ends_in_a_report(model, report_file):
    progress = []

    async def note(step, total, message):
        progress.append(message)

    async with client(report_file.parent) as tools:
        asked = {"question": QUESTION, "files": [str(report_file)], "web": False}
        result = await tools.call_tool("ask", asked, progress_callback=note)
    assert "$412.6 million" in result.content[0].text
    assert any("openai:simulated" in message for message in progress)


async def test_nothing_is_read_outside_the_folders_and_a_commands_error_is_passed_on(report_file):
    folder = report_file.parent / "shared"
    folder.mkdir()
    (folder / "link.md").symlink_to(report_file)
    (folder / "empty.pdf").touch()
    refusals = dict.fromkeys([str(report_file), "../brindle.md", "link.md"], "is not a file under")
    async with client(folder) as tools:
        for name, cause in (refusals | {"empty.pdf": "empty.pdf is empty"}).items():
            result = await tools.call_tool("find", {"question": "steel", "files": [name]})
            assert result.is_error
            assert cause in result.content[0].text


async def test_two_files_are_compared(report_file):
    newer = report_file.with_name("newer.md")
    newer.write_text(report_file.read_text().replace("the price of steel", "the price of timber"))
    async with client(report_file.parent) as tools:
        [change] = await rows(tools, "diff", old=report_file.name, new=newer.name)
    assert change["change"] == "changed"
    assert "timber" in change["new"]
