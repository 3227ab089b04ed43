"""Scheduling under a memory budget. The compiler is a fake whose size and end the tests decide."""

import itertools
import json
import os
import subprocess
import time
from pathlib import Path

import pytest

from mends import machine

PATIENCE = 120


@pytest.fixture(scope="session")
def fakes(tmp_path_factory):
    """One program under two names: Ukemi takes only the first for a compiler."""
    folder = tmp_path_factory.mktemp("fakes")
    source = Path(__file__).with_name("fake_compiler.c")
    subprocess.run(["cc", source, "-o", folder / "fake-g++"], check=True)
    (folder / "hog").symlink_to("fake-g++")
    return folder


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "the awaited event never came"
        time.sleep(0.01)


class Project:
    def __init__(self, folder, bin_dir, fakes):
        self.folder, self.bin_dir, self.fakes = folder, bin_dir, fakes
        self.process = None

    def write(self, sizes, program="fake-g++"):
        self.sizes = sizes
        rule = f"rule r\n command = {self.fakes / program} -c $size -o $out\n"
        edges = "".join(f"build {name}: r\n size = {size}\n" for name, size in sizes.items())
        (self.folder / "build.ninja").write_text(rule + edges)

    def start(self, *arguments, prefix=(), **settings):
        for name in ["events", *self.sizes, *(f"{name}.go" for name in self.sizes)]:
            (self.folder / name).unlink(missing_ok=True)
        self.process = subprocess.Popen(
            [*prefix, self.bin_dir / "ninja", *(arguments or ["-j16"])],
            cwd=self.folder,
            env={**os.environ, **settings},
            stdout=subprocess.PIPE,
            text=True,
        )

    def events(self, kind=None):
        log = self.folder / "events"
        rows = [line.split() for line in log.read_text().splitlines()] if log.exists() else []
        return [name for event, name in rows if event == kind] if kind else rows

    def await_full(self, *names):
        """Returns once they have their memory, and Ukemi has had time to start more."""
        wait_until(lambda: set(names) <= set(self.events("full")))
        time.sleep(0.7)

    def release(self, *names):
        for name in names:
            (self.folder / f"{name}.go").touch()

    def finish(self):
        self.release(*self.sizes)
        output = self.process.communicate(timeout=PATIENCE)[0]
        assert self.process.returncode == 0, output
        assert {(self.folder / name).read_text() for name in self.sizes} == {"begun,whole"}
        return output

    def learn(self, *arguments):
        self.start(*arguments, UKEMI_MEMORY="100G")
        self.await_full(*self.sizes)
        self.finish()

    def most_at_once(self):
        change = {"start": 1, "full": 0, "end": -1}
        return max(itertools.accumulate(change[event] for event, _ in self.events()))

    def why(self, *arguments):
        command = [self.bin_dir / "ukemi", "why", self.folder, *arguments]
        return subprocess.check_output(command, text=True)


@pytest.fixture
def project(tmp_path, bin_dir, fakes):
    made = Project(tmp_path, bin_dir, fakes)
    yield made
    if made.process is not None:
        made.process.kill()
        made.process.communicate()


def test_remembered_peaks_decide_how_many_run(project):
    project.write(dict.fromkeys("abcd", 60), "hog")
    project.learn()
    project.start(UKEMI_MEMORY="170M")
    wait_until(lambda: len(project.events("full")) == 2)
    project.await_full()
    assert "stopped" not in project.finish()
    assert project.most_at_once() == 2
    assert "memory" in project.why()
    assert "170 MB" in project.why()


def test_jobs_are_a_ceiling_and_off_has_no_budget(project):
    project.write(dict.fromkeys("abc", 20))
    project.start("-j2", UKEMI_MEMORY="100G")
    project.await_full("a", "b")
    assert len(project.events("start")) == 2
    project.finish()
    project.start(UKEMI_MEMORY="1M", UKEMI_MEND="off")
    project.await_full("a", "b", "c")
    project.finish()


def test_a_small_job_goes_ahead_of_one_that_does_not_fit(project):
    project.write({"a": 100, "b": 100, "c": 100, "small": 5}, "hog")
    project.learn()
    (project.folder / ".ninja_log").unlink()  # So that the manifest gives the order.
    project.start(UKEMI_MEMORY="260M")
    project.await_full("a", "b", "small")
    assert "c" not in project.events("start")
    project.finish()


def test_without_history_the_first_jobs_teach_the_others(project):
    project.write(dict.fromkeys("abcdefghi", 5))
    project.start(UKEMI_MEMORY="400M")
    project.await_full("a")
    assert project.events("start") == ["a"]
    project.release("a", "b", "c")
    project.await_full(*"defghi")
    project.finish()


def test_an_unknown_program_teaches_once_it_stops_growing(project):
    project.write(dict.fromkeys("abcde", 60), "hog")
    project.start(UKEMI_MEMORY="230M")
    project.await_full("a", "b", "c")
    project.finish()
    assert project.most_at_once() == 3


def test_the_youngest_compiler_is_put_back_before_the_budget_is_crossed(project):
    project.write(dict.fromkeys("ab", 5))
    project.learn("-j16", "a", "b")
    (project.folder / ".ninja_log").unlink()
    project.write(dict.fromkeys("ab", 150))
    project.start(UKEMI_MEMORY="220M")
    project.await_full("a")
    assert project.events("full") == ["a"]
    output = project.finish()
    assert "ukemi: stopped b to stay within 220 MB (UKEMI_MEMORY); it will run again" in output
    assert "[2/2]" in output
    assert project.events("start").count("a") == 1
    assert project.events("end") == ["a", "b"]


def test_other_programs_are_never_stopped(project):
    project.write(dict.fromkeys("ab", 5), "hog")
    project.learn()
    project.write(dict.fromkeys("ab", 80), "hog")
    project.start(UKEMI_MEMORY="100M")
    project.await_full("a", "b")
    assert "stopped" not in project.finish()


def test_a_job_larger_than_the_budget_runs_alone(project):
    project.write(dict.fromkeys("ab", 50))
    project.start(UKEMI_MEMORY="10M")
    project.await_full("a")
    assert "stopped" not in project.finish()
    assert project.most_at_once() == 1


def test_a_jobs_processes_are_added_up(project):
    project.write(dict.fromkeys("ab", 40))
    hog = project.fakes / "hog"
    line = f"{hog} -c 40 -o a & setsid -w {hog} -c 40 -o b; wait"
    (project.folder / "build.ninja").write_text(f"rule r\n command = {line}\nbuild a b: r\n")
    project.learn()
    assert 80 << 20 < json.loads(project.why("--json"))["trace"]["peak_bytes"] < 100 << 20


def test_the_limit_of_a_control_group_is_the_default_budget(project, tmp_path_factory):
    """The control groups are fakes, mounted over the real ones in a private namespace."""
    if not machine.can_mount():
        pytest.skip("nothing can be mounted here: `unshare -Urm` is refused")
    tree = tmp_path_factory.mktemp("groups")
    (tree / "memory").mkdir()
    for name in ("memory.max", "memory/memory.limit_in_bytes"):
        (tree / name).write_text(f"{400 << 20}\n")
    mount = 'mount --rbind "$0" /sys/fs/cgroup && exec "$@"'
    project.write(dict.fromkeys("ab", 5))
    project.start(prefix=["unshare", "-Urm", "sh", "-c", mount, tree])
    project.await_full("a")
    assert project.events("start") == ["a"]
    project.finish()
    assert "control group" in project.why()


@pytest.mark.parametrize("value", ["12", "lots", "-1G", "0G", "1X", "1e3M", "infG", "9999999999T"])
def test_a_bad_budget_is_refused(bin_dir, tmp_path, value):
    settings = {**os.environ, "UKEMI_MEMORY": value}
    run = subprocess.run([bin_dir / "ninja"], cwd=tmp_path, env=settings, capture_output=True)
    assert run.returncode == 1
    assert f'UKEMI_MEMORY is "{value}"; it must be a size'.encode() in run.stderr
