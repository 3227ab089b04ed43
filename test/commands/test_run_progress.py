"""What `ukemi run` shows of builds whose output the command hides: progress, mends, diagnoses."""

import pty
import re

import pytest
from commands.watching import ROWS, Watched, wait_until

from mends import machine

# Each job lasts until the test makes a file for it.
GATED = """
rule wait
  command = touch $out.began; until [ -e $out.go ]; do sleep 0.02; done; touch $out
build first: wait
build second: wait first
build third: wait second
"""
HIDDEN = "ninja >log 2>&1"
PROGRESS = r"ukemi: \d+ of \d+ done"


@pytest.fixture
def watch(bin_dir, tmp_path):
    (tmp_path / "build.ninja").write_text(GATED)

    def start(script, *options, **keys):
        command = [bin_dir / "ukemi", "run", *options, "--", "sh", "-c", script]
        return Watched(command, cwd=tmp_path, TMPDIR=tmp_path, **keys)

    return start


def release(folder, *names):
    for name in names or ("first", "second", "third"):
        (folder / f"{name}.go").touch()


def test_lines_tell_what_is_done_what_runs_and_the_time_left(watch, tmp_path):
    with watch(HIDDEN) as run:
        run.until(r"ukemi: 0 of 3 done after [\d.]+ s; running first\n")
        (tmp_path / "first.go").touch()
        run.until(r"ukemi: 1 of 3 done after [\d.]+ s(, about .+ left)?; running second\n")
        release(tmp_path)
        assert run.finish() == 0
    assert "\x1b" not in run.text


def test_time_left_comes_from_the_last_build(watch, tmp_path):
    entries = [f"0\t3600000\t1\t{name}\t1\n" for name in ("first", "second", "third")]
    (tmp_path / ".ninja_log").write_text("".join(["# ninja log v7\n", *entries]))
    with watch(HIDDEN) as run:
        run.until(r"0 of 3 done after .+, about 17\d min \d+ s left; running first")


def test_terminal_gives_up_its_last_row_and_gets_it_back(watch, tmp_path):
    with watch(f"{HIDDEN}; echo over", terminal=pty.openpty()) as run:
        run.until(rf"\x1b\[1;{ROWS - 1}r\x1b\[{ROWS};1H.*0 of 3 done.*running first")
        release(tmp_path)
        assert run.finish() == 0
    assert re.findall(r"\x1b\[[\d;]*r", run.text)[-1] == "\x1b[r"
    assert run.text.count("\n") == 1 and "over" in run.text


@pytest.mark.parametrize("name", ["dumb", "xterm-color"])
def test_terminal_without_a_cursor_gets_lines(watch, name):
    with watch(HIDDEN, terminal=pty.openpty(), TERM=name) as run:
        run.until(r"running first\r\n")
    assert "\x1b" not in run.text


@pytest.mark.parametrize(
    ("script", "options", "on_terminal"),
    [
        ("ninja", [], False),
        ("ninja", [], True),
        (": pip install -v .; ninja | cat", [], False),
        (HIDDEN, ["--no-progress"], False),
    ],
    ids=["same-pipe", "terminal", "relayed-by-pip", "declined"],
)
def test_no_progress_where_it_is_not_wanted(watch, tmp_path, script, options, on_terminal):
    (tmp_path / "build.ninja").write_text("rule nap\n  command = sleep 1\nbuild nap: nap\n")
    with watch(script, *options, terminal=pty.openpty() if on_terminal else None) as run:
        assert run.finish() == 0
    assert not re.search(PROGRESS, run.text)
    assert ("[1/1]" in run.text) == (script != HIDDEN)


def test_build_goes_on_when_the_listener_is_dead(watch, tmp_path):
    with watch(f"({HIDDEN}; echo status $?) & wait") as run:
        wait_until((tmp_path / "first.began").exists)
        run.process.kill()
        run.process.wait()
        release(tmp_path)
        run.until("status 0")


def test_build_goes_on_when_the_sessions_folder_is_gone(watch, tmp_path):
    release(tmp_path)
    with watch(f'rm -r "$UKEMI_RUN"; {HIDDEN}') as run:
        assert run.finish() == 0
    assert (tmp_path / "third").exists()


def test_another_ninja_is_named(watch, tmp_path, stock_ninja):
    with watch(f": pip install x; {stock_ninja} >log") as run:
        program = run.until("Ukemi is not this build's ninja.* it runs (.*)\n")[1]
        run.until("To fix it: run `ukemi link`")
        release(tmp_path)
        assert run.finish() == 0
    assert program == str(stock_ninja.resolve())


@pytest.mark.parametrize("on_terminal", [False, True])
def test_every_builds_mends_and_the_diagnosis_come_last_and_once(watch, tmp_path, on_terminal):
    nvcc = machine.toolkit("13.0") / "bin" / "nvcc"
    for name, flags, source in [
        ("a", "-fopenmp", "int a;"),
        ("b", "-fopenmp", "int b;"),
        ("c", "", "#error no good"),
    ]:
        (tmp_path / name).mkdir()
        (tmp_path / name / f"{name}.cpp").write_text(source + "\n")
        (tmp_path / name / "build.ninja").write_text(
            f"rule cuda_compile\n  command = {nvcc} {flags} -c $in -o $out\n"
            f"build {name}.o: cuda_compile {name}.cpp\n"
        )
    script = "for n in a b c; do ninja -C $n >log; done; echo noise; exit 9"
    with watch(script, "--no-progress", terminal=pty.openpty() if on_terminal else None) as run:
        assert run.finish() == 9
    noise, mended, change, failed, *rest = run.text.splitlines()
    assert noise == "noise"
    assert mended.startswith("ukemi: mended a.o and 1 more: ") and "-Xcompiler" in change
    assert failed.startswith("ukemi: c.o failed: ") and "no good" in failed
    assert rest[-1].startswith("ukemi:   To fix it: ")
