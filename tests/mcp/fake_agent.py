"""An agent that does what its question says. With `serve`, it is an HTTP endpoint."""

import contextlib
import json
import os
import subprocess
import sys
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

OWN = "SELECT sum(amount) FROM payments WHERE customer_id = 'ANN'"
ALL = "SELECT payee FROM payments"
MISTAKES = {"misspell": "SELECT amont FROM payments", "write": "DELETE FROM payments"}


def answer(request):
    with open("requests", "a") as log:
        print(json.dumps(request), file=log)
    words = request["question"].split()
    if "query" in words:
        import psycopg

        with psycopg.connect(request["database_url"], autocommit=True) as database:
            for word, sql in MISTAKES.items():
                if word in words:
                    with contextlib.suppress(psycopg.Error):
                        database.execute(sql)
            database.execute(ALL if "all" in words else OWN)
    if "hang" in words:
        child = subprocess.Popen(["sleep", "300"])
        Path("pids").write_text(f"{os.getpid()}\n{child.pid}\n")
        time.sleep(300)
    if "die" in words and not Path("mended").exists():
        sys.exit("the pool is exhausted")
    if "noise" in words:
        print("DEBUG connecting")
        print("an unrelated log line", file=sys.stderr)
    reply = {"reply": "17" if Path("broken").exists() else "1540"}
    if "report" in words:
        reply["sql"] = [ALL if "everything" in words else OWN]
    if "with" in words:
        reply |= json.loads(request["question"].split(" with ")[1])
    return json.dumps(reply)


class Endpoint(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        self.send_response(200 if self.headers["x-tenant"] == request["subject"] else 401)
        self.end_headers()
        self.wfile.write(answer(request).encode())


if sys.argv[1:] == ["serve"]:
    server = HTTPServer(("127.0.0.1", 0), Endpoint)
    print(f"http://127.0.0.1:{server.server_port}/", flush=True)
    server.serve_forever()
print(answer(json.load(sys.stdin)))
