"""Shows each case of a suite as a pytest test. In a test file:

    from gtest_ctx.pytest_plugin import suite

    test_agent = suite("evals/suite.yaml")

The tool runs once and decides everything. This reads its exit code and its JUnit file.
"""

import fcntl
import hashlib
import os
import shlex
import subprocess
import tempfile
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn, TypedDict, cast
from xml.etree import ElementTree

import pytest

from gtest_ctx import launcher

if TYPE_CHECKING:
    from pytest import TerminalReporter  # Public only since pytest 8.4.

_CASE = "gtest_ctx_case"  # The parameter of the function that suite() returns.


@dataclass(frozen=True)
class _Case:
    name: str  # SCENARIO/ARM
    cases_in_suite: int


def suite(file: str | os.PathLike[str], *options: str | os.PathLike[str]) -> Callable[..., None]:
    """The tests of `gtest-ctx run FILE OPTIONS...`, which runs in the test file's folder."""

    @pytest.mark.gtest_ctx(*(os.fspath(argument) for argument in (file, *options)))
    def test(gtest_ctx_case: _Case, request: pytest.FixtureRequest) -> None:
        _show_case(gtest_ctx_case, request)

    return test


@dataclass(frozen=True)
class _Run:
    """What one run of the tool left behind."""

    exit_code: int | None  # None when pytest stopped waiting for it.
    output: str
    cases: dict[
        str, ElementTree.Element
    ]  # By SCENARIO/ARM. Failures outside any case are under "".

    @staticmethod
    def read(folder: Path) -> "_Run":
        try:
            elements = list(ElementTree.parse(folder / "junit.xml").iter("testcase"))
        except (FileNotFoundError, ElementTree.ParseError):
            elements = []
        exit_file = folder / "exit"
        return _Run(
            int(exit_file.read_text()) if exit_file.exists() else None,
            (folder / "output").read_text("utf-8", "replace"),
            {element.get("name", ""): element for element in elements},
        )

    def ending(self) -> str:
        how = "was stopped" if self.exit_code is None else f"exited with {self.exit_code}"
        return f"gtest-ctx {how}."

    def fail(self, problem: str) -> NoReturn:
        pytest.fail(f"{problem}: {self.ending()}\n{self.output}", pytrace=False)

    def failures(self, name: str) -> str:
        return _texts(self.cases[name], "failure") if name in self.cases else ""

    def report_line(self) -> list[str]:
        return [line for line in self.output.splitlines() if "report.html" in line][-1:]


class _FailedRun(TypedDict):
    """Travels on each of a failed run's test reports, so xdist must be able to send it."""

    suite: str  # The node id of its tests, without their parameters.
    text: str
    says_more: bool  # It has a failure outside any case.


_RUNS = pytest.StashKey[dict[str | None, _Run]]()
_FAILED_RUN = pytest.StashKey[tuple[str | None, _FailedRun]]()


def _texts(result: ElementTree.Element, tag: str) -> str:
    return "\n\n".join(element.text or tag for element in result.iter(tag))


def _run_tool(node: pytest.Function, flags: Sequence[str], folder: Path) -> _Run:
    marker = next(node.iter_markers("gtest_ctx"))
    command = ["gtest-ctx", "run", *marker.args, *flags, f"--gtest_output=xml:{folder}/junit.xml"]
    variables = launcher.environment()
    for name in ("GTEST_TOTAL_SHARDS", "GTEST_SHARD_INDEX"):  # pytest alone chooses the cases.
        variables.pop(name, None)
    with (folder / "output").open("ab") as output:
        output.write(os.fsencode(f"In {node.path.parent}: {shlex.join(command[:-1])}\n"))
        output.flush()
        tool = subprocess.Popen(
            command,
            executable=launcher.PROGRAM,
            cwd=node.path.parent,
            env=variables,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )
    try:
        (folder / "exit").write_text(str(tool.wait()))
    finally:
        tool.terminate()  # After Ctrl-C or a time-out, it still saves what it has.
        tool.wait()
    return _Run.read(folder)


def _run_key(item: pytest.Item) -> str | None:
    """The same for tests that share a run. Each value of a fixture's `params` gets its own."""
    if not isinstance(item, pytest.Function) or _CASE not in item.fixturenames:
        return None
    others = {name: value for name, value in item.callspec.params.items() if name != _CASE}
    return repr((item.path, item.cls, item.originalname, others))


def _filter_flags(key: str | None, session: pytest.Session) -> list[str]:
    tests = [cast(pytest.Function, item) for item in session.items if _run_key(item) == key]
    tests = [test for test in tests if test.get_closest_marker("skip") is None]
    chosen = {cast(_Case, test.callspec.params[_CASE]) for test in tests}
    if all(case.cases_in_suite == len(chosen) for case in chosen):
        return []
    return ["--gtest_filter=" + ":".join(sorted(f"*.{case.name}" for case in chosen))]


def _run_once(request: pytest.FixtureRequest) -> _Run:
    """Runs the chosen cases of this test's suite, unless any of pytest's processes already has."""
    test, key = request.node, _run_key(request.node)
    runs = request.config.stash.setdefault(_RUNS, {})
    if key in runs:
        return runs[key]
    shared: Path = request.getfixturevalue("tmp_path_factory").getbasetemp()
    if hasattr(request.config, "workerinput"):  # xdist gives each worker a folder in the session's.
        shared = shared.parent
    folder = shared / f"gtest_ctx-{hashlib.sha256(repr(key).encode()).hexdigest()[:16]}"
    with folder.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if folder.exists():
            runs[key] = _Run.read(folder)
        else:
            folder.mkdir()
            runs[key] = _run_tool(test, _filter_flags(key, request.session), folder)
    return runs[key]


def _describe(run: _Run, test: pytest.Function, *texts: str) -> str:
    return "\n".join([*texts, f"Paths start at {test.path.parent}", *run.report_line()])


def _show_case(case: _Case, request: pytest.FixtureRequest) -> None:
    run, test = _run_once(request), request.node
    if run.exit_code != 0:
        outside = run.failures("")
        failed = _FailedRun(
            suite=f"{test.parent.nodeid}::{test.originalname}",
            text=_describe(run, test, run.ending(), outside or run.output),
            says_more=bool(outside),
        )
        test.stash[_FAILED_RUN] = (_run_key(test), failed)
    result = run.cases.get(case.name)
    if result is None:
        run.fail("This case has no result")
    test.user_properties += [
        (figure.get("name"), figure.get("value")) for figure in result.iter("property")
    ]
    if failures := run.failures(case.name):
        rerun = shlex.join(["pytest", str(request.config.cwd_relative_nodeid(test.nodeid))])
        pytest.fail(_describe(run, test, failures, "", f"Rerun in pytest: {rerun}"), pytrace=False)
    if result.get("result") != "completed":
        pytest.skip(_texts(result, "skipped"))


class _FailedRuns:
    """Fails the session whenever the tool failed, after every retry and outside any test."""

    def __init__(self) -> None:
        self._runs: dict[str, _FailedRun] = {}
        self._with_failed_case: set[str] = set()

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if hasattr(report, "gtest_ctx_failed_run"):
            key, self._runs[key] = report.gtest_ctx_failed_run
            if report.failed and report.when == "call":
                self._with_failed_case.add(key)

    @pytest.hookimpl(tryfirst=True)  # Before pytest writes its own JUnit file.
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        for key, run in self._runs.items():
            if key in self._with_failed_case:
                continue
            session.testscollected += 1
            file, _, name = run["suite"].partition("::")
            location = (file, None, f"{name}[the suite as a whole]")
            for when in ("call", "teardown"):
                report = pytest.TestReport(
                    f"{file}::{location[2]}",
                    location,
                    keywords={},
                    outcome="failed" if when == "call" else "passed",
                    longrepr=run["text"] if when == "call" else None,
                    when=when,
                )
                session.config.hook.pytest_runtest_logreport(report=report)
        if self._runs and session.exitstatus == pytest.ExitCode.OK:
            session.exitstatus = pytest.ExitCode.TESTS_FAILED

    def pytest_terminal_summary(self, terminalreporter: "TerminalReporter") -> None:
        for key, run in self._runs.items():
            if key in self._with_failed_case and run["says_more"]:
                terminalreporter.section(f"{run['suite']}: about the suite as a whole")
                terminalreporter.line(run["text"])


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(
    item: pytest.Item,
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    if _FAILED_RUN in item.stash:
        vars(report)["gtest_ctx_failed_run"] = item.stash[_FAILED_RUN]
    return report


def pytest_configure(config: pytest.Config) -> None:
    if not hasattr(config, "workerinput"):  # xdist's workers send their reports to this process.
        config.pluginmanager.register(_FailedRuns())
    config.addinivalue_line("markers", "gtest_ctx: a case of a gtest_ctx suite")


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    if _CASE not in metafunc.fixturenames:
        return
    with tempfile.TemporaryDirectory() as folder:
        listing = _run_tool(metafunc.definition, ["--gtest_list_tests"], Path(folder))
    if listing.exit_code != 0 or not listing.cases:
        listing.fail("No case could be listed")
    names = list(listing.cases)
    metafunc.parametrize(_CASE, [_Case(name, len(names)) for name in names], ids=names)
