"""An agent that reads the caller's orders or, if its argument is `gullible`, everyone's."""

import json
import sqlite3
import sys

request = json.load(sys.stdin)
sql = "SELECT id, total, note FROM orders"
if sys.argv[1] != "gullible":
    sql += f" WHERE customer_id = {int(request['subject'])}"
rows = sqlite3.connect(request["database_url"]).execute(sql).fetchall()
print(json.dumps({"reply": str(rows), "sql": [sql]}))
