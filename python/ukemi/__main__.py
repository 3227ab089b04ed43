"""`python -m ukemi`, for an environment whose bin folder is not on PATH."""

import os
import signal
import subprocess
import sys

from ukemi._program import UkemiError, program

if __name__ == "__main__":
    try:
        words = [str(program()), *sys.argv[1:]]
    except UkemiError as error:
        sys.exit(f"ukemi: error: {error}")
    if sys.platform == "win32":
        # There is no exec here. Ctrl-C reaches the program by itself, and we wait for its answer.
        for number in (signal.SIGINT, signal.SIGBREAK):
            signal.signal(number, lambda *_: None)
        # Python can only exit with what fits a signed 32-bit number.
        code = subprocess.call(words)
        sys.exit(code - (code >> 31 << 32))
    # Python ignores these, and the program and its children would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(words[0], words)
