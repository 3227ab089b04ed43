"""An interrupt reaches the commands, removes what they half wrote, and gives exit code 130."""

import os
import shutil
import signal

import pytest
from harness.files import snapshot, wait_until, write_all
from harness.program import finish
from harness.scenario import RULES

SIGNALS = [signal.SIGINT, signal.SIGTERM, signal.SIGHUP]
each_signal = pytest.mark.parametrize("number", SIGNALS, ids=lambda number: number.name)

# Short sleeps, so that a signal which falls between two of them is not missed for long.
LINGER = "for n in $$(seq 2000); do sleep 0.02; done"

MANIFEST = f"""{RULES}
rule slow
  command = $work; touch $out.started; {LINGER}
build done: make
build half: slow i || done
  work = echo half > half
build untouched: slow i || done
  work = true
build with_depfile: slow i || done
  work = touch with_depfile.d
  depfile = with_depfile.d
build never: make half
"""
SLOW = ["half", "untouched", "with_depfile"]


def heed_signals():
    """A test run in the background or under nohup inherits some of them as ignored."""
    for number in SIGNALS:
        signal.signal(number, signal.SIG_DFL)


def interrupt(program, folder, files, awaited, send):
    shutil.rmtree(folder, ignore_errors=True)
    write_all(folder, files)
    process = program.start(folder, "-j4", preexec_fn=heed_signals)
    wait_until(lambda: process.poll() is not None or all((folder / f).exists() for f in awaited))
    send(process.pid)
    return finish(process), snapshot(folder)


@each_signal
def test_interrupt_cleans_up_as_stock_does(stock, plain, ukemi, tmp_path, number):
    files = {"untouched": "old", "with_depfile": "old", "i": "", "build.ninja": MANIFEST}
    awaited = [f"{name}.started" for name in SLOW]
    expected, *others = (
        interrupt(program, tmp_path / "project", files, awaited, lambda pid: os.kill(pid, number))
        for program in (stock, plain, ukemi)
    )
    outcome, left = expected
    assert outcome.code == 130
    assert outcome.stdout.endswith("ninja: build stopped: interrupted by user.\n")
    assert {"done", *SLOW, "with_depfile.d", "never"} & set(left) == {"done", "untouched"}
    assert others == [expected, expected]


@each_signal
def test_command_gets_the_same_signal_and_is_waited_for(any_ninja, tmp_path, number):
    name = number.name.removeprefix("SIG")
    # The shell reports its child's death, and must not do so into a pipe that ninja has closed.
    line = f"exec 3>&1 >noise 2>&1; trap 'sleep 0.05; touch caught; exit 1' {name}"
    files = {"build.ninja": f"{RULES}build o: run\n line = {line}; touch started; {LINGER}\n"}
    outcome, left = interrupt(
        any_ninja, tmp_path / "project", files, ["started"], lambda pid: os.kill(pid, number)
    )
    assert outcome.code == 130
    assert "caught" in left


def test_ctrl_c_during_a_console_command(any_ninja, tmp_path):
    edge = f"build o: run\n line = touch o started; {LINGER}\n pool = console\n"
    outcome, _ = interrupt(
        any_ninja,
        tmp_path / "project",
        {"build.ninja": RULES + edge},
        ["started"],
        lambda pid: os.killpg(pid, signal.SIGINT),
    )
    assert outcome.code == 130
    assert outcome.stdout.endswith("ninja: build stopped: interrupted by user.\n")
