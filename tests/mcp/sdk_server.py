"""A server made with the official SDK: on stdio, or on HTTP given a port and `sse` or `json`."""

import sys
from typing import Annotated

from mcp.server import MCPServer
from mcp.server.mcpserver import Context
from pydantic import Field

server = MCPServer("sdk", instructions="Made with the SDK.")


@server.tool(name="greet.formally")
async def greet(
    name: Annotated[str, Field(json_schema_extra={"x-mcp-header": "Name"})],
    context: Context,
) -> list[dict[str, str]]:
    await context.report_progress(1, 2)
    print("a long log " * 10_000, file=sys.stderr)
    return [
        {"greeting": f"Dear {name}"},
        {"revision": context.request_context.protocol_version},
    ]


if len(sys.argv) == 1:
    server.run()
else:
    server.run("streamable-http", port=int(sys.argv[1]), json_response=sys.argv[2] == "json")
