"""The scenarios and histories of test/ninja, played by the two Windows programs."""

import copy
import importlib
import re

import pytest
from harness.scenario import each

MODULES = [
    "language",
    "parse_errors",
    "command_line",
    "tools",
    "rebuilds",
    "discovered_inputs",
    "dyndep",
    "commands",
    "logs",
    "status",
]
COMMAND = re.compile(rb"^( +command = )(?=\S)", re.MULTILINE)


def through_sh(content):
    return COMMAND.sub(rb"\1sh ", content if isinstance(content, bytes) else content.encode())


def ported(table, scenario):
    scenario = copy.copy(scenario)
    scenario.name = f"{table} {scenario.name}"
    scenario.files = {name: through_sh(content) for name, content in scenario.files.items()}
    return scenario


def scenarios(table):
    tests = vars(importlib.import_module(f"test_{table}")).values()
    marks = [mark for test in tests for mark in getattr(test, "pytestmark", [])]
    found = [row for mark in marks if mark.args[:1] == ("scenario",) for row in mark.args[1]]
    return [ported(table, scenario) for scenario in found if scenario.columns is None]


ALL = [s for t in MODULES for s in scenarios(t)]
