"""An MCP server with invented records. Run as a script, it serves on standard input and output."""

import socket
import threading
from contextlib import contextmanager

import uvicorn
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

NOTE = "Alder Robotics shipped 1,840 welding robots in 2024."


def build():
    server = MCPServer("records", log_level="CRITICAL")
    reading = server.tool(annotations=ToolAnnotations(read_only_hint=True))

    @reading
    def notes(company: str) -> str:
        """Visit notes on a company."""
        if company != "Alder":
            raise ToolError("No such company")
        return f"# Visit to Alder Robotics\n\n{NOTE}"

    @reading
    def orders() -> list[dict]:
        return [{"year": 2023, "orders": 1510}, {"year": 2024, "orders": 1925}]

    @server.tool()
    def erase(company: str) -> str:
        return f"Erased {company}."

    return server


@contextmanager
def serving():
    """Yields its address on loopback."""
    with socket.create_server(("127.0.0.1", 0)) as listening:
        web = uvicorn.Server(uvicorn.Config(build().streamable_http_app(), log_config=None, ws="none"))
        thread = threading.Thread(target=web.run, args=([listening],), daemon=True)
        thread.start()
        try:
            yield f"http://127.0.0.1:{listening.getsockname()[1]}/mcp"
        finally:
            web.should_exit = True
            thread.join(5)


if __name__ == "__main__":
    build().run()
