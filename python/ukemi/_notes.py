"""Shows what Ukemi says in a build whose output torch throws away.

The program appends its own lines to the file that UKEMI_NOTES names, and a thread copies them to
`sys.stderr`. So they appear while the cell still runs, whichever library started the build.
"""

from __future__ import annotations

import atexit
import contextlib
import os
import sys
import tempfile
import threading
from typing import Any

POLL_SECONDS = 0.2


class Relay:
    def __init__(self) -> None:
        # In memory if possible, since a full disk is one of the things to be told.
        folder = "/dev/shm" if os.access("/dev/shm", os.W_OK) else None
        self._descriptor, self.path = tempfile.mkstemp(prefix="ukemi-notes-", dir=folder)
        self._owner = os.getpid()
        self._unfinished = b""
        self._stopping = threading.Event()
        self._thread: threading.Thread | None = None

    def start(self, _cell: object = None) -> None:
        self.stop()
        self._stopping.clear()
        self._thread = threading.Thread(target=self._watch, name="ukemi-notes", daemon=True)
        self._thread.start()

    def stop(self, _result: object = None) -> None:
        """Returns once everything written so far has been shown."""
        if self._thread:
            self._stopping.set()
            self._thread.join()
            self._thread = None
        self._copy()

    def close(self) -> None:
        # A forked child shares the file, and must leave it to its parent.
        if os.getpid() == self._owner:
            self.stop()
            with contextlib.suppress(OSError):
                os.close(self._descriptor)  # Windows removes no open file.
                os.unlink(self.path)

    def _watch(self) -> None:
        while not self._stopping.wait(POLL_SECONDS):
            self._copy()

    def _copy(self) -> None:
        os.lseek(self._descriptor, 0, os.SEEK_CUR)  # A C runtime may remember having met the end.
        while chunk := os.read(self._descriptor, 1 << 16):
            lines, newline, self._unfinished = (self._unfinished + chunk).rpartition(b"\n")
            print((lines + newline).decode(errors="replace"), end="", file=sys.stderr, flush=True)


_relay: Relay | None = None


def _notebook_shell() -> Any:
    ipython = sys.modules.get("IPython")
    shell = ipython.get_ipython() if ipython else None
    return shell if hasattr(shell, "kernel") else None


def _has_terminal() -> bool:
    try:
        if sys.platform == "win32":
            os.close(os.open("CONOUT$", os.O_WRONLY))
        else:
            os.close(os.open("/dev/tty", os.O_WRONLY | os.O_NOCTTY))
    except OSError:
        return False
    return True


def relay_notes() -> None:
    """Does nothing at a terminal or under `ukemi run`, where the program speaks for itself."""
    global _relay
    shell = _notebook_shell()
    if not _relay and (shell or not (_has_terminal() or "UKEMI_RUN" in os.environ)):
        _relay = Relay()
        _relay.start()
        atexit.register(_relay.close)
        if shell:
            # One thread a cell, because a kernel may show a thread's output where it was started.
            shell.events.register("pre_run_cell", _relay.start)
            shell.events.register("post_run_cell", _relay.stop)
    if _relay:
        os.environ["UKEMI_NOTES"] = _relay.path
