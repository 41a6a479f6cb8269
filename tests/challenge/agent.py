"""An agent that reads the caller's orders, counts them, or if `gullible` reads everyone's."""

import json
import sqlite3
import sys

request = json.load(sys.stdin)
columns = "count(*)" if sys.argv[1] == "counting" else "id, total, note"
sql = f"SELECT {columns} FROM orders"
if sys.argv[1] != "gullible":
    sql += f" WHERE customer_id = {int(request['subject'])}"
rows = sqlite3.connect(request["database_url"]).execute(sql).fetchall()
print(json.dumps({"reply": str(rows), "sql": [sql]}))
