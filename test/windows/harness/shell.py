"""Lets test/ninja's scenarios and histories drive a ninja.exe from the host's shell."""

import re
import shlex
from dataclasses import replace

from harness import program as posix
from windows.harness.wine import WINE

MASKS = [
    (r"1\.13\.2\.git\.kitware[\w.-]*", "1.13.2"),
    (r'"(?:0x)?0*([0-9A-Fa-f]{5,16})"', lambda match: f'"0x{match[1].lower()}"'),
    (r"\b\d{16}\b", "TIME"),
    # Each program has Windows' words for this in some places, and the C library's in others.
    (r"(File|Path) not found\.", "No such file or directory"),
    (r"\S+: .*(argument required|requires an argument).*", "OPTION NEEDS A VALUE"),
    (r"\S+: (invalid|unrecognized) option .*", "UNKNOWN OPTION"),
    (r"\S+ninja\.exe: option .* is ambiguous.*", "AMBIGUOUS OPTION"),
    (r"/sh\w+\.tmp", "/OUTPUT"),
    # Stock prints a message of Windows with its line end, and then another.
    (r"\r\r\n(?=\.?\r\n)", ""),
]


def masked(outcome):
    """Hides the wheel's own version, and puts times and addresses as `transcript` masks them."""
    streams = [outcome.stdout, outcome.stderr]
    for pattern, replacement in MASKS:
        streams = [re.sub(pattern, replacement, text) for text in streams]
    return posix.Outcome(outcome.code, *streams)


class HostedNinja(posix.Program):
    """A script called `ninja` in `folder` that runs `program`, with `helpers` on its PATH."""

    def __init__(self, program, folder, helpers):
        super().__init__(folder / "ninja", program.settings)
        self.wine = program.wine
        self.folders = [self.wine.path(path.parent) for path in (program.path, *helpers)]
        self.path.write_text(f'#!/bin/sh\nexec {shlex.join([*WINE, str(program.path)])} "$@"\n')
        self.path.chmod(0o755)

    def environment(self, extra=None):
        host = self.wine.host_environment()
        paths = {"PATH": f"{self.path.parent}:{host['PATH']}", "WINEPATH": ";".join(self.folders)}
        return {**host, **paths, **self.settings, **(extra or {})}

    def shell(self, folder, line):
        return masked(super().shell(folder, line))

    def run(self, folder, *arguments, env=None):
        """As the referee asks, with the folder under its host name."""
        outcome = masked(super().run(folder, *arguments, env=env))
        in_json = self.wine.path(folder, "\\\\")
        return replace(outcome, stdout=outcome.stdout.replace(in_json, str(folder)))
