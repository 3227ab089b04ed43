#!/usr/bin/env python3
"""Benchmarks Ukemi under a memory budget beside ninja at every fixed -j.

    bench/memory.py --stock PATH/TO/ninja [--budget 1000] [--cores 16] [--grouped]

The jobs are real g++ compiles of three sizes, in a seeded random order. Memory is the sum over the
build's processes, sampled from outside. A run of ninja is given up once it is over the budget or
slower than another.
"""

import argparse
import contextlib
import math
import os
import random
import shutil
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
MEGABYTE = 1 << 20
MIX = {12: 24, 14: 12, 15: 12}  # How many files of each depth. A level doubles time and memory.
SOURCE = """\
template <int Id, int Depth>
struct Tree {
  static constexpr int kSum = Tree<2 * Id, Depth - 1>::kSum + Tree<2 * Id + 1, Depth - 1>::kSum;
};
template <int Id>
struct Tree<Id, 0> {
  static constexpr int kSum = Id % 7;
};
int NAME() { return Tree<1, DEPTH>::kSum; }
"""
RULES = """\
rule compile
  command = g++ -fPIC -DDEPTH=$depth -DNAME=$name -c $in -o $out
rule link
  command = g++ -shared $in -o $out
"""


@dataclass(frozen=True)
class Build:
    seconds: float
    peak_mb: float
    put_back: int


ANY = Build(math.inf, math.inf, 0)


def write_project(folder: Path, seed: int | None) -> None:
    depths = [depth for depth, count in MIX.items() for _ in range(count)]
    if seed is not None:
        random.Random(seed).shuffle(depths)
    edges = [
        f"build f{n}.o: compile tree.cpp\n  depth = {depth}\n  name = f{n}\n"
        for n, depth in enumerate(depths)
    ]
    objects = " ".join(f"f{n}.o" for n in range(len(depths)))
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    (folder / "tree.cpp").write_text(SOURCE)
    (folder / "build.ninja").write_text(f"{RULES}{''.join(edges)}build all.so: link {objects}\n")


def jobs_memory(session: int) -> int:
    """The resident bytes of the session's processes, but for the ninja itself."""
    pages = 0
    for name in filter(str.isdigit, os.listdir("/proc")):
        with contextlib.suppress(OSError, IndexError):
            head, _, tail = Path("/proc", name, "stat").read_text().rpartition(")")
            fields = tail.split()
            if int(fields[3]) == session and not head.endswith(("ninja", "warden")):
                pages += int(fields[21])
    return pages * os.sysconf("SC_PAGE_SIZE")


def build(
    program: Path, folder: Path, jobs: int, settings: dict[str, str], bar: Build = ANY
) -> Build:
    environment = {**os.environ, "XDG_STATE_HOME": str(folder.parent), **settings}
    with tempfile.TemporaryFile("w+") as output:
        start, peak = time.perf_counter(), 0
        process = subprocess.Popen(
            [program, f"-j{jobs}"],
            cwd=folder,
            env=environment,
            stdout=output,
            start_new_session=True,
        )
        while process.poll() is None:
            peak = max(peak, jobs_memory(process.pid))
            if peak / MEGABYTE > bar.peak_mb or time.perf_counter() - start > bar.seconds:
                process.terminate()
                process.wait()
                return Build(math.inf, peak / MEGABYTE, 0)
            time.sleep(0.02)
        seconds = time.perf_counter() - start
        output.seek(0)
        text = output.read()
    if process.returncode != 0:
        raise SystemExit(f"error: the build failed:\n{text[-2000:]}")
    return Build(seconds, peak / MEGABYTE, text.count("ukemi: stopped"))


def print_row(name: str, builds: list[Build], budget: int) -> None:
    seconds = statistics.median(run.seconds for run in builds)
    peak = max(run.peak_mb for run in builds)
    verdict = " (over)" if peak > budget else ""
    put_back = max(run.put_back for run in builds)
    wall = f"{seconds:.2f}" if math.isfinite(seconds) else "given up"
    print(f"| {name} | {wall} | {peak:,.0f}{verdict} | {put_back} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--stock", type=Path, required=True, help="ninja 1.13.2")
    parser.add_argument("--ukemi", type=Path, default=ROOT / "build" / "bin" / "ninja")
    parser.add_argument("--budget", type=int, default=1000, help="in MB")
    parser.add_argument("--cores", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--seed", type=int, default=0, help="of the files' order")
    parser.add_argument("--grouped", action="store_true", help="order the files by size instead")
    parser.add_argument("--rounds", type=int, default=3, help="of each Ukemi row")
    arguments = parser.parse_args()
    budget, seed = arguments.budget, None if arguments.grouped else arguments.seed
    print(f"| {budget} MB, {arguments.cores} cores | wall, s | peak, MB | put back |")
    print("|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as work:
        folder = Path(work, "project")
        cold, warm = [], []
        ukemi = (arguments.ukemi.absolute(), folder, arguments.cores)
        for _ in range(arguments.rounds):
            write_project(folder, seed)
            cold.append(build(*ukemi, {"UKEMI_MEMORY": f"{budget}M"}))
            (folder / "tree.cpp").touch()
            warm.append(build(*ukemi, {"UKEMI_MEMORY": f"{budget}M"}))
        print_row("Ukemi, cold", cold, budget)
        print_row("Ukemi, with history", warm, budget)
        best = Build(math.inf, budget, 0)
        for jobs in range(arguments.cores, 0, -1):
            write_project(folder, seed)
            run = build(arguments.stock.absolute(), folder, jobs, {}, best)
            best = Build(min(best.seconds, run.seconds), budget, 0)
            print_row(f"ninja -j{jobs}", [run], budget)


if __name__ == "__main__":
    main()
