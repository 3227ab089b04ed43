"""`ukemi link`, `unlink` and `env`, with the real ninja.exe as the one that was there."""

import os
import shutil
from pathlib import Path

import pytest
from windows.commands.helpers import contents, id_in, lines, write_build
from windows.harness.wine import Program, finish


@pytest.fixture
def ninja(lone, stock):
    return Path(shutil.copy(stock.path, lone.path.parent))


def is_ukemi(wine, path):
    """Only Ukemi reads its settings."""
    return (
        "UKEMI_MEND" in Program(wine, path).run("/", "-t", "list", env={"UKEMI_MEND": "?"}).stderr
    )


def upgrade(program):
    with open(program.path, "ab") as file:
        file.write(b"a later release")


def test_link_and_unlink_leave_all_as_it_was(wine, lone, ninja, tmp_path):
    before = contents(ninja.parent)
    assert "is now Ukemi" in lines(lone.run(tmp_path, "link"))[0]
    assert is_ukemi(wine, ninja)
    assert "already" in lines(lone.run(tmp_path, "link"))[0]
    assert "earlier ninja again" in lines(lone.run(tmp_path, "unlink"))[0]
    assert contents(ninja.parent) == before


def test_linking_again_after_an_upgrade_keeps_the_first_ninja(lone, ninja, stock, tmp_path):
    lines(lone.run(tmp_path, "link"))
    upgrade(lone)
    lines(lone.run(tmp_path, "link"))
    assert ninja.read_bytes() == lone.path.read_bytes()
    lines(lone.run(tmp_path, "unlink"))
    assert sorted(os.listdir(ninja.parent)) == ["ninja.exe", "ukemi.exe"]
    assert ninja.read_bytes() == stock.path.read_bytes()


def test_a_ninja_put_there_since_stays_and_so_does_the_first(lone, ninja, stock, tmp_path):
    lines(lone.run(tmp_path, "link"))
    ninja.write_bytes(b"theirs")
    lines(lone.run(tmp_path, "unlink"))
    assert ninja.read_bytes() == b"theirs"
    assert (ninja.parent / "ninja.exe.before-ukemi").read_bytes() == stock.path.read_bytes()


def test_an_uninstalled_ninja_does_not_come_back(lone, ninja, tmp_path):
    record = ninja.parent.parent / "Lib/site-packages/ninja-1.13.2.dist-info/RECORD"
    record.parent.mkdir(parents=True)
    record.write_text("../../Scripts/ninja.exe,,\n")
    lines(lone.run(tmp_path, "link"))
    record.unlink()
    ninja.unlink()
    lines(lone.run(tmp_path, "unlink"))
    assert os.listdir(ninja.parent) == ["ukemi.exe"]


def test_in_conda_the_link_goes_where_condas_ninja_is(wine, lone, tmp_path):
    prefix = tmp_path / "conda"
    for name in ("conda-meta", "Scripts", "Library/bin"):
        (prefix / name).mkdir(parents=True)
    lines(lone.run(tmp_path, "link", prefix))
    assert is_ukemi(wine, prefix / "Library/bin/ninja.exe")


def test_a_running_ninja_is_not_lost(wine, lone, ninja, stock, probe, tmp_path):
    write_build(tmp_path, "probe stay id")
    build = Program(wine, ninja).start(tmp_path, path=[probe.path.parent])
    id_in(tmp_path / "id")
    done = lone.run(tmp_path, "link")
    assert done.code == 2 and "While that ninja is running" in done.stderr
    (tmp_path / "id").unlink()
    assert finish(build).code == 0
    lines(lone.run(tmp_path, "unlink"))
    assert sorted(os.listdir(ninja.parent)) == ["ninja.exe", "ukemi.exe"]
    assert ninja.read_bytes() == stock.path.read_bytes()


def test_a_folder_that_is_no_environment_is_refused(lone, tmp_path):
    done = lone.run(tmp_path, "link", tmp_path)
    assert done.code == 2 and "it has no Scripts folder" in done.stderr


def test_the_line_for_cmd_puts_ukemi_first(wine, lone, ninja, tmp_path):
    home = tmp_path / "José & co"
    (line,) = lines(lone.run(tmp_path, "env", "cmd", env={"LOCALAPPDATA": home}))
    assert line.isascii()
    advice = lone.run(tmp_path, "env").stderr.split("cmd.exe: ")[1].strip()
    (tmp_path / "use.bat").write_text(f"@{advice.replace('%', '%%')}\r\n@ninja -t list\r\n")
    done = finish(lone.spawn(tmp_path, "cmd /c use.bat", env={"LOCALAPPDATA": home}))
    assert "subtools" in done.stdout
    variables = {"LOCALAPPDATA": home, "UKEMI_MEND": "?"}
    assert "UKEMI_MEND" in finish(lone.spawn(tmp_path, "cmd /c use.bat", env=variables)).stderr


def test_the_line_for_powershell_names_the_same_folder(wine, lone, tmp_path):
    """Wine has no PowerShell, so the line is only read."""
    variables = {"XDG_STATE_HOME": tmp_path / "it's"}
    (folder,) = lines(lone.run(tmp_path, "env", "--folder", env=variables))
    (line,) = lines(lone.run(tmp_path, "env", "powershell", env=variables))
    assert line == "$env:PATH = '" + folder.replace("'", "''") + ";' + $env:PATH"
    done = lone.run(tmp_path, "env", "powershell", env={"XDG_STATE_HOME": tmp_path / "é"})
    assert done.code == 2 and "ukemi run -- powershell" in done.stderr


def test_the_folder_on_path_follows_an_upgrade_during_a_build(wine, lone, probe, tmp_path):
    (folder,) = lines(lone.run(tmp_path, "env", "--folder"))
    copy = wine.host_path(folder) / "ninja.exe"
    write_build(tmp_path, "probe stay id")
    build = Program(wine, copy).start(tmp_path, path=[probe.path.parent])
    id_in(tmp_path / "id")
    upgrade(lone)
    assert lines(lone.run(tmp_path, "env", "--folder")) == [folder]
    assert copy.read_bytes() == lone.path.read_bytes() and not copy.is_symlink()
    (tmp_path / "id").unlink()
    assert finish(build).code == 0


def test_without_a_home_the_folder_is_under_temp(wine, lone, tmp_path):
    variables = {"LOCALAPPDATA": "", "TMP": tmp_path}
    (folder,) = lines(lone.run(tmp_path, "env", "--folder", env=variables))
    assert wine.host_path(folder).is_relative_to(tmp_path)
    assert is_ukemi(wine, wine.host_path(folder) / "ninja.exe")
