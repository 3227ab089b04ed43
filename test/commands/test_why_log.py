"""`ukemi why LOG`: every rule's message, in the shapes in which people save and paste logs."""

import json
import re
import subprocess

import pytest

from mends.cases import FIXTURES, tomllib

LOGS = tomllib.loads((FIXTURES / "logs" / "messages.toml").read_text(encoding="utf-8"))
NEED_THE_DISK = {"relative-include"}
COMMAND = "/opt/cuda/bin/nvcc -c k.cu -o k.o"
WARNING = 'k.cu(1): warning #177-D: variable "error" was declared but never referenced\n'

SHAPES = {
    "plain": lambda text: text.encode(),
    "pip": lambda text: re.sub("(?m)^", "      ", text).encode(),
    "crlf-and-bom": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "colour": lambda text: re.sub("error|FAILED:", "\x1b[01;31m\x1b[K\\g<0>\x1b[m", text).encode(),
    "docker": lambda text: re.sub("(?m)^", "#12 34.56 ", text).encode(),
    "no-final-newline": lambda text: text.rstrip().encode(),
}


def under_ninja(output):
    return (
        f"RuntimeError: Error building extension 'x': [1/2] {COMMAND}\n"
        f"FAILED: [code=2] k.o \n{COMMAND}\n{output}ninja: build stopped: subcommand failed.\n"
    )


@pytest.fixture
def why(bin_dir):
    def run(log):
        command = [bin_dir / "ukemi", "why", "-", "--json"]
        return json.loads(subprocess.check_output(command, input=log))["failures"]

    return run


@pytest.mark.parametrize("rule", LOGS)
def test_message_gets_its_rule(why, rule):
    for name, shape in SHAPES.items():
        assert [failure["rule"] for failure in why(shape(LOGS[rule]))] == [rule], name


def test_every_rule_has_a_message_and_a_row_in_the_manual():
    folder = FIXTURES.parent / "src" / "recovery" / "rules"
    sources = "".join(path.read_text(encoding="utf-8") for path in folder.iterdir())
    rules = set(re.findall(r'(?:explains\(|Rule k\w+ = \{)\s*"([\w-]+)"', sources))
    assert rules - NEED_THE_DISK | {"unknown"} == set(LOGS)
    manual = (FIXTURES.parent / "docs" / "causes.md").read_text(encoding="utf-8")
    assert rules <= set(re.findall(r"(?m)^\| `([\w-]+)` \|", manual))


@pytest.mark.parametrize("shape", SHAPES)
def test_each_failed_command_is_explained_for_itself(why, shape):
    log = under_ninja(WARNING + LOGS["arch-unknown"]) + under_ninja(WARNING + LOGS["unknown"])
    first, second = why(SHAPES[shape](log))
    assert (first["output"], first["rule"], first["exit_code"]) == ("k.o", "arch-unknown", 2)
    assert (second["rule"], second["error"]) == ("unknown", LOGS["unknown"].strip())


def test_error_is_found_after_megabytes_of_warnings(why):
    log = under_ninja(WARNING * 50_000 + "x" * 1_000_000 + "\n" + LOGS["arch-too-low"])
    assert [failure["rule"] for failure in why(log.encode())] == ["arch-too-low"]


def test_log_of_a_success_shows_no_failure(why):
    assert why(f"[1/1] {COMMAND} -Werror\n{WARNING}Successfully installed x\n".encode()) == []
    assert why(b"") == []


def test_bytes_that_are_not_utf8_stay_out_of_the_json(why):
    (failure,) = why("caf\xe9.cu(3): error: expected a \x00\n".encode("latin-1"))
    assert failure["error"].startswith("caf\ufffd.cu(3)")


@pytest.mark.parametrize("wrap", [str, under_ninja])
def test_shown_source_does_not_make_a_log_one_of_windows(why, wrap):
    log = 'k.cu(3): error: identifier "uint" is undefined\n    uint x; printf("x:\\n");\n    ^\n'
    (failure,) = why(wrap(log).encode())
    assert not failure["rule"].startswith("windows-")


@pytest.mark.parametrize(
    ("log", "rule"),
    [
        (
            "nvcc fatal   : Could not set up the environment for Microsoft Visual Studio using "
            "'C:/VC/Auxiliary/Build/vcvars64.bat'",
            "windows-msvc-environment",
        ),
        ("'cicc' is not recognized as an internal or external command,", "toolkit-incomplete"),
    ],
)
def test_further_messages_of_nvcc_on_windows(why, log, rule):
    assert [failure["rule"] for failure in why(log.encode())] == [rule]


def test_utf16_as_powershell_saves_it_reads_like_utf8(why):
    log = "café 受.cu(3): error: expected a ;\r\n"
    assert why(log.encode("utf-16")) == why(log.encode()) != []
    (failure,) = why("😀.cu(3): error: x".encode("utf-16")[:-1])
    assert ".cu(3)" in failure["error"]


def test_big_endian_utf16_is_refused_by_name(bin_dir):
    command = [bin_dir / "ukemi", "why", "-"]
    done = subprocess.run(command, input="\ufeffa".encode("utf-16-be"), capture_output=True)
    assert done.returncode == 2 and b"UTF-16" in done.stderr
