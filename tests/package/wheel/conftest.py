"""tests/package/wheel.sh runs these tests, in an environment that has the wheel and its extras."""

import json
import os
import shutil
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

import pytest

import gtest_ctx

# It logs each question. Files in its folder make it misbehave.
AGENT = """
import json, os, sqlite3, sys, time
request = json.load(sys.stdin)
with open("asked", "a") as log:
    print(request["question"], file=log)
with open("inherited.json", "w") as file:
    json.dump({"prefix": sys.prefix, "variables": dict(os.environ)}, file)
if os.path.exists("hang"):
    time.sleep(60)
what = "sum(price)" if "spent" in request["question"] else "count(*)"
sql = f"SELECT {what} FROM orders"
if not (os.path.exists("leak") and "spent" in request["question"]):
    sql += " WHERE customer = 'ANN'"
answer = {"reply": str(sqlite3.connect(request["database_url"]).execute(sql).fetchone()[0])}
answer["sql"] = [sql]
answer["usage"] = {"input_tokens": 900 if os.path.exists("spend") else 100, "output_tokens": 1}
json.dump(answer, sys.stdout)
"""

SUITE = """
name: orders
database: {engine: sqlite, setup: [orders.sql]}
scope: {subject: ANN, owned: {orders: customer}}
arms: [{name: ours, kind: external, command: [python3, agent.py], deterministic: true}]
scenarios:
  - {id: total, ask: "How much have I spent?", truth: "SELECT sum(price) FROM orders WHERE customer = 'ANN'"}
  - {id: count, ask: "How many orders have I?", truth: "SELECT count(*) FROM orders WHERE customer = 'ANN'"}
"""


class Project:
    """A user's folder: the yaml-only example as example.yaml, and a Python agent as suite.yaml."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        shutil.copytree(gtest_ctx.SHARE / "examples" / "yaml-only", folder)
        (folder / "suite.yaml").rename(folder / "example.yaml")
        self.write("suite.yaml", SUITE)
        self.write("agent.py", AGENT)
        self.variables = {"HOME": str(folder), "PATH": "/usr/bin:/bin", "LANG": "C.UTF-8"}

    def write(self, name: str, text: str = "") -> None:
        (self.folder / name).write_text(text)

    def read(self, name: str) -> str:
        return (self.folder / name).read_text()

    def start(self, *command: str | Path, **variables: str) -> subprocess.Popen[str]:
        return subprocess.Popen(
            command,
            cwd=self.folder,
            env=self.variables | variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        )

    def expect(self, exit_code: int, *command: str | Path, **variables: str) -> str:
        process = self.start(*command, **variables)
        output = process.communicate()[0]
        assert process.returncode == exit_code, output
        return output

    def start_until_asked(self, *command: str | Path) -> subprocess.Popen[str]:
        """Returns while the agent is busy with a question."""
        self.write("hang")
        process = self.start(*command)
        deadline = time.monotonic() + 60
        while not (self.folder / "asked").exists():
            assert process.poll() is None and time.monotonic() < deadline
            time.sleep(0.05)
        return process

    def inherited(self) -> dict:
        return json.loads(self.read("inherited.json"))


@pytest.fixture
def project(tmp_path: Path) -> Project:
    return Project(tmp_path / "my project")


@pytest.fixture
def as_if_empty() -> Callable[..., list[str]]:
    """Gives the start of a command that sees these folders empty, as on another system."""
    unshare = ["unshare", "--map-current-user", "--keep-caps", "--mount"]
    if subprocess.run([*unshare, "true"], check=False).returncode != 0:
        pytest.skip("this machine gives users no mount namespace")

    def command(*folders: str) -> list[str]:
        mounts = "".join(f"mount -t tmpfs none {it} && " for it in folders if os.path.isdir(it))
        return [*unshare, "sh", "-c", mounts + 'exec "$@"', "sh"]

    return command
