"""A wheel made of the program under test, and fresh environments outside the checkout."""

import importlib.util
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check", "--no-cache-dir"]


class Environment:
    """A venv that is not activated, in a folder with an awkward name."""

    def __init__(self, prefix):
        venv.create(prefix, symlinks=True)
        self.prefix = prefix
        self.bin = prefix / "bin"
        self.ninja = self.bin / "ninja"

    def run(self, program, *arguments, check=True, **variables):
        done = subprocess.run(
            [self.bin / program, *arguments],
            cwd=self.prefix.parent,
            env=os.environ | variables,
            capture_output=True,
            text=True,
        )
        assert not check or done.returncode == 0, done.stdout + done.stderr
        return done

    def pip(self, *arguments):
        subprocess.run([*PIP, "--python", self.bin / "python", *arguments], check=True)

    def install(self, *wheels):
        self.pip("install", "--no-index", "--no-compile", "--force-reinstall", *wheels)

    def contents(self):
        """Every path, with a link's target or a file's identity."""

        def identity(path):
            if path.is_symlink():
                return os.readlink(path)
            status = path.stat()
            return path.is_dir() or (status.st_ino, status.st_mode, status.st_mtime_ns)

        return {str(path): identity(path) for path in self.prefix.rglob("*")}

    def ninja_is_ukemi(self, ninja=None):
        """Only Ukemi reads its settings."""
        done = self.run(ninja or self.ninja, "-t", "list", check=False, UKEMI_MEND="?")
        assert "UKEMI_MEND" in done.stderr or "subtools" in done.stdout, done
        return "UKEMI_MEND" in done.stderr


@pytest.fixture(autouse=True)
def no_active_environment(monkeypatch, tmp_path):
    for name in ("VIRTUAL_ENV", "CONDA_PREFIX", "PYTHONPATH"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("TORCH_EXTENSIONS_DIR", str(tmp_path / "torch_extensions"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")


@pytest.fixture(scope="session")
def checkout():
    return ROOT


@pytest.fixture(scope="session")
def wheel(bin_dir, tmp_path_factory):
    """Made by the real backend and install rules; only the compiling is left out."""
    if not importlib.util.find_spec("scikit_build_core"):
        pytest.skip("scikit-build-core is not installed: run scripts/setup")
    folder = tmp_path_factory.mktemp("wheel")
    setting = f"--config-settings=cmake.define.UKEMI_PREBUILT={bin_dir / 'ninja'}"
    subprocess.run([*PIP, "wheel", "--no-build-isolation", setting, "-w", folder, ROOT], check=True)
    return next(folder.glob("*.whl"))


@pytest.fixture
def make_environment(tmp_path):
    return lambda name="it's an env é": Environment(tmp_path / name)


@pytest.fixture
def environment(make_environment, bin_dir):
    """Holds the program and the package where pip would put them, without the wait for pip."""
    made = make_environment()
    shutil.copy(bin_dir / "ninja", made.bin / "ukemi")
    (site,) = made.prefix.glob("lib/python*/site-packages")
    shutil.copytree(ROOT / "python" / "ukemi", site / "ukemi")
    return made


@pytest.fixture
def shell():
    """Runs a script in a real shell that reads no start-up file of the user's."""
    options = {"sh": [], "bash": ["--norc"], "zsh": ["-f"], "fish": ["--no-config"]}

    def run(name, script, cwd=None, **variables):
        program = shutil.which(name) or pytest.skip(f"{name} is not installed: run scripts/setup")
        command = [program, *options[name], "-c", script]
        done = subprocess.run(
            command,
            cwd=cwd,
            env=os.environ | variables,
            capture_output=True,
            text=True,
            timeout=300,
        )
        assert (done.returncode, done.stderr) == (0, ""), done
        return done.stdout

    return run
