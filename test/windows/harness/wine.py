"""Runs Windows programs under Wine, with an environment that owes nothing to the developer's."""

import os
import shutil
import subprocess
from dataclasses import dataclass, field, replace
from pathlib import Path

import pytest
from harness import program as posix
from harness.files import wait_until

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
INSTALLED = Path(os.environ.get("UKEMI_TEST_DEPS") or CACHE / "ukemi-dev") / "windows"
SYSTEM_PATH = r"C:\windows\system32;C:\windows"
# Debian's Wine has no preloader, so a randomly placed heap can cover a page that Windows has at a
# fixed address. The process then exits with 1 and says nothing.
WINE = ("setarch", "--addr-no-randomize", "wine")
# For a program that leaves a server behind: under Wine, that would hold the host's pipes open.
UNHEARD = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


def installed(name):
    """A file or folder that set-up installs."""
    if not (INSTALLED / name).exists():
        pytest.skip(f"{INSTALLED / name} is not installed: run scripts/setup-windows")
    return INSTALLED / name


def finish(process, patience=posix.PATIENCE):
    """Waits for a process from `Wine.start`. The outcome has all 32 bits of the exit code."""
    outcome = posix.finish(process, patience)
    recorded = process.record.read_text().split()
    assert len(recorded) == 2, f"the program did not run: {outcome}"
    return replace(outcome, code=int(recorded[1]))


def windows_id(process):
    """The id by which Windows programs know a process from `Wine.start`."""
    wait_until(lambda: process.record.exists() and "\n" in process.record.read_text())
    return int(process.record.read_text().split()[0])


class Wine:
    """A prefix that shares only C:\\windows with the installed one, and its server."""

    def __init__(self, folder, launcher):
        self.folder = folder
        self.prefix = folder / "prefix"
        self.drive_c = self.prefix / "drive_c"
        self.launcher = launcher
        self.started = 0

    def __enter__(self):
        model = installed("prefix")
        skipped = shutil.ignore_patterns("windows", "wineserver", "com[0-9]*", "lpt[0-9]*")
        shutil.copytree(model, self.prefix, symlinks=True, ignore=skipped)
        (self.drive_c / "windows").symlink_to(model / "drive_c" / "windows")
        (self.prefix / ".update-timestamp").write_text("disable\n")
        # The server outlives its last program by this many seconds, should the tests be killed.
        self._quietly("wineserver", "-p600")
        # Wine's services would keep the pipes of the program that starts them.
        self._quietly(*WINE, "cmd", "/c", "exit")
        return self

    def __exit__(self, *_):
        self._quietly("wineserver", "--kill")

    def _quietly(self, *command):
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        subprocess.run(command, env=self.host_environment(), cwd="/", check=True, **streams)

    def host_environment(self, locale="en_US"):
        """Wine takes its code pages from the locale's name, so any name stands for C.UTF-8."""
        alias = self.folder / f"{locale}.UTF-8"
        if not alias.is_symlink():
            alias.symlink_to("/usr/lib/locale/C.utf8")
        return {
            "PATH": os.environ["PATH"],
            "HOME": str(self.folder),
            "LOCPATH": str(self.folder),
            "LC_ALL": alias.name,
            "WINEPREFIX": str(self.prefix),
            "WINEDEBUG": os.environ.get("UKEMI_TEST_WINEDEBUG", "-all"),
            # No offers to download, no menu entries, and no debugger's window after a crash.
            "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe,winedbg.exe=",
        }

    def path(self, path, slash="\\"):
        """The Windows name of an absolute path: on C: if it is under `drive_c`, else on Z:."""
        path = Path(path)
        on_c = path.is_relative_to(self.drive_c)
        return (f"C:/{path.relative_to(self.drive_c)}" if on_c else f"Z:{path}").replace("/", slash)

    def host_path(self, name):
        """The inverse of `path`."""
        return {"c": self.drive_c, "z": Path("/")}[name[0].lower()] / name[3:].replace("\\", "/")

    def _word(self, word):
        return self.path(word) if isinstance(word, Path) and word.is_absolute() else str(word)

    def start(self, folder, command, env=None, path=(), locale="en_US", **options):
        """Starts a command line, or a list of words. An absolute `Path` gets its Windows name.

        `path` goes before the system's folders. An empty value in `env` removes the variable.
        """
        if not isinstance(command, str):
            command = subprocess.list2cmdline(map(self._word, command))
        variables = {
            "PATH": ";".join([*map(self._word, path), SYSTEM_PATH]),
            "LOCALAPPDATA": Path(os.environ.get("UKEMI_TEST_APP_DATA", self.folder)),
            **(env or {}),
        }
        self.started += 1
        record = self.folder / f"{self.started}.record"
        settings = [f"{name}={self._word(value)}" for name, value in variables.items()]
        streams = dict(stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        process = subprocess.Popen(
            [*WINE, self.launcher, self.path(record), *settings, "--", command],
            cwd=folder,
            env=self.host_environment(locale),
            start_new_session=True,
            **{**streams, **options},
        )
        process.record = record
        return process

    def run(self, folder, command, **options):
        return finish(self.start(folder, command, **options))


@dataclass
class Program:
    """A Windows program whose folder is on PATH, after those that a call names in `path`."""

    wine: Wine
    path: Path
    settings: dict[str, str] = field(default_factory=dict)

    def spawn(self, folder, command, env=None, path=(), **options):
        """Starts any command, with this program's folder and settings."""
        variables = {**self.settings, **(env or {})}
        return self.wine.start(folder, command, variables, [*path, self.path.parent], **options)

    def start(self, folder, *arguments, **options):
        return self.spawn(folder, [self.path, *arguments], **options)

    def run(self, folder, *arguments, **options):
        return finish(self.start(folder, *arguments, **options))
