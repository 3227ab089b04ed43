"""torch's `lock` goes only where its owner is provably dead."""

import os
from pathlib import Path

import pytest
from windows.commands.helpers import TORCHS, id_in, lines, write_build
from windows.harness.wine import finish


@pytest.fixture
def folder():
    """Where torch builds by default."""
    root = Path(os.environ["UKEMI_TEST_APP_DATA"], "torch_extensions/torch_extensions/Cache")
    (root / "py312_cu130/ops").mkdir(parents=True)
    return root / "py312_cu130/ops"


def test_a_lock_stays_while_its_owner_lives_and_goes_after(ukemi_exe, probe, folder, tmp_path):
    (folder / "build.ninja").write_text(TORCHS + "build ops.pyd: link a.o\n")
    (folder / "ops.pyd").write_text("half written")
    owner = probe.start(tmp_path, "hold", folder / "lock", "id")
    number = id_in(tmp_path / "id")
    done = ukemi_exe.run(tmp_path, "unlock")
    assert done.code == 1 and "a process has it open" in done.stdout
    probe.run(tmp_path, "kill", number)
    finish(owner)
    assert "removed" in lines(ukemi_exe.run(tmp_path, "unlock"))[0]
    assert sorted(os.listdir(folder)) == ["build.ninja", "ops.pyd.stale"]


@pytest.mark.parametrize("name", ["stock", "ukemi"])
def test_a_lock_stays_while_the_build_goes_on(request, name, ukemi_exe, probe, folder, tmp_path):
    write_build(folder, "probe stay id", TORCHS)
    (folder / "lock").touch()
    build = request.getfixturevalue(name).start(folder, "-v", path=[probe.path.parent])
    id_in(folder / "id")
    done = ukemi_exe.run(tmp_path, "unlock")
    assert done.code == 1 and "is still building there" in done.stdout
    (folder / "id").unlink()
    assert finish(build).code == 0
    assert (folder / "lock").exists() == (name == "stock")


def test_a_lock_that_is_not_torchs_stays(ukemi, ukemi_exe, tmp_path):
    write_build(tmp_path)
    (tmp_path / "lock").touch()
    assert ukemi.run(tmp_path).code == 0
    kept, advice = lines(ukemi_exe.run(tmp_path, "unlock", "."))
    assert "not the kind that load() makes" in kept
    assert (tmp_path / "lock").exists()
    assert finish(ukemi.spawn(tmp_path, "cmd /c " + advice.split("run: ")[1])).code == 0
    assert not (tmp_path / "lock").exists()
