"""The program as a file, and what it says of itself."""

import re
import subprocess

import pytest
from harness.scenario import Scenario, each

# Every Windows since 8 has these.
SYSTEM_LIBRARIES = {
    *("advapi32", "dbghelp", "iphlpapi", "kernel32", "msvcrt", "ole32", "psapi", "shell32"),
    *("user32", "userenv", "ws2_32"),
}
THREE_TARGETS = "rule r\n  command = make $out\nbuild a: r\nbuild b: r\nbuild c: r\n"


@pytest.mark.parametrize("name", ["ninja.exe", "ukemi.exe"])
def test_only_system_libraries_are_imported(bin_dir, name):
    table = subprocess.check_output(["x86_64-w64-mingw32-objdump", "-p", bin_dir / name], text=True)
    imported = set(re.findall(r"dll name: (\S+)\.dll", table.lower()))
    assert {"kernel32"} <= imported <= SYSTEM_LIBRARIES


def test_version_is_exact(ukemi, tmp_path):
    outcome = ukemi.run(tmp_path, "--version")
    assert (outcome.code, outcome.stdout, outcome.stderr) == (0, "1.13.2\r\n", "")


@each(
    [
        Scenario(arguments, None, f"ninja {arguments}", shows=shows)
        for arguments, shows in [
            ("-h", "usage: ninja"),
            ("-t list", "wincodepage  print"),
            ("-d list", "nostatcache"),
            ("-t wincodepage", "Build file encoding: UTF-8\n"),
            ("-t wincodepage x", "usage: ninja -t wincodepage"),
            ("-t wincodepag", "did you mean 'wincodepage'"),
            ("-C é", "chdir to 'é'"),
            ("-f é", "loading 'é'"),
        ]
    ]
)
def test_call(compare, scenario):
    compare(scenario)


@each(
    [
        Scenario(arguments, THREE_TARGETS, f"ninja {arguments}", shows=shows)
        for arguments, shows in [
            ("b -t commands", "make b\n<end"),
            ("c -v a -t commands -s b", "make c\nmake a\nmake b\n"),
        ]
    ]
)
def test_targets_before_a_tool_go_to_it(compare, scenario):
    compare(scenario)
