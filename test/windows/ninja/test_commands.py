"""Commands go to CreateProcess as they stand, and their output and exit codes come back whole."""

import shutil

import pytest
from harness.scenario import BUILD, EXPLAIN, Scenario, each
from windows.ninja.project import RUN, edge, runs

CONSOLE = "  pool = console\n"
NOT_FOUND = "CreateProcess failed: The system cannot find the file specified."


def prints(name, data, shows):
    return runs(name, "tool cat given", files={"given": data}, shows=shows)


STARTING = [
    runs("no shell", "tool arguments a && b > c | %OS% ^", shows="<&&><b><>><c><|><%OS%><^>"),
    runs("line untouched", 'tool  line "a  b" \\"c\\\\  ', shows='<tool  line "a  b" \\"c\\\\  >'),
    runs("cmd", "cmd /c echo %OS%> o && type o", shows="wrote o: 'Windows_NT"),
    runs("cmd fails", "cmd /c exit 7", shows="[code=7]"),
    runs("batch file", "x.bat a", files={"x.bat": "@echo got %1\r\n"}, shows="got a"),
    runs("a command of cmd is no program", "copy a b", shows=NOT_FOUND),
    runs("missing program", "nonesuch a", shows=NOT_FOUND),
    runs("missing program on the console", "nonesuch", keys=CONSOLE, shows=NOT_FOUND),
    runs("missing folder", "gone\\tool.exe", shows=NOT_FOUND),
    runs("empty command", "", shows="FAILED"),
    runs("longest line", "tool say fits ignore ".ljust(32000, "x"), "ninja --quiet", shows="fits"),
    runs("unicode", "tool arguments é 漢 😀", shows="<é><漢><😀>"),
    runs("environment", "tool env A", "A='é b' ninja", shows="\né b\n"),
    runs("stdin is empty", "tool stdin", "echo in | ninja", shows="stdin\n<end"),
    runs("console stdin", "tool stdin", "echo in | ninja", keys=CONSOLE, shows="stdin\nin\n"),
    runs("console streams", "tool say 1 complain 2", keys=CONSOLE, shows="2\n<end of stderr>"),
    runs("console failure", "tool say why exit 3", keys=CONSOLE, shows="why\nFAILED: [code=3]"),
    runs(
        "nested build",
        "ninja -C d",
        files={"d/build.ninja": RUN + edge("tool write o")},
        shows="wrote d/o",
    ),
]

OUTPUT = [
    runs("streams merge", "tool say 1 complain 2 say 3", shows="1\n2\n3\n<end of stdout>"),
    prints("line ends stay", b"a\nb\r\nc\rd\r\r\n", "a\nb\nc\rd\r\n"),
    prints("no final newline", b"abc", "abc\n<end"),
    prints("binary", b"a\0b\xff\x1a\x81c\n", "a\0b\\xff\x1a\\x81c\n"),
    prints("colours go", b"\x1b[31mred\x1b[0m\r\n", "\nred\n"),
    prints("much", b"0123456789\r\n" * 30000 + b"last\r\n", "last\n"),
    runs(
        "forced colours",
        "tool cat given exit 1",
        "CLICOLOR_FORCE=1 ninja",
        files={"given": "\x1b[31mred\r\n"},
        shows="\x1b[31mred",
    ),
    Scenario(
        "output after output",
        RUN + edge("tool arguments a", "a: run") + edge("tool arguments b exit 1", "b: run"),
        shows="[2/2]",
    ),
]


def responds(name, *steps, shows, keys=""):
    rule = "rule r\n command = tool copy $rspfile $out $then\n rspfile = $out.rsp\n"
    manifest = f"{rule} rspfile_content = $in_newline é$more\nbuild d\\o: r s\\i j$ k\n{keys}"
    return Scenario(name, manifest, *steps, files={"s/i": "", "j k": ""}, shows=shows)


RESPONSE_FILES = [
    responds("rspfile has crlf", BUILD, EXPLAIN, shows="""wrote d/o: 's\\\\i\\r\\n"j k" é'"""),
    responds("rspfile kept on failure", BUILD, keys=" then = exit 1\n", shows="wrote d/o.rsp"),
    responds(
        "rspfile in compdb",
        "ninja -t compdb -x",
        keys=" command = link @d\\o.rsp\n",
        shows='k\\" é',
    ),
    responds("rspfile cleaned", "ninja -d keeprsp", "ninja -v -t clean", shows="removed d/o.rsp"),
]


@each(STARTING + OUTPUT + RESPONSE_FILES)
def test_command(compare, scenario):
    compare(scenario)


@pytest.mark.parametrize(
    ("line", "cause"),
    [("x.exe", "Bad EXE format"), ("tool ignore " + "x" * 33000, "use a response file")],
    ids=["no program", "line too long"],
)
def test_a_command_that_windows_refuses_is_fatal(stock, plain, project, line, cause):
    project.write(edge(line), files={"x.exe": "text"})
    theirs, ours = project.run(stock), project.run(plain)
    assert (theirs.code, ours.code) == (1, 1)
    assert "ninja: fatal: CreateProcess: " in theirs.stderr
    assert ours.stderr.startswith("ninja: fatal: CreateProcess: ")
    assert cause in ours.stderr and line in ours.stderr


@pytest.mark.parametrize(
    ("verbs", "code"),
    [*((f"exit {code}", code) for code in (2, 256, 0xC0000135, 0xFFFFFFFF)), ("crash", 0xC0000005)],
)
def test_exit_code_is_passed_on_whole(any_ninja, project, verbs, code):
    project.write(edge(f"tool {verbs}"))
    outcome = project.run(any_ninja)
    assert outcome.code == code
    assert f"FAILED: [code={code}] o \r\n" in outcome.stdout


@pytest.mark.parametrize("keys", ["", CONSOLE], ids=["captured", "console"])
@pytest.mark.parametrize("code", ["0xC000013A", "130"])
def test_a_command_ended_by_ctrl_c_is_an_interrupt(compare, code, keys):
    compare(
        runs(
            code,
            f"tool write o exit {code}",
            keys=keys,
            shows="by user.\n<end of stdout>\nexit 130",
        )
    )


@pytest.mark.parametrize("quote", ["", '"'], ids=["bare", "quoted"])
@pytest.mark.parametrize("slash", ["\\", "/"], ids=["backslash", "slash"])
def test_program_under_a_folder_with_spaces(any_ninja, project, wine, quote, slash):
    """torch writes nvcc's path bare, and CreateProcess tries each space in turn."""
    program = wine.drive_c / "Program Files" / "GPU Computing é" / "tool.exe"
    program.parent.mkdir(exist_ok=True)
    shutil.copy(project.tool.path, program)
    name = wine.path(program.with_suffix(""), slash)
    project.write(edge(f"{quote}{name}{quote} say hello"))
    assert project.build(any_ninja, "--quiet") == "hello\r\n"
