"""Builds through the real torch, which finds `ninja` on PATH."""

import importlib.util
import os
import sys

import pytest

from mends import checks, fatbin, machine

pytestmark = [
    pytest.mark.torch,
    pytest.mark.skipif(not importlib.util.find_spec("torch"), reason="torch is not installed"),
]
PLUGIN = "torch_extensions/bias_act_plugin"


def python(project, ninja, *arguments):
    path = f"{ninja.parent}:{os.environ['PATH']}"
    extensions = str(project.build.parent)
    return project.run(sys.executable, "-B", *arguments, PATH=path, TORCH_EXTENSIONS_DIR=extensions)


def staged(stage, **keys):
    project = stage(gpus="driver", **keys)
    project.manifest.unlink()
    return project


def load_plugin(stage):
    """Sees load() die under stock ninja and import under Ukemi. The binding is compiled once."""
    project = staged(stage, project="kernels/bias_act", build_folder=PLUGIN)
    failed = python(project, project.stock_ninja, project.src / "load.py")
    assert failed.status != 0
    assert "RuntimeError: Error building extension 'bias_act_plugin'" in failed.output
    assert "Unsupported gpu architecture 'compute_130'" in failed.output

    loaded = python(project, project.bin_dir / "ninja", project.src / "load.py")
    assert loaded.status == 0 and "imported bias_act" in loaded.output, loaded.output
    return project


def build_hashing(stage):
    """Sees setup.py fail under stock ninja and succeed under Ukemi."""
    project = staged(stage, project="kernels/hashing")
    project.build = project.src
    command = ["setup.py", "build_ext", "--inplace"]
    failed = python(project, project.stock_ninja, *command)
    assert failed.status != 0
    assert "Unsupported gpu architecture 'compute_50'" in failed.output

    built = python(project, project.bin_dir / "ninja", *command)
    assert built.status == 0, built.output
    checks.announced_once(project, built, ["arch-unknown"])
    return project


def test_load_imports(stage):
    project = load_plugin(stage)
    assert [mend["rule"] for mend in project.why()["mends"]] == ["arch-unknown"]
    assert "compute_121" in project.targets()

    library = project.library(project.toolkit)
    built = library.stat().st_mtime_ns
    for ninja in (project.stock_ninja, project.bin_dir / "ninja"):
        again = python(project, ninja, project.src / "load.py")
        assert again.status == 0, again.output
        assert library.stat().st_mtime_ns == built


def test_loaded_kernel_gives_torchs_answer(stage):
    machine.gpu()
    project = load_plugin(stage)
    result = python(project, project.bin_dir / "ninja", project.src / "load.py", "--run")
    assert result.status == 0 and "the answer is right" in result.output, result.output


def test_setup_py_builds(stage):
    project = build_hashing(stage)
    assert fatbin.targets(project.library(project.toolkit)) == {"compute_75"}
    script = "import torch, hashing; print(hashing.hash.__name__)"
    imported = python(project, project.stock_ninja, "-c", script)
    assert imported.status == 0 and imported.output.endswith("hash\n"), imported.output


def test_kernel_from_setup_py_gives_the_reference_result(stage):
    machine.gpu()
    checks.right_answer(build_hashing(stage), "13.0")


def test_torchs_exception_ends_with_the_diagnosis(stage):
    project = staged(stage, archs="7.0", env={"UKEMI_GPUS": "none"}, build_folder="jit/small")
    script = "from torch.utils.cpp_extension import load; load('small', ['../../src/plain.cu'])"
    result = python(project, project.bin_dir / "ninja", "-c", script)
    assert "RuntimeError: Error building extension 'small'" in result.output
    assert result.output.strip().splitlines()[-1].startswith("ukemi: "), result.output
    assert "UKEMI_GPUS=" in "\n".join(result.notes)
