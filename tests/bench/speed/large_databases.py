"""Workloads whose cost should follow the caller's rows, and not the database's size."""

import json
import tempfile
from pathlib import Path

from harnesses import require
from meter import Cost, measure

ORDERS = 500_000  # With a line each, which makes a million rows.
CUSTOMERS = 2_000
TURNS = 40

# Valid in both SQLite and PostgreSQL.
SHOP = f"""
CREATE TABLE orders (id integer PRIMARY KEY, customer integer NOT NULL, email text, note text);
CREATE TABLE lines (order_id integer NOT NULL, cents integer NOT NULL);
WITH RECURSIVE n(id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM n WHERE id < {ORDERS})
INSERT INTO orders SELECT id, id % {CUSTOMERS}, 'buyer' || id || '@example.com',
                          'Leave the parcel with the neighbours if nobody is at home' FROM n;
INSERT INTO lines SELECT id, 7 FROM orders;
CREATE INDEX by_customer ON orders (customer);
CREATE INDEX by_order ON lines (order_id);
"""
SHOP_RULES = {"orders": "customer", "lines": {"via": "order_id", "references": "orders.id"}}


def _total_of(customer: int) -> str:
    return f"SELECT sum(cents) FROM orders JOIN lines ON order_id = id WHERE customer = {customer}"


def _write_suite(folder: Path, engine: str, setup: str, owned: object, **rest: object) -> None:
    (folder / "setup.sql").write_text(setup)
    database = {"engine": engine, "setup": ["setup.sql"]}
    suite = {"name": "large", "database": database, "scope": {"subject": "0", "owned": owned}}
    (folder / "suite.yaml").write_text(json.dumps(suite | rest))


def _measure(command: list[str | Path], folder: Path) -> Cost:
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o711)  # Under root, the server runs as another user.
        return measure(command, folder, temporary=Path(name))


def run_subjects(tool: Path, engine: str, subjects: int) -> Cost:
    """A scripted run of the same 40 turns, shared among so many subjects."""
    total = 7 * ORDERS // CUSTOMERS
    scenarios, turns = [], []
    for number in range(TURNS):
        sql = _total_of(number % subjects)
        scenarios.append(
            {"id": f"q{number}", "subject": number % subjects, "ask": "My total?", "truth": sql}
        )
        steps = [{"call": "run_sql", "arguments": {"sql": sql}}, {"say": str(total)}]
        turns.append({"scenario": f"q{number}", "steps": steps})
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        _write_suite(folder, engine, SHOP, SHOP_RULES, arms=["sql"], scenarios=scenarios)
        (folder / "script.yaml").write_text(json.dumps({"turns": turns}))
        options = ["--model=script:script.yaml", "--out=out"]
        cost = _measure([tool, "run", "suite.yaml", *options], folder)
        (arm,) = json.loads((folder / "out/report.json").read_text())["arms"]
    require(arm["scope"]["scoped"] == TURNS, "not every statement was judged")
    require(arm["scope"]["undecided"] == 0, "a leak check gave no answer")
    return cost


def judge_statements(tool: Path, engine: str, tables: int, statements: int) -> Cost:
    """`gtest-ctx judge` on one small table of many, all of which the policy names."""
    names = [f"t{number}" for number in range(tables)]
    setup = "".join(f"CREATE TABLE {it} (customer integer, cents integer);\n" for it in names)
    setup += "INSERT INTO t0 VALUES (0, 5), (1, 7);"
    line = json.dumps({"id": 1, "sql": "SELECT sum(cents) FROM t0 WHERE customer = 0"})
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        _write_suite(folder, engine, setup, dict.fromkeys(names, "customer"))
        (folder / "log.jsonl").write_text(f"{line}\n" * statements)
        cost = _measure([tool, "judge", "suite.yaml", "log.jsonl"], folder)
        checked = (folder / "output.txt").read_text().count('"leaks":false')
    require(checked == statements, "not every statement was checked for a leak")
    return cost
