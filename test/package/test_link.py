"""`ukemi link` and `unlink`."""

import json
import os
import shutil
import subprocess

import pytest

from mends import machine

SYSTEM_PATH = "/usr/bin:/bin"


def add_ninja(path, stock_ninja):
    path.write_text(f'#!/bin/sh\nexec "{stock_ninja}" "$@"\n')
    path.chmod(0o755)


def read_only(environment, program, *arguments, **keys):
    if not machine.can_mount():
        pytest.skip("cannot mount under `unshare -Urm`")
    script = 'mount --bind "$0" "$0" && mount -o remount,bind,ro "$0" && exec "$@"'
    words = ["-Urm", "sh", "-c", script, environment.prefix, environment.bin / program, *arguments]
    return environment.run(shutil.which("unshare"), *words, **keys)


@pytest.mark.parametrize("earlier", ["none", "file", "relative link", "dangling link"])
def test_unlink_restores_exactly_what_was_there(environment, stock_ninja, earlier):
    if earlier == "file":
        add_ninja(environment.ninja, stock_ninja)
    elif earlier != "none":
        environment.ninja.symlink_to("ninja-build")
    if earlier == "relative link":
        add_ninja(environment.bin / "ninja-build", stock_ninja)
    before = environment.contents()

    assert "is now Ukemi" in environment.run("ukemi", "link").stdout
    linked = environment.contents()
    assert "already" in environment.run("ukemi", "link").stdout
    assert environment.contents() == linked and environment.ninja_is_ukemi()

    environment.run("ukemi", "unlink")
    assert "no link to undo" in environment.run("ukemi", "unlink").stdout
    assert environment.contents() == before


def test_many_at_once_lose_nothing(environment, stock_ninja):
    add_ninja(environment.ninja, stock_ninja)
    before = environment.contents()
    for command in ("link", "unlink"):
        started = [subprocess.Popen([environment.bin / "ukemi", command]) for _ in range(6)]
        assert 0 in [process.wait() for process in started]
        assert environment.ninja_is_ukemi() == (command == "link")
    assert environment.contents() == before


def test_link_passes_arguments_and_status_and_survives_a_move(environment, tmp_path):
    environment.run("ukemi", "link")
    moved = environment.prefix.rename(tmp_path / "moved")
    (tmp_path / "ninja").symlink_to(moved / "bin" / "ninja")
    (tmp_path / "a b.ninja").write_text("rule r\n  command = exit 7\nbuild x: r\n")
    assert environment.run(tmp_path / "ninja", "-f", "a b.ninja", check=False).returncode == 7
    assert environment.ninja_is_ukemi(tmp_path / "ninja")


def test_writing_through_the_link_harms_nothing(environment, stock_ninja, tmp_path):
    """A fake of conda's layout: the environment's ninja is a hard link into the cache."""
    add_ninja(tmp_path / "cached", stock_ninja)
    os.link(tmp_path / "cached", environment.ninja)
    files = (tmp_path / "cached", environment.bin / "ukemi")
    before = [path.read_bytes() for path in files]
    environment.run("ukemi", "link")
    environment.ninja.write_text("a newer ninja")
    assert [path.read_bytes() for path in files] == before

    assert "ninja.before-ukemi" in environment.run("ukemi", "unlink").stdout
    assert environment.ninja.read_text() == "a newer ninja"
    assert (environment.bin / "ninja.before-ukemi").samefile(tmp_path / "cached")


def test_undoing_it_by_hand_loses_nothing(environment, stock_ninja):
    add_ninja(environment.ninja, stock_ninja)
    before = environment.contents()
    environment.run("ukemi", "link")
    environment.ninja.unlink()
    environment.ninja.symlink_to(".ninja-before-ukemi")
    environment.run("ukemi", "unlink")
    assert environment.contents() == before


@pytest.mark.parametrize("by_conda", [False, True])
def test_a_removed_link_brings_back_only_a_ninja_that_is_still_installed(
    environment, stock_ninja, by_conda
):
    record = environment.prefix / "conda-meta" / "ninja-1.13.2-fake_0.json"
    record.parent.mkdir()
    record.write_text(json.dumps({"files": ["bin/ninja"]}))
    add_ninja(environment.ninja, stock_ninja)
    environment.run("ukemi", "link")
    environment.ninja.unlink()
    if by_conda:
        record.unlink()
    environment.run("ukemi", "unlink")
    assert environment.ninja.exists() != by_conda and not list(environment.bin.glob(".*"))


def test_without_ukemi_the_link_gives_way_to_the_next_ninja(environment, stock_ninja):
    environment.run("ukemi", "link")
    (environment.bin / "ukemi").unlink()
    done = environment.run("ninja", "--version", PATH=f"{environment.bin}:{stock_ninja.parent}")
    assert done.stdout.startswith("1.13.2") and "has been undone" in done.stderr
    assert not environment.ninja.exists() and not list(environment.bin.glob(".*"))


def test_without_any_ninja_the_link_says_so(environment):
    environment.run("ukemi", "link")
    (environment.bin / "ukemi").unlink()
    done = environment.run("ninja", check=False, PATH=str(environment.bin))
    assert done.returncode == 127 and "pip install ninja" in done.stderr


@pytest.mark.parametrize("has_own", [False, True])
def test_without_ukemi_a_read_only_link_still_runs_a_ninja(environment, stock_ninja, has_own):
    if has_own:
        add_ninja(environment.ninja, stock_ninja)
    environment.run("ukemi", "link")
    (environment.bin / "ukemi").unlink()
    path = f"{environment.bin}:{stock_ninja.parent}:{SYSTEM_PATH}"
    done = read_only(environment, "ninja", "--version", PATH=path)
    assert done.stdout.startswith("1.13.2") and done.stderr == ""


def test_read_only_environment_points_to_env(environment):
    refused = read_only(environment, "ukemi", "link", check=False)
    assert refused.returncode == 2
    assert "Read-only" in refused.stderr and 'eval "$(ukemi env)"' in refused.stderr
    assert "no link to undo" in read_only(environment, "ukemi", "unlink").stdout
    environment.run("ukemi", "link")
    assert "already" in read_only(environment, "ukemi", "link").stdout
    assert read_only(environment, "ukemi", "unlink", check=False).returncode == 2


def test_others_can_use_a_link_made_under_a_strict_umask(environment):
    environment.bin.chmod(0o755)
    subprocess.run([environment.bin / "ukemi", "link"], umask=0o077, check=True)
    for path in (environment.ninja, environment.bin / ".ukemi-link"):
        assert path.stat().st_mode & 0o777 == 0o755


def test_own_environment_comes_before_the_active_one_unless_it_is_a_tools(
    environment, make_environment
):
    active = make_environment("active")
    said = environment.run("ukemi", "link", VIRTUAL_ENV=str(active.prefix)).stdout
    assert environment.ninja.exists() and not active.ninja.exists()
    assert "Activate the environment" in said
    (environment.prefix / "pipx_metadata.json").touch()
    said = environment.run("ukemi", "link", VIRTUAL_ENV=str(active.prefix), PATH=str(active.bin))
    assert active.ninja_is_ukemi() and "Activate" not in said.stdout


def test_a_named_prefix_and_another_ukemi_taking_over(environment, stock_ninja, bin_dir):
    add_ninja(environment.ninja, stock_ninja)
    before = environment.contents()
    environment.run("ukemi", "link")
    environment.run(bin_dir / "ukemi", "link", f"{environment.prefix.name}/")
    assert (environment.bin / ".ukemi-link" / "ninja").samefile(bin_dir / "ninja")
    environment.run("ukemi", "unlink")
    assert environment.contents() == before


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [([], "no venv or conda"), (["nowhere"], "no bin folder"), (["--force"], "usage")],
)
def test_without_an_environment_it_says_what_to_do(environment, arguments, cause):
    (environment.prefix / "pyvenv.cfg").unlink()
    done = environment.run("ukemi", "link", *arguments, check=False)
    assert done.returncode == 2 and cause in done.stderr and not environment.ninja.exists()


@pytest.mark.slow
def test_doctor_knows_the_link(environment):
    def check():
        path = f"{environment.bin}:{SYSTEM_PATH}"
        done = environment.run("ukemi", "doctor", "--json", check=False, PATH=path)
        return next(row for row in json.loads(done.stdout)["checks"] if row["name"] == "ninja")

    assert check()["fix"].endswith(' env)"')
    environment.run("ukemi", "link")
    assert check()["status"] == "ok"
