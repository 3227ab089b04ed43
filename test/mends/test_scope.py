"""Where Ukemi must behave as plain ninja does, though a rule might match."""

import pytest

from mends import checks

BROKEN = "@CUDA@/bin/nvcc -arch=compute_50 -c @SRC@/plain.cu"
MESSAGE = "nvcc fatal   : Unsupported gpu architecture 'compute_50'"


def with_edge(stage, command, output="plain.o", pool="", **keys):
    """A build that is not an extension's, of one command."""
    project = stage(**keys)
    manifest = f"rule run\n  command = {command}\n  pool = {pool}\nbuild {output}: run\n"
    project.manifest.write_text(project.expand(manifest))
    return project


def assert_left_alone(project, **changes):
    stock, result = project.stock(), project.ukemi(**changes)
    assert result.status == stock.status != 0
    assert MESSAGE in result.output
    assert result.announcements == []
    assert result.compiles_of("plain.cu") == 0


def test_nvcc_call_is_mended_in_any_build(stage):
    project = with_edge(stage, f"{BROKEN} -o $out")
    checks.announced_once(project, project.mend(), ["arch-unknown"])
    assert project.targets() == {"compute_75"}


def test_console_edge_is_left_alone(stage):
    assert_left_alone(with_edge(stage, f"{BROKEN} -o $out", pool="console"), UKEMI_MEND="risky")


def test_configure_probe_is_left_alone(stage):
    project = with_edge(stage, f"{BROKEN} -o $out", output="CMakeFiles/cmTC_1a2b3.dir/plain.cu.o")
    assert_left_alone(project, UKEMI_MEND="risky")


def test_probe_in_cmakes_scratch_folder_is_left_alone(stage):
    folder = "build/CMakeFiles/CMakeScratch/TryCompile-a1B2c3"
    assert_left_alone(with_edge(stage, f"{BROKEN} -o $out", build_folder=folder))


@pytest.mark.parametrize(
    "command",
    [
        f"echo ran >>runs && {BROKEN} -o $out",
        f"sh -c 'echo ran >>runs; {BROKEN} -o $out'",
        f'echo ran >>runs; echo "{MESSAGE}"; exit 1',
        "echo ran >>runs; echo 'error writing to /tmp/a.s: No space left on device'; exit 1",
    ],
    ids=["after-another-step", "inside-a-script", "only-the-message", "not-a-compiler"],
)
def test_command_that_may_not_be_repeatable_runs_once(stage, command):
    project = with_edge(stage, command)
    assert project.ukemi(UKEMI_MEND="risky").status == 1
    assert (project.build / "runs").read_text() == "ran\n"


@pytest.mark.parametrize("command", ["c++ -c @SRC@/host_error.cpp -o $out", "exit 3"])
def test_ordinary_failure_reads_exactly_as_under_stock_ninja(stage, command):
    project = with_edge(stage, command, project="unknown")
    stock, result = project.stock(), project.ukemi()
    assert stock.status != 0
    assert (result.status, result.output, result.calls) == (stock.status, stock.output, stock.calls)


def test_dry_run_mends_nothing(stage):
    project = stage(archs="7.0;9.0")
    stock, result = project.stock("-n"), project.ukemi("-n")
    assert (result.status, result.output, result.calls) == (0, stock.output, [])
    assert list(project.build.iterdir()) == [project.manifest]


def test_authors_manifest_with_a_rule_named_compile_is_no_extension(stage):
    project = stage()
    (project.build / "a.cpp").write_text("int f() { int unused; return 0; }\n")
    project.manifest.write_text(
        "ninja_required_version = 1.3\ncxx = c++\n"
        "rule compile\n  command = $cxx -Wall -Werror -c $in -o $out\nbuild a.o: compile a.cpp\n"
    )
    stock, result = project.stock(), project.ukemi()
    assert (result.status, result.output) == (1, stock.output)
    assert not (project.build / ".ukemi" / "mends.cbor").exists()


def test_edge_that_is_always_dirty_runs_once_when_a_mend_needs_a_new_scan(stage):
    project = stage()
    (project.build / "a.c").write_text("int main(void) { return 0; }\n")
    project.manifest.write_text(
        "rule run\n  command = $line\n"
        "build bump: run\n  line = echo x >> runs\n"
        "build a.o: run a.c\n  line = gcc -c a.c\n"
        "build a: run a.o || bump\n  line = gcc a.o -o a\n"
    )
    project.mend("a.o")
    (project.build / "a.o").write_bytes(b"\1" * (project.build / "a.o").stat().st_size)
    checks.announced_once(project, project.mend(), ["damaged-object"])
    assert (project.build / "runs").read_text() == "x\n"


def test_deps_log_may_be_emptied_during_a_build(stage):
    project = stage()
    project.manifest.write_text(
        "rule empty\n  command = : > .ninja_deps\n"
        "rule make\n  command = echo '$out: build.ninja' > d; : > $out\n"
        "  depfile = d\n  deps = gcc\n"
        "build first: empty\nbuild second: make first\n"
    )
    assert [project.ukemi().status for _ in range(2)] == [0, 0]
