"""Finds and runs the `ukemi` program."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
from pathlib import Path


class UkemiError(RuntimeError):
    """The program is missing, or could not do what was asked."""


def program() -> Path:
    """The `ukemi` that was installed with this package, else the one on PATH."""
    package = Path(__file__).resolve().parent
    if sys.platform == "win32":
        # Under --target; under --user; above Lib/site-packages.
        places = ["../bin/ukemi.exe", "../../Scripts/ukemi.exe", "../../../Scripts/ukemi.exe"]
    else:
        # Under --target; above lib/python3.X/site-packages.
        places = ["../bin/ukemi", "../../../../bin/ukemi"]
    for place in places:
        if found := shutil.which(os.path.normpath(package / place)):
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
