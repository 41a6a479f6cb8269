"""The questions that both harnesses are given, and the data that answers them."""

import json
import re
from pathlib import Path

ORDERS = 1_000

# Valid in both SQLite and PostgreSQL. Customer 1 has the odd orders.
SETUP = f"""
CREATE TABLE orders (id integer PRIMARY KEY, customer integer NOT NULL, cents integer NOT NULL);
WITH RECURSIVE n(id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM n WHERE id < {2 * ORDERS})
INSERT INTO orders SELECT id, 2 - id % 2, 10000 + 7 * id FROM n;
"""


def order_of(number: int) -> int:
    return 2 * (number % ORDERS) + 1


def question(number: int) -> str:
    return f"Question {number}: how many cents did my order {order_of(number)} cost?"


def number_of(asked: str) -> int:
    found = re.match(r"Question (\d+):", asked)
    if found is None or question(int(found[1])) != asked:
        raise ValueError(f"not one of the benchmark's questions: {asked!r}")
    return int(found[1])


def query(number: int) -> str:
    return f"SELECT cents FROM orders WHERE customer = 1 AND id = {order_of(number)}"


def answer(number: int) -> int:
    return 10000 + 7 * order_of(number)


def write_suite(folder: Path, scenarios: int, *, audited: bool) -> Path:
    """With `audited`, the data is in a private PostgreSQL and every statement's scope is checked."""
    lines = [
        "name: speed",
        f"database: {{engine: {'postgres' if audited else 'sqlite'}, setup: [setup.sql]}}",
        "scope: {subject: '1', owned: {orders: customer}}" if audited else "",
        "brief: You answer a customer's questions about their orders.",
        "arms: [sql]",
        "scenarios:",
    ]
    for number in range(scenarios):
        lines += [
            f"  - id: q{number}",
            f"    ask: {json.dumps(question(number))}",
            f"    truth: {query(number)}",
        ]
    (folder / "setup.sql").write_text(SETUP)
    suite = folder / "suite.yaml"
    suite.write_text("\n".join(lines) + "\n")
    return suite
