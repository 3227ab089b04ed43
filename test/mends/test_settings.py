"""The environment variables that steer recovery."""

import os

import pytest

from mends import checks

MEND_VALUES = ["auto", "all", "risky", "explain", "off"]

# Fake compilers, to observe the scheduler. The first fails if it ever has company. The second
# ends only when all the jobs have started, and gives up after a minute.
ALONE = "mkdir running && sleep 0.1 && rmdir running"
TOGETHER = """touch $$.started
for attempt in $(seq 600); do
  [ $(ls *.started | wc -l) = {jobs} ] && exit 0
  sleep 0.1
done
exit 1"""


def with_jobs(stage, jobs, script, extension=True):
    project = stage()
    (project.build / "fake-compiler").write_text(script)
    if extension:
        rules = project.manifest.read_text().split("\nbuild ")[0]
        rules = rules.replace("cxx = c++", "cxx = sh fake-compiler")
    else:
        rules = "rule compile\n  command = sh fake-compiler\n"
    edges = "".join(f"\nbuild {job}.o: compile ../src/host_only.cpp\n" for job in range(jobs))
    project.manifest.write_text(rules + edges)
    return project


@pytest.mark.slow
@pytest.mark.parametrize("value", ["", "auto", "all", "risky"])
def test_values_that_mend(stage, value):
    project = stage(archs="7.0;9.0")
    checks.announced_once(project, project.mend(UKEMI_MEND=value), ["arch-unknown"])


def test_explain_diagnoses_and_never_retries(stage):
    project = stage(archs="7.0;9.0")
    result = project.ukemi(UKEMI_MEND="explain")
    assert (result.status, result.announcements, result.compiles_of("plain.cu")) == (1, [], 0)
    checks.diagnosed(project, result, "arch-unknown")
    assert b"TORCH_CUDA_ARCH_LIST" in b"\n".join(result.diagnosis)


def test_off_is_plain_ninja(stage):
    project = stage(archs="7.0;9.0")
    stock, result = project.stock(), project.ukemi(UKEMI_MEND="off")
    assert (result.status, result.output) == (1, stock.output)


@pytest.mark.parametrize("value", ["explain", "off"])
def test_values_that_ignore_a_remembered_mend(stage, value):
    project = stage(archs="7.0;9.0")
    project.mend()
    project.edit("plain.cu")
    result = project.ukemi(UKEMI_MEND=value)
    assert (result.status, result.announcements) == (1, [])


@pytest.mark.parametrize(
    ("variable", "value", "good_values"),
    [
        ("UKEMI_MEND", "yes", MEND_VALUES),
        ("UKEMI_MEND", "auto,risky", MEND_VALUES),
        ("UKEMI_GPUS", "fast", ["8.6", "none"]),
        ("UKEMI_GPUS", "9.0;8.x", ["8.6", "none"]),
        ("UKEMI_GPUS", "-9.0", ["8.6", "none"]),
        ("UKEMI_GPUS", "99999999999999999999.0", ["8.6", "none"]),
    ],
)
def test_bad_value_is_an_error_that_lists_the_good_ones(stage, variable, value, good_values):
    result = stage().ukemi(**{variable: value})
    assert result.status != 0 and result.calls == []
    said = "\n".join(result.notes)
    assert all(word in said for word in [variable, value, *good_values]), result.output


def test_max_jobs_limits_an_extension_build(stage):
    assert with_jobs(stage, 4, ALONE).ukemi(MAX_JOBS="1").status == 0


def test_max_jobs_may_exceed_ninjas_default(stage):
    jobs = os.cpu_count() + 3
    project = with_jobs(stage, jobs, TOGETHER.format(jobs=jobs))
    assert project.ukemi(MAX_JOBS=str(jobs)).status == 0


def test_command_line_beats_max_jobs(stage):
    assert with_jobs(stage, 2, TOGETHER.format(jobs=2)).ukemi("-j2", MAX_JOBS="1").status == 0


def test_max_jobs_means_nothing_to_other_builds(stage):
    project = with_jobs(stage, 2, TOGETHER.format(jobs=2), extension=False)
    assert project.ukemi(MAX_JOBS="1").status == 0


def test_max_jobs_that_is_no_number_is_ignored_as_torch_ignores_it(stage):
    assert with_jobs(stage, 2, TOGETHER.format(jobs=2)).ukemi(MAX_JOBS="1x").status == 0
