"""Measures what gtest_ctx costs, alone and beside Inspect AI. See docs/speed.md."""

import argparse
import math
import statistics
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from harnesses import HERE, JOBS, Run, Work, inspect_python, run_gtest_ctx, run_inspect
from large_databases import judge_statements, run_subjects
from loopback_model import LoopbackModel
from meter import Cost, measure

ROOT = HERE.parents[2]
ENGINES = ("postgres", "sqlite")
SETUPS = {"SQLite": False, "PostgreSQL and scope": True}


@dataclass
class Bench:
    tool: Path
    runs: int
    model: LoopbackModel

    def median(self, work: Work, *, audited: bool, by: Callable[[Cost], float]) -> Run:
        runs = [
            run_gtest_ctx(self.tool, self.model, work, audited=audited) for _ in range(self.runs)
        ]
        return sorted(runs, key=lambda run: by(run.cost))[len(runs) // 2]

    def warm_up(self) -> None:
        run_gtest_ctx(self.tool, self.model, Work(scenarios=1), audited=True)


def show(label: str, cost: Cost, remark: str) -> None:
    print(
        f"  {label:<44} wall {cost.wall:6.2f} s  CPU {cost.cpu:6.2f} s  "
        f"{cost.own_mib:4.0f} + {cost.children_mib:2.0f} MiB  load {cost.load:4.1f}  {remark}",
        flush=True,
    )


def side_by_side(bench: Bench) -> None:
    """2,000 turns at no latency."""
    python = inspect_python()
    for calls in (1, 2):
        work = Work(calls_per_turn=calls)
        ours = {
            name: bench.median(work, audited=audited, by=lambda cost: cost.cpu)
            for name, audited in SETUPS.items()
        }
        theirs = run_inspect(python, bench.model, work, ours["SQLite"].script).cost
        show(f"{calls}-call turns, Inspect, SQLite", theirs, "")
        for name, run in ours.items():
            cpu, memory = theirs.cpu / run.cost.cpu, theirs.mib / run.cost.mib
            remark = f"{cpu:.1f} times less CPU, {memory:.1f} times less memory"
            show(f"{calls}-call turns, gtest_ctx, {name}", run.cost, remark)


def latency(bench: Bench) -> None:
    """2,000 turns at 200 ms a call."""
    for calls in (1, 2):
        work = Work(calls_per_turn=calls, latency=0.2)
        floor = math.ceil(work.turns / JOBS) * calls * work.latency
        for name, audited in SETUPS.items():
            run = bench.median(work, audited=audited, by=lambda cost: cost.wall)
            remark = (
                f"{run.cost.wall / floor:.3f} times {floor:.1f} s, over {run.script.connections} "
                f"model and {run.cost.database_connections} PostgreSQL connections"
            )
            show(f"{calls}-call turns, {name}", run.cost, remark)


def replay(bench: Bench) -> None:
    """The bank suite from its recording."""
    command = [bench.tool, "run", ROOT / "scenarios/bank/suite.yaml", "--out=out"]
    with tempfile.TemporaryDirectory() as folder:
        # The recorded model fails some checks, which is exit 1. A stale recording is exit 3.
        costs = [measure(command, Path(folder), exits=(0, 1)) for _ in range(bench.runs)]
    costs.sort(key=lambda cost: cost.wall)
    show("bank", costs[len(costs) // 2], f"{costs[0].wall:.2f} to {costs[-1].wall:.2f} s")


def scale(bench: Bench) -> None:
    """10,000 and 100,000 turns, run and reported."""
    for scenarios, repeats in ((10_000, 1), (100_000, 1), (10, 1_000), (10, 10_000)):
        work = Work(scenarios, repeats)
        cost = run_gtest_ctx(bench.tool, bench.model, work, audited=False).cost
        remark = f"{1000 * cost.cpu / work.turns:.2f} ms of CPU a turn"
        show(f"{scenarios:,} cases, repeats {repeats:,}", cost, remark)


def subjects(bench: Bench) -> None:
    """40 subjects and 1, on a million rows."""
    for engine in ENGINES:
        one, many = (run_subjects(bench.tool, engine, count) for count in (1, 40))
        show(f"{engine}, 1 subject", one, f"{one.disk_mib:.0f} MiB on disk")
        ratios = (
            f"{many.cpu / one.cpu:.2f} times the CPU, {many.disk_mib / one.disk_mib:.2f} the disk"
        )
        show(f"{engine}, 40 subjects", many, f"{many.disk_mib:.0f} MiB on disk: {ratios}")


def tables(bench: Bench) -> None:
    """One statement's verdict and leak check."""
    statements = 5_000
    for engine in ENGINES:
        for count in (100, 1_000):
            start, whole = (
                judge_statements(bench.tool, engine, count, it) for it in (1, 1 + statements)
            )
            remark = f"{1000 * (whole.cpu - start.cpu) / statements:.2f} ms of CPU a statement"
            show(f"{engine}, {count:,} tables", whole, remark)


def compiling(bench: Bench) -> None:
    """A user's test file, beside a like one with only gMock."""
    includes = [f"-I{folder}" for folder in ROOT.glob("*/include")]
    sources = (ROOT / "scenarios/bank/bank_test.cc", HERE / "gmock_only.cc.in")
    with tempfile.TemporaryDirectory() as folder:
        for level in ("-O0", "-O2"):
            compiler = ["g++", "-std=c++20", level, *includes, "-o", "test.o", "-c", "-xc++"]
            rounds = [
                [measure([*compiler, source], Path(folder)).cpu for source in sources]
                for _ in range(bench.runs)
            ]
            ours, plain = map(statistics.median, zip(*rounds, strict=True))
            print(f"  {level}: CPU {ours:.2f} s against {plain:.2f} s, {ours / plain:.2f} times")


def main() -> None:
    every_part = (side_by_side, latency, replay, scale, subjects, tables, compiling)
    parts = {part.__name__: part for part in every_part}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tool", type=Path, help="an optimised gtest-ctx")
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}; by default, all")
    parser.add_argument("--runs", type=int, default=3, help="of each short measurement")
    arguments = parser.parse_intermixed_args()
    if unknown := set(arguments.parts) - set(parts):
        parser.error(f"there is no part {', '.join(unknown)}")

    bench = Bench(arguments.tool.resolve(), arguments.runs, LoopbackModel())
    bench.warm_up()
    for name in arguments.parts or parts:
        print(f"{name}: {parts[name].__doc__}", flush=True)
        parts[name](bench)


if __name__ == "__main__":
    main()
