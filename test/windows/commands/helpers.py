"""What the tests of the subcommands share."""

from harness.files import wait_until

TORCHS = "cflags = -DTORCH_EXTENSION_NAME=ops\ncxx = cl\nrule compile\n  command = cl\n"


def lines(outcome):
    assert outcome.code == 0, outcome
    return outcome.stdout.splitlines()


def id_in(path):
    """That of the probe which stays at this file."""
    wait_until(lambda: path.exists() and path.read_text().endswith("\n"))
    return int(path.read_text())


def write_build(folder, command="cmd /c echo made>out", more=""):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "build.ninja").write_text(f"{more}rule r\n  command = {command}\nbuild out: r\n")


def contents(folder):
    return {path: path.is_dir() or path.read_bytes() for path in folder.rglob("*")}
