"""Builds small Windows programs for the tests."""

import shutil
import subprocess

import pytest


class Mingw:
    def __init__(self, folder):
        self.folder = folder
        self.built = {}

    def build(self, source, *flags):
        """The static program of one .c or .cpp file, named after it and alone in its folder."""
        if (source, flags) not in self.built:
            compiler = f"x86_64-w64-mingw32-{'gcc' if source.suffix == '.c' else 'g++'}-posix"
            if not shutil.which(compiler):
                pytest.skip("mingw-w64 is not installed: run scripts/setup-windows")
            program = self.folder / str(len(self.built)) / f"{source.stem}.exe"
            program.parent.mkdir(exist_ok=True)
            subprocess.run([compiler, source, "-o", program, "-static", "-s", *flags], check=True)
            self.built[source, flags] = program
        return self.built[source, flags]
