"""Measures single runs of a program, on Linux."""

import ctypes
import os
import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

PR_SET_CHILD_SUBREAPER = 36


class BenchmarkError(Exception):
    """A run did not do what its figure would claim."""


@dataclass(frozen=True)
class Run:
    """Times are in seconds. `cpu` includes the program's commands; `own_cpu` does not."""

    wall: float
    cpu: float
    own_cpu: float
    output: str


def _own_cpu(pid: int) -> float:
    """Of all threads of a process that has ended but is not yet reaped, to one clock tick."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def timed(command: Sequence[str], folder: Path) -> Run:
    with tempfile.TemporaryFile("w+") as capture:
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, stdout=capture, stderr=capture)
        os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
        wall = time.perf_counter() - start
        own_cpu = _own_cpu(process.pid)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        capture.seek(0)
        output = capture.read()
    if process.returncode != 0:
        raise BenchmarkError(f"{' '.join(command)} failed in {folder}:\n{output[-2000:]}")
    return Run(wall, usage.ru_utime + usage.ru_stime, own_cpu, output)


def peak_memory(command: Sequence[str], folder: Path) -> int:
    """The largest resident size in bytes.

    A child's `ru_maxrss` starts at the size of the process that spawned it, which for Python
    would hide a small program. So a shell forks the program and exits, and we adopt the orphan.
    """
    if ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) != 0:
        raise BenchmarkError("cannot adopt orphans, so cannot measure memory")
    script = 'exec 3<&0; { read -r _ <&3; exec "$@"; } >/dev/null & echo $!'
    gate, opener = os.pipe()
    try:
        pid = subprocess.check_output(["sh", "-c", script, "sh", *command], cwd=folder, stdin=gate)
    finally:
        os.close(gate)
        os.close(opener)
    _, status, usage = os.wait4(int(pid), 0)
    if status != 0:
        raise BenchmarkError(f"{' '.join(command)} failed in {folder}")
    return usage.ru_maxrss * 1024
