"""Builds in one folder take turns."""

import fcntl
import os
import socket

import pytest
from faults.bench import is_alive

# Stands for an NFS or Lustre mount without locks, which no test machine has.
FAKE_NO_LOCKS = """#include <errno.h>
int flock(int file, int operation) { errno = ENOLCK; return -1; }
"""


def is_free(bench):
    with (bench / ".ukemi/lock").open() as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
    return True


def test_a_waiter_names_the_holder_and_then_has_nothing_to_do(bench):
    bench.halves()
    holder, _ = bench.start_held()
    assert not is_free(bench)
    waiter = bench.start()
    bench.until(lambda: f"process {holder.pid} on {socket.gethostname()}" in bench.said(waiter))
    bench.release()
    assert bench.finish(waiter).did_nothing and bench.runs() == 1


def test_a_waiter_takes_over_from_a_holder_that_is_killed(bench):
    bench.halves()
    holder, job = bench.start_held()
    waiter = bench.start()
    bench.until(lambda: "waiting" in bench.said(waiter))
    holder.kill()
    bench.until(lambda: bench.runs() == 2)
    bench.until(lambda: not is_alive(job))
    bench.release()
    assert bench.finish(waiter).status == 0
    bench.rebuilds_whole()


@pytest.mark.parametrize(
    "arguments", ["-n", "-t targets", "-t commands", "-t deps", "-t query out", "-t compdb"]
)
def test_a_reader_never_waits(bench, arguments):
    bench.halves()
    bench.start_held()
    assert "waiting" not in bench.build(*arguments.split()).output


@pytest.mark.parametrize("nested", ["-t restat", "-t recompact", "-t cleandead", "-f inner.ninja"])
@pytest.mark.parametrize("launcher", ["", "env -i"])
def test_a_generators_nested_call_never_waits(bench, nested, launcher):
    plain = "rule r\n  command = touch $out\nbuild out: r\n"
    manifest = (
        f"rule gen\n  command = touch $out && {launcher} {bench.program} {nested}\n"
        f"  generator = 1\nbuild build.ninja: gen recipe\n{plain}"
    )
    bench.write(manifest, {"inner.ninja": plain.replace("out: r", "inner: r"), "recipe": ""})
    assert "waiting" not in bench.build().output
    bench.settled()


def test_no_job_inherits_the_lock_and_a_daemon_lives_on(bench):
    daemon = "sleep 600 >/dev/null 2>&1 & echo $$! >pid"
    bench.write(f"rule r\n  command = ls -l /proc/$$$$/fd/ >$out; {daemon}\nbuild out: r\n")
    bench.build()
    assert ".ukemi" not in bench.read("out")
    assert is_free(bench) and is_alive(bench.pid())
    bench.settled()


def test_a_daemon_outlives_a_build_that_is_killed_later(bench):
    manifest = """rule daemon
  command = sleep 600 >/dev/null 2>&1 & echo $$! >$out
rule hang
  command = echo $$$$ >pid; sleep 600
build daemon: daemon
build out: hang daemon
"""
    bench.write(manifest)
    build = bench.start()
    job = bench.pid()
    build.kill()
    bench.until(lambda: not is_alive(job) and is_free(bench))
    assert is_alive(bench.pid("daemon"))


def test_a_read_only_folder_that_stock_ninja_built_is_up_to_date(bench, stock_ninja):
    bench.write("rule r\n  command = touch $out\nbuild a: r\n")
    bench.mount(bench.folder, "size=256k")
    result = bench.shell(f'{stock_ninja} >/dev/null; mount -o remount,bind,ro "$PWD"; ninja')
    assert (result.status, result.output) == (0, "ninja: no work to do.\n")


def test_a_disk_that_cannot_lock_gets_one_warning_and_its_build(bench):
    (bench.root / "fake.c").write_text(FAKE_NO_LOCKS)
    assert bench.shell("cc -shared -fPIC ../fake.c -o ../fake-no-locks.so").status == 0
    bench.write("rule r\n  command = touch $out\nbuild a: r\nbuild b: r a\n")
    result = bench.build(
        LD_PRELOAD=str(bench.root / "fake-no-locks.so"),
        ASAN_OPTIONS=os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0",
    )
    assert result.notes.count("\n") == 1 and "cannot lock" in result.notes, result.output
    bench.settled()
