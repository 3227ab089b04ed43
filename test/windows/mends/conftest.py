"""The machine on which the mends for Windows are tried."""

import pytest
from windows.harness.wine import installed
from windows.mends.machine import HERE, Extension, FakeStudio


@pytest.fixture(scope="session")
def stand_in(mingw):
    return mingw.build(HERE / "fake_msvc.c", "-municode")


@pytest.fixture(scope="session")
def studio(wine, stand_in, tmp_path_factory):
    """Under Wine's cmd, nvcc cannot run a cl that has "(x86)" in its path."""
    return FakeStudio(wine, stand_in, tmp_path_factory.mktemp("vs") / "Program Files")


@pytest.fixture(scope="session")
def cuda(tmp_path_factory):
    """NVIDIA's real CUDA 13.0, under the name that its installer gives it."""
    root = tmp_path_factory.mktemp("cuda") / "Program Files/NVIDIA GPU Computing Toolkit/CUDA/v13.0"
    root.parent.mkdir(parents=True)
    root.symlink_to(installed("cuda/nvidia/cu13"))
    return root


@pytest.fixture
def extension(ukemi, studio, cuda, tmp_path):
    return Extension(ukemi, studio, cuda, tmp_path)
