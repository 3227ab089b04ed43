"""Runs a command on a pseudo-terminal and returns every byte that reached the screen."""

import fcntl
import os
import pty
import select
import struct
import termios

from harness.program import PATIENCE, Outcome, decode, end


def on_terminal(program, folder, line, columns):
    """Both streams share the terminal, so the outcome has all the text as its stdout."""
    screen, device = pty.openpty()
    fcntl.ioctl(device, termios.TIOCSWINSZ, struct.pack("4H", 24, columns, 0, 0))
    process = program.spawn(folder, ["/bin/sh", "-c", line], stdout=device, stderr=device)
    os.close(device)
    try:
        shown = b"".join(iter(lambda: _read(screen), b""))
        return Outcome(process.wait(PATIENCE), decode(shown), "")
    finally:
        os.close(screen)
        end(process)


def _read(screen):
    assert select.select([screen], [], [], PATIENCE)[0], "the command hangs"
    try:
        return os.read(screen, 65536)
    except OSError:  # Linux reports the last writer's exit as an error.
        return b""
