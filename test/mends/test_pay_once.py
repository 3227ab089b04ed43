"""A mend is paid for once, and redone only when it may no longer be right."""

import pytest

from mends import checks, fatbin, machine

LAUNCHED = "ccache @CUDA_HOME@/bin/nvcc"
FAULTS = {
    "arch-unknown": {"archs": "7.0;9.0"},
    "arch-too-low": {"archs": "7.5;9.0", "source": "warp_reduce"},
    "cuda-home-list": {"archs": "9.0", "cuda_home": ":@CUDA@"},
    "tmpdir": {"archs": "9.0", "env": {"TMPDIR": "@TMP@/gone"}},
}


def statuses(result, source):
    """The exit status of each nvcc call on the file that went through the launcher."""
    launched = (call for call in result.calls if call.name == "ccache")
    return [call.status for call in launched if source in call.arguments]


@pytest.mark.slow
@pytest.mark.parametrize("rule", ["arch-unknown", "cuda-home-list", "tmpdir"])
def test_siblings_get_the_mend_before_they_fail(stage, rule):
    project = stage(project="kernels/encoding_layer", nvcc=LAUNCHED, **FAULTS[rule])
    result = project.mend("-j1")
    attempts = [statuses(result, name) for name in ("distances.cu", "softmax.cu", "aggregate.cu")]
    assert attempts.count([0]) >= 2, attempts
    checks.announced_once(project, result, [rule])


@pytest.mark.slow
@pytest.mark.parametrize("rule", FAULTS)
def test_next_edit_starts_with_the_mend(stage, rule):
    project = stage(nvcc=LAUNCHED, **FAULTS[rule])
    project.mend()
    source = f"{project.setup.source}.cu"
    project.edit(source)
    project.write_manifest()
    result = project.mend()
    assert statuses(result, source) == [0]
    assert project.targets() == {"sm_90"}
    checks.announced_once(project, result, [rule])
    checks.settled(project)


@pytest.mark.slow
@pytest.mark.parametrize("folder", ["project", "mes modèles"])
def test_mended_object_follows_its_headers(stage, folder):
    project = stage(archs="7.0;9.0", nvcc=LAUNCHED, folder=folder)
    project.mend()
    project.edit("device.cuh")
    assert "plain.cuda.o" in project.stock("-n").output
    assert statuses(project.mend(), "plain.cu") == [0]


@pytest.mark.slow
def test_mend_outlives_another_manifest_in_the_same_folder(stage):
    """setup.py writes one build.ninja over the other, for each of a project's extensions."""
    project = stage(manifest="setup.ninja.in", archs="7.0;9.0", nvcc=LAUNCHED)
    for source in ("plain", "warp_reduce"):
        project.setup.source = source
        project.write_manifest()
        project.mend()
    project.setup.source = "plain"
    project.write_manifest()
    assert project.ukemi().did_nothing
    project.edit("plain.cu")
    assert statuses(project.mend(), "plain.cu") == [0]


@pytest.mark.slow
def test_mend_ends_when_the_command_is_put_right(stage):
    project = stage(archs="7.0;9.0")
    project.mend()
    project.setup.archs = "8.0"
    project.write_manifest()
    assert project.mend().notes == []
    assert project.targets() == {"sm_80"}


def test_mend_is_redone_when_the_toolkit_is_upgraded(stage):
    project = stage(toolkit="12.0", sole_toolkit=True, archs="12.0", cuda_home="@ROOT@/cuda")
    link = project.root / "cuda"
    link.symlink_to(project.toolkit)
    project.write_manifest()
    project.mend()
    assert project.targets() == {"compute_90"}

    link.unlink()
    link.symlink_to(machine.toolkit("12.9"))
    project.mend()
    assert project.targets() == {"sm_120"}
    checks.one_toolkit(project, "12.9")
    checks.settled(project)


def test_nodes_that_share_a_folder_all_stay_covered(stage):
    project = stage(archs="7.0")
    project.mend(UKEMI_GPUS="8.0")
    assert project.targets() == {"sm_80"}
    assert project.ukemi(UKEMI_GPUS="8.6").did_nothing

    project.mend(UKEMI_GPUS="9.0")
    assert project.targets() == {"sm_80", "sm_90"}
    assert fatbin.targets(project.library(project.toolkit)) == {"sm_80", "sm_90"}
    for gpus in ("8.0", "9.0", "none"):
        assert project.ukemi(UKEMI_GPUS=gpus).did_nothing

    project.edit("plain.cu")
    project.mend(UKEMI_GPUS="none")
    assert project.targets() == {"sm_80", "sm_90"}


@pytest.mark.slow
def test_new_gpu_is_covered_after_a_mend_that_knew_none(stage):
    project = stage(archs="7.0;8.0")
    project.mend()
    project.mend(UKEMI_GPUS="9.0")
    assert project.targets() == {"sm_80", "sm_90"}


def test_new_gpu_that_cannot_be_covered_is_a_failure(stage):
    project = stage(archs="7.0;8.0")
    project.mend(UKEMI_GPUS="8.0")
    result = project.ukemi(UKEMI_GPUS="7.0")
    assert result.status != 0, result.output
    checks.diagnosed(project, result, "arch-unknown")


def test_risky_mend_is_not_repeated_without_leave(stage):
    project = stage(project="arch-unknown", source="guarded", archs="13.0")
    project.mend(UKEMI_MEND="risky")
    project.edit("guarded.cu")
    result = project.ukemi()
    assert result.status != 0, result.output
    checks.diagnosed(project, result, "arch-unknown")
