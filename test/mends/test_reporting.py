"""What the user is told: in the output, on the terminal, and by `ukemi why`."""

import re
import shlex
import sys

import pytest

from mends import checks

# Runs a shell line on a new terminal, and copies what appears there to stdout.
ON_A_TERMINAL = "import pty, sys; pty.spawn(['sh', '-c', sys.argv[1]])"


def on_a_terminal(project, redirection):
    line = f"{shlex.quote(str(project.bin_dir / 'ninja'))} -v {redirection}"
    return project.run(sys.executable, "-c", ON_A_TERMINAL, line).output


def compiler_output(result):
    """All but the lines of ninja and Ukemi."""
    lines = result.output.splitlines()
    return [line for line in lines if not line.startswith(("ukemi: ", "ninja: ", "["))]


@pytest.mark.slow
def test_siblings_share_one_announcement(stage):
    project = stage(project="kernels/encoding_layer", archs="7.0;9.0")
    result = project.mend()
    (announcement,) = result.announcements
    assert re.fullmatch(r"ukemi: mended \w+\.cuda\.o and 2 more: .+", announcement)
    (mend,) = project.why()["mends"]
    assert sorted(mend["outputs"]) == ["aggregate.cuda.o", "distances.cuda.o", "softmax.cuda.o"]


def test_journal_of_a_mend(stage):
    project = stage(archs="7.0;9.0")
    result = project.mend()
    journal = project.why()
    assert journal["format"] == 1
    assert journal["directory"] == str(project.build)
    assert journal["time"]
    assert (journal["exit_code"], journal["failures"], journal["warnings"]) == (0, [], [])

    (mend,) = journal["mends"]
    assert (mend["rule"], mend["class"]) == ("arch-unknown", "architectures")
    assert result.notes == [
        f"ukemi: mended plain.cuda.o: {mend['problem']}",
        f"ukemi:   {mend['change']}. To fix it for good: {mend['fix']}",
    ]
    first = journal["attempts"][0]
    assert (first["output"], first["exit_code"]) == ("plain.cuda.o", 1)
    assert "compute_70" in first["command"]
    assert "Unsupported gpu architecture 'compute_70'" in first["text"]

    assert mend["fix"] in project.run(project.bin_dir / "ukemi", "why").output
    assert project.ukemi().did_nothing
    assert project.why() == journal


def test_journal_of_a_failure_after_a_mend_was_tried(stage):
    project = stage(source="syntax_error", archs="7.0;9.0")
    stock, result = project.stock(), project.ukemi()
    assert result.status == stock.status
    assert "Unsupported gpu architecture 'compute_70'" in result.output
    checks.diagnosed(project, result, "unknown")
    assert b"expected an expression" in b"\n".join(result.diagnosis)

    (failure,) = project.why()["failures"]
    assert failure["output"] == "syntax_error.cuda.o"
    assert "expected an expression" in failure["error"]
    assert failure["cause"] and failure["tried"]
    assert failure["exit_code"] == stock.status
    assert "fix" in failure


def test_why_takes_the_latest_build_or_the_one_in_a_folder(stage):
    earlier, later = stage(archs="7.0"), stage(source="syntax_error")
    earlier.ukemi()
    later.ukemi()
    assert earlier.why()["directory"] == str(later.build)
    assert later.why(earlier.build)["directory"] == str(earlier.build)
    assert earlier.why(".")["failures"][0]["rule"] == "arch-unknown"


@pytest.mark.slow
def test_journal_outlives_the_build_folder(stage):
    """pip deletes the folder when it is done."""
    project = stage(archs="7.0;9.0")
    project.mend()
    project.build.rename(project.root / "deleted")
    project.build.mkdir()
    assert project.why()["mends"][0]["rule"] == "arch-unknown"


@pytest.mark.slow
def test_mend_needs_no_writable_journal(stage):
    project = stage(archs="7.0;9.0")
    assert len(project.mend(XDG_STATE_HOME="@SRC@/plain.cu/state").announcements) == 1


def test_mend_reaches_the_terminal_when_the_output_is_captured(stage):
    project = stage(archs="7.0;9.0")
    assert on_a_terminal(project, ">captured 2>&1").count("ukemi: mended ") == 1
    assert (project.build / "captured").read_text().count("ukemi: mended ") == 1


@pytest.mark.slow
def test_mend_is_shown_once_when_the_output_is_the_terminal(stage):
    assert on_a_terminal(stage(archs="7.0;9.0"), "").count("ukemi: mended ") == 1


def test_healthy_build_has_no_line_of_ours(stage):
    assert stage(archs="9.0").mend().notes == []


def test_original_output_stands_whole_above_the_diagnosis(stage):
    project = stage(project="unknown", source="many_errors")
    stock, result = project.stock(), project.ukemi()
    assert compiler_output(result) == compiler_output(stock)
    assert len(result.notes) == len(result.diagnosis) > 0


def test_diagnosis_of_many_failures_is_still_short(stage):
    project = stage(project="kernels/encoding_layer", flags="-Dfloat=oops")
    result = project.ukemi("-k0")
    checks.diagnosed(project, result, "unknown")
    assert len(result.notes) <= 10
    assert len(project.why()["failures"]) == 3


def test_diagnosis_is_valid_utf8_when_the_compilers_output_is_not(stage):
    project = stage(project="unknown", source="accent")
    source = project.src / "accent.cu"
    source.write_bytes(source.read_text(encoding="utf-8").encode("latin-1"))
    result = project.ukemi()
    assert b"caf\xe9" in result.raw
    checks.diagnosed(project, result, "unknown")
    assert b"#error caf" in b"\n".join(result.diagnosis)


@pytest.mark.slow
@pytest.mark.parametrize("size", ["12k", "20k", "32k"])
def test_full_build_disk_is_named_whichever_write_fails(stage, size):
    """At some sizes the write that fails is not the compiler's but that of ninja's own logs."""
    project = stage(archs="9.0", tmpfs={"at": "@BUILD@", "options": f"size={size}"})
    result = project.ukemi()
    assert result.status != 0
    assert bytes(project.build) in b"\n".join(result.diagnosis), result.output
