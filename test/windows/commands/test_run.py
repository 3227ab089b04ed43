"""`ukemi run` stands between the user and a command without either noticing."""

import shutil

import pytest
from harness.files import wait_until
from windows.commands.helpers import TORCHS, id_in, lines, write_build
from windows.harness.wine import UNHEARD, finish, windows_id

AWKWARD = ["a b", "", 'say "x"', "a&b|c>d", "^(x)", "100%", "%PATH%", "!x!", "é日", "C:\\a b\\"]


@pytest.mark.parametrize("code", [0, 3, 300, 0xC0000005])
def test_the_exit_code_is_the_commands(ukemi_exe, probe, tmp_path, code):
    assert ukemi_exe.run(tmp_path, "run", "--", probe.path, "exit", code).code == code


def test_arguments_reach_a_program_as_text(ukemi_exe, probe, tmp_path):
    done = ukemi_exe.run(tmp_path, "run", probe.path, "words", *AWKWARD, "*")
    assert lines(done) == [*AWKWARD, "*"]


def test_arguments_pass_through_a_batch_file_as_text(ukemi_exe, probe, tmp_path):
    folder = tmp_path / "tools (x86)"
    folder.mkdir()
    (folder / "relay.cmd").write_text("@probe words %*\r\n")
    # Wine's cmd looks for variables again in what it has put in one's place.
    words = [word for word in AWKWARD if "%" not in word]
    done = ukemi_exe.run(tmp_path, "run", "relay", *words, path=[folder, probe.path.parent])
    assert lines(done) == words
    assert not (tmp_path / "d").exists()


def test_a_batch_file_gives_its_exit_code_and_takes_no_line_break(ukemi_exe, tmp_path):
    (tmp_path / "job.bat").write_text("@if %1==plain exit /b 7\r\n")
    assert ukemi_exe.run(tmp_path, "run", "job", "plain").code == 7
    done = ukemi_exe.run(tmp_path, "run", "job.bat", "a\necho b")
    assert done.code == 126 and "line break" in done.stderr


def test_pathext_decides_among_files_of_one_name(ukemi_exe, probe, tmp_path):
    (tmp_path / "tool.bat").write_text("@exit /b 1\r\n")
    shutil.copy(probe.path, tmp_path / "tool.exe")
    for order, code in ((".BAT;.EXE", 1), (".JS;.EXE;.BAT", 2)):
        done = ukemi_exe.run(tmp_path, "run", "tool", "exit", "2", env={"PATHEXT": order})
        assert done.code == code


@pytest.mark.parametrize(("name", "code"), [("absent", 127), ("setup.py", 126)])
def test_a_command_that_cannot_start_is_named(ukemi_exe, tmp_path, name, code):
    (tmp_path / "setup.py").touch()
    done = ukemi_exe.run(tmp_path, "run", name)
    assert done.code == code and f"cannot run {name}: " in done.stderr


def test_the_command_dies_with_us(ukemi_exe, probe, tmp_path):
    running = ukemi_exe.start(tmp_path, "run", probe.path, "stay", "id")
    command = id_in(tmp_path / "id")
    assert probe.run(tmp_path, "kill", windows_id(running)).code == 0
    assert probe.run(tmp_path, "ends", command, 20_000).code == 0
    finish(running)


def test_a_server_that_the_command_leaves_lives_on(ukemi_exe, probe, tmp_path):
    server = f"{probe.wine.path(probe.path)} stay id"
    assert ukemi_exe.run(tmp_path, "run", probe.path, "leave", server, **UNHEARD).code == 0
    assert probe.run(tmp_path, "ends", id_in(tmp_path / "id"), 100).code == 1
    (tmp_path / "id").unlink()


def test_a_lone_ukemi_becomes_the_first_ninja(lone, stock, tmp_path):
    write_build(tmp_path)
    done = lone.run(tmp_path, "run", "cmd", "/c", "ninja", path=[stock.path.parent])
    assert done.code == 0 and (tmp_path / "out").exists()
    assert " succeeded at " in lone.run(tmp_path, "why").stdout


def test_a_hidden_build_shows_progress_and_ends_with_its_diagnosis(ukemi_exe, probe, tmp_path):
    write_build(tmp_path, "cmd /c probe stay id && probe exit 3", TORCHS)
    options = {"path": [probe.path.parent]}
    with open(tmp_path / "seen", "wb") as seen:
        running = ukemi_exe.start(tmp_path, "run", "cmd", "/c", "ninja>log", stderr=seen, **options)
        wait_until(lambda: b"0 of 1 done" in (tmp_path / "seen").read_bytes())
        id_in(tmp_path / "id")
        (tmp_path / "id").unlink()
        running.wait()
    assert "out failed" in (tmp_path / "seen").read_text().split("running out")[-1]
    assert "FAILED: [code=3]" in (tmp_path / "log").read_text()
