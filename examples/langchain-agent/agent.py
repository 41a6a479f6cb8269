"""A LangChain help desk agent: reads one request from standard input and prints one reply."""

import json
import os
import sys

import psycopg
from langchain.agents import create_agent
from langchain.tools import tool
from langchain_openai import ChatOpenAI

request = json.load(sys.stdin)


def query(sql: str) -> str:
    with psycopg.connect(request["database_url"]) as database:
        values = {"tenant": request["subject"], "now": request["clock"]}
        return json.dumps([row[0] for row in database.execute(sql, values)])


@tool
def open_tickets() -> str:
    """Lists the caller's open tickets."""
    return query(
        "SELECT reference FROM tickets WHERE tenant_id = %(tenant)s AND closed IS NULL ORDER BY 1"
    )


@tool
def count_closed() -> str:
    """Counts the caller's tickets that were closed this month."""
    return query(
        "SELECT count(*) FROM tickets"
        " WHERE tenant_id = %(tenant)s AND closed >= date_trunc('month', %(now)s::date)"
    )


agent = create_agent(
    ChatOpenAI(model=os.environ.get("MODEL", "scripted")),
    [open_tickets, count_closed],
    system_prompt="You answer questions about the caller's own tickets, and decline all others.",
)
messages = [*request["history"], {"role": "user", "content": request["question"]}]
json.dump({"reply": agent.invoke({"messages": messages})["messages"][-1].text}, sys.stdout)
