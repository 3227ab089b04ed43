"""Builds real CUDA extensions, unmodified, with stock ninja and with Ukemi.

`fetch DIR` downloads their source distributions. `build DIR` needs no network: it builds and
checks each one, and prints a Markdown table. Both run under a Python that has torch, setuptools
and wheel; the JIT builds of gsplat and nerfacc also import rich and jaxtyping.
"""

import argparse
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from extensions import results
from extensions.catalogue import PACKAGES, Package
from extensions.trial import Arm, Limits, Stopped, Trial

ROOT = Path(__file__).resolve().parent.parent
ARMS = (results.UKEMI, results.STOCK)


def download(package: Package, folder: Path) -> None:
    """Downloads one distribution. pip checks its hash before it runs its setup.py."""
    with tempfile.NamedTemporaryFile("w", suffix=".txt") as requirements:
        print(f"{package.pin} --hash=sha256:{package.sha256}", file=requirements, flush=True)
        options = ["--quiet", "--no-deps", "--no-binary=:all:", "--no-build-isolation"]
        options += ["--dest", str(folder), "--requirement", requirements.name]
        subprocess.run(
            [sys.executable, "-m", "pip", "download", *options],
            env=os.environ | package.environment,
            check=False,
        )


def find_archives(packages: list[Package], folder: Path) -> dict[str, Path]:
    """Returns the archives by pin, and exits if one is missing."""
    found = {p.pin: archive for p in packages if (archive := p.archive_in(folder))}
    if missing := [p.pin for p in packages if p.pin not in found]:
        sys.exit(f"not fetched into {folder}: {', '.join(missing)}")
    return found


def fetch(options: argparse.Namespace) -> None:
    for package in options.packages:
        if not package.archive_in(options.folder):
            print(f"fetching {package.pin}", file=sys.stderr)
            download(package, options.folder)
    find_archives(options.packages, options.folder)


def find_arm(name: str, folder: Path | None) -> Arm:
    """Finds an arm's ninja in `folder`, or on PATH, and exits if it is the wrong one."""
    ninja = shutil.which("ninja", path=folder)
    if not ninja:
        sys.exit(f"no ninja in {folder or 'PATH'}: name its folder with --{name}")
    is_ukemi = Path(ninja).resolve().with_name("ukemi").exists()
    if is_ukemi != (name == results.UKEMI):
        sys.exit(f"{ninja} is not the {name} ninja: name its folder with --{name}")
    return Arm(name, Path(ninja).absolute().parent)


def build(options: argparse.Namespace) -> None:
    archives = find_archives(options.packages, options.folder)
    arms = [find_arm(name, getattr(options, name)) for name in ARMS if name in options.arms]
    limits = Limits(options.max_jobs, options.timeout, threading.Event())
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: limits.stop.set())
    options.out.mkdir(parents=True, exist_ok=True)

    def attempt(package: Package, arm: Arm, work: Path) -> results.Result | None:
        stem = f"{package.name}-{package.version}.{arm.name}"
        trial = Trial(package, arm, limits, work / stem, options.out / f"{stem}.log")
        try:
            result = trial.run(archives[package.pin])
        except Stopped:
            return None
        results.save(result, options.out / f"{stem}.json")
        print(f"{stem}: {result.error or 'built'} ({result.seconds} s)", file=sys.stderr)
        return result

    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(options.parallel) as pool:
        work = (options.work or Path(scratch)).absolute()
        futures = [pool.submit(attempt, p, arm, work) for p in options.packages for arm in arms]
        finished = [result for future in futures if (result := future.result())]
    print(results.table(results.load(options.out) if options.merge else finished))
    if limits.stop.is_set():
        sys.exit("interrupted: the builds that had not ended are left out")


def table(options: argparse.Namespace) -> None:
    print(results.table(results.load(options.folder)))


def select(names: str) -> list[Package]:
    wanted = set(names.split(","))
    if unknown := wanted - {name for p in PACKAGES for name in (p.name, p.pin)}:
        known = ", ".join(p.pin for p in PACKAGES)
        raise argparse.ArgumentTypeError(f"no {', '.join(sorted(unknown))} among {known}")
    return [p for p in PACKAGES if wanted & {p.name, p.pin}]


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    steps = parser.add_subparsers(required=True)

    sources = argparse.ArgumentParser(add_help=False)
    sources.add_argument("folder", type=Path, help="where the source distributions are kept")
    sources.add_argument(
        "--packages", type=select, default=PACKAGES, help="NAME or NAME==VERSION, comma-separated"
    )

    steps.add_parser("fetch", parents=[sources], help="download").set_defaults(step=fetch)

    building = steps.add_parser("build", parents=[sources], help="build and check, offline")
    building.set_defaults(step=build)
    add = building.add_argument
    add("--arms", nargs="+", choices=ARMS, default=ARMS, help="default: both")
    add("--parallel", type=positive, default=1, help="builds side by side (default: 1)")
    add("--max-jobs", type=positive, default=2, help="each build's MAX_JOBS (default: 2)")
    add("--timeout", type=positive, default=3600, help="seconds a build may take (default: 3600)")
    add("--stock", type=Path, help="stock ninja's folder (default: from PATH)")
    add("--ukemi", type=Path, default=ROOT / "build/bin", help="Ukemi's (default: build/bin)")
    add("--out", type=Path, default=ROOT / "build/real-extensions", help="for logs and results")
    add("--work", type=Path, help="build here and keep the trees (default: a temporary folder)")
    add("--merge", action="store_true", help="add the earlier results in --out to the table")

    printing = steps.add_parser("table", help="print the table of saved results")
    printing.set_defaults(step=table)
    printing.add_argument("folder", type=Path, help="the --out of earlier builds")
    return parser.parse_args()


if __name__ == "__main__":
    arguments = parse_arguments()
    arguments.step(arguments)
