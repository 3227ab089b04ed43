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

# What cannot happen on Windows, or is another thing there that the files beside this one test.
LINUX_ONLY = re.compile(r"NOTHING")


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


SCENARIOS = [row for table in TABLES for row in scenarios(table) if not LINUX_ONLY.match(row.name)]


@each(SCENARIOS[::SAMPLE])
def test_sample(compare, scenario):
    compare(scenario)


@pytest.mark.exhaustive
@each([row for number, row in enumerate(SCENARIOS) if number % SAMPLE])
def test_others(compare, scenario):
    compare(scenario)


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
