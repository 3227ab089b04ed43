"""Runs builds in one folder, and tells a wrong result from other ways to fail."""

import json
import os
import re
import shlex
import signal
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

import soak
from harness import files
from harness.program import PATIENCE

from mends import disks

# Writes half of its output, and the rest once there is no file `hold`.
HALVES = """echo "$3 first half" >"$2"
[ -z "$4" ] || echo "$2: $1" >"$4"
text=$(cat "$1")
echo "$2" >>ran
if [ -e hold ]; then
  echo $$ >pid.new; mv pid.new "pid"
  while [ -e hold ] || [ -e "hold.$$" ]; do sleep 0.02; done
fi
[ ! -e fail ] || exit 1
printf '%s\\n' "$3 first half" "$text" >"$2"
"""


class WrongResult(AssertionError):
    """A build exited 0, and its output is stale or damaged."""


@dataclass
class Run:
    status: int
    output: str

    @property
    def notes(self):
        return "".join(re.findall(r"(?m)^ukemi: .*\n", self.output))

    @property
    def did_nothing(self):
        return self.status == 0 and "no work to do" in self.output


def is_alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


class Bench:
    def __init__(self, root, program, is_stock, properties):
        self.root, self.program, self.is_stock = root, program, is_stock
        self.properties = properties
        self.folder, self.tmp = root / "build", root / "tmp"
        self.folder.mkdir()
        self.tmp.mkdir()
        self.prefix = []  # Words before every command.
        self.started = []
        # Stock ninja is expected to hang in some rows.
        self.patience = 20 if is_stock else PATIENCE
        self.variables = {
            "LC_ALL": "C",
            "PATH": f"{program.parent}:{os.environ['PATH']}",
            "TMPDIR": str(self.tmp),
            "TORCH_EXTENSIONS_DIR": str(root),
            "UKEMI_GPUS": "none",
            "XDG_CACHE_HOME": str(root / "cache"),
            soak.MARK: str(root),
        }

    def close(self):
        soak.kill_marked(str(self.root))
        for process in self.started:
            process.wait()

    # Files.

    def __truediv__(self, name):
        return self.folder / name

    def write(self, manifest, others=None):
        files.write_all(self.folder, {"build.ninja": manifest, **(others or {})})

    def edit(self, name, text):
        files.edit(self.folder, name, text)

    def read(self, name):
        return (self / name).read_text() if (self / name).exists() else None

    def script(self, path, text):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        path.write_text(f"#!/bin/sh\n{text}\n")
        path.chmod(0o755)
        return path

    def mount(self, folder, options, used=0):
        """From now on, each command has a new small disk there."""
        self.prefix = disks.with_tmpfs(folder, options, used)

    # Processes.

    def spawn(self, *command, stdout=None, stdin=subprocess.DEVNULL, **variables):
        log = self.root / f"log{len(self.started)}"
        with log.open("wb") as file:
            process = subprocess.Popen(
                [*self.prefix, *command],
                cwd=self.folder,
                env=os.environ | self.variables | variables,
                stdin=stdin,
                stdout=file if stdout is None else stdout,
                stderr=file,
                start_new_session=True,
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            )
        process.log = log
        self.started.append(process)
        return process

    def start(self, *arguments, **options):
        return self.spawn(self.program, *arguments, **options)

    def said(self, process):
        return process.log.read_text(errors="replace")

    def finish(self, process):
        return Run(process.wait(self.patience), self.said(process))

    def run(self, *arguments, **options):
        return self.finish(self.start(*arguments, **options))

    def shell(self, script):
        return self.finish(self.spawn("sh", "-ec", script))

    def ukemi(self, *arguments, **variables):
        return self.finish(self.spawn(self.program.with_name("ukemi"), *arguments, **variables))

    def until(self, condition, longer=0):
        deadline = time.monotonic() + self.patience + longer
        while not condition():
            assert time.monotonic() < deadline, "the awaited event never came"
            time.sleep(0.01)

    def pid(self, name="pid"):
        """Waits for a job to write its process id."""
        self.until(lambda: (self.read(name) or "").endswith("\n"))
        return int(self.read(name))

    def kill_everything(self):
        soak.kill_marked(str(self.root))

    def wait_for_everything(self):
        self.until(lambda: not soak.marked(str(self.root)))

    # A job that can be held half way.

    def halves(self, flag="x", deps=False):
        command = f"sh halves.sh $in $out {shlex.quote(flag)}"
        if deps:
            command += " $out.d\n  depfile = $out.d\n  deps = gcc"
        manifest = f"rule halves\n  command = {command}\nbuild out: halves in\n"
        if (self / "in").exists():
            self.edit("build.ninja", manifest)
        else:
            self.write(manifest, {"halves.sh": HALVES, "in": "v1\n"})

    def start_held(self, *arguments, **options):
        """Returns the build, and its job's process id."""
        (self / "pid").unlink(missing_ok=True)
        (self / "hold").touch()
        return self.start(*arguments, **options), self.pid()

    def release(self):
        (self / "hold").unlink()

    def rebuilds_whole(self, text="v1"):
        self.build()
        self.right(self.read("out") == f"x first half\n{text}\n", self.read("out"))
        self.settled()

    def runs(self):
        return len((self.read("ran") or "").split())

    # Verdicts.

    def build(self, *arguments, **options):
        result = self.run(*arguments, **options)
        assert result.status == 0, result.output
        return result

    def settled(self):
        result = self.run()
        assert result.did_nothing, result.output

    def right(self, condition, detail=""):
        if not condition:
            raise WrongResult(detail)

    def says(self, result, pattern):
        """Words that Ukemi adds to a correct result. Stock ninja is not held to them."""
        assert self.is_stock or re.search(pattern, result.output), result.output

    def refuses(self, result, pattern):
        """Nothing could have recovered: the build must fail, and name the cause."""
        self.right(result.status != 0, result.output)
        assert result.status > 0 and re.search(pattern, result.output), result.output
        self.properties.append(("refused", pattern))

    def journal(self):
        return json.loads(self.ukemi("why", "--json").output)

    def mended(self, result, rule, symptom=None):
        """The rule mended, aloud. The first attempt shows that the fault was the one intended."""
        assert result.status == 0, result.output
        if self.is_stock:
            return
        journal = self.journal()
        assert [mend["rule"] for mend in journal["mends"]] == [rule], result.output
        assert result.notes.count("ukemi: mended ") == 1, result.output
        if symptom is None:
            assert journal["attempts"] == []
        else:
            first = journal["attempts"][0]
            assert re.search(symptom, f"{first['text']}exit {first['exit_code']}"), first
