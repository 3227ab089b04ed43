"""Dyndep files, found at the start or made during the build, work alike in both programs."""

from harness.scenario import BUILD, EXPLAIN, RULES, Scenario, each

V = "ninja_dyndep_version = 1\n"
GRAPH = """\
build o: run || dd
  line = test -e o || touch o; touch extra
  dyndep = dd
build after: cat o
build other: make
default after
"""

TEXTS = [
    ("nothing to add", V + "build o: dyndep\n", "wrote after"),
    ("source input", V + "build o: dyndep | i\n", "recent input i"),
    ("built input", V + "build o: dyndep | other\n", "wrote other"),
    ("missing input", V + "build o: dyndep | gone\n", "gone is dirty"),
    ("output", V + "build o | extra: dyndep\n", "('extra', "),
    ("restat", V + "build o: dyndep | i\n  restat = 1\n", "[1/2] test"),
    ("empty restat", V + "build o: dyndep | i\n  restat =\n", "wrote after"),
    ("empty groups", V + "build o |: dyndep |\n", "wrote after"),
    ("odd paths", V + "build ./o | a$ b: dyndep | $\n d/../i$unset\n", "('a b', "),
    (
        "comments and crlf",
        "# c\r\n\r\nninja_dyndep_version = 1\r\nbuild o: dyndep\r\n",
        "wrote after",
    ),
    ("version 1.0", "ninja_dyndep_version = 1.0\nbuild o: dyndep\n", "wrote after"),
    ("version with a suffix", "ninja_dyndep_version = 1.0-x\nbuild o: dyndep\n", "wrote after"),
    ("cycle", V + "build o: dyndep | after\n", "dependency cycle"),
    ("output of another edge", V + "build o | other: dyndep\n", "multiple rules generate other"),
    ("own output again", V + "build o | o: dyndep\n", "multiple rules generate o"),
    ("empty", "", "expected 'ninja_dyndep_version = ...'"),
    ("no version", "build o: dyndep\n", "expected 'ninja_dyndep_version = ...'"),
    ("other variable", "a = 1\n", "expected 'ninja_dyndep_version = ...'"),
    ("version 2", "ninja_dyndep_version = 2\n", "unsupported"),
    ("version 1.1", "ninja_dyndep_version = 1.1\n", "unsupported"),
    ("version without value", "ninja_dyndep_version\n", "expected '='"),
    ("version cut short", "ninja_dyndep_version = 1", "unexpected EOF"),
    ("version twice", V + V, "unexpected identifier"),
    ("rule statement", V + "rule r\n", "unexpected 'rule'"),
    ("indent", V + "  a = 1\n", "unexpected indent"),
    ("junk", V + "%\n", "lexing error"),
    ("edge left out", V, "not mentioned in its dyndep file"),
    ("edge of no dyndep", V + "build o: dyndep\nbuild other: dyndep\n", "does not have a dyndep"),
    ("unknown output", V + "build gone: dyndep\n", "no build statement exists"),
    ("edge twice", V + "build o: dyndep\nbuild o: dyndep\n", "multiple statements"),
    ("no output", V + "build : dyndep\n", "expected path"),
    ("empty output", V + "build $e: dyndep\n", "empty path"),
    ("empty implicit output", V + "build o | $e: dyndep\n", "empty path"),
    ("empty input", V + "build o: dyndep | $e\n", "empty path"),
    ("explicit output", V + "build o p: dyndep\n", "explicit outputs not supported"),
    ("explicit input", V + "build o: dyndep i\n", "explicit inputs not supported"),
    ("order-only input", V + "build o: dyndep || i\n", "order-only inputs not supported"),
    ("validation", V + "build o: dyndep |@ i\n", "expected newline"),
    ("no colon", V + "build o\n", "expected ':'"),
    ("other rule", V + "build o: run\n", "expected build command name 'dyndep'"),
    ("edge cut short", V + "build o: dyndep", "unexpected EOF"),
    ("other binding", V + "build o: dyndep\n  pool = p\n", "binding is not 'restat'"),
    ("two bindings", V + "build o: dyndep\n  restat = 1\n  restat = 1\n", "unexpected indent"),
]


def found_and_made(name, text, shows):
    steps = [EXPLAIN, EXPLAIN, "touch i", EXPLAIN]
    made = RULES + GRAPH + "build dd: cat given\n"
    return [
        Scenario(f"{name} found", RULES + GRAPH, *steps, files={"i": "", "dd": text}, shows=shows),
        Scenario(f"{name} made", made, *steps, files={"i": "", "given": text}, shows=shows),
    ]


MODULES = """\
build dd: cat given
build user: run u || dd
  line = cat module > user
  dyndep = dd
build maker: run m || dd
  line = cat m > module; touch maker
  dyndep = dd
"""
SCANNED = V + "build user: dyndep | module\nbuild maker | module: dyndep\n"


def modules(name, *steps, shows):
    files = {"u": "", "m": "m\n", "given": SCANNED}
    return Scenario(name, RULES + MODULES, *steps, files=files, shows=shows)


BEHAVIOUR = [
    modules("orders the edges", EXPLAIN, EXPLAIN, shows="[3/3] cat module > user"),
    modules("one target", "ninja -j1 user", shows="[3/3] cat module > user"),
    modules("module edited", BUILD, "touch m", EXPLAIN, shows="[2/2] cat module > user"),
    modules("module removed", BUILD, "rm module", EXPLAIN, shows="output module doesn't exist"),
    modules("scanned again", BUILD, "touch given", EXPLAIN, EXPLAIN, shows="cat given > dd"),
    modules(
        "dry run", "ninja -j1 -n", BUILD, "touch m given", "ninja -j1 -n", shows="loading 'dd'"
    ),
    modules("clean", BUILD, "ninja -v -t clean", shows="Remove module"),
    modules("clean a target", BUILD, "ninja -v -t clean user", shows="Remove module"),
    modules("cleandead", BUILD, "ninja -t cleandead", shows="0 files"),
    modules("query", "ninja -t query user", BUILD, "ninja -t query user module", shows="| module"),
    modules("graph", "ninja -t graph user", BUILD, "ninja -t graph user", shows='label="module"'),
    Scenario("file missing", RULES + GRAPH, shows="loading 'dd'"),
    Scenario("file not made", RULES + GRAPH + "build dd: say\n", shows="loading 'dd'"),
    Scenario("scanner fails", RULES + GRAPH + "build dd: run\n line = exit 3\n", shows="exit 3"),
    Scenario(
        "two levels",
        RULES + GRAPH + "build dd: cat given || first\n dyndep = first\nbuild first: cat start\n",
        EXPLAIN,
        EXPLAIN,
        files={"given": V + "build o: dyndep\n", "start": V + "build dd: dyndep | other\n"},
        shows="[5/5]",
    ),
    Scenario(
        "brings a validation",
        RULES + GRAPH + "build dd: cat given\nbuild new: make |@ check\nbuild check: cat new\n",
        files={"given": V + "build o: dyndep | new\n"},
        shows="wrote check",
    ),
    Scenario(
        "named by the rule",
        "rule r\n command = touch $out\n dyndep = $out.dd\nbuild a$ b: r | a$ b.dd\n",
        files={"a b.dd": V + "build a$ b: dyndep\n"},
        shows="wrote a b",
    ),
]


@each([scenario for row in TEXTS for scenario in found_and_made(*row)])
def test_file(compare, scenario):
    compare(scenario)


@each(BEHAVIOUR)
def test_behaviour(compare, scenario):
    compare(scenario)
