"""Every row has a test, and a short soak finds no difference."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
ROWS = 77


def test_every_row_has_one_test():
    sources = "".join(path.read_text(encoding="utf-8") for path in HERE.glob("test_*.py"))
    rows = sorted(map(int, re.findall(r"(?m)^def test_row_(\d+)_", sources)))
    assert rows == list(range(1, ROWS + 1))


@pytest.mark.slow
def test_killed_builds_resume_to_the_clean_result(bin_dir):
    command = [sys.executable, HERE.parents[1] / "scripts/soak.py", bin_dir / "ninja", "36"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert re.search(r"^36 builds killed in \d+ rounds: 0 differ", done.stdout, re.MULTILINE)
