"""Real builds by the aarch64 program under qemu-user, with the cross compiler as `c++`."""

import shlex
import shutil
import subprocess

import pytest

from mends import checks, machine
from mends.cases import Setup
from mends.project import Project

QEMU = ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"]
CXX = "aarch64-linux-gnu-g++"
RUNTIME = machine.DEPENDENCIES / "cuda-aarch64"

MANIFEST = f"""rule compile
  command = {CXX} -MMD -MF $out.d -c $in -o $out
  depfile = $out.d
  deps = gcc
rule link
  command = {CXX} $in -o $out
build réponse.o: compile réponse.cpp
build program: link réponse.o
"""


# Jetson's kernels have pages of 4 KB, and Grace's of 64 KB.
@pytest.fixture(params=[4096, 65536])
def emulated(request, bin_dir, tmp_path_factory):
    """A folder of scripts that run the program's two names under the emulator."""
    folder = tmp_path_factory.mktemp("emulated")
    for name in ("ninja", "ukemi"):
        words = shlex.join([*QEMU, "-p", str(request.param), str(bin_dir / name)])
        (folder / name).write_text(f'#!/bin/sh\nexec {words} "$@"\n')
        (folder / name).chmod(0o755)
    return folder


def test_a_program_follows_its_header_and_stock_ninja_agrees(emulated, stock_ninja, tmp_path):
    def build(ninja):
        return subprocess.check_output([ninja], cwd=tmp_path, text=True, timeout=300)

    (tmp_path / "build.ninja").write_text(MANIFEST, encoding="utf-8")
    (tmp_path / "réponse.cpp").write_text('#include "réponse.h"\nint main() { return VALUE; }\n')
    for value in (41, 42):
        (tmp_path / "réponse.h").write_text(f"#define VALUE {value}\n")
        assert "[2/2]" in build(emulated / "ninja")
        assert subprocess.run([*QEMU, tmp_path / "program"]).returncode == value
        assert build(emulated / "ninja") == build(stock_ninja) == "ninja: no work to do.\n"


@pytest.mark.parametrize(
    ("targets", "chosen"),
    [
        (["aarch64-linux", "sbsa-linux"], "sbsa-linux"),
        (["aarch64-linux"], "aarch64-linux"),
    ],
    ids=["grace", "jetson"],
)
def test_the_link_gets_this_processors_runtime(emulated, stock_ninja, tmp_path, targets, chosen):
    """The toolkit's own include and lib64 are those for x86-64, as in a shared installation."""
    if not RUNTIME.exists():
        pytest.skip("the CUDA runtime for aarch64 is not installed: run scripts/setup aarch64")
    home, native = tmp_path / "cuda", machine.toolkit("13.0")
    for target in targets:
        shutil.copytree(RUNTIME, home / "targets" / target)
        (home / "targets" / target / "lib" / "libcudart.so").symlink_to("libcudart.so.13")
    (home / "include").symlink_to(native / "include")
    (home / "lib64").symlink_to(machine.runtime_folder(native))
    setup = Setup(manifest="host.ninja.in", cxx=CXX, cuda_home=str(home))
    project = Project(setup, tmp_path, emulated, stock_ninja)
    assert "cannot find -lcudart" in project.stock().output

    result = project.mend()
    checks.announced_once(project, result, ["library-missing"])
    assert f"linked {home}/targets/{chosen}/lib/libcudart.so" in result.output
    checks.settled(project)
