"""Wine, and the Windows programs that run in it."""

import os
import shutil
import sys
from pathlib import Path

import pytest

TESTS = Path(__file__).resolve().parent.parent
# The harness of the tests on Linux is imported as `harness`, and this one as `windows.harness`.
sys.path.insert(0, str(TESTS / "ninja"))

from windows.harness.mingw import Mingw  # noqa: E402
from windows.harness.wine import Program, Wine, installed  # noqa: E402


@pytest.fixture(scope="session")
def bin_dir():
    """The folder that holds ninja.exe and ukemi.exe."""
    folder = Path(os.environ.get("UKEMI_TEST_BIN", TESTS.parent / "build/windows/bin")).resolve()
    if not (folder / "ninja.exe").exists():
        pytest.fail(f"{folder} holds no build for Windows: run scripts/test-windows")
    return folder


@pytest.fixture(scope="session")
def mingw(tmp_path_factory):
    """Builds helper programs, each once."""
    return Mingw(tmp_path_factory.mktemp("helpers"))


@pytest.fixture(scope="session")
def wine(mingw, tmp_path_factory):
    """A prefix and a server of this process's own."""
    if not shutil.which("wine"):
        pytest.skip("Wine is not installed: run scripts/setup-windows")
    launcher = mingw.build(Path(__file__).parent / "harness" / "launch.c", "-municode")
    with Wine(tmp_path_factory.mktemp("wine"), launcher) as running:
        yield running


@pytest.fixture(scope="session")
def stock(wine):
    """The real ninja.exe 1.13.2, from its wheel."""
    return Program(wine, installed("ninja/bin/ninja.exe"))


@pytest.fixture(scope="session")
def plain(wine, bin_dir):
    """Ukemi as a plain ninja."""
    return Program(wine, bin_dir / "ninja.exe", {"UKEMI_MEND": "off"})


@pytest.fixture(scope="session")
def ukemi(wine, bin_dir):
    """Ukemi as ninja.exe, with its default settings."""
    return Program(wine, bin_dir / "ninja.exe")


@pytest.fixture(scope="session")
def ukemi_exe(wine, bin_dir):
    """Ukemi under its own name."""
    return Program(wine, bin_dir / "ukemi.exe")


@pytest.fixture(params=["stock", "plain", "ukemi"])
def any_ninja(request):
    """Each of the three in turn: the run with stock shows that the expectation is ninja's."""
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="session")
def python(wine):
    """conda-forge's Python for Windows, with pip and setuptools."""
    return Program(wine, installed("python/python.exe"), {"PYTHONNOUSERSITE": "1"})


@pytest.fixture(autouse=True)
def own_app_data(monkeypatch, tmp_path_factory):
    """Gives each test a %LOCALAPPDATA% of its own."""
    monkeypatch.setenv("UKEMI_TEST_APP_DATA", str(tmp_path_factory.mktemp("app-data")))
