"""The wheel under real pip, also while it is linked, and `cmake --install`."""

import importlib.metadata
import os
import re
import subprocess
import zipfile

import pytest

pytestmark = pytest.mark.slow


@pytest.fixture
def ninja_wheel(tmp_path):
    """The installed ninja package, packed again under any version: tests use no network."""
    package = importlib.metadata.distribution("ninja")

    def pack(version):
        path = tmp_path / f"ninja-{version}-py3-none-any.whl"
        info = f"ninja-{version}.dist-info"
        program = next(file for file in package.files if str(file).endswith("bin/ninja"))
        with zipfile.ZipFile(path, "w") as archive:
            archive.write(program.locate(), f"ninja-{version}.data/scripts/ninja")
            metadata = package.read_text("METADATA").replace(package.version, version)
            archive.writestr(f"{info}/METADATA", metadata)
            archive.writestr(f"{info}/WHEEL", package.read_text("WHEEL"))
            archive.writestr(f"{info}/RECORD", "")
        return path

    return pack


def test_wheel_holds_one_program_and_the_typed_package(wheel, checkout):
    names = zipfile.ZipFile(wheel).namelist()
    version = wheel.name.split("-")[1]
    others = [name for name in names if not re.match(r"ukemi/|.*\.dist-info/", name)]
    assert others == [f"ukemi-{version}.data/scripts/ukemi"]
    assert "ukemi/py.typed" in names and "-py3-none-" in wheel.name
    assert f"  version: {version}\n" in (checkout / "conda" / "recipe.yaml").read_text()


def test_install_use_and_uninstall_leave_all_as_it_was(
    make_environment, wheel, ninja_wheel, checkout
):
    environment = make_environment()
    environment.install(ninja_wheel("1.13.2"))
    before = environment.contents()
    environment.install(wheel)
    assert before.items() <= environment.contents().items()
    version = environment.run("python", "-m", "ukemi", "--version").stdout
    assert version == f"ukemi {wheel.name.split('-')[1]}\n"
    environment.run(checkout / "scripts" / "try-installed", environment.prefix)
    environment.pip("uninstall", "--yes", "ukemi")
    assert environment.contents() == before


def test_ukemi_is_upgraded_and_uninstalled_while_linked(make_environment, wheel, ninja_wheel):
    environment = make_environment()
    environment.install(ninja_wheel("1.13.2"))
    before = environment.contents()
    environment.install(wheel)
    environment.run("ukemi", "link")
    environment.install(wheel)
    assert environment.ninja_is_ukemi()
    environment.pip("uninstall", "--yes", "ukemi")
    first = environment.run("ninja", "--version")
    assert first.stdout.startswith("1.13.2.") and "has been undone" in first.stderr
    assert environment.contents() == before


def test_ninja_is_upgraded_and_uninstalled_while_linked(environment, ninja_wheel):
    before = environment.contents()
    environment.install(ninja_wheel("1.13.2"))
    environment.run("ukemi", "link")
    environment.install(ninja_wheel("1.13.3"))
    assert not environment.ninja_is_ukemi()
    upgraded = environment.ninja.stat().st_ino

    environment.run("ukemi", "link")
    assert environment.ninja_is_ukemi()
    environment.run("ukemi", "unlink")
    assert environment.ninja.stat().st_ino == upgraded

    environment.run("ukemi", "link")
    environment.pip("uninstall", "--yes", "ninja")
    environment.run("ukemi", "unlink")
    assert environment.contents() == before


def test_cmake_installs_no_ninja_unless_asked(bin_dir, checkout, tmp_path):
    def install(*options):
        build = tmp_path / "build"
        prebuilt = f"-DUKEMI_PREBUILT={bin_dir / 'ninja'}"
        subprocess.run(["cmake", "-S", checkout, "-B", build, prebuilt, *options], check=True)
        command = ["cmake", "--install", build, "--prefix", "/my prefix"]
        subprocess.run(command, env=os.environ | {"DESTDIR": str(tmp_path)}, check=True)
        return (build / "install_manifest.txt").read_text().replace("/my prefix/", "").split()

    prefix = tmp_path / "my prefix"
    (prefix / "bin").mkdir(parents=True)
    (prefix / "bin" / "ninja").write_text("another ninja")
    assert sorted(install()) == [
        "bin/ukemi",
        "share/bash-completion/completions/ukemi",
        "share/doc/ukemi/LICENSE",
        "share/fish/vendor_completions.d/ukemi.fish",
        "share/man/man1/ukemi.1",
        "share/zsh/site-functions/_ukemi",
    ]
    assert (prefix / "bin" / "ninja").read_text() == "another ninja"
    assert (prefix / "share/man/man1/ukemi.1").read_text().startswith(".TH UKEMI")
    assert (prefix / "share/zsh/site-functions/_ukemi").read_text().startswith("#compdef ukemi")
    assert "--json" in (prefix / "share/bash-completion/completions/ukemi").read_text()

    assert "bin/ninja" in install("-DUKEMI_INSTALL_NINJA=ON")
    assert subprocess.check_output([prefix / "bin" / "ninja", "--version"]) == b"1.13.2\n"
