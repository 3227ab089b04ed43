"""Builds one package with one ninja, in a fresh copy and with caches and a journal of its own."""

import contextlib
import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import tarfile
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from .catalogue import Package
from .results import UKEMI, Result

POLL_SECONDS = 0.2
GRACE_SECONDS = 5
PROBE_SECONDS = 120
LONGEST_ERROR = 160

TOOL_ERROR = re.compile(
    r"^(?!ukemi: )\S.*?(: (fatal |catastrophic )?error( #[\w-]+)?:|: undefined reference)"
    r"|^(nvcc|ptxas|nvlink)\b.* (fatal|error) +:|: not found$|ld: cannot find"
)
PYTHON_ERROR = re.compile(r"^([\w.]*(Error|Exception)|error): ")
FOLDERS = re.compile(r"(?<![\w.])/(?:[^\s/:]+/)+")


class Stopped(Exception):
    """The whole run was interrupted."""


@dataclass(frozen=True)
class Arm:
    name: str
    #: Holds this arm's ninja, and goes first on PATH.
    folder: Path


@dataclass(frozen=True)
class Limits:
    max_jobs: int
    seconds: int
    stop: threading.Event


def shorten(error: str) -> str:
    return " ".join(FOLDERS.sub("", error).split())[:LONGEST_ERROR]


def first_error(log: str) -> str:
    """Returns the first error of a compiler or linker, or else Python's last, without folders."""
    lines = log.splitlines()
    errors = [*filter(TOOL_ERROR.search, lines), *filter(PYTHON_ERROR.search, reversed(lines))]
    return shorten(errors[0]) if errors else ""


def end_group(process: subprocess.Popen[bytes]) -> None:
    """Ends a process group, gently at first: ninja has to end its compilers' own groups."""
    deadline = time.monotonic() + GRACE_SECONDS
    with contextlib.suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGTERM)
        while time.monotonic() < deadline:
            time.sleep(POLL_SECONDS)
            process.poll()
            os.killpg(process.pid, 0)
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()


class Journal:
    """Gathers Ukemi's account of a build while it runs.

    A package may run ninja once for each of its extensions, and `ukemi why` tells of the latest
    run only, so it is asked whenever the journal has changed. Its answers are kept in `copy`.
    """

    def __init__(self, arm: Arm, environment: dict[str, str], copy: Path) -> None:
        self.mends: list[str] = []
        self.diagnoses: list[str] = []
        #: The first error that no mend cured. The log may show a cured one before it.
        self.error = ""
        self._ukemi = (arm.folder / "ninja").resolve().with_name("ukemi")
        self._environment = environment
        self._folder = Path(environment["XDG_STATE_HOME"], "ukemi")
        self._seen: dict[Path, int] = {}
        self._copy = copy
        copy.unlink(missing_ok=True)

    def refresh(self) -> None:
        try:
            stamps = {path: path.stat().st_mtime_ns for path in self._folder.glob("*.json")}
        except FileNotFoundError:
            return  # Ukemi is replacing the entry, and the next call finds the new one.
        if stamps == self._seen:
            return
        self._seen = stamps
        answer = subprocess.run(
            [self._ukemi, "why", "--json"], env=self._environment, capture_output=True, check=False
        )
        if not answer.stdout.startswith(b"{"):
            return
        why = json.loads(answer.stdout)
        with self._copy.open("a") as copy:
            print(json.dumps(why), file=copy)
        self.mends = list(dict.fromkeys(self.mends + [mend["rule"] for mend in why["mends"]]))
        causes = (f"{each['rule'] or 'unknown'}: {each['cause']}" for each in why["failures"])
        self.diagnoses = list(dict.fromkeys(FOLDERS.sub("", cause) for cause in causes))
        self.error = next((shorten(each["error"]) for each in why["failures"]), "")


class Trial:
    """One build in the folder `work`, and then its checks. All output goes to `log`."""

    def __init__(self, package: Package, arm: Arm, limits: Limits, work: Path, log: Path) -> None:
        self._package = package
        self._arm = arm
        self._limits = limits
        self._work = work
        self._log = log
        self._environment = {
            **os.environ,
            **package.environment,
            "PATH": f"{arm.folder}{os.pathsep}{os.environ['PATH']}",
            "MAX_JOBS": str(limits.max_jobs),
            "PYTHONUNBUFFERED": "1",
            "TORCH_EXTENSIONS_DIR": str(work / "jit"),
            "UKEMI_LOG": str(log.absolute().with_suffix(".debug")),
            "XDG_CACHE_HOME": str(work / "cache"),
            "XDG_STATE_HOME": str(work / "state"),
        }

    def run(self, archive: Path) -> Result:
        if self._limits.stop.is_set():
            raise Stopped
        source = self._unpack(archive)
        self._log.write_text("")
        result = self._build(source)
        if not result.error:
            self._probe(source, result)
        return result

    def _unpack(self, archive: Path) -> Path:
        shutil.rmtree(self._work, ignore_errors=True)
        with tarfile.open(archive) as tar:
            tar.extractall(self._work, filter="data")
        (source,) = self._work.iterdir()
        return source

    def _build(self, source: Path) -> Result:
        jit = self._package.jit
        arguments = ["-c", jit] if jit else ["setup.py", "build_ext", "--inplace"]
        journal = Journal(self._arm, self._environment, self._log.with_suffix(".jsonl"))
        watch = journal.refresh if self._arm.name == UKEMI else None
        started = time.monotonic()
        failure = self._python(arguments, source, self._limits.seconds, watch)
        seconds = round(time.monotonic() - started)
        if failure and seconds < self._limits.seconds:
            log = self._log.read_text(errors="replace")
            failure = journal.error or first_error(log) or failure
        elif not failure and self._package.module not in self._modules(source):
            failure = f"{self._package.module} was skipped: it needs a GPU, or nvcc on PATH"
        return Result(
            self._package.pin, self._arm.name, seconds, failure, journal.mends, journal.diagnoses
        )

    def _modules(self, source: Path) -> dict[str, Path]:
        """The libraries built, by module name, without setuptools' intermediate copies."""
        paths = [*source.rglob("*.so"), *(self._work / "jit").rglob("*.so")]
        return {p.name.split(".")[0]: p for p in paths if not p.is_relative_to(source / "build")}

    def _probe(self, source: Path, result: Result) -> None:
        report = self._work / "probe.json"
        arguments = ["-m", f"{__package__}.probe", str(report)]
        arguments += [self._package.module, self._package.check]
        arguments += sorted(map(str, self._modules(source).values()))
        failure = self._python(arguments, Path(__file__).resolve().parent.parent, PROBE_SECONDS)
        found = json.loads(report.read_text()) if report.exists() else {}
        result.imported = FOLDERS.sub("", found.get("imported", failure))
        result.checked = found.get("checked", failure) if found else ""

    def _python(
        self, arguments: list[str], cwd: Path, seconds: int, watch: Callable[[], None] | None = None
    ) -> str:
        """Runs Python, calling `watch` meanwhile and at the end. Returns how it failed, if so."""
        deadline = time.monotonic() + seconds
        with self._log.open("a") as log:
            print("$ python", shlex.join(arguments), file=log, flush=True)
            process = subprocess.Popen(
                [sys.executable, *arguments],
                cwd=cwd,
                env=self._environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )
        try:
            while True:
                code = process.poll()
                if watch:
                    watch()
                if code is not None:
                    return f"exit status {code}" if code else ""
                if time.monotonic() > deadline:
                    return f"timed out after {seconds} s"
                if self._limits.stop.wait(POLL_SECONDS):
                    raise Stopped
        finally:
            if process.poll() is None:
                end_group(process)
