"""`python -m ukemi`, for an environment whose bin folder is not on PATH."""

import os
import signal
import sys

from ukemi._program import UkemiError, program

if __name__ == "__main__":
    try:
        path = program()
    except UkemiError as error:
        sys.exit(f"ukemi: error: {error}")
    # Python ignores these, and the program and its children would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(path, [str(path), *sys.argv[1:]])
