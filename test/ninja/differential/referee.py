"""Plays a history in two folders, stock's and Ukemi's, and reports the first difference."""

import contextlib
import difflib
import os
import shutil
import tempfile
from collections import Counter
from pathlib import Path

from harness.files import snapshot, tick
from harness.program import Outcome
from harness.transcript import describe, mask

from differential.history import Call, Remove, Touch, Write, generate

MEMORY_DISK = "/dev/shm"


def workspace():
    """A temporary folder, in memory where the system offers that."""
    parent = MEMORY_DISK if os.access(MEMORY_DISK, os.W_OK) else None
    return tempfile.TemporaryDirectory(prefix="histories-", dir=parent)


class Referee:
    """`programs` holds `stock`, `plain` and `ukemi`. `seen` counts what the histories reached."""

    def __init__(self, root, programs):
        self.programs = programs
        self.folders = [Path(root, "stock").resolve(), Path(root, "ukemi").resolve()]
        self.seen = Counter()
        for name in ("fake_tool.sh", "rules.ninja"):
            shutil.copy(Path(__file__).with_name(name), root)

    def judge(self, seed):
        """Nothing if the programs agree; otherwise the whole history up to the difference."""
        for folder in self.folders:
            shutil.rmtree(folder, ignore_errors=True)
            (folder / "out").mkdir(parents=True)
        story = [f"Seed {seed} differs.\n"]
        for step in generate(seed):
            story.append(f"$ {step}\n")
            if not isinstance(step, Call):
                self._change(step)
                continue
            expected = self._call(step, "stock", self.folders[0])
            actual = self._call(step, step.program, self.folders[1])
            self._count(step, *expected)
            story.append(describe(expected[0], {}, {}))
            if actual != expected:
                return "".join([*story, *_difference(expected, actual)])
        return None

    def _change(self, step):
        for folder in self.folders:
            path = folder / step.name
            match step:
                case Write(text=text):
                    path.write_text(text)
                case Remove():
                    path.unlink(missing_ok=True)
                case Touch():
                    with contextlib.suppress(FileNotFoundError):
                        os.utime(path)
        tick(self.folders[0])

    def _call(self, call, program, folder):
        """The outcome, and the files left, among them `ran`: the commands in their order."""
        outcome = self.programs[program].run(folder, *call.arguments)
        files = snapshot(folder)
        (folder / "ran").unlink(missing_ok=True)
        stdout, stderr = mask(outcome.stdout).replace(str(folder), "."), mask(outcome.stderr)
        if "modules.in" in files and "explain" in call.arguments:
            # After a dyndep file, stock looks at outputs again in the order of their addresses.
            stderr = "".join(sorted(stderr.splitlines(keepends=True)))
        if call.parallel:
            stdout = ""
            files["ran"] = "".join(sorted(files.get("ran", "").splitlines(keepends=True)))
        return Outcome(outcome.code, stdout, stderr), files

    def _count(self, call, outcome, files):
        self.seen.update(
            {
                "calls": 1,
                "commands": files.get("ran", "").count("\n"),
                "tool calls": "-t" in call.arguments,
                "calls of stock in Ukemi's folder": call.program == "stock",
                "no-ops": "no work to do" in outcome.stdout,
                "failed builds": "FAILED" in outcome.stdout,
                "errors": "ninja: error" in outcome.stderr,
                "regenerations": "copy build.in" in files.get("ran", ""),
                "scans": "copy modules.in" in files.get("ran", ""),
            }
        )


def _difference(expected, actual):
    sides = [describe(outcome, {}, files).splitlines(True) for outcome, files in (expected, actual)]
    return difflib.unified_diff(*sides, "stock", "ukemi", n=8)
