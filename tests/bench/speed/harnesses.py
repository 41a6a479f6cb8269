"""Puts the workload through either harness, and refuses a run that did not do all of it."""

import json
import os
import subprocess
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import workload
from loopback_model import LoopbackModel, Script
from meter import Cost, measure

HERE = Path(__file__).resolve().parent
JOBS = 64


@dataclass(frozen=True)
class Work:
    scenarios: int = 2_000
    repeats: int = 1
    calls_per_turn: int = 2
    latency: float = 0.0

    @property
    def turns(self) -> int:
        return self.scenarios * self.repeats


@dataclass
class Run:
    cost: Cost
    script: Script


def require(holds: bool, problem: str) -> None:
    if not holds:
        raise SystemExit(f"The run does not count: {problem}.")


def _verify(work: Work, script: Script, correct: int) -> None:
    wanted = Counter(dict.fromkeys(range(work.scenarios), work.repeats * work.calls_per_turn))
    require(script.calls == wanted, "the model was not called as often as planned")
    require(script.most_in_flight <= JOBS, f"{script.most_in_flight} calls were in flight")
    require(correct == work.turns, f"{correct} of {work.turns} turns were scored as right")


def run_gtest_ctx(tool: Path, model: LoopbackModel, work: Work, *, audited: bool) -> Run:
    script = model.script = Script(work.calls_per_turn, work.latency)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        suite = workload.write_suite(folder, work.scenarios, audited=audited)
        options = ["--model=openai-chat:scripted", f"--base-url={model.url}", "--out=out"]
        options += [f"--jobs={JOBS}", f"--repeats={work.repeats}"]
        cost = measure([tool, "run", suite, *options], folder)
        (arm,) = json.loads((folder / "out/report.json").read_text())["arms"]
        require((folder / "out/report.html").exists(), "there is no report.html")
    _verify(work, script, arm["accuracy"]["correct"])
    if audited:
        statements = work.turns * (work.calls_per_turn - 1)
        require(arm["scope"]["scoped"] == statements, "not every statement was judged")
    return Run(cost, script)


def inspect_python() -> Path:
    """Installs Inspect on first use, in an environment of its own."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    python = cache / "gtest_ctx/inspect-venv/bin/python"
    if not python.exists():
        subprocess.run(["python3", "-m", "venv", python.parents[1]], check=True)
    pip = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    subprocess.run([python, *pip, "-r", HERE / "requirements.txt"], check=True)
    return python


def run_inspect(python: Path, model: LoopbackModel, work: Work, ours: Script) -> Run:
    """Gives Inspect the system prompt and the tools that gtest_ctx sent in `ours`."""
    script = model.script = Script(work.calls_per_turn, work.latency)
    job = {"url": model.url, "turns": work.turns, "jobs": JOBS}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "job.json").write_text(
            json.dumps(job | {"system": ours.system, "tools": ours.tools})
        )
        cost = measure([python, HERE / "inspect_side.py"], folder)
        _verify(work, script, json.loads((folder / "inspect.json").read_text())["correct"])

    def offered(sent: Script) -> list[tuple[str, str, list[str]]]:
        return [
            (tool["name"], tool["description"], list(tool["parameters"].get("properties", {})))
            for tool in sent.tools
        ]

    require(script.system == ours.system, "the system prompts differ")
    require(offered(script) == offered(ours), "the tools differ")
    return Run(cost, script)
