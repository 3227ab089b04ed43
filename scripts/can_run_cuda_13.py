"""Exits with 0 if this machine has a GPU and a driver that run CUDA 13 programs."""

import ctypes
import sys

try:
    driver = ctypes.CDLL("libcuda.so.1")
except OSError:
    sys.exit(1)
version = ctypes.c_int()
driver.cuDriverGetVersion(ctypes.byref(version))
sys.exit(0 if version.value >= 13000 and driver.cuInit(0) == 0 else 1)
