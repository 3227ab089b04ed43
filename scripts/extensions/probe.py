"""Imports built modules and tries one kernel: probe REPORT MODULE CHECK LIBRARY...

It runs as a process of its own, since a bad library can crash it. The libraries are loaded by
path: many packages' Python sides no longer import, which is no fault of the build.
"""

import importlib.util
import json
import sys
import traceback
from pathlib import Path
from types import ModuleType

import torch

from . import checks

TOLERANCE = 1e-4


def load(library: Path) -> ModuleType:
    spec = importlib.util.spec_from_file_location(library.name.split(".")[0], library)
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def describe(error: Exception) -> str:
    traceback.print_exception(error)
    return f"fails: {type(error).__name__}: " + str(error).partition("\n")[0]


def compare(check: str, module: ModuleType) -> str:
    if not torch.cuda.is_available():
        return "no GPU"
    torch.manual_seed(0)
    torch.set_default_device("cuda")
    torch.backends.cudnn.allow_tf32 = False
    try:
        actual, expected = getattr(checks, check)(module)
        torch.testing.assert_close(actual, expected, rtol=TOLERANCE, atol=TOLERANCE)
    except Exception as error:
        return describe(error)
    return f"{check.replace('_', ' ')} matches"


def main(report: str, name: str, check: str, *libraries: str) -> None:
    def record(**found: str) -> None:
        Path(report).write_text(json.dumps(found))

    try:
        modules = {module.__name__: module for module in map(load, map(Path, libraries))}
    except Exception as error:
        record(imported=describe(error))
        return
    imported = f"{len(modules)} of {len(libraries)}"
    # Recorded before the kernel runs, so that its crash is not put down to the import.
    record(imported=imported)
    record(imported=imported, checked=compare(check, modules[name]))


if __name__ == "__main__":
    main(*sys.argv[1:])
