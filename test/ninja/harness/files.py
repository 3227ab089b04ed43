"""Writes a project's files in a known order of time, and reads back what a build left."""

import os
import time

from harness import logs
from harness.program import PATIENCE, decode

LONG_AGO = 1_600_000_000


def write_all(folder, files):
    """Creates the files, each a second younger than the last and all far in the past."""
    folder.mkdir(parents=True, exist_ok=True)
    for age, (name, content) in enumerate(files.items()):
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        os.utime(path, (LONG_AGO + age, LONG_AGO + age))


def tick(folder):
    """Returns once a file written in `folder` would be newer than all those written so far."""
    probe = os.open(f"{folder}.clock", os.O_WRONLY | os.O_CREAT, 0o644)
    try:
        os.utime(probe)
        before = os.fstat(probe).st_mtime_ns
        while os.fstat(probe).st_mtime_ns <= before:
            os.utime(probe)
    finally:
        os.close(probe)


def edit(folder, name, content):
    """Writes a file that is newer than all before it and older than all after it."""
    tick(folder)
    with open(os.path.join(folder, name), "w") as file:
        file.write(content)
    tick(folder)


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "the awaited event never came"
        time.sleep(0.005)


def _content(entry):
    with open(entry.path, "rb") as file:
        data = file.read()
    if entry.name == ".ninja_log":
        return repr(logs.summarise_build_log(data))
    if entry.name == ".ninja_deps":
        return repr(logs.summarise_deps_log(data))
    return decode(data)


def snapshot(folder, prefix=""):
    """Every file's content by name, the logs' without their times. Ukemi's own are left out."""
    found = {}
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        name = prefix + entry.name
        if entry.name.startswith(".ukemi"):
            continue
        if entry.is_symlink():
            found[name] = f"-> {os.readlink(entry.path)}"
        elif entry.is_dir():
            found[f"{name}/"] = ""
            found.update(snapshot(entry.path, f"{name}/"))
        else:
            found[name] = _content(entry) if entry.is_file() else "special file"
    return found
