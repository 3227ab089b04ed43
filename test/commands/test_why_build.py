"""The journal of a build, and what `ukemi why` says limited it."""

import json
import os
import subprocess
import sys

import pytest
from commands.watching import wait_until

OLD = "journal-format-1.json"  # From before journals held a trace.
TRACED = "journal-format-1-traced.json"
NAP = "rule nap\n  command = sleep 0.3; touch $out\n"
WAITS = ("slot", "memory", "inputs", "lock")


@pytest.fixture
def build(bin_dir, tmp_path, ukemi):
    """Builds a manifest in the test's folder, and returns `ukemi why --json`."""

    def run(manifest, *arguments, before=(), **variables):
        (tmp_path / "build.ninja").write_text(manifest)
        command = [*before, bin_dir / "ninja", *arguments]
        subprocess.run(command, cwd=tmp_path, env=os.environ | variables, check=True)
        return json.loads(ukemi("why", ".", "--json").stdout)

    return run


def edges(rule, count):
    return "".join(f"build out{number}: {rule}\n" for number in range(count))


def holds(whole, part):
    """Whether it has every field of `part`, with that value."""
    if isinstance(part, dict):
        return all(holds(whole[name], value) for name, value in part.items())
    if isinstance(part, list):
        return len(whole) == len(part) and all(map(holds, whole, part))
    return whole == part


@pytest.mark.parametrize("name", [OLD, TRACED])
def test_stored_journal_opens_whole(ukemi, stored_journal, name):
    stored = stored_journal(name)
    shown = json.loads(ukemi("why", ".", "--json").stdout)
    assert holds(shown, stored)
    assert (shown["limit"] is None) == (name == OLD)
    assert f"mended {stored['mends'][0]['outputs'][0]}" in ukemi("why", ".").stdout


@pytest.mark.parametrize(
    ("wait", "settings", "kind", "words"),
    [
        ("memory", {}, "memory", "a budget of 4.0 GB, from the limit of control group /job"),
        ("slot", {"parallelism": 2, "processors": 8}, "jobs", "-j 2, on 8 processors"),
        ("slot", {"parallelism": 2, "processors": 2}, "processors", "processors: 2"),
        ("slot", {"parallelism": 9, "processors": 8}, "jobs", "the jobserver or -l"),
        ("inputs", {"parallelism": 9, "processors": 8}, "dependencies", "in which a took 60 s"),
        ("inputs", {"parallelism": 9, "processors": 1}, "processors", "processors: 1"),
        ("lock", {}, "lock", "another build"),
    ],
)
def test_the_longest_wait_is_the_limit(ukemi, stored_journal, wait, settings, kind, words):
    run = {"step": "", "start_ms": 0, "end_ms": 60_000, "peak_bytes": 0, "critical": True}
    runs = [run | {"output": "a", "end": "succeeded"}, run | {"output": "b", "end": "put-back"}]
    waits = {f"waited_for_{name}_ms": 60_000 * (name == wait) for name in WAITS}
    budget = {"budget_bytes": 4 << 30, "budget_source": "the limit of control group /job"}
    stored_journal(TRACED, runs=runs, run_count=2, **waits, **budget, **settings)
    limit = json.loads(ukemi("why", ".", "--json").stdout)["limit"]
    assert (limit["kind"], limit["ms"], limit["put_back"]) == (kind, 60_000, 1)
    text = ukemi("why", ".").stdout
    assert f"limited for 60 s by {limit['text']}" in text and words in text
    assert "1 job was stopped and put back" in text


def test_chain_of_a_handwritten_build(build):
    journal = build(NAP + "build a: nap\nbuild b: nap a\nbuild c: nap b\n", "-j4")
    assert journal["limit"]["kind"] == "dependencies"
    assert [run["output"] for run in journal["trace"]["runs"] if run["critical"]] == list("abc")


def test_one_job_at_a_time_on_more_processors(build):
    journal = build(NAP + edges("nap", 6), "-j1")
    assert journal["limit"]["kind"] == (
        "jobs" if journal["trace"]["processors"] > 1 else "processors"
    )


def test_budget_that_holds_one_job(build, ukemi):
    hog = f"{sys.executable} -S -c 'import time; held = b\"x\" * (60 << 20); time.sleep(0.4)'"
    manifest = f"rule hog\n  command = {hog}\n" + edges("hog", 5)
    build(manifest, "-j1")
    assert build(manifest, "-j8", UKEMI_MEMORY="100M")["limit"]["kind"] == "memory"
    assert "by memory: a budget of 100 MB, from UKEMI_MEMORY" in ukemi("why").stdout


def test_wait_for_another_build_is_on_record(bin_dir, ukemi, tmp_path):
    (tmp_path / "build.ninja").write_text(
        "rule wait\n  command = touch began; until [ -e go ]; do sleep 0.02; done\n"
        "rule quick\n  command = true\nbuild slow: wait\nbuild quick: quick\n"
    )
    streams = {"cwd": tmp_path, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen([bin_dir / "ninja", "slow"], **streams):
        wait_until((tmp_path / "began").exists)
        with subprocess.Popen([bin_dir / "ninja", "quick"], **streams) as waiter:
            waiter.stdout.readline()
            (tmp_path / "go").touch()
            waiter.communicate()
    assert json.loads(ukemi("why", "--json").stdout)["trace"]["waited_for_lock_ms"] > 0


def test_no_op_and_dry_run_leave_the_journal_alone(build):
    manifest = "rule make\n  command = touch $out\nbuild a: make\nbuild b: make\n"
    first = build(manifest, "a")
    assert build(manifest, "a") == build(manifest, "-n") == first


def test_cmake_build_has_a_journal_and_its_probes_have_none(bin_dir, ukemi, tmp_path):
    (tmp_path / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.15)\nproject(p C)\nadd_executable(p p.c)\n"
    )
    (tmp_path / "p.c").write_text("int main(void) { return 0; }\n")
    configure = ["cmake", "-Bbuild", "-GNinja", f"-DCMAKE_MAKE_PROGRAM={bin_dir}/ninja"]
    subprocess.run(configure, cwd=tmp_path, check=True)
    assert "no build is on record" in ukemi("why").stderr
    subprocess.run(["cmake", "--build", "build"], cwd=tmp_path, check=True)
    assert "it ran 2 commands in " in ukemi("why", "build/").stdout


def test_notes_file_gets_what_was_announced(bin_dir, tmp_path):
    (tmp_path / "a.cpp").write_text("#error no good\n")
    (tmp_path / "build.ninja").write_text(
        "rule cuda_compile\n  command = c++ -c $in -o $out\nbuild a.o: cuda_compile a.cpp\n"
    )
    (tmp_path / "notes").touch()
    variables = os.environ | {"UKEMI_NOTES": "notes"}
    done = subprocess.run([bin_dir / "ninja"], cwd=tmp_path, env=variables, capture_output=True)
    notes = (tmp_path / "notes").read_bytes()
    assert notes.startswith(b"ukemi: a.o failed: ") and done.stdout.endswith(notes)
