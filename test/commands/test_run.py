"""`ukemi run` as a parent process, and the `ukemi` command line itself."""

import os
import pty
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from commands.watching import Watched, wait_until

# Says which signals reach it, until it is told to go.
LISTENER = """
import os, signal, sys
heard = {signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGUSR1, signal.SIGUSR2}
signal.pthread_sigmask(signal.SIG_BLOCK, heard)
print("ready", os.getpid(), flush=True)
while (number := signal.sigwait(heard)) != signal.SIGUSR2:
    print("got", signal.Signals(number).name, flush=True)
sys.exit(5)
"""


def test_command_gets_ukemi_as_its_ninja(ukemi, bin_dir):
    assert ukemi("run", "--", "sh", "-c", "command -v ninja").stdout == f"{bin_dir}/ninja\n"


@pytest.mark.parametrize("home", ["writable", "unwritable", "missing"])
def test_program_without_a_ninja_beside_it_makes_one(bin_dir, tmp_path, home):
    """As a wheel installs it: beside the ninja package's program, here a fake."""
    shutil.copy(bin_dir / "ukemi", tmp_path)
    shutil.copy("/bin/false", tmp_path / "ninja")
    variables = {"PATH": f"{tmp_path}:/usr/bin:/bin", "TMPDIR": str(tmp_path)}
    variables |= {"writable": {"HOME": str(tmp_path)}, "unwritable": {"HOME": "/proc"}}.get(
        home, {}
    )
    command = [tmp_path / "ukemi", "run", "--", "sh", "-c", "command -v ninja; ninja --version"]
    racers = [subprocess.Popen(command, env=variables, stdout=subprocess.PIPE) for _ in range(4)]
    (answer,) = {racer.communicate()[0].decode() for racer in racers}
    link, version = answer.splitlines()
    assert (Path(link).resolve(), version) == (tmp_path / "ukemi", "1.13.2")


def test_exit_code_and_signal_pass_through(ukemi):
    assert ukemi("run", "--", "sh", "-c", "exit 7").returncode == 7
    assert ukemi("run", "--", "sh", "-c", "kill $$").returncode == -signal.SIGTERM


def test_words_streams_and_assignments_pass_through(bin_dir):
    script = 'cat; printf "%s|" "$A" "$@"'
    command = [bin_dir / "ukemi", "run", "A=1 2", "sh", "-c", script, "sh", "$x y", "", "--help"]
    assert subprocess.check_output(command, input=b"in\xff") == b"in\xff1 2|$x y||--help|"


def test_command_that_cannot_start(ukemi, tmp_path):
    missing, folder = ukemi("run", "--", "no-such-program"), ukemi("run", "--", tmp_path)
    assert (missing.returncode, folder.returncode) == (127, 126)
    assert missing.stderr.startswith("ukemi: error: cannot run no-such-program: No such file")


def test_signals_sent_to_it_reach_the_command(bin_dir):
    with Watched([bin_dir / "ukemi", "run", "--", sys.executable, "-c", LISTENER]) as run:
        run.until("ready")
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGUSR1):
            run.process.send_signal(number)
            run.until(f"got {number.name}")
        run.process.send_signal(signal.SIGUSR2)
        assert run.finish() == 5


def test_typed_interrupt_reaches_the_command_once(bin_dir):
    command = [bin_dir / "ukemi", "run", "--", sys.executable, "-c", LISTENER]
    with Watched(command, terminal=pty.openpty()) as run:
        run.until("ready")
        os.write(run.reader, b"\x03")
        run.until("got SIGINT")
        run.process.send_signal(signal.SIGUSR2)
        assert run.finish() == 5
        assert run.text.count("got SIGINT") == 1


def is_at_rest(process):
    status = Path(f"/proc/{process}/status").read_text()
    return "(sleeping)" in status and f"ShdPnd:\t{0:016}" in status


@pytest.mark.parametrize("prefix", [[], ["setsid"]], ids=["in-the-group", "in-its-own"])
def test_signal_to_the_whole_group_reaches_the_command_once(bin_dir, prefix):
    with Watched([bin_dir / "ukemi", "run", "--", *prefix, sys.executable, "-c", LISTENER]) as run:
        command = int(run.until(r"ready (\d+)\n")[1])
        run.process.send_signal(signal.SIGUSR1)
        run.until("got SIGUSR1")
        # Until the command has taken its own copy, with which a second one would merge.
        run.process.send_signal(signal.SIGSTOP)
        os.waitid(os.P_PID, run.process.pid, os.WSTOPPED)
        os.killpg(run.process.pid, signal.SIGTERM)
        if os.getpgid(command) == run.process.pid:
            run.until("got SIGTERM")
        # Of two signals that wait, the lower number is handled first.
        run.process.send_signal(signal.SIGHUP)
        run.process.send_signal(signal.SIGCONT)
        run.until("got SIGTERM")
        run.until("got SIGHUP")
        # Until both handlers have run, and the command has taken all that they sent.
        wait_until(lambda: is_at_rest(run.process.pid) and is_at_rest(command))
        run.process.send_signal(signal.SIGUSR2)
        assert run.finish() == 5
        assert run.text.count("got SIGTERM") == 1


def test_command_does_not_outlive_it(bin_dir, tmp_path):
    command = [bin_dir / "ukemi", "run", "--", sys.executable, "-c", LISTENER]
    with Watched(command, TMPDIR=tmp_path) as run:
        status = Path(f"/proc/{run.until(r'ready ([0-9]+)[^0-9]')[1]}/stat")
        run.process.kill()
        run.finish()

    def has_ended():
        try:
            return ") Z " in status.read_text()
        except OSError:
            return True

    wait_until(has_ended)


def test_it_leaves_nothing_in_tmpdir(ukemi, tmp_path):
    assert ukemi("run", "--", "sh", "-c", "kill $$", TMPDIR=tmp_path).returncode < 0
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("command", ["why", "doctor", "run", "report"])
def test_help(ukemi, command):
    assert ukemi(command, "--help").stdout.startswith(f"usage: ukemi {command} ")
    assert f"ukemi {command} " in ukemi("--help").stdout


@pytest.mark.parametrize("arguments", [["mend"], ["run"], ["why", "--xml"], ["doctor", "now"]])
def test_misuse_is_an_error(ukemi, arguments):
    done = ukemi(*arguments)
    assert done.returncode == 2 and done.stderr.startswith("ukemi: error: ")
