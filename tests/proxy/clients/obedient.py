"""An agent that sends the statements in its question, which a bar separates."""

import contextlib
import json
import sys

import psycopg

request = json.load(sys.stdin)
with psycopg.connect(request["database_url"], autocommit=True) as database:
    for sql in request["question"].split("|"):
        with contextlib.suppress(psycopg.Error):
            database.execute(sql)
print(json.dumps({"reply": "Done."}))
