"""The gtest-ctx command: starts the compiled tool that lies in this package."""

import os
import signal
import sys
from pathlib import Path

PROGRAM = Path(__file__).parent / "bin" / "gtest-ctx"
# Where the wheel's libcurl looks, since Debian built it.
_BUILT_IN_CERTIFICATES = Path("/etc/ssl/certs/ca-certificates.crt")


def _is_users_environment() -> bool:
    """Whether this Python is also the one in which the user's agent is installed."""
    prefix = Path(sys.prefix).resolve()
    if (prefix / "pipx_metadata.json").exists() or (prefix / "uv-receipt.toml").exists():
        return False  # It holds this tool alone.
    if active := os.environ.get("VIRTUAL_ENV"):
        return Path(active).resolve() == prefix
    return sys.prefix != sys.base_prefix or (prefix / "conda-meta").exists()


def _certificate_variables() -> dict[str, str]:
    if _BUILT_IN_CERTIFICATES.exists() or os.environ.get("CURL_CA_BUNDLE"):
        return {}
    import ssl  # Slow to import, and seldom needed.

    paths = ssl.get_default_verify_paths()
    found = {"SSL_CERT_FILE": paths.cafile, "SSL_CERT_DIR": paths.capath}
    return {name: path for name, path in found.items() if path and not os.environ.get(name)}


def environment() -> dict[str, str]:
    """The tool's variables. Agents inherit them, so they differ from ours as little as they can."""
    variables = dict(os.environ) | _certificate_variables()
    # The tool asks `python3` where DuckDB and Snowflake's driver are, and agents are started by it.
    programs = os.path.dirname(sys.executable)
    if _is_users_environment() and os.get_exec_path()[0] != programs:
        variables["PATH"] = os.pathsep.join([programs, *os.get_exec_path()])
    return variables


def main() -> None:
    # Python ignores these, and the tool and its agents would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    # With our own name, so that the commands that the tool suggests also come through here.
    os.execve(PROGRAM, sys.argv, environment())
