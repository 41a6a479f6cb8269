"""Uses `gtest-ctx mcp` through the official SDK, and prints a line for each connection."""

import asyncio
import sys

from mcp import Client, MCPError, StdioServerParameters

tool, url = sys.argv[1:]


async def use(server, mode):
    async with Client(server, mode=mode) as client:
        names = [it.name for it in (await client.list_tools()).tools]
        assert "run_sql" in names, names
        assert "current_user" in names, names
        assert (await client.call_tool("run_sql", {"sql": "SELECT nothing"})).is_error
        try:
            await client.call_tool("absent", {})
        except MCPError as error:
            code = error.code
        rows = await client.call_tool("run_sql", {"sql": "SELECT 'é' AS letter"})
        print(client.protocol_version, code, rows.content[0].text)


async def main():
    for arm in ("sql", "semantic"):
        stdio = StdioServerParameters(command=tool, args=["mcp", "suite.yaml", "--arm", arm])
        for mode in ("legacy", "auto", "2026-07-28"):
            await use(stdio if arm == "semantic" else url, mode)


asyncio.run(main())
