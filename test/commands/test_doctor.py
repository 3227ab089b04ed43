"""`ukemi doctor`, with the real compilers and a fake torch that holds only what it reads."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from mends import machine

BUILDER = "def _run_ninja_build():\n    command = ['ninja', '-v']\n"


@pytest.fixture
def torch(tmp_path):
    package = tmp_path / "site" / "torch"
    (package / "utils").mkdir(parents=True)
    (package / "__init__.py").write_text("raise SystemExit('the doctor must not import torch')\n")
    (package / "version.py").write_text("__version__ = '2.11.0'\ncuda = '13.0'\n")
    (package / "utils" / "cpp_extension.py").write_text(BUILDER)
    return package


@pytest.fixture
def doctor(bin_dir, tmp_path, torch):
    """Returns the checks by name. The set-up is healthy but for the variables given."""
    (tmp_path / "tmp").mkdir()
    healthy = {
        "CUDA_HOME": str(machine.toolkit("13.0")),
        "PATH": f"{bin_dir}:{Path(sys.executable).parent}:{os.environ['PATH']}",
        "PYTHONPATH": str(torch.parent),
        "TMPDIR": str(tmp_path / "tmp"),
        "TORCH_CUDA_ARCH_LIST": "9.0",
        "TORCH_EXTENSIONS_DIR": str(tmp_path / "extensions"),
        "UKEMI_GPUS": "9.0",
        "UKEMI_MEMORY": "8G",
    }

    def run(**changes):
        before = sorted(tmp_path.rglob("*"))
        command = [bin_dir / "ukemi", "doctor", "--json"]
        done = subprocess.run(command, env=healthy | changes, capture_output=True)
        assert sorted(tmp_path.rglob("*")) == before
        checks = json.loads(done.stdout)["checks"]
        assert done.returncode == any(check["status"] == "problem" for check in checks)
        assert all(bool(check["fix"]) == (check["status"] != "ok") for check in checks)
        return {check["name"]: check for check in checks}

    return run


def test_healthy_set_up_has_no_problem(doctor):
    checks = doctor()
    assert {name for name, check in checks.items() if check["status"] != "ok"} <= {"driver"}
    assert {"ninja", "torch", "toolkit", "compiler", "gpus", "tmpdir", "memory"} <= set(checks)


@pytest.mark.parametrize(
    ("changes", "name", "words"),
    [
        ({"CUDA_HOME": "/nowhere"}, "toolkit", "no nvcc at /nowhere"),
        ({"CC": "gcc-0"}, "toolkit", "gcc-0"),
        ({"CXX": "g++-0"}, "compiler", "g++-0"),
        ({"TMPDIR": "/nowhere"}, "tmpdir", "does not exist"),
        ({"UKEMI_MEMORY": "1G"}, "memory", "needs 3 GB"),
        ({"TORCH_CUDA_ARCH_LIST": "8.0,8.6"}, "gpus", "will not accept"),
        ({"TORCH_CUDA_ARCH_LIST": "8.6"}, "gpus", "nothing for GPU 9.0"),
        ({"UKEMI_GPUS": "7.0"}, "gpus", "CUDA 10.0 to 12.9"),
        ({"PATH": "/usr/bin:/bin"}, "ninja", "export PATH="),
    ],
)
def test_finding_has_its_fix(doctor, changes, name, words):
    check = doctor(**changes)[name]
    assert check["status"] != "ok" and words in check["detail"] + check["fix"], check


def test_a_high_max_jobs_is_no_fault(doctor):
    assert doctor(MAX_JOBS="100000")["memory"]["status"] == "ok"


def test_stray_colon(doctor):
    home = machine.toolkit("13.0")
    assert doctor(CUDA_HOME=f":{home}")["toolkit"]["fix"] == f"export CUDA_HOME={home}"


def test_toolkit_of_another_major(doctor, torch):
    (torch / "version.py").write_text("__version__ = '2.1.0'\ncuda = '11.8'\n")
    assert "torch needs CUDA 11" in doctor()["toolkit"]["detail"]


def test_edited_cpp_extension(doctor, torch):
    (torch / "utils" / "cpp_extension.py").write_text(BUILDER.replace("-v", "--version"))
    assert doctor()["cpp-extension"]["status"] == "problem"


def test_lock_is_stale_only_when_nobody_holds_it(doctor, tmp_path):
    lock = tmp_path / "extensions" / "my ext" / "lock"
    lock.parent.mkdir(parents=True)
    with lock.open("w"):
        assert "stale-lock" not in doctor()
    assert f"rm '{lock}'" in doctor()["stale-lock"]["fix"]


def test_library_older_than_torch(doctor, tmp_path):
    library = tmp_path / "extensions" / "ext" / "ext.so"
    library.parent.mkdir(parents=True)
    library.touch()
    assert "stale-cache" not in doctor()
    os.utime(library, (0, 0))
    assert doctor()["stale-cache"]["fix"] == f"rm -r {library.parent}"
