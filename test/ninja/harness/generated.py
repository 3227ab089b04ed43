"""A project that a real generator configures, and the life cycle that each must go through."""

import os
import shutil

import pytest

from harness.files import edit, write_all
from harness.program import finish

# `value.h` decides what the program prints; `other` does not depend on it.
C_SOURCES = {
    "value.h": "#define VALUE 1\n",
    "main.c": '#include <stdio.h>\n#include "value.h"\nint other(void);\n'
    'int main(void) { printf("%d\\n", VALUE + other()); }\n',
    "other.c": "int other(void) { return 0; }\n",
}


def require(*tools):
    for tool in tools:
        if not shutil.which(tool):
            pytest.skip(f"{tool} is not installed")


def find_nvcc():
    homes = [os.environ.get("CUDA_HOME", ""), "/usr/local/cuda"]
    path = os.pathsep.join([os.environ["PATH"], *(f"{home}/bin" for home in homes if home)])
    return shutil.which("nvcc", path=path) or pytest.skip("nvcc is not installed")


class GeneratedProject:
    """Sources in a folder with a space in its name, built by Ukemi in `out` below them."""

    def __init__(self, root, files, ukemi, stock):
        self.source = root / "my project"
        self.out = self.source / "out"
        self.ukemi = ukemi
        self.stock = stock
        write_all(self.source, files)

    def call(self, *command):
        """Runs a command that must succeed, and returns its output."""
        outcome = finish(self.ukemi.spawn(self.source, command), patience=600)
        assert outcome.code == 0, outcome.stdout + outcome.stderr
        return outcome.stdout

    def edit(self, name, old, new):
        edit(self.source, name, (self.source / name).read_text().replace(old, new))

    def assert_no_work(self):
        for program in (self.ukemi, self.stock):
            outcome = program.run(self.out, "-d", "explain")
            assert (outcome.code, outcome.stdout) == (0, "ninja: no work to do.\n"), outcome.stderr

    def live(self, *, build, clean, program, edited, regenerated):
        """Builds, edits the value, makes the generator run again, cleans, and builds again."""
        program = self.out / program
        self.call(*build)
        assert self.call(program) == "1\n"
        self.assert_no_work()

        self.edit(edited, "1", "2")
        rebuilt = self.call(*build)
        assert self.call(program) == "2\n"
        assert not [line for line in rebuilt.splitlines() if "other." in line], rebuilt
        self.assert_no_work()

        self.edit(regenerated, "app", "renamed")
        self.call(*build)
        program = program.with_name("renamed")
        assert self.call(program) == "2\n"
        self.assert_no_work()

        self.call(*clean)
        assert not program.exists()
        self.call(*build)
        assert self.call(program) == "2\n"
