"""Shows each case of a suite as a pytest test. In a test file:

    from gtest_ctx.pytest_plugin import suite

    test_agent = suite("suite.yaml", "--baseline", "baseline.json")

The tool runs once and decides everything. This reads its exit code and its JUnit file.
"""

import fcntl
import hashlib
import os
import shlex
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn, cast
from xml.etree import ElementTree

import pytest

from gtest_ctx import launcher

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

    def fail(self, problem: str) -> NoReturn:
        ending = "was stopped" if self.exit_code is None else f"exited with {self.exit_code}"
        pytest.fail(f"{problem}: gtest-ctx {ending}.\n{self.output}", pytrace=False)

    def fail_unless_cases_tell_all(self) -> None:
        failed = {name for name, result in self.cases.items() if _texts(result, "failure")}
        if self.exit_code != 0 and (not failed or "" in failed):
            self.fail("The run as a whole failed")


_RUNS = pytest.StashKey[dict[str | None, _Run]]()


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
            test.parent.addfinalizer(runs[key].fail_unless_cases_tell_all)
    return runs[key]


def _show_case(case: _Case, request: pytest.FixtureRequest) -> None:
    run = _run_once(request)
    result = run.cases.get(case.name)
    if result is None:
        run.fail("This case has no result")
    request.node.user_properties += [
        (figure.get("name"), figure.get("value")) for figure in result.iter("property")
    ]
    if failures := _texts(result, "failure"):
        pytest.fail(f"{failures}\n\nPaths start at {request.path.parent}", pytrace=False)
    if result.get("result") != "completed":
        pytest.skip(_texts(result, "skipped"))


def pytest_configure(config: pytest.Config) -> None:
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
