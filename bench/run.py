#!/usr/bin/env python3
"""Benchmarks Ukemi, with its default settings, beside ninja 1.13.2 and prints a Markdown table.

    bench/run.py --stock PATH/TO/ninja [--cmake-build DIR] ['no-op-*-10000' extension ...]

Figures are medians of runs made in turns. Compare them within one table only.
"""

import argparse
import os
import platform
import re
import sys
from collections.abc import Callable
from fnmatch import fnmatch
from functools import partial
from pathlib import Path

from experiments import Experiments, Row
from measure import BenchmarkError, timed
from projects import STYLES, Projects

ROOT = Path(__file__).resolve().parent.parent
SETTINGS = ("UKEMI_", "NINJA_", "MAKEFLAGS", "MAX_JOBS")
SIZES = (10_000, 100_000)


def parse_arguments() -> argparse.Namespace:
    def path(text: str) -> Path:
        return Path(text).absolute()

    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("names", nargs="*", default=["*"], help="experiments, as shell patterns")
    parser.add_argument("--list", action="store_true", help="name the experiments and stop")
    parser.add_argument("--stock", type=path, required=True, help="ninja 1.13.2")
    parser.add_argument("--ukemi", type=path, default=ROOT / "build" / "bin" / "ninja")
    parser.add_argument("--work", type=path, default=ROOT / "build-bench", help="keeps the graphs")
    parser.add_argument("--cmake-build", type=path, help="a real build folder that is up to date")
    parser.add_argument("--rounds", type=int, default=9, help="per no-op; builds get a third")
    parser.add_argument("--full-edges", type=int, default=SIZES[0], help="size of the full build")
    return parser.parse_args()


def catalogue(arguments: argparse.Namespace) -> dict[str, Callable[[], list[Row]]]:
    projects = Projects(arguments.work, arguments.stock)
    bench = Experiments(arguments.stock, arguments.ukemi, arguments.rounds)

    def no_op(style: str, edges: int) -> list[Row]:
        name = f"{edges:,} edges, {style} style"
        return bench.no_op(name, projects.built_graph(edges), "-f", f"{style}-build.ninja")

    found: dict[str, Callable[[], list[Row]]] = {
        f"no-op-{style}-{edges}": partial(no_op, style, edges)
        for edges in SIZES
        for style in STYLES
    }
    if arguments.cmake_build:
        found["no-op-real"] = lambda: bench.no_op("real CMake project", arguments.cmake_build)
    found["extension"] = lambda: bench.no_op(
        "three-edge extension", projects.extension(), "-v", repeat=25
    )
    found["full-build"] = lambda: bench.full_build(
        f"{arguments.full_edges:,} edges, full build",
        projects.buildable_graph(arguments.full_edges),
    )
    found["slow-edge"] = lambda: bench.slow_edge(projects.slow_edge())
    return found


def describe_machine() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    cores = len(os.sched_getaffinity(0))
    return (
        f"{model[1] if model else platform.machine()}, {cores} cores, load {os.getloadavg()[0]:.1f}"
    )


def format_row(row: Row) -> str:
    def figure(value: float) -> str:
        return f"{value:,.{0 if value >= 100 else 1 if value >= 10 else 2}f} {row.unit}"

    ratio = f"{row.ukemi / row.stock:.2f}" if row.stock else "?"
    return f"| {row.what} | {figure(row.stock)} | {figure(row.ukemi)} | {ratio} |"


def report(arguments: argparse.Namespace) -> None:
    experiments = catalogue(arguments)
    if arguments.list:
        print("\n".join(experiments))
        return
    for pattern in arguments.names:
        if not any(fnmatch(name, pattern) for name in experiments):
            raise BenchmarkError(f"'{pattern}' matches none of: {', '.join(experiments)}")
    version = timed([str(arguments.stock), "--version"], ROOT).output.strip()
    print(f"{describe_machine()}\n\n| | ninja {version} | Ukemi | ratio |\n|---|--:|--:|--:|")
    for name, experiment in experiments.items():
        if any(fnmatch(name, pattern) for pattern in arguments.names):
            print("\n".join(map(format_row, experiment())), flush=True)


def main() -> None:
    arguments = parse_arguments()
    for name in [name for name in os.environ if name.startswith(SETTINGS)]:
        del os.environ[name]
    os.environ["XDG_STATE_HOME"] = str(arguments.work / "state")
    try:
        report(arguments)
    except (BenchmarkError, OSError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
