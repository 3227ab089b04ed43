"""The projects that the benchmark builds. Each is made once in the work folder, then reused."""

import json
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import make_graph
from make_graph import write
from measure import timed
from ninja_logs import LogWriter

HEADERS = 100
STYLES = ("cmake", "gn")

# Stands in for c++ and nvcc: it writes the output, and a depfile where a compiler would.
FAKE_COMPILER = """\
#!/bin/sh
while [ $# -gt 0 ]; do
  case $1 in
    -c) source=$2 ;;
    -o) output=$2 ;;
  esac
  shift
done
[ -z "$source" ] || echo "$output: $source" "$PWD"/include/*.h >"$output.d"
: >"$output"
"""

EXTENSION = """\
ninja_required_version = 1.3
cxx = {root}/fake/c++
nvcc = {root}/fake/nvcc

cflags = -DTORCH_EXTENSION_NAME=ext -DTORCH_API_INCLUDE_EXTENSION_H -isystem {root}/include $
    -fPIC -std=c++17
post_cflags =
cuda_cflags = -DTORCH_EXTENSION_NAME=ext -DTORCH_API_INCLUDE_EXTENSION_H -isystem {root}/include $
    --expt-relaxed-constexpr -gencode=arch=compute_80,code=sm_80 --compiler-options '-fPIC'
cuda_post_cflags =
cuda_dlink_post_cflags =
ldflags = -shared -lc10 -lc10_cuda -ltorch_cpu -ltorch_cuda -ltorch -ltorch_python -lcudart

rule compile
  command = $cxx -MMD -MF $out.d $cflags -c $in -o $out $post_cflags
  depfile = $out.d
  deps = gcc

rule cuda_compile
  depfile = $out.d
  deps = gcc
  command = $nvcc --generate-dependencies-with-compile --dependency-output $out.d $cuda_cflags $
      -c $in -o $out $cuda_post_cflags

rule link
  command = $cxx $in $ldflags -o $out

build bind.o: compile {root}/bind.cpp
build kernel.cuda.o: cuda_compile {root}/kernel.cu

build ext.so: link bind.o kernel.cuda.o

default ext.so
"""

SLOW_EDGE_JOBS = 4


def _compile_commands(stock: Path, root: Path, manifest: str) -> Iterator[str]:
    """Read line by line: the whole database of a large graph is hundreds of megabytes."""
    call = [str(stock), "-f", manifest, "-t", "compdb", "cxx"]
    with subprocess.Popen(call, cwd=root, stdout=subprocess.PIPE, text=True) as process:
        for line in process.stdout or ():
            key, _, value = line.strip().partition(": ")
            if key == '"command"':
                yield json.loads(value.removesuffix(","))


class Projects:
    def __init__(self, work: Path, stock: Path) -> None:
        self._work = work
        self._stock = stock

    def _once(self, name: str, make: Callable[[Path], None]) -> Path:
        root = self._work / name
        if not (root / "prepared").exists():
            print(f"preparing {root}", file=sys.stderr)
            shutil.rmtree(root, ignore_errors=True)
            make(root)
            write(root / "prepared")
        return root

    def built_graph(self, edges: int) -> Path:
        """An up-to-date graph with a manifest `STYLE-build.ninja` for each style.

        Spawning the compile edges would take minutes, so their outputs and log records are
        written directly. Stock ninja runs the other edges, and every measured run of either
        program must then report that there is no work.
        """

        def make(root: Path) -> None:
            for style in STYLES:
                make_graph.write_manifests(root, edges, style, f"{style}-")
            for header in make_graph.header_pool(edges, HEADERS):
                write(root / header)
            commands = _compile_commands(self._stock, root, "gn-build.ninja")
            compilations = zip(commands, make_graph.compilations(edges, HEADERS), strict=True)
            with (root / ".ninja_log").open("wb") as log, (root / ".ninja_deps").open("wb") as deps:
                writer = LogWriter(log, deps)
                for command, (source, output, headers) in compilations:
                    write(root / source)
                    write(root / output)
                    mtime = (root / output).stat().st_mtime_ns
                    writer.record(output, mtime, command, [source, *headers])
            timed([str(self._stock), "-f", "gn-build.ninja"], root)

        return self._once(f"built-{edges}", make)

    def buildable_graph(self, edges: int) -> Path:
        return self._once(
            f"buildable-{edges}",
            lambda root: make_graph.write_project(root, edges, HEADERS, "cmake"),
        )

    def extension(self) -> Path:
        """A built extension of three edges, with the manifest that torch writes."""

        def make(root: Path) -> None:
            for name in ("c++", "nvcc"):
                write(root / "fake" / name, FAKE_COMPILER)
                (root / "fake" / name).chmod(0o755)
            for name in ("bind.cpp", "kernel.cu", *(f"include/header_{i}.h" for i in range(20))):
                write(root / name)
            write(root / "build.ninja", EXTENSION.format(root=root))
            timed([str(self._stock)], root)

        return self._once("extension", make)

    def slow_edge(self) -> Path:
        """36 edges of 0.1 s and, last in the manifest, one of 1.2 s; a link waits for them all.

        No edge makes its output, so each build runs everything, with the last one's durations.
        """

        def make(root: Path) -> None:
            seconds = [0.1] * 36 + [1.2]
            lines = ["rule wait", "  command = sleep $seconds"]
            for index, duration in enumerate(seconds):
                lines += [f"build part_{index}: wait", f"  seconds = {duration}"]
            parts = " ".join(f"part_{index}" for index in range(len(seconds)))
            lines += [f"build program: wait {parts}", "  seconds = 0"]
            write(root / "build.ninja", "\n".join(lines) + "\n")
            timed([str(self._stock), f"-j{SLOW_EDGE_JOBS}"], root)

        return self._once("slow-edge", make)


def unbuild(graph: Path) -> None:
    """Takes a buildable graph back to before its first build."""
    for path in [*graph.glob(".*"), *(graph / name for name in ("obj", "lib", "bin", "gen"))]:
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)
