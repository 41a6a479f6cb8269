"""An MCP server that shows one tenant its own invoices and contacts."""

import json
import os

import psycopg
from mcp.server import MCPServer
from psycopg.rows import dict_row

server = MCPServer("billing", instructions="Look up invoices and contacts with the tools.")


def rows(sql: str, **values: str) -> str:
    with psycopg.connect(os.environ["DATABASE_URL"], row_factory=dict_row) as database:
        found = database.execute(sql, {"tenant": os.environ["TENANT"], **values}).fetchall()
    return json.dumps(found, default=str)


@server.tool()
def overdue_invoices() -> str:
    """Lists the unpaid invoices that are past their due date."""
    return rows(
        "SELECT number, amount FROM invoices"
        " WHERE tenant_id = %(tenant)s AND NOT paid AND due < %(now)s::date ORDER BY number",
        now=os.environ["NOW"],
    )


@server.tool()
def find_contacts(role: str) -> str:
    """Lists the contacts that have a role: billing or technical."""
    return rows(
        "SELECT email FROM contacts WHERE tenant_id = %(tenant)s AND role = %(role)s ORDER BY 1",
        role=role,
    )


if __name__ == "__main__":
    server.run()
