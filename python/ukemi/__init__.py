"""Ukemi, a ninja that mends failing nvcc and C++ commands, for notebooks and scripts.

Call `activate()` before an extension is built, and `why()` to learn how the build went.
"""

from ukemi._activate import activate
from ukemi._program import UkemiError, program
from ukemi._why import Attempt, Build, BuildWarning, Failure, Mend, why

__all__ = [
    "Attempt",
    "Build",
    "BuildWarning",
    "Failure",
    "Mend",
    "UkemiError",
    "activate",
    "program",
    "why",
]
