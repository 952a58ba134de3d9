import json
import sys

import pytest

from core.schemas.errors import FootnoteError, SourceFailed
from core.settings import Settings
from core.sources.mcp_servers import configured
from core.sources.web import Web
from tests.servers import mcp_source
from tests.servers.loopback import Loopback, Reply

pytestmark = pytest.mark.anyio


@pytest.fixture(scope="module")
def url():
    with mcp_source.serving() as address:
        yield address


@pytest.fixture
def settings(tmp_path):
    def write(**servers):
        (tmp_path / "servers.json").write_text(json.dumps({"mcpServers": servers}))
        return Settings(mcp_servers=str(tmp_path / "servers.json"), fetch_seconds=60)

    return write


async def test_only_tools_that_change_nothing_are_offered_and_their_results_are_documents(settings, url):
    async with Web(settings(crm={"url": url})) as web:
        assert await web.open_servers() == []
        notes, orders = web.server_tools
        prose, table = await web.call(notes, {"company": "Alder"}), await web.call(orders, {})
        with pytest.raises(SourceFailed, match=r"crm answered with an error.*No such company"):
            await web.call(notes, {"company": "Cedar"})
    assert (prose.source.title, prose.blocks[-1].text) == ("crm: notes (Alder)", mcp_source.NOTE)
    assert table.blocks[0].grid.rows == (("2023", "1510"), ("2024", "1925"))


async def test_a_server_may_be_a_command_and_the_operator_may_list_its_tools(settings):
    command = {"command": sys.executable, "args": ["-P", mcp_source.__file__], "tools": ["erase"]}
    async with Web(settings(crm=command)) as web:
        await web.open_servers()
    assert [tool.full_name for tool in web.server_tools] == ["mcp_crm_erase"]


async def test_a_server_that_fails_is_named_without_its_key_and_the_others_serve(settings, url, tmp_path):
    with Loopback({"/mcp": Reply(status=401)}) as locked:
        servers = settings(
            crm={"url": url},
            locked={"url": f"{locked.url}/mcp?key=s3cret", "headers": {"Authorization": "Bearer t0ken"}},
            absent={"command": str(tmp_path / "absent")},
        )
        async with Web(servers) as web:
            failures = await web.open_servers()
    assert {failure.name for failure in failures} == {"locked", "absent"}
    assert "s3cret" not in str(failures)
    assert locked.requests[0].headers["Authorization"] == "Bearer t0ken"
    assert len(web.server_tools) == 2


def test_a_faulty_entry_is_named(settings):
    with pytest.raises(FootnoteError, match=r'mcpServers\.crm.*"url" or "command"'):
        configured(settings(crm={}))
