"""Gives a Windows program a console: Wine makes one for a pseudo-terminal."""

import contextlib
import fcntl
import os
import pty
import struct
import termios
import threading

from harness.program import end


@contextlib.contextmanager
def on_console(program, folder, command, columns, **options):
    """Yields the process. Wine redraws freely, so only the console's own buffer tells the truth."""
    screen, device = pty.openpty()
    fcntl.ioctl(device, termios.TIOCSWINSZ, struct.pack("4H", 24, columns, 0, 0))
    process = program.spawn(folder, command, stdin=device, stdout=device, stderr=device, **options)
    os.close(device)
    threading.Thread(target=_drain, args=[screen], daemon=True).start()
    try:
        yield process
    finally:
        end(process)


def _drain(descriptor):
    with contextlib.suppress(OSError), open(descriptor, "rb", buffering=0) as screen:
        while screen.read(4096):
            pass
