"""What ninja gained after 1.13.2, as far as it gives a meaning to calls that 1.13.2 refuses."""

from harness.files import edit, write_all
from harness.scenario import RULES, Scenario

NEWLINE = "build o: run\n line = echo a > o$^echo b >> o\n"


def test_status_flag_overrides_the_variable(ukemi, tmp_path):
    write_all(tmp_path, {"build.ninja": RULES + "build a: make\nbuild b: cat a\n"})
    outcome = ukemi.run(tmp_path, "--status", "<$finished/${total}>", env={"NINJA_STATUS": "no"})
    assert [line[:5] for line in outcome.stdout.splitlines()] == ["<1/2>", "<2/2>"]


def test_status_flag_refuses_an_unknown_variable(ukemi, tmp_path):
    write_all(tmp_path, {"build.ninja": RULES + "build a: make\n"})
    outcome = ukemi.run(tmp_path, "--status", "$nonsense")
    assert outcome.code == 1
    assert "nonsense" in outcome.stderr


def test_newline_escape(ukemi, tmp_path):
    write_all(tmp_path, {"build.ninja": f"ninja_required_version = 1.14\n{RULES}{NEWLINE}"})
    assert ukemi.run(tmp_path).code == 0
    assert (tmp_path / "o").read_text() == "a\nb\n"


def test_newline_escape_needs_the_version(ukemi, tmp_path):
    write_all(tmp_path, {"build.ninja": RULES + NEWLINE})
    assert ukemi.run(tmp_path).code == 1
    assert not (tmp_path / "o").exists()


def test_restat_takes_a_builddir(ukemi, tmp_path):
    folder = tmp_path / "project"
    write_all(folder, {"i": "", "build.ninja": RULES + "builddir = b\nbuild o: cat i\n"})
    assert ukemi.run(folder).code == 0
    edit(folder, "i", "new")
    edit(folder, "o", "new")
    assert ukemi.run(folder, "-n").stdout == "[1/1] cat i > o\n"
    assert ukemi.run(folder, "-t", "restat", "--builddir=b").code == 0
    assert ukemi.run(folder, "-n").stdout == "ninja: no work to do.\n"


def test_target_is_also_sought_under_builddir(ukemi, tmp_path):
    write_all(tmp_path, {"build.ninja": RULES + "builddir = b\nbuild b/o: make\nbuild p: make\n"})
    assert ukemi.run(tmp_path, "o").stdout == "[1/1] echo made > b/o\n"


def test_exact_target_beats_the_one_under_builddir(compare):
    manifest = RULES + "builddir = b\nbuild b/o: make\nbuild o: make\n"
    compare(Scenario("exact", manifest, "ninja o", shows="made > o\n"))
