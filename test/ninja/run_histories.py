#!/usr/bin/env python3
"""Compares Ukemi with stock ninja on the histories of a range of seeds.

    test/ninja/run_histories.py --stock PATH/TO/ninja 0 20000

Each history that differs is printed as shell lines with stock's output, then the difference.
"""

import argparse
import contextlib
import os
import sys
from pathlib import Path

from differential.referee import Referee, workspace
from harness.program import Program

ROOT = Path(__file__).resolve().parents[2]
SETTINGS = ("UKEMI_", "NINJA_", "MAKEFLAGS", "CLICOLOR", "NO_COLOR", "FORCE_COLOR")


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("first", type=int, help="the first seed")
    parser.add_argument("end", type=int, nargs="?", help="one past the last seed")
    parser.add_argument("--stock", type=Path, required=True, help="ninja 1.13.2")
    parser.add_argument("--ukemi", type=Path, default=ROOT / "build" / "bin" / "ninja")
    parser.add_argument("--keep", type=Path, help="work in this folder and leave the last history")
    parser.add_argument("--failures", type=int, default=1, help="stop after this many")
    return parser.parse_args()


def run(referee, seeds, most_failures):
    """Returns the seeds that differ."""
    failed = []
    for seed in seeds:
        referee.seen["histories"] += 1
        if report := referee.judge(seed):
            print(report, flush=True)
            failed.append(seed)
            if len(failed) == most_failures:
                break
        if referee.seen["histories"] % 1000 == 0:
            print(f"up to seed {seed}: {len(failed)} differ", file=sys.stderr, flush=True)
    return failed


def main():
    arguments = parse_arguments()
    programs = {
        "stock": Program(arguments.stock.absolute()),
        "plain": Program(arguments.ukemi.absolute(), {"UKEMI_MEND": "off"}),
        "ukemi": Program(arguments.ukemi.absolute()),
    }
    for name in [name for name in os.environ if name.startswith(SETTINGS)]:
        del os.environ[name]
    end = arguments.first + 1 if arguments.end is None else arguments.end
    with contextlib.nullcontext(arguments.keep) if arguments.keep else workspace() as root:
        os.makedirs(root, exist_ok=True)
        os.environ["XDG_STATE_HOME"] = os.path.abspath(os.path.join(root, "state"))
        referee = Referee(root, programs)
        failed = run(referee, range(arguments.first, end), arguments.failures)
    print(", ".join(f"{count} {what}" for what, count in referee.seen.items()))
    print(f"seeds that differ: {' '.join(map(str, failed)) or 'none'}")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
