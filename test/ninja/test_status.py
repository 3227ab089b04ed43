"""Progress looks the same in both programs: NINJA_STATUS, colour, and the terminal's one line."""

import re

import pytest
from harness.files import write_all
from harness.scenario import BUILD, RULES, TIDY, Scenario, each

THREE = RULES + "build a: make\nbuild b: cat a\nbuild c: say b\n text = spoken\n"
RED = "\x1b[31mred\x1b[0m"
COLOURED = RULES + "build a: run\n line = printf '\\033[31mred\\033[0m \\033[K\\033]x\\033\\n'\n"
FAILING = RULES + "build a: make\nbuild b: run a\n line = echo why; exit 3\n"


def status(text, shows):
    line = f"{TIDY}; NINJA_STATUS='{text}' {BUILD}"
    return [
        Scenario(f"{text} piped", THREE, line, shows=shows),
        Scenario(f"{text} terminal", THREE, line, shows=shows, columns=80),
    ]


FORMATS = [
    *status("%s:%t:%r:%u:%f ", "2:3:1:1:2 cat"),
    *status("[%p] ", "[ 33%] echo"),
    *status("100%% ", "100% cat"),
    *status("", "cat a > b"),
    *status("$finished ", "$finished cat"),
    *status("%z", "unknown placeholder '%z'"),
    *status("é\x1b[1m%f\x1b[0m ", "cat a > b"),
]

COLOUR = [
    Scenario("stripped in a pipe", COLOURED, shows="\nred "),
    Scenario("forced", COLOURED, "CLICOLOR_FORCE=1 ninja", shows=RED),
    Scenario("forced by any text", COLOURED, "CLICOLOR_FORCE= ninja", shows=RED),
    Scenario("not forced by zero", COLOURED, "CLICOLOR_FORCE=0 ninja", shows="\nred "),
    Scenario("forced failure", FAILING, "CLICOLOR_FORCE=1 ninja", shows="\x1b[31mFAILED"),
    Scenario("forced on a dumb one", COLOURED, "TERM=dumb CLICOLOR_FORCE=1 ninja", shows=RED),
    Scenario("kept on a terminal", COLOURED, shows=RED, columns=200),
    Scenario("stripped on a dumb one", COLOURED, "TERM=dumb ninja", shows="\nred ", columns=200),
    Scenario("kept in a description", f"{RULES}build a: make\n description = {RED}\n", shows=RED),
]


def terminal(name, manifest, *steps, shows, columns=80):
    return Scenario(name, manifest, *steps, shows=shows, columns=columns)


def described(name, description, columns, shows):
    manifest = f"{RULES}build a: make\n description = {description}\n"
    return terminal(f"{name} in {columns}", manifest, shows=shows, columns=columns)


LETTERS = "abcdefghijklmnopqrstuvwxyz"
CONSOLE = RULES + "build a: make\nbuild b: run a\n line = test -t 1 && echo own\n pool = console\n"

TERMINAL = [
    terminal("one line", THREE, BUILD, BUILD, shows="\r[1/3] cat a > b\x1b[K\r[2/3]"),
    terminal("no work", RULES, shows="ninja: no work to do.\r\n"),
    terminal("verbose", THREE, "ninja -v", shows="[2/3] cat a > b\r\n"),
    terminal("quiet", THREE, "ninja --quiet", shows="spoken"),
    terminal("dry run", THREE, "ninja -n", shows="\x1b[K"),
    terminal("explain", THREE, "ninja -d explain", shows="ninja explain"),
    terminal("entering", THREE, "ninja -C .", shows="Entering directory"),
    terminal("dumb", THREE, "TERM=dumb ninja", shows="[2/3] cat a > b\r\n"),
    terminal("no TERM", THREE, "env -u TERM ninja", shows="[2/3] cat a > b\r\n"),
    terminal("only stderr", THREE, "ninja | cat", shows="[2/3] cat a > b\r\n"),
    terminal("failure", FAILING, shows="\x1b[31mFAILED: [code=3] \x1b[0m"),
    terminal(
        "no final newline", RULES + "build a: run\n line = printf x\nbuild b: make a\n", shows="x"
    ),
    terminal("console", CONSOLE + "build c: make b\n", shows="own\r\n"),
    terminal("console last", CONSOLE, shows="own\r\n"),
    terminal(
        "regeneration", THREE + "build build.ninja: run\n line = touch build.ninja\n", shows="[0/4]"
    ),
    terminal("clean", THREE, BUILD, "ninja -t clean", shows="Cleaning... 2 files."),
    *(described("plain", LETTERS, columns, "...") for columns in (3, 4, 5, 20, 21, 31)),
    *(described("plain", LETTERS, columns, ".\x1b[K") for columns in (1, 2)),
    *(described("plain", LETTERS, columns, LETTERS) for columns in (0, 32, 33)),
    *(described("coloured", f"{RED}{LETTERS}{RED}", columns, "...") for columns in (3, 14, 19, 30)),
    described("coloured", f"{RED}{LETTERS}{RED}", 38, LETTERS),
    described("colour in the gap", f"{LETTERS}{RED}{LETTERS}", 20, "...\x1b[31m"),
    described("accents", "é" * 20, 21, "..."),
]


@each(FORMATS + COLOUR + TERMINAL)
def test_status(compare, scenario):
    compare(scenario)


@pytest.mark.parametrize(
    ("placeholder", "shape"),
    [
        ("%o", r"\?|\d+\.\d|inf"),
        ("%c", r"\?|\d+\.\d"),
        ("%e", r"\d+\.\d{3}"),
        ("%w", r"\d\d:\d\d"),
        ("%E", r"\?|-?\d+\.\d{3}"),
        ("%W", r"\?|\d\d:\d\d"),
        ("%P", r"[ \d]{2}\d%"),
    ],
)
def test_placeholders_of_time_have_their_shape(any_ninja, tmp_path, placeholder, shape):
    edges = "build a: run\n line = sleep 0.01\nbuild b: run a\n line = sleep 0.01\n"
    write_all(tmp_path, {"build.ninja": RULES + edges})
    for _ in ("without recorded durations", "with them"):
        printed = any_ninja.run(tmp_path, env={"NINJA_STATUS": f"<{placeholder}>"}).stdout
        assert re.fullmatch(rf"(<({shape})>sleep 0\.01\n){{2}}", printed)
