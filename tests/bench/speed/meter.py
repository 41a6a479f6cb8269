"""What a command and all its descendants cost. Needs Linux and GNU time."""

import contextlib
import os
import re
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Cost:
    wall: float
    cpu: float  # User and system seconds, with every descendant's.
    own_mib: float  # The peak resident size of the largest process.
    children_mib: float  # The sampled peak of its descendants' proportional sizes, added up.
    database_connections: int  # The most seen at once.
    load: float  # The machine's, over the minute before.
    disk_mib: float  # The sampled peak of what it kept in `temporary`.

    @property
    def mib(self) -> float:
        return self.own_mib + self.children_mib


def _read(path: Path) -> str:
    try:
        return path.read_text(errors="replace")
    except OSError:  # The process has just ended.
        return ""


def _children(process: Path) -> list[Path]:
    try:
        threads = list((process / "task").iterdir())
    except OSError:
        return []
    return [Path("/proc", pid) for it in threads for pid in _read(it / "children").split()]


def _descendants(process: Path) -> list[Path]:
    return [it for child in _children(process) for it in (child, *_descendants(child))]


def _proportional_mib(process: Path) -> float:
    found = re.search(r"^Pss: +(\d+)", _read(process / "smaps_rollup"), re.MULTILINE)
    return int(found[1]) / 1024 if found else 0.0


def _mib_on_disk(folder: Path) -> float:
    blocks = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with contextlib.suppress(OSError):  # The file has just been removed.
                blocks += Path(parent, name).lstat().st_blocks
    return blocks / 2048


def measure(
    command: Sequence[str | Path],
    folder: Path,
    exits: Sequence[int] = (0,),
    temporary: Path | None = None,
) -> Cost:
    """Runs `command` in `folder`, with no keys, proxies or settings from the environment."""
    environment = {name: os.environ[name] for name in ("PATH", "HOME")}
    if temporary:
        environment["TMPDIR"] = str(temporary)
    peak, output = folder / "peak.txt", folder / "output.txt"
    load = os.getloadavg()[0]
    children_mib, connections, disk_mib = 0.0, 0, 0.0
    start = time.monotonic()
    # A child of this process would inherit its peak, so GNU time stands in between.
    with output.open("w") as log:
        timer = subprocess.Popen(
            ["time", "--quiet", "--format=%e %U %S %M", f"--output={peak}", *command],
            cwd=folder,
            env=environment,
            stdout=log,
            stderr=log,
        )
    while timer.poll() is None:
        time.sleep(min(0.5, 0.05 + (time.monotonic() - start) / 10))
        tree = _descendants(Path("/proc", str(timer.pid)))[1:]
        children_mib = max(children_mib, sum(map(_proportional_mib, tree)))
        connections = max(connections, sum("[local]" in _read(it / "cmdline") for it in tree))
        if temporary:
            disk_mib = max(disk_mib, _mib_on_disk(temporary))
    if timer.returncode not in exits:
        raise SystemExit(f"{command[0]} exited with {timer.returncode}:\n{_read(output)[-3000:]}")
    wall, user, system, kib = map(float, peak.read_text().split())
    return Cost(wall, user + system, kib / 1024, children_mib, connections, load, disk_mib)
