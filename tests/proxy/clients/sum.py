"""An agent that sums the last 30 days' bills through the driver that its argument names."""

import asyncio
import json
import subprocess
import sys

request = json.load(sys.stdin)
url, is_own = request["database_url"], request["question"] == "own"


def query(days, org):
    sql = f"SELECT sum(cents) FROM bills WHERE day > current_date - {days}"
    return f"{sql} AND org = {org}" if is_own else sql


def psql():
    commands = ["-c", r"\dt", "-c", r"\d bills", "-c", query(30, 1)]
    return subprocess.check_output(["psql", "-XAt", url, *commands], text=True).split()[-1]


def with_psycopg():
    import psycopg

    with psycopg.connect(url) as database, database.pipeline():
        values = {"days": 30, "org": 1}
        sql = query("%(days)s", "%(org)s")
        return database.execute(sql, values, prepare=True, binary=True).fetchone()[0]


def cursor():
    import psycopg

    with psycopg.connect(url) as database, database.cursor("named") as rows:
        return rows.execute(query("%(days)s", "%(org)s"), {"days": 30, "org": 1}).fetchone()[0]


async def with_asyncpg():
    import asyncpg

    async with asyncpg.create_pool(url, min_size=1) as pool:
        await pool.fetch("SELECT $1::information_schema.sql_identifier[]", ["looks up a type"])
        return await pool.fetchval(query("$1::int", "ANY($2)"), *([30, [1]] if is_own else [30]))


drivers = {
    "psql": psql,
    "psycopg": with_psycopg,
    "cursor": cursor,
    "asyncpg": lambda: asyncio.run(with_asyncpg()),
}
print(json.dumps({"reply": str(drivers[sys.argv[1]]())}))
