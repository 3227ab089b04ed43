"""The fatbin reader, on which the other tests' verdicts rest."""

import pytest

from mends import fatbin


@pytest.mark.parametrize(
    ("toolkit", "codes"),
    [
        ("12.0", ["sm_52", "compute_80", "sm_90a"]),
        ("12.9", ["compute_90a", "sm_100f"]),
        ("13.0", ["sm_90", "sm_90a", "compute_100f"]),
    ],
)
@pytest.mark.slow
def test_reads_what_nvcc_was_asked_for(stage, toolkit, codes):
    flags = [f"-gencode=arch=compute_{code.split('_')[1]},code={code}" for code in codes]
    project = stage(toolkit=toolkit, flags=" ".join(flags))
    assert project.stock().status == 0
    assert project.targets() == set(codes)


@pytest.mark.parametrize(
    ("target", "gpus"),
    [
        ("sm_80", ["8.0", "8.6"]),
        ("sm_86", ["8.6"]),
        ("compute_90", ["9.0", "10.0", "10.3", "12.0"]),
        ("compute_90a", ["9.0"]),
        ("compute_100f", ["10.0", "10.3"]),
        ("lto_80", []),
    ],
)
def test_knows_which_gpus_run_a_target(target, gpus):
    known = ["7.5", "8.0", "8.6", "9.0", "10.0", "10.3", "12.0"]
    assert [gpu for gpu in known if fatbin.runs_on(target, gpu)] == gpus
