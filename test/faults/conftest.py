"""A folder in which to stage a fault. With UKEMI_TEST_NINJA=stock, stock ninja gets to meet it."""

import os
import sys
from pathlib import Path

import pytest

TESTS = Path(__file__).resolve().parents[1]
sys.path += [str(TESTS / "ninja"), str(TESTS.parent / "scripts")]
pytest.register_assert_rewrite("faults.bench", "faults.cuda")

from faults.bench import Bench  # noqa: E402


@pytest.fixture
def bench(request, tmp_path_factory, bin_dir):
    is_stock = os.environ.get("UKEMI_TEST_NINJA") == "stock"
    program = request.getfixturevalue("stock_ninja") if is_stock else bin_dir / "ninja"
    # A neutral name, so that no word of a test's name can pass for a word of the program's.
    made = Bench(tmp_path_factory.mktemp("case"), program, is_stock, request.node.user_properties)
    yield made
    made.close()
