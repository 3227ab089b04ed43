"""The scenarios and histories of test/ninja, played by the two Windows programs.

Their commands run in the host's shell, through sh.exe.
"""

import copy
import importlib
import re

import pytest
from differential.referee import Referee
from harness.scenario import each

TABLES = [
    *("language", "parse_errors", "command_line", "tools", "rebuilds", "discovered_inputs"),
    *("dyndep", "commands", "logs", "status"),
]
SAMPLE = 12  # One scenario in so many is played without --exhaustive.
COMMAND = re.compile(rb"^( +command = )(?=\S)", re.MULTILINE)

# Where Ukemi keeps to what ninja does on Linux. docs/windows.md lists these.
DIFFERENT = {
    "command_line ninja -": "ninja.exe takes a lone dash for a bad option, Ukemi for a target",
    "command_line ninja --verbose=1": "ninja.exe ignores a value that the option does not take",
    "command_line ninja -C source": "ninja.exe says invalid argument, Ukemi not a directory",
    "rebuilds path through a file": "ninja.exe cannot ask for the time, Ukemi finds no file",
    "rebuilds name too long": "ninja.exe refuses a long path, Ukemi finds no file",
    "rebuilds output dated zero": "all times before 2001 count as one",
}


def through_sh(content):
    return COMMAND.sub(rb"\1sh ", content if isinstance(content, bytes) else content.encode())


def ported(table, scenario):
    """Linux has shown that the scenario makes its point; the text that proves it differs here."""
    scenario = copy.copy(scenario)
    scenario.name = f"{table} {scenario.name}"
    scenario.files = {name: through_sh(content) for name, content in scenario.files.items()}
    scenario.shows = ""
    return scenario


def scenarios(table):
    tests = vars(importlib.import_module(f"test_{table}")).values()
    marks = [mark for test in tests for mark in getattr(test, "pytestmark", [])]
    rows = [row for mark in marks if mark.args[:1] == ("scenario",) for row in mark.args[1]]
    return [ported(table, row) for row in rows if row.columns is None]


SCENARIOS = [row for table in TABLES for row in scenarios(table)]


@pytest.fixture
def comparable(scenario):
    if scenario.name in DIFFERENT:
        pytest.skip(DIFFERENT[scenario.name])
    return scenario


@each(SCENARIOS[::SAMPLE])
def test_sample(compare, comparable):
    compare(comparable)


@pytest.mark.exhaustive
@each([row for number, row in enumerate(SCENARIOS) if number % SAMPLE])
def test_others(compare, comparable):
    compare(comparable)


@pytest.mark.parametrize(
    "seeds", [range(4), pytest.param(range(4, 30), marks=pytest.mark.exhaustive)], ids=str
)
def test_histories_agree(hosted, stock, plain, ukemi, tmp_path, seeds):
    programs = {"stock": hosted(stock), "plain": hosted(plain), "ukemi": hosted(ukemi)}
    referee = Referee(tmp_path, programs)
    rules = tmp_path / "rules.ninja"
    rules.write_bytes(through_sh(rules.read_bytes()))
    for seed in seeds:
        if report := referee.judge(seed):
            pytest.fail(report, pytrace=False)
    assert referee.seen["commands"] > len(seeds)
