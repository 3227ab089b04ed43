"""Finds and runs the `ukemi` program."""

from __future__ import annotations

import shutil
import subprocess
from pathlib import Path


class UkemiError(RuntimeError):
    """The program is missing, or could not do what was asked."""


def program() -> Path:
    """The `ukemi` that was installed with this package, else the one on PATH."""
    package = Path(__file__).resolve().parent
    # Under --target, bin is beside the package; otherwise it is above lib/python3.X/site-packages.
    for prefix in list(package.parents)[:4:3]:
        if found := shutil.which(str(prefix / "bin" / "ukemi")):
            return Path(found)
    if found := shutil.which("ukemi"):
        return Path(found).absolute()
    raise UkemiError(f"the ukemi program is neither beside {package} nor on PATH; reinstall ukemi")


def output_of(*arguments: str) -> bytes:
    """Runs a subcommand. Exit code 1 is an answer, and only a higher one an error."""
    done = subprocess.run([program(), *arguments], stdin=subprocess.DEVNULL, capture_output=True)
    if done.returncode not in (0, 1):
        message = done.stderr.decode(errors="replace").strip().replace("ukemi: error: ", "", 1)
        raise UkemiError(message or f"`ukemi {arguments[0]}` ended with {done.returncode}")
    return done.stdout
