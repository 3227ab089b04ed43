"""What this machine has for the tests. Asking for something that it lacks skips the test."""

import ctypes
import functools
import importlib.util
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
DEPENDENCIES = Path(os.environ.get("UKEMI_TEST_DEPS") or CACHE / "ukemi-dev")
CUDA_HOME = os.environ.get("CUDA_HOME")


@functools.cache
def release_of(home):
    """The release of the toolkit in a folder, as "12.9", or None."""
    if not os.access(home / "bin" / "nvcc", os.X_OK):
        return None
    banner = subprocess.check_output([home / "bin" / "nvcc", "--version"], text=True)
    return re.search(r"release (\d+\.\d+)", banner)[1]


def system_toolkits():
    """The folders in which Ukemi finds toolkits whatever a test's environment says."""
    on_path = [Path(folder).parent for folder in os.get_exec_path()]
    homes = [*sorted(Path("/usr/local").glob("cuda*")), *sorted(Path("/opt").glob("cuda*"))]
    return [home.resolve() for home in homes + on_path if release_of(home)]


def toolkit(release):
    homes = [DEPENDENCIES / f"cuda-{release}", *system_toolkits()]
    for home in homes + ([Path(CUDA_HOME)] if CUDA_HOME else []):
        if release_of(home) == release:
            return home.resolve()
    pytest.skip(f"nvcc {release} is not installed: run scripts/setup")


def require_no_rival(chosen, wanted_release):
    """For tests in which Ukemi must find no toolkit of the wanted major but those it is shown."""
    for home in system_toolkits():
        if home != chosen and release_of(home).split(".")[0] == wanted_release.split(".")[0]:
            pytest.skip(f"Ukemi would also find the toolkit in {home}")


def runtime_folder(home):
    return next(home.glob("targets/*/lib/libcudart.so"), home / "lib64" / "libcudart.so").parent


@functools.cache
def host_compiler(driver, release):
    """The system's gcc or g++, or version 12 of it where nvcc 12.0 would refuse that."""
    version = subprocess.check_output([driver, "-dumpversion"], text=True)
    if release == "12.0" and int(version.split(".")[0]) > 12:
        return shutil.which(f"{driver}-12") or pytest.skip("nvcc 12.0 needs g++-12")
    return shutil.which(driver)


def conda_gcc():
    """conda's g++ 14. It has a sysroot of its own, so it finds no CUDA in /usr/local."""
    found = next(DEPENDENCIES.glob("gcc-14/bin/*-g++"), None)
    return found or pytest.skip("conda-forge's gcc 14 is not installed: run scripts/setup")


def require_program(name):
    if not shutil.which(name):
        pytest.skip(f"{name} is not installed: run scripts/setup")


def require_language(language):
    variables = os.environ | {"LC_ALL": "C.UTF-8", "LANGUAGE": language}
    if b"fatal error" in subprocess.run(["g++"], env=variables, capture_output=True).stderr:
        pytest.skip(f"g++ has no messages in '{language}': run scripts/setup")


def torch_package():
    found = importlib.util.find_spec("torch") or pytest.skip("torch is not installed")
    return Path(found.origin).parent


@functools.cache
def first_gpu():
    """The compute capability of the GPU that kernels run on, as "9.0", or None."""
    try:
        driver = ctypes.CDLL("libcuda.so.1")
    except OSError:
        return None
    major, minor = ctypes.c_int(), ctypes.c_int()
    if driver.cuInit(0) or driver.cuDeviceComputeCapability(*map(ctypes.byref, (major, minor)), 0):
        return None
    return f"{major.value}.{minor.value}"


def gpu():
    return first_gpu() or pytest.skip("there is no GPU to run the kernel on")


@functools.cache
def can_mount():
    command = ["unshare", "-Urm", "mount", "-t", "tmpfs", "tmpfs", "/tmp"]
    return shutil.which("unshare") and subprocess.run(command, capture_output=True).returncode == 0
