"""`ukemi why --json` as typed values."""

from __future__ import annotations

import json
import os
from dataclasses import dataclass, field, fields
from typing import Any, TypeVar

from ukemi._program import UkemiError, output_of

FORMAT = 1


@dataclass(frozen=True)
class Mend:
    """A change to the commands of `outputs`. `fix` is what would make it needless."""

    rule: str
    mend_class: str
    outputs: list[str]
    problem: str
    change: str
    fix: str


@dataclass(frozen=True)
class Failure:
    """The diagnosis of a command that could not be mended. `rule` is empty for an unknown cause."""

    output: str
    rule: str
    error: str
    further_errors: list[str]
    cause: str
    tried: list[str]
    fix: str
    exit_code: int


@dataclass(frozen=True)
class BuildWarning:
    """Something wrong with a command that succeeded."""

    rule: str
    problem: str
    fix: str


@dataclass(frozen=True)
class Attempt:
    """A command that failed, with the compiler's own text."""

    output: str
    command: str
    exit_code: int
    text: str


@dataclass(frozen=True)
class Build:
    """One build. `directory` and `time` (ISO 8601, UTC) are empty for a saved log."""

    directory: str
    time: str
    exit_code: int
    mends: list[Mend]
    failures: list[Failure]
    warnings: list[BuildWarning]
    attempts: list[Attempt] = field(repr=False)

    @property
    def succeeded(self) -> bool:
        return self.exit_code == 0 and not self.failures

    @property
    def diagnosis(self) -> Failure | None:
        """The first failure, with which the build's output ended."""
        return self.failures[0] if self.failures else None


Record = TypeVar("Record", Mend, Failure, BuildWarning, Attempt)


def _record(kind: type[Record], stored: dict[str, Any]) -> Record:
    """Passes over the keys that a later program has added."""
    return kind(**{member.name: stored[member.name] for member in fields(kind)})


def why(subject: str | os.PathLike[str] | None = None) -> Build:
    """Your latest build, the latest in a folder, or the one in a saved log.

    Raises `UkemiError` if there is no such build on record.
    """
    paths = [] if subject is None else [os.path.abspath(subject)]
    stored = json.loads(output_of("why", "--json", *paths))
    if stored["format"] != FORMAT:
        raise UkemiError(f"the program prints format {stored['format']}; upgrade the ukemi package")
    return Build(
        directory=stored["directory"],
        time=stored["time"],
        exit_code=stored["exit_code"],
        mends=[_record(Mend, {**mend, "mend_class": mend["class"]}) for mend in stored["mends"]],
        failures=[_record(Failure, failure) for failure in stored["failures"]],
        warnings=[_record(BuildWarning, warning) for warning in stored["warnings"]],
        attempts=[_record(Attempt, attempt) for attempt in stored["attempts"]],
    )
