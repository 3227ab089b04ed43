"""The architecture's rules: who may include whom, a core without CUDA, and portable sources."""

import re
from pathlib import Path

import pytest

SRC = Path(__file__).resolve().parent.parent / "src"
SEAM = ("build/job_policy.h", "build/trace.h")

# A layer may include those that it names, and all that they may include.
USES = {
    "base": [],
    "graph": ["base"],
    "syntax": ["graph"],
    "state": ["graph"],
    "process": ["base"],
    "build": ["syntax", "state", "process"],
    "ui": ["build"],
    "tools": ["ui"],
    "toolchain": ["process"],
    "recovery": ["toolchain"],
    "accelerate": ["toolchain"],
    "app": ["tools", "recovery", "accelerate"],
}
POLICIES = {"recovery", "accelerate"}

CUDA_WORDS = re.compile(r"cuda|nvcc|nvidia|torch|ptx|cubin|fatbin|gpu|\bsm_\d", re.IGNORECASE)
RAW_STRING = re.compile(r'R"(\w*)\(.*?\)\1"', re.DOTALL)
PLATFORM_FILES = ("_posix", "_windows", "win32")
PLATFORM_CODE = re.compile(
    r"^\s*#\s*if|__attribute__|__builtin_|__u?int128"
    r"|#include <(sys/\w+|unistd|fcntl|spawn|dlfcn|poll|pthread|termios|windows|io)\.h>"
    r'|#include "\w+/(win32|\w+_windows)\.h"',
    re.MULTILINE,
)


def reach(layer):
    return {layer}.union(*map(reach, USES[layer]))


def may_include(layer, header):
    return header.split("/")[0] in reach(layer) or (header in SEAM and layer in POLICIES)


def sources():
    """Each file's path under src, and its text."""
    paths = [path for path in sorted(SRC.rglob("*")) if path.suffix in (".h", ".cpp", ".py")]
    assert paths
    return [(path.relative_to(SRC), path.read_text()) for path in paths]


def includes(text):
    return re.findall(r'^#include "(.+)"', text, re.MULTILINE)


@pytest.mark.parametrize(
    ("layer", "header", "allowed"),
    [
        ("build", "base/result.h", True),
        ("graph", "build/plan.h", False),
        ("build", "toolchain/host.h", False),
        ("recovery", SEAM[0], True),
        ("recovery", "build/plan.h", False),
        ("toolchain", SEAM[0], False),
    ],
)
def test_the_rule_itself(layer, header, allowed):
    assert may_include(layer, header) == allowed


def test_no_include_goes_the_wrong_way():
    wrong = [
        f"{path} includes {header}"
        for path, text in sources()
        for header in includes(text)
        if not may_include(path.parts[0], header)
    ]
    assert wrong == []


def test_the_seam_stands_alone():
    assert all(set(includes((SRC / header).read_text())) <= set(SEAM) for header in SEAM)


def test_the_core_knows_nothing_of_cuda():
    found = [
        f"{path}: {word}"
        for path, text in sources()
        if path.parts[0] in reach("tools") or path.name.startswith("ninja_")
        for word in CUDA_WORDS.findall(text)
    ]
    assert found == []


def test_platform_code_stays_in_files_of_its_own():
    found = [
        f"{path}: {match[0].strip()}"
        for path, text in sources()
        if not (path.parts[0] in ("base", "process") and path.stem.endswith(PLATFORM_FILES))
        for match in PLATFORM_CODE.finditer(RAW_STRING.sub("", text))
    ]
    assert found == []


def test_no_two_headers_define_one_type():
    """All layers share a namespace, and the linker would merge the two types' inline functions."""
    definition = re.compile(r"^(?:class|struct|enum class) (\w+)[^;\n]*\{", re.MULTILINE)
    headers = [text for path, text in sources() if path.suffix == ".h"]
    names = [name for text in headers for name in definition.findall(text)]
    assert names and not {name for name in names if names.count(name) > 1}
