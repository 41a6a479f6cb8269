"""The wheel, and the gtest-ctx command that it installs."""

import os
import re
import shutil
import signal
import ssl
import sys
import threading
import zipfile
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

import gtest_ctx

WHEEL = Path(os.environ["WHEEL"])
BARE = Path(os.environ["BARE_VENV"])
TOOL = BARE / "bin" / "gtest-ctx"
TOOL_WITH_EXTRAS = Path(sys.prefix) / "bin" / "gtest-ctx"
[PROGRAM] = BARE.glob("lib/*/site-packages/gtest_ctx/bin/gtest-ctx")
# The part of manylinux's list that is not for graphics.
MANYLINUX = re.compile(r"ld-linux.*|lib(c|dl|gcc_s|m|pthread|resolv|rt|stdc\+\+|util|z)\.so\.\d")


def test_holds_the_suites_and_examples_and_nothing_to_compile_against():
    names = zipfile.ZipFile(WHEEL).namelist()
    for wanted in ("scenarios/shop/suite.yaml", "examples/langchain-agent/agent.py"):
        assert f"gtest_ctx/share/gtest_ctx/{wanted}" in names
    unwanted = re.compile(r"\.(a|h|cmake)$")
    assert [name for name in names if unwanted.search(name) and "/examples/" not in name] == []


@pytest.mark.skipif("bookworm" not in Path("/etc/os-release").read_text(), reason="not Debian 12")
def test_runs_on_the_glibc_that_the_manual_states():
    minor = re.search(r"-py3-none-manylinux_2_(\d+)_", WHEEL.name)[1]
    assert f"glibc 2.{minor} " in (gtest_ctx.SHARE / "docs" / "install.md").read_text()


def test_holds_the_licence_of_each_library():
    wheel = zipfile.ZipFile(WHEEL)
    [index] = [name for name in wheel.namelist() if name.endswith("/licenses/bundled/INDEX")]
    packages = dict(re.findall(r"^(.+?): (.+?),", wheel.read(index).decode(), re.MULTILINE))
    libraries = [Path(name).name for name in wheel.namelist() if re.search(r"\.libs/.", name)]
    assert any(name.startswith("libcurl") for name in libraries)
    for name in ["libgtest.a", *libraries]:
        package = packages[re.sub(r"-[0-9a-f]{8}\.", ".", name)]
        assert b"copyright" in wheel.read(index.replace("INDEX", package)).lower()


def test_loads_no_other_library_from_the_system(project):
    project.expect(0, PROGRAM, "run", "example.yaml", LD_DEBUG="libs", LD_DEBUG_OUTPUT="loader")
    log = "".join(file.read_text() for file in project.folder.glob("loader.*"))
    loaded = [
        Path(path).resolve().parent / Path(path).name
        for path in re.findall(r"calling init: (.+)", log)
    ]
    assert any(it.name.startswith("libsqlite3") and it.is_relative_to(BARE) for it in loaded)
    from_system = [it.name for it in loaded if not it.is_relative_to(BARE)]
    assert [name for name in from_system if not MANYLINUX.fullmatch(name)] == []


def test_runs_a_sqlite_suite_with_no_other_program(project):
    assert os.geteuid() != 0
    project.expect(0, TOOL, "run", "example.yaml", PATH="/nowhere")
    assert "total" in project.read("gtest_ctx_out/orders/report.html")
    assert "spend_by_currency" in project.expect(0, TOOL, "run", "bank", "--gtest_list_tests")


def test_passes_exit_codes_through(project):
    project.expect(2, TOOL, "run", "missing.yaml")
    project.write("leak")
    assert f"'{TOOL}' run suite.yaml" in project.expect(1, TOOL, "run", "suite.yaml")


def test_passes_ctrl_c_through(project):
    tool = project.start_until_asked(TOOL, "run", "suite.yaml")
    os.killpg(tool.pid, signal.SIGINT)
    output = tool.communicate(timeout=30)[0]
    assert tool.returncode == 3, output
    assert project.read("gtest_ctx_out/orders/report.txt")


def test_agents_get_this_python_and_no_other_change(project):
    project.variables["PWD"] = str(project.folder)  # As a shell sets it.
    project.expect(0, PROGRAM, "run", "suite.yaml")
    direct = project.inherited()["variables"]
    project.expect(0, TOOL, "run", "suite.yaml")
    path = f"{BARE}/bin:{direct['PATH']}"
    assert project.inherited() == {"prefix": str(BARE), "variables": direct | {"PATH": path}}


def test_the_tool_ignores_no_signal(project):
    tool = project.start_until_asked(TOOL, "run", "suite.yaml")
    status = Path(f"/proc/{tool.pid}/status").read_text()
    tool.terminate()
    tool.communicate()
    ignored = int(re.search(r"SigIgn:\s*(\w+)", status)[1], 16)
    assert not ignored & (1 << signal.SIGPIPE - 1 | 1 << signal.SIGXFSZ - 1)


def test_agents_keep_another_environment_that_is_active(project):
    active = {"VIRTUAL_ENV": sys.prefix, "PATH": f"{sys.prefix}/bin:/usr/bin"}
    project.expect(0, TOOL, "run", "suite.yaml", **active)
    assert project.inherited()["prefix"] == sys.prefix


def test_agents_do_not_get_an_environment_made_for_the_tool_alone(project):
    own = project.folder / "pipx"
    shutil.copytree(BARE, own, symlinks=True)
    (own / "pipx_metadata.json").touch()
    project.expect(0, own / "bin" / "python", own / "bin" / "gtest-ctx", "run", "suite.yaml")
    assert project.inherited()["prefix"] == "/usr"


def test_finds_duckdb_in_its_environment(project):
    project.write("duck.yaml", project.read("example.yaml").replace("sqlite", "duckdb"))
    assert "DuckDB is not installed" in project.expect(2, TOOL, "run", "duck.yaml")
    project.expect(0, TOOL_WITH_EXTRAS, "run", "duck.yaml")


class Refuser(BaseHTTPRequestHandler):
    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.server.paths.append(self.path)
        self.send_response(401)
        self.send_header("Content-Length", "0")
        self.end_headers()


@pytest.fixture
def server():
    """On loopback. It notes each request's path and refuses its credentials."""
    with HTTPServer(("127.0.0.1", 0), Refuser) as it:
        it.paths = []
        yield it


@contextmanager
def serving(server):
    thread = threading.Thread(target=server.serve_forever, args=[0.05])
    thread.start()
    try:
        yield
    finally:
        server.shutdown()
        thread.join()


def test_finds_snowflakes_driver_in_its_environment(project, server):
    url = f"snowflake://me@fake/DB?host=127.0.0.1&port={server.server_port}&protocol=http"
    database = f"database: {{url: '{url}', token: '${{TOKEN}}'}}"
    project.write("snow.yaml", re.sub("database: .*", database, project.read("suite.yaml")))
    project.variables |= {"TOKEN": "any-token", "SNOWFLAKE_DISABLE_PLATFORM_DETECTION": "true"}
    with serving(server):
        assert "driver is not installed" in project.expect(2, TOOL, "run", "snow.yaml")
        output = project.start(TOOL_WITH_EXTRAS, "run", "snow.yaml").communicate()[0]
    assert any("login-request" in path for path in server.paths), output


# Python's OpenSSL looks in /usr/lib/ssl, which on Debian holds links into /etc/ssl.
@pytest.mark.parametrize(
    ("install", "is_trusted"),
    [
        ("cp ours.pem /usr/lib/ssl/cert.pem", True),
        (
            "mkdir /usr/lib/ssl/certs; cp ours.pem /usr/lib/ssl/certs; openssl rehash /usr/lib/ssl/certs",
            True,
        ),
        ("cp other.pem /usr/lib/ssl/cert.pem", False),
        ("true", False),
        ("cp other.pem /usr/lib/ssl/cert.pem; export SSL_CERT_FILE=ours.pem", True),
        ("cp other.pem /usr/lib/ssl/cert.pem; export CURL_CA_BUNDLE=ours.pem", True),
        ("mkdir /etc/ssl/certs; cp ours.pem /etc/ssl/certs/ca-certificates.crt", True),
    ],
    ids=["file", "folder", "untrusted", "none", "users_file", "users_bundle", "debian"],
)
def test_trusts_the_systems_certificates(project, server, as_if_empty, install, is_trusted):
    for name in ("ours", "other"):
        request = f"""openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes
            -subj /CN={name} -addext subjectAltName=IP:127.0.0.1 -keyout {name}.key -out {name}.pem"""
        project.expect(0, *request.split())
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(project.folder / "ours.pem", project.folder / "ours.key")
    server.socket = tls.wrap_socket(server.socket, server_side=True)

    system = [*as_if_empty("/etc/ssl", "/usr/lib/ssl"), "sh", "-ec", f'{install}; exec "$@"', "sh"]
    model = ["--model", "openai-chat:any", "--base-url", f"https://127.0.0.1:{server.server_port}"]
    with serving(server):
        output = project.expect(
            3, *system, TOOL, "run", "example.yaml", *model, OPENAI_API_KEY="any"
        )
    assert bool(server.paths) == is_trusted, output
    assert ("cannot be verified" in output) != is_trusted, output


@pytest.fixture
def without_postgresql(as_if_empty):
    return as_if_empty("/usr/lib/postgresql", "/usr/local/pgsql")


def test_names_the_command_that_gets_postgresql(project, without_postgresql):
    run = [TOOL, "run", "bank"]
    assert "Install micromamba" in project.expect(2, *without_postgresql, *run)
    as_root = [*without_postgresql, "unshare", "--map-root-user"]
    assert "apt-get install -y postgresql" in project.expect(2, *as_root, *run)


@pytest.mark.skipif(not shutil.which("micromamba"), reason="needs micromamba")
def test_that_command_works_without_root(project, without_postgresql):
    project.variables["PATH"] += ":" + os.path.dirname(shutil.which("micromamba"))
    bank = gtest_ctx.SHARE / "scenarios" / "bank"
    run = [*without_postgresql, TOOL, "run", "bank", "--baseline", bank / "baseline.json"]
    command = re.search("Run: (micromamba .*)", project.expect(2, *run))[1]
    network = {k: v for k, v in os.environ.items() if re.search("_proxy$|^ssl_|_ca_", k.lower())}
    project.expect(0, "sh", "-c", command, **network)
    project.expect(0, *run)
