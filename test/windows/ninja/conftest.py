"""The commands that these tests' manifests run, and the comparison with the real ninja.exe."""

from pathlib import Path

import pytest
from harness.scenario import play
from windows.harness.shell import HostedNinja
from windows.harness.wine import Program
from windows.ninja.project import Project

HERE = Path(__file__).parent


@pytest.fixture(scope="session")
def tool(wine, mingw):
    return Program(wine, mingw.build(HERE / "tool.c", "-municode"))


@pytest.fixture(scope="session")
def hosted(tool, mingw, tmp_path_factory):
    """Makes a program callable from the host's shell."""
    helpers = [tool.path, mingw.build(HERE / "sh.c")]
    return lambda program: HostedNinja(program, tmp_path_factory.mktemp("hosted"), helpers)


@pytest.fixture
def project(tool, tmp_path):
    made = Project(tmp_path / "project", tool)
    yield made
    made.release("go", "end")


@pytest.fixture
def compare(hosted, stock, plain, tmp_path):
    """Plays a scenario with each program, in the same folder, and requires the same result.

    Its `shows` is sought as if lines ended in LF; the comparison is of the bytes.
    """

    def check(scenario):
        expected = play(scenario, hosted(stock), tmp_path / "project")
        assert scenario.shows in expected.replace("\r\n", "\n"), f"it misses its point:\n{expected}"
        assert play(scenario, hosted(plain), tmp_path / "project") == expected

    return check
