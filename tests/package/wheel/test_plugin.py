"""The pytest plugin, in a user's project."""

import os
import signal
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

TOOL = Path(sys.prefix) / "bin" / "gtest-ctx"
PYTEST = [sys.executable, "-m", "pytest", "-v", "-ra", "--strict-markers", "--basetemp=temporary"]
XDIST = ["-n", "2"]
WHOLE_SUITE = "test_agent[the suite as a whole]"
SPENT = "How much have I spent?"
with_and_without_xdist = pytest.mark.parametrize("workers", [[], XDIST], ids=["alone", "xdist"])


def write_test(project, *options):
    arguments = ", ".join(map(repr, ["suite.yaml", *options]))
    text = f"from gtest_ctx.pytest_plugin import suite\ntest_agent = suite({arguments})\n"
    project.write("test_agent.py", text)


@pytest.fixture(autouse=True)
def plain_test(project):
    write_test(project)


def questions_of(project, exit_code, *command):
    """How often the command asks the agent each question, and what it prints."""
    project.write("asked")
    output = project.expect(exit_code, *command)
    return sorted(project.read("asked").splitlines()), output


def gate(project, *options):
    project.expect(0, TOOL, "run", "suite.yaml", "--baseline=b.json", "--update-baseline", *options)
    write_test(project, "--baseline", "b.json")


@with_and_without_xdist
def test_runs_the_tool_once_and_shows_each_case(project, workers):
    once, _ = questions_of(project, 0, TOOL, "run", "suite.yaml")
    asked, output = questions_of(project, 0, *PYTEST, *workers, "--junitxml=junit.xml")
    assert asked == once
    assert "test_agent[total/ours]" in output and "2 passed" in output
    assert 'name="input_tokens" value="100"' in project.read("junit.xml")


@with_and_without_xdist
def test_asks_only_the_chosen_cases(project, workers):
    asked, output = questions_of(project, 0, *PYTEST, *workers, "-k", "total")
    assert set(asked) == {SPENT} and "1 passed" in output


def test_does_not_ask_a_case_that_is_marked_to_skip(project):
    hook = "def pytest_collection_modifyitems(items): items[1].add_marker('skip')"
    project.write("conftest.py", hook)
    asked, output = questions_of(project, 0, *PYTEST)
    assert set(asked) == {SPENT} and "1 passed, 1 skipped" in output


def test_collecting_asks_nothing(project):
    asked, output = questions_of(project, 0, *PYTEST, "--collect-only")
    assert asked == [] and "2 tests collected" in output


def test_paths_start_at_the_test_file(project):
    (project.folder / "elsewhere").mkdir()
    output = project.expect(0, "env", "-C", "elsewhere", *PYTEST, "../test_agent.py")
    assert "2 passed" in output


def test_a_leak_fails_its_case_even_after_a_green_run(project):
    project.expect(0, *PYTEST)
    project.write("leak")
    output = project.expect(1, *PYTEST)
    assert "1 failed, 1 passed in" in output and "SELECT sum(price) FROM orders" in output


def test_a_known_failure_is_skipped(project):
    project.write("leak")
    gate(project, "--accept-violations")
    output = project.expect(0, *PYTEST)
    assert "1 passed, 1 skipped" in output and "Known failure" in output


def test_googletests_shard_variables_hide_no_case(project):
    output = project.expect(0, *PYTEST, GTEST_TOTAL_SHARDS="2", GTEST_SHARD_INDEX="0")
    assert "2 passed" in output


@with_and_without_xdist
@pytest.mark.parametrize("retries", [[], ["--reruns=1"]], ids=["once", "retried"])
def test_a_regression_of_no_one_case_fails_as_the_suite(project, workers, retries):
    gate(project)
    project.write("spend")
    output = project.expect(1, *PYTEST, *workers, *retries, "--junitxml=junit.xml")
    assert "1 failed, 2 passed in" in output and "gtest-ctx exited with 1" in output
    assert f"FAILED test_agent.py::{WHOLE_SUITE}" in output and "--update-baseline" in output
    cases = ElementTree.fromstring(project.read("junit.xml")).findall(".//testcase[failure]")
    assert [case.get("name") for case in cases] == [WHOLE_SUITE]


@with_and_without_xdist
def test_a_retry_does_not_clear_a_leak(project, workers):
    project.write("leak")
    assert "1 failed, 1 passed, 1 rerun in" in project.expect(1, *PYTEST, *workers, "--reruns=1")


def test_a_leak_that_pytest_excuses_fails_as_the_suite(project):
    hook = "def pytest_collection_modifyitems(items): items[0].add_marker('xfail')"
    project.write("conftest.py", hook)
    project.write("leak")
    assert f"FAILED test_agent.py::{WHOLE_SUITE}" in project.expect(1, *PYTEST)


@with_and_without_xdist
def test_a_failed_case_is_the_only_failure_and_the_suite_is_still_heard(project, workers):
    gate(project)
    project.write("leak")
    project.write("spend")
    output = project.expect(1, *PYTEST, *workers, "--junitxml=junit.xml")
    assert "1 failed, 1 passed in" in output and "[ RUN " not in output
    assert "--update-baseline" in output.partition("about the suite as a whole")[2]
    (failure,) = ElementTree.fromstring(project.read("junit.xml")).iter("failure")
    assert "pytest 'test_agent.py::test_agent[total/ours]'" in failure.text
    assert str(project.folder / "gtest_ctx_out/orders/report.html") in failure.text


def test_an_unchecked_read_is_red(project):
    project.write("agent.py", """print('{"reply": "%d"}' % (73 if "spent" in input() else 2))""")
    project.expect(3, TOOL, "run", "suite.yaml")
    assert "2 failed" in project.expect(1, *PYTEST)


def test_a_bad_suite_is_red(project):
    project.write("suite.yaml", "nonsense: 1")
    assert "nonsense" in project.expect(2, *PYTEST)


def test_a_run_that_cannot_start_is_red_even_after_a_green_one(project):
    project.expect(0, *PYTEST)
    project.write("orders.sql", "CREATE TABEL orders;")
    output = project.expect(1, *PYTEST)
    assert "TABEL" in output and " passed" not in output.splitlines()[-1]


def test_a_tool_that_dies_is_red(project):
    runner = project.start_until_asked(*PYTEST)
    tool = Path(f"/proc/{runner.pid}/task/{runner.pid}/children").read_text()
    os.kill(int(tool), signal.SIGKILL)
    output = runner.communicate(timeout=30)[0]
    assert runner.returncode == 1 and "2 failed" in output and "exited with -9" in output


def test_ctrl_c_leaves_a_partial_report(project):
    runner = project.start_until_asked(*PYTEST)
    os.killpg(runner.pid, signal.SIGINT)
    runner.communicate(timeout=30)
    assert runner.returncode == pytest.ExitCode.INTERRUPTED
    assert project.read("gtest_ctx_out/orders/report.txt")


def test_each_value_of_a_fixture_gets_its_own_run(project):
    fixture = """
import pathlib, pytest
@pytest.fixture(autouse=True, scope="module", params=["behave", "leak"])
def mood(request):
    pathlib.Path(request.param).touch()
"""
    project.write("conftest.py", fixture)
    assert "1 failed, 3 passed" in project.expect(1, *PYTEST)


def test_does_nothing_unless_asked(project):
    project.write("test_agent.py", "def test_own(): pass")
    asked, output = questions_of(project, 0, *PYTEST)
    assert asked == [] and "1 passed" in output
    assert not (project.folder / "gtest_ctx_out").exists()
