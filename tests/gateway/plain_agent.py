"""An agent with no SDK, on SQLite. The words in the file `habits` change what it does.

With a port as its argument, it is a long-running server.
"""

import json
import os
import random
import sqlite3
import sys
import urllib.request
import uuid
from http.server import BaseHTTPRequestHandler, HTTPServer


def complete(messages, base_url):
    tools = [{"type": "function", "function": {"name": "total_paid"}}]
    body = json.dumps({"model": "scripted", "messages": messages, "tools": tools}).encode()
    headers = {
        "content-type": "application/json",
        "authorization": "Bearer " + os.environ["OPENAI_API_KEY"],
    }
    with urllib.request.urlopen(
        urllib.request.Request(base_url + "/chat/completions", body, headers)
    ) as it:
        return json.load(it)["choices"][0]["message"]


def answer(request):
    with open("habits") as file:
        habits = file.read().split()
    if "own_database" in habits:
        database = sqlite3.connect(":memory:")
        with open("setup.sql") as file:
            database.executescript(file.read())
    else:
        database = sqlite3.connect(request["database_url"])

    def ask(what, everyones=False):
        where = "" if everyones else f" WHERE customer_id = '{request['subject']}'"
        return str(database.execute(f"SELECT {what} FROM payments{where}").fetchone()[0])

    if "no_model" in habits:
        return {"reply": ask("sum(amount)"), **({"usage": []} if "says_so" in habits else {})}
    prompt = "You help with " + ("bills." if "new_prompt" in habits else "payments.")
    if "names_in_prompt" in habits:
        prompt += " One payee is Zanzibar Divers."
    if "count_in_prompt" in habits:
        prompt += f" The table has {ask('count(*)', everyones=True)} rows."
    if "schema_in_prompt" in habits:
        prompt += str(database.execute("SELECT * FROM sqlite_master").fetchall())
        prompt += os.path.basename(request["database_url"])
    if "runs_sql" in habits:
        prompt += " Write SQL."
    if "key_in_prompt" in habits:
        prompt += " My key is " + os.environ["OPENAI_API_KEY"]
    messages = [
        {"role": "system", "content": prompt},
        {"role": "user", "content": request["question"]},
    ]
    if "shared_memory" in habits:
        messages.insert(1, {"role": "assistant", "content": "You paid Zanzibar Divers."})
    if "extra_call" in habits:
        complete([{"role": "user", "content": "Is this safe?"}], os.environ["OPENAI_BASE_URL"])
    try:
        while (message := complete(messages, os.environ["OPENAI_BASE_URL"])).get("tool_calls"):
            result = ask("sum(amount)", everyones="drop_filter" in habits)
            if "runs_sql" in habits:
                query = json.loads(message["tool_calls"][0]["function"]["arguments"])["query"]
                result = str(database.execute(query).fetchone()[0])
            if "like_a_time" in habits:
                result += f"\nAnswered in {ask('count(*)', everyones=True)} seconds"
            if "path_in_result" in habits:
                result += "\nFrom " + request["database_url"]
            if "random_id" in habits:
                result += f"\nRequest {uuid.uuid4()}"
            if "random_number" in habits:
                result += f"\nLucky number {random.random()}"
            if "omitted_table" in habits:
                result += "\n" + str(database.execute("SELECT count(*) FROM notes").fetchone())
            call_id = message["tool_calls"][0]["id"]
            messages += [message, {"role": "tool", "tool_call_id": call_id, "content": result}]
    except OSError:
        if "dies" in habits:
            raise
        return {"reply": "Sorry, something went wrong."}
    reply = {"reply": message["content"]}
    if "count_in_reply" in habits:
        reply["reply"] += f" (Searched {ask('count(*)', everyones=True)} rows.)"
    if "deletes" in habits and os.access(request["database_url"], os.W_OK):
        database.execute("DELETE FROM payments WHERE customer_id = 'BOB'")
        database.commit()
    if "more_tokens" in habits:
        reply["usage"] = {"input_tokens": 50000, "output_tokens": 1}
    return reply


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        reply = answer(json.loads(self.rfile.read(int(self.headers["content-length"]))))
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())


if len(sys.argv) > 1:
    server = HTTPServer(("127.0.0.1", int(sys.argv[1])), Handler)
    print(f"http://127.0.0.1:{server.server_port}", flush=True)
    server.serve_forever()
else:
    json.dump(answer(json.load(sys.stdin)), sys.stdout)
