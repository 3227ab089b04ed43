"""`ukemi run`, and the `ukemi` command line itself."""

import os
import signal
import subprocess

import pytest

from mends import machine


@pytest.fixture
def ukemi(bin_dir):
    def run(*arguments, **variables):
        command = [bin_dir / "ukemi", *arguments]
        return subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)

    return run


def test_command_gets_ukemi_as_its_ninja(ukemi, bin_dir):
    assert ukemi("run", "--", "sh", "-c", "command -v ninja").stdout == f"{bin_dir}/ninja\n"


def test_exit_code_and_signal_pass_through(ukemi):
    assert ukemi("run", "--", "sh", "-c", "exit 7").returncode == 7
    assert ukemi("run", "--", "sh", "-c", "kill $$").returncode == -signal.SIGTERM


def test_cuda_home_is_repaired_aloud_and_only_when_broken(ukemi):
    home = machine.toolkit("13.0")
    broken = ukemi("run", "--", "printenv", "CUDA_HOME", CUDA_HOME=f"{home}:")
    assert broken.stdout == f"{home}\n" and "CUDA_HOME" in broken.stderr
    sound = ukemi("run", "--", "printenv", "CUDA_HOME", CUDA_HOME=f"{home}/")
    assert (sound.stdout, sound.stderr) == (f"{home}/\n", "")


def test_link_finds_a_runtime_that_is_only_under_targets(ukemi, tmp_path):
    (tmp_path / "cuda").mkdir()
    (tmp_path / "cuda" / "targets").symlink_to(machine.toolkit("12.9") / "targets")
    link = ["c++", "-shared", "-Wl,--no-as-needed", "-lcudart", "-o", tmp_path / "x.so"]
    assert ukemi("run", "--", *link, CUDA_HOME=str(tmp_path / "cuda")).returncode == 0
    assert b"libcudart.so.12" in (tmp_path / "x.so").read_bytes()


@pytest.mark.parametrize("command", ["why", "doctor", "run"])
def test_help(ukemi, command):
    assert ukemi(command, "--help").stdout.startswith(f"usage: ukemi {command} ")
    assert f"ukemi {command} " in ukemi("--help").stdout


@pytest.mark.parametrize("arguments", [["mend"], ["run"], ["why", "--xml"], ["doctor", "now"]])
def test_misuse_is_an_error(ukemi, arguments):
    done = ukemi(*arguments)
    assert done.returncode == 2 and done.stderr.startswith("ukemi: error: ")
