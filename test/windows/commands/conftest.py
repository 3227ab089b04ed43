"""A command to run, and Ukemi as pip installs it."""

import shutil
from pathlib import Path

import pytest
from windows.harness.wine import Program


@pytest.fixture(scope="session")
def probe(wine, mingw):
    return Program(wine, mingw.build(Path(__file__).parent / "probe.c", "-municode"))


@pytest.fixture
def lone(wine, bin_dir, tmp_path):
    """ukemi.exe in a venv's Scripts folder, with no ninja.exe beside it."""
    scripts = tmp_path / "my env é" / "Scripts"
    scripts.mkdir(parents=True)
    (scripts.parent / "pyvenv.cfg").touch()
    return Program(wine, Path(shutil.copy(bin_dir / "ukemi.exe", scripts)))
