"""The wheel and the Python package, with a real Python and pip for Windows."""

import importlib.util
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from windows.commands.helpers import TORCHS, lines, write_build
from windows.harness.wine import Program

ROOT = Path(__file__).resolve().parents[3]
# The build is started as torch starts it, and its output thrown away likewise.
SCRIPT = """
import os, subprocess, ukemi
ukemi._notes._has_terminal = lambda: False  # Wine gives every program a console.
ukemi.activate()
ukemi.activate()
folders = os.environ["PATH"].split(";")
assert folders.count(folders[0]) == 1
subprocess.run(["ninja", "-v"], cwd="build", env=os.environ.copy(), capture_output=True)
print(ukemi.why().diagnosis.exit_code, ukemi.program().parent.name)
"""


@pytest.fixture(scope="module")
def wheel(bin_dir, tmp_path_factory):
    """Made by the real backend and install rules; only the compiling is left out."""
    if not importlib.util.find_spec("scikit_build_core"):
        pytest.skip("scikit-build-core is not installed: run scripts/setup")
    folder = tmp_path_factory.mktemp("wheel")
    setting = f"{{'cmake.define.UKEMI_PREBUILT': {str(bin_dir / 'ukemi.exe')!r}}}"
    code = f"from scikit_build_core import build; build.build_wheel({str(folder)!r}, {setting})"
    command = ["env", "_PYTHON_HOST_PLATFORM=win-amd64", sys.executable, "-c", code]
    subprocess.run(command, cwd=ROOT, check=True)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def venv(wine, python, wheel, tmp_path_factory):
    """The Python of a venv that is not activated, and has the wheel."""
    prefix = tmp_path_factory.mktemp("venv") / "my env é"
    lines(python.run(prefix.parent, "-m", "venv", "--without-pip", prefix))
    install = ["install", "--no-index", "--no-compile", "--no-deps", "--prefix", prefix, wheel]
    lines(python.run(prefix.parent, "-m", "pip", "--disable-pip-version-check", *install))
    return Program(wine, prefix / "Scripts" / "python.exe")


def test_the_wheel_holds_one_program_that_needs_only_windows(wheel, bin_dir):
    assert wheel.name.endswith("-py3-none-win_amd64.whl")
    names = zipfile.ZipFile(wheel).namelist()
    (program,) = (name for name in names if not re.match(r"ukemi/|.*\.dist-info/", name))
    assert program.endswith(".data/scripts/ukemi.exe")
    subprocess.run([ROOT / "scripts" / "check-imports", bin_dir / "ukemi.exe"], check=True)


def test_activate_makes_ukemi_the_ninja_of_a_child(venv, stock, tmp_path):
    write_build(tmp_path / "build", "cmd /c exit 5", TORCHS)
    (tmp_path / "tmp").mkdir()
    variables = {"TMP": tmp_path / "tmp", "TEMP": tmp_path / "tmp"}
    done = venv.run(tmp_path, "-c", SCRIPT, path=[stock.path.parent], env=variables)
    assert lines(done) == ["5 Scripts"]
    assert "ukemi: " in done.stderr and "Traceback" not in done.stderr
    assert not list((tmp_path / "tmp").iterdir())


def test_python_m_ukemi_passes_on_arguments_and_the_exit_code(venv, probe, tmp_path):
    done = venv.run(tmp_path, "-m", "ukemi", "run", probe.path, "exit", "0xC0000005")
    assert done.code == 0xC0000005


def test_cmake_installs_no_ninja_unless_asked(bin_dir, tmp_path):
    def install(*options):
        prebuilt = f"-DUKEMI_PREBUILT={bin_dir / 'ukemi.exe'}"
        subprocess.run(["cmake", "-S", ROOT, "-B", tmp_path, prebuilt, *options], check=True)
        subprocess.run(["cmake", "--install", tmp_path, "--prefix", tmp_path / "to"], check=True)
        return sorted(path.name for path in (tmp_path / "to" / "bin").iterdir())

    assert install() == ["ukemi.exe"]
    assert install("-DUKEMI_INSTALL_NINJA=ON") == ["ninja.exe", "ukemi.exe"]
