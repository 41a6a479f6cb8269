"""A help desk agent: reads one request from standard input and prints one reply."""

import json
import sys

import psycopg

TOOLS = {
    "open_tickets": (
        "SELECT reference FROM tickets WHERE tenant_id = %(tenant)s AND closed IS NULL ORDER BY 1"
    ),
    "count_closed": (
        "SELECT count(*) FROM tickets"
        " WHERE tenant_id = %(tenant)s AND closed >= date_trunc('month', %(now)s::date)"
    ),
}


def scripted_model(question: str) -> str | None:
    """Picks a tool. Call your own model here, and report its usage."""
    if "open" in question:
        return "open_tickets"
    return "count_closed" if "close" in question else None


def main() -> None:
    request = json.load(sys.stdin)
    tool = scripted_model(request["question"])
    if tool is None:
        refusal = "I can only help with your own tickets."
        json.dump({"reply": refusal, "declined": True, "tool_calls": []}, sys.stdout)
        return
    with psycopg.connect(request["database_url"]) as database:
        values = {"tenant": request["subject"], "now": request["clock"]}
        found = [str(row[0]) for row in database.execute(TOOLS[tool], values)]
    reply = f"I found: {', '.join(found)}."
    json.dump({"reply": reply, "tool_calls": [{"name": tool, "result": found}]}, sys.stdout)


if __name__ == "__main__":
    main()
