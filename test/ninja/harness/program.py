"""Runs one implementation of ninja, under the name `ninja` and first on PATH."""

import contextlib
import os
import signal
import subprocess
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

PATIENCE = 120  # Seconds after which a run counts as hung.


@dataclass(frozen=True)
class Outcome:
    code: int
    stdout: str
    stderr: str


def decode(data):
    """Text that keeps every byte apart, carriage returns and invalid UTF-8 included."""
    return data.decode(errors="backslashreplace")


def finish(process, patience=PATIENCE):
    """Waits for a process from `Program.spawn`, and ends its group if it hangs."""
    try:
        stdout, stderr = process.communicate(timeout=patience)
    except BaseException:
        end(process)
        raise
    return Outcome(process.returncode, decode(stdout or b""), decode(stderr or b""))


def end(process):
    """Kills a process from `Program.spawn` and its group, unless it has been reaped."""
    if process.returncode is None:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


@dataclass
class Program:
    path: Path
    settings: dict[str, str] = field(default_factory=dict)

    @classmethod
    def installed(cls, path, folder):
        """The program at `path`, linked into `folder` so that only it is added to PATH."""
        (folder / "ninja").symlink_to(path)
        return cls(folder / "ninja")

    @cached_property
    def is_upstream(self):
        return self.run("/", "--version").stdout == "1.13.2\n"

    def environment(self, extra=None):
        path = f"{self.path.parent}{os.pathsep}{os.environ['PATH']}"
        fixed = {"PATH": path, "LC_ALL": "C", "TERM": "xterm"}
        return {**os.environ, **fixed, **self.settings, **(extra or {})}

    def spawn(self, folder, command, env=None, **options):
        """Starts any command, in a session of its own, with this program as its ninja."""
        streams = dict(stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        return subprocess.Popen(
            command,
            cwd=folder,
            env=self.environment(env),
            start_new_session=True,
            **{**streams, **options},
        )

    def start(self, folder, *arguments, env=None, **options):
        return self.spawn(folder, ["ninja", *arguments], env, executable=self.path, **options)

    def run(self, folder, *arguments, env=None):
        return finish(self.start(folder, *arguments, env=env))

    def shell(self, folder, line):
        return finish(self.spawn(folder, ["/bin/sh", "-c", line]))
