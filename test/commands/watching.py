"""Follows what a running command prints, through a pipe or on a terminal."""

import contextlib
import fcntl
import os
import re
import select
import signal
import struct
import subprocess
import termios
import time

PATIENCE = 300
ROWS = 12


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


class Watched:
    """Both streams go to one place. `terminal` is a pair from pty.openpty()."""

    def __init__(self, command, terminal=None, cwd=None, **variables):
        self.reader, writer = terminal or os.pipe()
        if terminal:
            fcntl.ioctl(writer, termios.TIOCSWINSZ, struct.pack("4H", ROWS, 100, 0, 0))
        self.raw = b""
        self.process = subprocess.Popen(
            command,
            cwd=cwd,
            env=os.environ | {"TERM": "xterm"} | {name: str(to) for name, to in variables.items()},
            stdin=subprocess.DEVNULL,
            stdout=writer,
            stderr=writer,
            start_new_session=True,
            preexec_fn=lambda: terminal and fcntl.ioctl(1, termios.TIOCSCTTY, 0),
        )
        os.close(writer)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGTERM)
        os.close(self.reader)
        self.process.kill()
        self.process.wait()

    @property
    def text(self):
        return self.raw.decode(errors="replace")

    def _read(self):
        assert select.select([self.reader], [], [], PATIENCE)[0], f"it hangs after:\n{self.text}"
        try:
            piece = os.read(self.reader, 65536)
        except OSError:  # A terminal's way to say that the last writer has gone.
            piece = b""
        self.raw += piece
        return piece

    def until(self, pattern):
        while not (found := re.search(pattern, self.text)):
            assert self._read(), f"{pattern} is not in:\n{self.text}"
        return found

    def finish(self):
        while self._read():
            pass
        return self.process.wait(PATIENCE)
