#!/usr/bin/env python3
"""Kills builds at random moments, resumes each, and compares the result with a clean build.

The seed fixes the changes, the kinds of kill and their delays; what a delay hits is up to the
machine. Exits 1 if any result differs.
"""

import argparse
import contextlib
import os
import random
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

MARK = "SOAK_MARK"
ROUNDS_IN_ONE_FOLDER = 50
PATIENCE = 120
KILLS = ("KILL alone", "KILL group", "KILL all", "KILL job", "TERM", "INT")

# Writes OUTPUT in pieces, from a flag and its inputs. With DEPFILE, it also reads a hidden input.
WRITER = """set -e
flag=$1 depfile=$2 output=$3
shift 3
echo "$flag" >"$output"
if [ "$depfile" != - ]; then
  set -- "$@" hidden.txt
  printf '%s: ' "$output" >"$depfile"
fi
for input; do
  [ -z "$PAUSE" ] || sleep "$PAUSE"
  while read -r line; do echo "$line"; done <"$input" >>"$output"
  [ "$depfile" = - ] || printf '%s ' "$input" >>"$depfile"
done
[ "$depfile" = - ] || echo >>"$depfile"
"""

MANIFEST = """cxx = cc
cflags = -fPIC -DFLAG={cflag} {mark}
rule compile
  command = $cxx -MMD -MF $out.d $cflags -c $in -o $out
  depfile = $out.d
  deps = gcc
rule link
  command = $cxx -shared -nostdlib $in -o $out
rule plain
  command = sh writer.sh {flag} - $out $in
rule logged
  command = sh writer.sh {flag} $out.d $out $in
  depfile = $out.d
  deps = gcc
rule listed
  command = sh writer.sh fixed $out.d $out $in
  depfile = $out.d
build a.o: compile a.c
build b.o: compile b.c
build lib.so: link a.o b.o
build plain.out: plain one.txt two.txt
build logged.out: logged one.txt
build listed.out: listed two.txt
build all.out: plain plain.out logged.out listed.out
"""

SOURCES = {
    "a.c": '#include "shared.h"\nint a(void) { return SHARED + FLAG + @; }\n',
    "b.c": '#include "shared.h"\nint b(void) { return SHARED * @; }\n',
    "shared.h": "#define SHARED @\n",
    "one.txt": "one @\n",
    "two.txt": "two @\n",
    "hidden.txt": "hidden @\n",
}
OUTPUTS = ("a.o", "b.o", "lib.so", "plain.out", "logged.out", "listed.out", "all.out")


def marked(mark: str) -> list[int]:
    """The living processes that have inherited this value of MARK, wherever they have got to."""
    entry = f"\0{MARK}={mark}\0".encode()
    found = []
    for name in filter(str.isdigit, os.listdir("/proc")):
        with contextlib.suppress(OSError), open(f"/proc/{name}/environ", "rb") as file:
            if entry in b"\0" + file.read():
                found.append(int(name))
    return found


def send(pid: int, number: int) -> bool:
    try:
        os.kill(pid, number)
    except ProcessLookupError:
        return False
    return True


def kill_marked(mark: str) -> None:
    """As a container is killed: they are frozen first, so that none can tidy up after another."""
    while pids := marked(mark):
        for number in (signal.SIGSTOP, signal.SIGKILL):
            for pid in pids:
                send(pid, number)


def is_ninja(pid: int) -> bool:
    try:
        return os.path.basename(os.readlink(f"/proc/{pid}/exe")) in ("ninja", "ukemi")
    except OSError:
        return True


class Project:
    def __init__(self, root: Path, ninja: Path, chance: random.Random, extension: bool) -> None:
        self.root, self.ninja, self.chance = root, ninja, chance
        self.folder = root / "work"
        self.folder.mkdir()
        self.edits = 0
        mark = "-DTORCH_EXTENSION_NAME=soak" if extension else ""
        self.flags = {"cflag": "0", "flag": "0", "mark": mark}
        self.write("writer.sh", WRITER)
        self.write("build.ninja", MANIFEST.format(**self.flags))
        for name in SOURCES:
            self.edit(name)

    def write(self, name: str, text: str) -> None:
        """Gives the file a later time than any command has started at, on a coarse clock too."""
        clock = self.root / "clock"
        clock.touch()
        before = clock.stat().st_mtime_ns
        while clock.stat().st_mtime_ns <= before:
            time.sleep(0.001)
            clock.touch()
        (self.folder / name).write_text(text)

    def edit(self, name: str) -> None:
        self.edits += 1
        self.write(name, SOURCES[name].replace("@", str(self.edits)))

    def change(self) -> str:
        kind = self.chance.choice(("edit", "delete", "flag"))
        name = self.chance.choice(
            {"edit": tuple(SOURCES), "delete": OUTPUTS, "flag": ("cflag", "flag")}[kind]
        )
        if kind == "edit":
            self.edit(name)
        elif kind == "delete":
            (self.folder / name).unlink(missing_ok=True)
        else:
            self.flags[name] = "1" if self.flags[name] == "0" else "0"
            self.write("build.ninja", MANIFEST.format(**self.flags))
        return f"{kind} {name}"

    def start(self, folder: Path, mark: str = "", pause: str = "") -> subprocess.Popen[bytes]:
        own = {MARK: mark, "PAUSE": pause}
        own |= dict.fromkeys(("TMPDIR", "XDG_STATE_HOME", "XDG_CACHE_HOME"), str(self.root))
        if folder != self.folder:  # The clean build must reuse nothing.
            own |= {"UKEMI_MEND": "off", "CCACHE_DISABLE": "1"}
        return subprocess.Popen(
            [self.ninja, "-j3"],
            cwd=folder,
            env=os.environ | own,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )

    def build(self, folder: Path) -> tuple[int, str]:
        process = self.start(folder)
        said = process.communicate(timeout=PATIENCE)[0]
        return process.returncode, said.decode(errors="replace")

    def build_and_kill(self, mark: str, kill: str, delay: float, pick: float) -> bool:
        """False if the build was over too soon."""
        with self.start(self.folder, mark, pause="0.015") as process:
            time.sleep(delay)
            hit = process.poll() is None
            if not hit:
                pass
            elif kill == "KILL all":
                kill_marked(mark)
            elif kill == "KILL job":
                jobs = [pid for pid in marked(mark) if not is_ninja(pid)]
                hit = bool(jobs) and send(jobs[int(pick * len(jobs))], signal.SIGKILL)
            else:
                target = -process.pid if kill == "KILL group" else process.pid
                send(target, signal.Signals[f"SIG{kill.split()[0]}"])
            process.communicate(timeout=PATIENCE)
            return hit and (kill == "KILL job" or process.returncode != 0)

    def faults(self) -> list[str]:
        """How the folder differs from a clean build of the same sources."""
        clean = self.root / "clean"
        shutil.rmtree(clean, ignore_errors=True)
        clean.mkdir()
        for name in (*SOURCES, "writer.sh", "build.ninja"):
            shutil.copy(self.folder / name, clean)
        status, said = self.build(clean)
        if status != 0:
            sys.exit(f"the clean build failed:\n{said}")

        def differs(name: str) -> bool:
            own = self.folder / name
            return not own.exists() or own.read_bytes() != (clean / name).read_bytes()

        return [f"{name} differs" for name in OUTPUTS if differs(name)]

    def start_over(self) -> None:
        """So that one wrong output is counted once."""
        for name in OUTPUTS:
            (self.folder / name).unlink(missing_ok=True)
        self.build(self.folder)


class Soak:
    def __init__(self, ninja: Path, seed: int) -> None:
        self.ninja = ninja
        self.chance = random.Random(seed)
        self.window = 0.1  # Seconds. It follows the length of a build on this machine.
        self.killed: Counter[str] = Counter()
        self.rounds = self.differing = self.unsettled = 0

    def play(self, project: Project) -> None:
        chance = self.chance
        self.rounds += 1
        mark = f"{os.getpid()}-{self.rounds}"
        story = [project.change() for _ in range(chance.randint(1, 3))]
        kill = chance.choice(KILLS)
        hit = project.build_and_kill(mark, kill, chance.random() * self.window, chance.random())
        self.killed[kill] += hit
        self.window *= 1.01 if hit else 0.93
        story += [kill, *(project.change() for _ in range(chance.randint(0, 2)))]

        status, said = project.build(project.folder)
        deadline = time.monotonic() + PATIENCE
        while marked(mark) and time.monotonic() < deadline:  # An orphan may yet write.
            time.sleep(0.005)
        kill_marked(mark)
        faults = [f"resuming failed: {said}"] if status != 0 else project.faults()
        if faults:
            self.differing += 1
            project.start_over()
        elif "no work to do" not in project.build(project.folder)[1]:
            self.unsettled += 1
            faults = ["the next build had work to do"]
        if faults:
            print(f"round {self.rounds}: {', '.join(story)}: {', '.join(faults)}", flush=True)

    def run(self, builds: int) -> None:
        extension = False
        while self.killed.total() < builds:
            extension = not extension
            with tempfile.TemporaryDirectory(prefix="soak-") as root:
                project = Project(Path(root), self.ninja, self.chance, extension)
                for _ in range(min(ROUNDS_IN_ONE_FOLDER, (builds + 1) // 2)):
                    if self.killed.total() < builds:
                        self.play(project)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ninja", type=Path, help="the program to try")
    parser.add_argument("builds", type=int, help="how many must be hit while they run")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    if not os.access(arguments.ninja, os.X_OK):
        parser.error(f"{arguments.ninja} is not a program")
    # A script's background job ignores SIGINT, and so would the builds.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    soak = Soak(arguments.ninja.absolute(), arguments.seed)
    soak.run(arguments.builds)
    print(", ".join(f"{kill}: {soak.killed[kill]}" for kill in KILLS))
    print(
        f"{soak.killed.total()} builds killed in {soak.rounds} rounds: {soak.differing} differ "
        f"from a clean build, {soak.unsettled} more left work to do"
    )
    return int(soak.differing > 0)


if __name__ == "__main__":
    sys.exit(main())
