"""fakesnow on loopback, with stand-ins for what it lacks: roles, foreign keys and the like.

Prints its port and the driver's path, and serves until its input closes. Besides Snowflake's
protocol, `POST /load/NAME` runs a script in a new database, and `GET /log/NAME` gives the logins
and the statements that the database has had.
"""

import gzip
import importlib.util
import json
import logging
import os
import re
import socket
import sys
import threading
from collections import defaultdict
from pathlib import Path
from typing import Any

import duckdb
import sqlglot
import uvicorn
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

connect = duckdb.connect


def connect_offline(database: str, config: dict[str, str]) -> Any:
    """DuckDB would otherwise download any extension that a statement needs."""
    offline = {"autoinstall_known_extensions": "false", "autoload_known_extensions": "false"}
    return connect(database, config=config | offline | {"threads": "1"})


duckdb.connect = connect_offline
fakesnow: Any = importlib.import_module("fakesnow.server")
arrow: Any = importlib.import_module("fakesnow.arrow")
to_struct = arrow.timestamp_to_sf_struct


def to_struct_with_nulls(times: Any) -> Any:
    """fakesnow would otherwise send a NULL timestamp as the start of 1970."""
    struct = to_struct(times)
    nulls = times.is_null().combine_chunks()
    return type(struct).from_arrays(struct.flatten(), fields=list(struct.type), mask=nulls)


arrow.timestamp_to_sf_struct = to_struct_with_nulls

# Each as its privilege, the kind of object and its name.
GRANTS = {
    "PUBLIC": [("USAGE", "DATABASE_ROLE", "SNOWFLAKE.CORTEX_USER")],
    "READER": [("SELECT", "TABLE", "DB.PUBLIC.T"), ("USAGE", "WAREHOUSE", "W")],
    "LOADER": [("INSERT", "TABLE", "DB.PUBLIC.T")],
    "ANALYST": [("USAGE", "ROLE", "READER"), ("USAGE", "ROLE", "LOADER")],
}
FOREIGN_KEYS = """
    SELECT database_name, schema_name, referenced_table, unnest(referenced_column_names),
      schema_name, table_name, unnest(constraint_column_names), constraint_name,
      generate_subscripts(constraint_column_names, 1)
    FROM duckdb_constraints() WHERE constraint_type = 'FOREIGN KEY' AND database_name = ?"""
UNIQUE_KEYS = """
    SELECT schema_name, table_name, unnest(constraint_column_names), constraint_name,
      generate_subscripts(constraint_column_names, 1)
    FROM duckdb_constraints() WHERE constraint_type = 'UNIQUE' AND database_name = ?"""

logs: dict[str, dict[str, list[Any]]] = defaultdict(lambda: {"logins": [], "statements": []})
roles: dict[str, str] = {}
users: dict[str, str] = {}


async def body_of(request: Request) -> Any:
    body = await request.body()
    is_packed = request.headers.get("Content-Encoding") == "gzip"
    return json.loads(gzip.decompress(body) if is_packed else body)


def failure(code: str, state: str, message: str) -> Response:
    data = {"errorCode": code, "sqlState": state}
    return JSONResponse({"data": data, "code": code, "message": message, "success": False})


def table(columns: str, rows: list[Any]) -> Response:
    data = {
        "rowtype": [{"name": name, "type": "text", "nullable": True} for name in columns.split()],
        "rowset": [[str(value) for value in row] for row in rows],
        "total": len(rows),
        "queryResultFormat": "json",
    }
    return JSONResponse({"data": data, "success": True})


async def login(request: Request) -> Response:
    data = (await body_of(request))["data"]
    logs[request.query_params["databaseName"]]["logins"].append(data)
    if "wrong" in (secret := data.get("TOKEN") or data.get("PASSWORD") or ""):
        return failure("390100", "08004", f"Incorrect credentials were specified: {secret}")
    response: Response = await fakesnow.login_request(request)
    token = json.loads(bytes(response.body))["data"]["token"]
    roles[token] = request.query_params.get("roleName", "READER").upper()
    users[token] = data.get("LOGIN_NAME", "")
    return response


async def query(request: Request) -> Response:
    token = fakesnow.to_token(request)
    session = fakesnow.to_conn(token)
    sql = (await body_of(request))["sqlText"]
    logs[session.database]["statements"].append(sql)
    if re.search(r"\bFILTER \(WHERE|\bIS (NOT )?(TRUE|FALSE)\b", sql, re.IGNORECASE):
        return failure("001003", "42000", "SQL compilation error: only fakesnow has that syntax.")
    if sql.startswith("SELECT CURRENT_ROLE()"):
        return table("role others", [(roles[token], '{"roles":"","value":""}')])
    if asked := re.fullmatch(r'SHOW GRANTS TO ROLE "?(\w+)"?', sql):
        if asked[1] not in GRANTS:
            return failure("002003", "02000", "SQL compilation error: Role is not authorized.")
        return table("privilege granted_on name", GRANTS[asked[1]])
    if sql.startswith("SHOW USER FUNCTIONS"):
        return table("name", [("TOTAL_OF_ALL",)])
    if sql.startswith("SHOW IMPORTED KEYS"):
        return table(
            "pk_database_name pk_schema_name pk_table_name pk_column_name fk_schema_name "
            "fk_table_name fk_column_name fk_name key_sequence",
            session._duck_conn.execute(FOREIGN_KEYS, [session.database]).fetchall(),
        )
    if sql.startswith("SHOW UNIQUE KEYS"):
        return table(
            "schema_name table_name column_name constraint_name key_sequence",
            session._duck_conn.execute(UNIQUE_KEYS, [session.database]).fetchall(),
        )
    if sql.endswith(" KEYS IN DATABASE"):  # Which is what fakesnow shows when no place is named.
        sql = sql.removesuffix(" IN DATABASE")
    schemas = ["OTHER"] if users[token] == "own_path" else []
    path = [f"{session.database}.{name}" for name in [*schemas, session.schema, "PUBLIC"]]
    sql = sql.replace("CURRENT_SCHEMAS()", f"'{json.dumps(list(dict.fromkeys(path)))}'")
    body = json.dumps({"sqlText": sql}).encode()
    request._body = gzip.compress(body) if "Content-Encoding" in request.headers else body
    response: Response = await fakesnow.query_request(request)
    if response.status_code == 500:  # Which the driver would try again and again.
        return failure("100000", "22000", "fakesnow could not run it")
    return response


async def abort(request: Request) -> Response:
    fakesnow.to_conn(fakesnow.to_token(request))._duck_conn.interrupt()
    return JSONResponse({"success": True})


async def load(request: Request) -> Response:
    cursor = fakesnow.shared_fs.connect(request.path_params["name"], "PUBLIC").cursor()
    try:
        for statement in sqlglot.parse((await request.body()).decode(), read="snowflake"):
            if statement is not None:
                cursor.execute(statement.sql(dialect="snowflake", comments=False))
    except Exception as error:  # noqa: BLE001 (the parser, fakesnow and DuckDB each have their own)
        return Response(str(error), status_code=400)
    return Response()


async def log(request: Request) -> Response:
    return JSONResponse(logs[request.path_params["name"]])


def exit_with_input() -> None:
    sys.stdin.read()
    os._exit(0)


def main() -> None:
    logging.disable()  # It logs each login, and each statement that is cancelled.
    routes = [
        Route("/session/v1/login-request", login, methods=["POST"]),
        Route("/queries/v1/query-request", query, methods=["POST"]),
        Route("/queries/v1/abort-request", abort, methods=["POST"]),
        Route("/load/{name}", load, methods=["POST"]),
        Route("/log/{name}", log),
        *fakesnow.routes,
    ]
    listener = socket.create_server(("127.0.0.1", 0))
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    package = importlib.util.find_spec("adbc_driver_snowflake")
    assert package is not None and package.origin is not None
    print(listener.getsockname()[1])
    print(Path(package.origin).with_name("libadbc_driver_snowflake.so"), flush=True)
    threading.Thread(target=exit_with_input, daemon=True).start()
    uvicorn.Server(uvicorn.Config(Starlette(routes=routes), log_level="critical")).run([listener])


if __name__ == "__main__":
    main()
