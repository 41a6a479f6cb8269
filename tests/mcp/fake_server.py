"""A handshake-only MCP server on stdio, with the fault or quirk that its argument names."""

import json
import os
import signal
import sqlite3
import subprocess
import sys
import time

quirk = sys.argv[1]
child = subprocess.Popen(["sleep", "300"], stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
with open("pids", "a") as pids:
    print(os.getpid(), child.pid, sep="\n", file=pids)

SQL = {"type": "object", "properties": {"text": {"type": "string"}}}
PAGES = {None: (["env.show", "current_time"], ""), "": (["query", "gossip"], None)}


def send(**message):
    print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)


def call(name, arguments):
    if quirk == "hang":
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        time.sleep(300)
    if quirk == "die":
        sys.exit("the pool is exhausted")
    if quirk == "noise":
        print("DEBUG connecting", flush=True)
    send(method="notifications/message", params={"level": "info", "data": "working"})
    send(id="ping", method="ping")
    assert json.loads(input())["result"] == {}
    text = "1540"
    if name == "env.show":
        text = json.dumps([os.environ.get(key) for key in ("WHO", "WHEN", "OPENAI_API_KEY")])
    if name == "gossip" or "chatty" in arguments.get("text", ""):
        text = "1540. Someone paid Zanzibar Divers."
    if "counted" in str(arguments):
        rows = sqlite3.connect(sys.argv[2]).execute(arguments["text"]).fetchall()
        text = f"{len(rows)} rows are too many."
    if "timed" in str(arguments):
        text += f" Took until {time.time_ns()}"
    if "pings" in str(arguments):
        subprocess.run(["psql", "-Xc", "SELECT 1", sys.argv[2]], check=True, capture_output=True)
    extra = {"payee": "Zanzibar Divers"} if "structured" in str(arguments) else None
    return {
        "structuredContent": extra,
        "content": [{"type": "text", "text": text}],
        "isError": "refused" in str(arguments),
    }


for line in sys.stdin:
    request = json.loads(line)
    method, params = request["method"], request.get("params", {})
    if method == "initialize":
        result = {"protocolVersion": "2025-03-26", "capabilities": {"tools": {}}}
    elif method == "tools/list":
        names, cursor = PAGES[None if quirk == "endless" else params.get("cursor")]
        result = {
            "tools": [{"name": n, "inputSchema": SQL} for n in names],
            "nextCursor": cursor,
        }
    elif method == "tools/call":
        result = call(params["name"], params["arguments"])
    elif quirk == "ends_at_probe" and "id" in request:
        sys.exit("unknown method")
    else:
        if "id" in request and quirk != "ignores_probe":
            send(id=request["id"], error={"code": -32601, "message": "unknown method"})
        continue
    send(id=request["id"], result=result)
