"""Builds that succeed and give a library that will not work."""

import pytest

from mends import checks, machine


def test_native_with_no_gpu(stage):
    if machine.first_gpu():
        pytest.skip("nvcc would find this machine's GPU")
    project = stage(manifest="handwritten.ninja.in", flags="-arch=native")
    result = project.mend()
    checks.warned(project, result, ["arch-native-no-gpu"])
    assert "sm_75" in project.targets() and "sm_75" in result.notes[0]


def test_list_that_torch_dropped(stage):
    project = stage(flags="-I/home/research", env={"TORCH_CUDA_ARCH_LIST": "9.0"})
    checks.warned(project, project.mend(), ["arch-list-dropped"])


def test_gpu_that_nothing_covers(stage):
    project = stage(archs="9.0", gpus="8.6;9.0")
    result = project.mend()
    checks.warned(project, result, ["gpu-not-covered"])
    assert 'TORCH_CUDA_ARCH_LIST="8.6;9.0"' in result.notes[1]


def test_nvcc_of_another_major(stage):
    project = stage(archs="9.0", torch_cuda="12.8")
    checks.warned(project, project.mend(), ["cuda-major-mismatch"])


def test_another_minor_and_a_gpu_served_by_ptx_are_fine(stage):
    project = stage(archs="8.0+PTX", gpus="9.0", torch_cuda="13.1")
    assert project.mend().notes == []
