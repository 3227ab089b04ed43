"""The two programs that these tests compare, and the comparison itself."""

import os
import re
import sys
from pathlib import Path

import pytest

# This folder is no package: one called `ninja` would hide the wheel of that name.
sys.path.insert(0, str(Path(__file__).parent))

from harness.program import Program  # noqa: E402
from harness.scenario import play  # noqa: E402


@pytest.fixture(scope="session")
def stock(stock_ninja, tmp_path_factory):
    """The reference."""
    return Program.installed(stock_ninja, tmp_path_factory.mktemp("stock"))


@pytest.fixture(scope="session")
def plain(bin_dir):
    """Ukemi as a plain ninja."""
    return Program(bin_dir / "ninja", {"UKEMI_MEND": "off"})


@pytest.fixture(scope="session")
def ukemi(bin_dir):
    """Ukemi with its default settings."""
    return Program(bin_dir / "ninja")


@pytest.fixture(params=["stock", "plain", "ukemi"])
def any_ninja(request):
    """Each of the three in turn: the run with stock shows that the expectation is ninja's."""
    return request.getfixturevalue(request.param)


@pytest.fixture
def compare(stock, plain, tmp_path):
    """Plays a scenario with each program, in the same folder, and requires the same result."""

    def check(scenario):
        if scenario.upstream_only and not stock.is_upstream:
            pytest.skip("the reference is Kitware's fork, which differs here: run scripts/setup")
        expected = play(scenario, stock, tmp_path / "project")
        assert scenario.shows in expected, f"the scenario misses its point:\n{expected}"
        assert play(scenario, plain, tmp_path / "project") == expected

    return check


@pytest.fixture(scope="session")
def old_ninja(tmp_path_factory):
    """A ninja on PATH that writes the logs of version 5 or 6, as distributions still ship."""
    for folder in os.get_exec_path():
        path = Path(folder, "ninja")
        if path.is_file() and re.match(r"1\.1[0-2]\.", Program(path).run("/", "--version").stdout):
            return Program.installed(path, tmp_path_factory.mktemp("old"))
    pytest.skip("no ninja 1.10 to 1.12 is on PATH")
