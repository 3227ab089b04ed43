"""A scenario is a project and some shell lines; playing it gives a transcript to compare."""

import re
import shutil

import pytest

from harness.files import snapshot, tick, write_all
from harness.terminal import on_terminal
from harness.transcript import describe

BUILD = "ninja -j1"
EXPLAIN = "ninja -j1 -d explain"
# Stock leaves this file behind when a fatal error ends it in the middle of a build.
TIDY = "trap 'rm -f .ninja_lock' EXIT"

# Rules for the scenarios that are not about rules.
RULES = """\
rule make
  command = echo made > $out
rule cat
  command = cat $in > $out
rule say
  command = echo $text
rule run
  command = $line
"""


class Scenario:
    """`shows` is text that stock's transcript must hold: it keeps a typo from voiding the test.

    With `columns`, the steps run on a terminal of that width.
    """

    def __init__(
        self, name, manifest, *steps, shows, files=None, columns=None, upstream_only=False
    ):
        self.name = name
        self.files = {**(files or {}), **({} if manifest is None else {"build.ninja": manifest})}
        self.steps = steps or (BUILD,)
        self.shows = shows
        self.columns = columns
        self.upstream_only = upstream_only


def each(scenarios):
    """Runs the decorated test once for each scenario."""
    names = [re.sub(r"[^\w.=-]+", "_", scenario.name).strip("_") for scenario in scenarios]
    return pytest.mark.parametrize("scenario", scenarios, ids=names)


def play(scenario, program, folder):
    shutil.rmtree(folder, ignore_errors=True)
    write_all(folder, scenario.files)
    transcript, before = [], snapshot(folder)
    for step in scenario.steps:
        tick(folder)
        if scenario.columns is None:
            outcome = program.shell(folder, step)
        else:
            outcome = on_terminal(program, folder, step, scenario.columns)
        after = snapshot(folder)
        transcript.append(f"$ {step}\n{describe(outcome, before, after)}")
        before = after
    return "".join(transcript)
