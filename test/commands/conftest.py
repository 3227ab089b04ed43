"""Runs the `ukemi` command, and stages journals for it."""

import json
import os
import subprocess
from pathlib import Path

import pytest


@pytest.fixture
def ukemi(bin_dir, tmp_path):
    """Runs it in the test's folder. A variable set to None is removed."""

    def run(*arguments, **variables):
        changed = os.environ | variables
        return subprocess.run(
            [bin_dir / "ukemi", *arguments],
            env={name: str(value) for name, value in changed.items() if value is not None},
            cwd=tmp_path,
            capture_output=True,
            text=True,
            timeout=600,
        )

    return run


@pytest.fixture
def stored_journal(tmp_path):
    """Puts one of the journals kept beside the tests into the test's folder, and returns it."""

    def store(name, **trace):
        journal = json.loads(Path(__file__).with_name(name).read_text())
        if trace:
            journal["trace"] |= trace
        (tmp_path / ".ukemi").mkdir(exist_ok=True)
        (tmp_path / ".ukemi" / "journal.json").write_text(json.dumps(journal))
        return journal

    return store
