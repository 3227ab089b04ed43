"""Wrappers that run a real program and note each call, so that tests can count compiles."""

import shlex
from typing import NamedTuple

WRAPPER = """#!/bin/sh
{program} "$@"
status=$?
printf '%s\\n' "{name} $status $*" >>{log}
exit $status
"""


class Call(NamedTuple):
    name: str
    status: int
    arguments: str


class CallLog:
    def __init__(self, folder):
        self.folder = folder
        self.file = folder / "calls.log"
        folder.mkdir()
        self.clear()

    def wrap(self, name, program=""):
        """Makes the program `name`. With no program to wrap, it is a launcher."""
        path = self.folder / name
        path.write_text(WRAPPER.format(name=name, program=program, log=shlex.quote(str(self.file))))
        path.chmod(0o755)

    def clear(self):
        self.file.write_text("")

    def read(self):
        lines = self.file.read_text(errors="replace").splitlines()
        fields = (line.split(" ", 2) for line in lines)
        return [Call(name, int(status), arguments) for name, status, arguments in fields]
