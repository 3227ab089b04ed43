import os

import pytest
from accelerate.extension import Extension, write_fake_torch


@pytest.fixture
def extension(tmp_path, tmp_path_factory, bin_dir, stock_ninja):
    torch = write_fake_torch(tmp_path_factory.mktemp("site") / "torch")
    programs = {"ukemi": bin_dir / "ninja", "stock": stock_ninja}
    return Extension(tmp_path / "project", programs, torch)


@pytest.fixture
def idle_core():
    if len(os.sched_getaffinity(0)) < 2:
        pytest.skip("steps need an idle core, and this machine has one")
